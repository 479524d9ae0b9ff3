//! The `setter` module.
