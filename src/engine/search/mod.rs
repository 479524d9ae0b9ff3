//! The `engine/search` module.
