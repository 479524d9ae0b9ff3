//! The `compile` module.

pub mod moves;
