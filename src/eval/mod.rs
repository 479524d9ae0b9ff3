//! The `eval` module.

pub mod moves;
