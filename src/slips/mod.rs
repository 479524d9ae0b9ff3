//! Finds what a spec can say but cannot mean, such as a comparison with a misspelt text.
//!
//! This is abstract interpretation. It goes through the text once, with a [`sketch::Sketch`] in place of each value,
//! and through a `def` once for each call. No engine takes part, so all report the same, and solving pays nothing.
//! Whatever a sketch leaves open is taken to be sound.

mod builtins;
mod comparisons;
mod findings;
mod origin;
mod positions;
mod ranges;
mod sketch;
mod spread;
mod statements;
mod walk;

use crate::diagnostic::{Diagnostic, Severity};
use crate::eval::Puzzle;
use crate::program::Body;
use walk::Walker;

/// Fails with the first slip that is an error. The `expect`s are left out.
pub fn refuse(puzzle: &Puzzle) -> Result<(), Diagnostic> {
    first_error(in_statements(puzzle))
}

/// The same for one `expect`, in the puzzle that has its settings.
pub fn refuse_in_test(puzzle: &Puzzle, test: &Body) -> Result<(), Diagnostic> {
    let mut walker = Walker::new(puzzle);
    walker.statements();
    walker.body(test);
    first_error(walker.findings.into_slips())
}

/// The slips that may yet be meant. They change the count, so every command that solves should show them.
pub fn warnings(puzzle: &Puzzle) -> Vec<Diagnostic> {
    in_statements(puzzle).filter(|slip| slip.0.severity == Severity::Warning).collect()
}

fn in_statements(puzzle: &Puzzle) -> impl Iterator<Item = Diagnostic> {
    let mut walker = Walker::new(puzzle);
    walker.statements();
    walker.findings.into_slips()
}

fn first_error(mut slips: impl Iterator<Item = Diagnostic>) -> Result<(), Diagnostic> {
    slips.find(|slip| slip.0.severity == Severity::Error).map_or(Ok(()), Err)
}
