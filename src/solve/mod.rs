//! Solving a puzzle: shares out the work, applies the statements that follow the rules, and checks
//! the results.
//!
//! [`Solver`] knows the spec's statements. Beneath it a `Job` knows only the model, and runs on the engines'
//! scheduler.

mod census;
mod checker;
mod checkpoint;
mod counting;
mod digest;
mod division;
mod example;
mod expect;
mod gathering;
mod job;
mod listing;
mod optimum;
mod options;
pub mod plan;
mod pool;
mod progress;
mod selection;
mod solver;
mod sorted;
mod stream;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod total;
mod unlisted;
mod widening;

pub use crate::engine::lineup::EngineChoice;
pub use census::{Census, Solutions};
pub use checker::{Checker, on_solution};
pub use checkpoint::Checkpoint;
pub use expect::{Finding, check_expectations};
pub use listing::{Listed, Solution, default_limit};
pub use options::{Listing, Options, Shard};
pub use pool::map_in_order;
pub use progress::{Aim, Progress, Standing};
pub use solver::{Solver, refuse_parts};
pub use total::total;
