//! The `engine/count` module.
