//! The `compile` module.
