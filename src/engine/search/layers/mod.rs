//! A kernel that gives the variables values in one fixed order, and so can work on many nodes of a level at once,
//! one to a lane. It looks less far ahead than the other methods, but a node costs only a few cycles.
//!
//! A [`system::System`] is compiled for some order into a [`program::Program`], which a [`machine::Machine`] runs.

mod assembler;
mod compile;
mod form;
mod machine;
mod operations;
mod order;
mod planner;
mod program;
mod sample;
mod system;
mod tally;

pub use planner::{HOPELESS_STEPS, Plan};
pub use system::System;
