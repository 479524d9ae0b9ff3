//! The `engine/learn` module.
