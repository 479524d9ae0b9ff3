//! The `resolve` module.
