//! The `clues` module.
