//! The `engine/plan` module.
