//! The setter's commands.

mod explain;
mod forced;
mod generate;
mod grounds;
mod hint;
mod unique;

pub use explain::explain;
pub use forced::forced;
pub use generate::generate;
pub use hint::hint;
pub use unique::unique;

use super::Job;
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::render::truth_mark;
use crate::setter::refuse_moves;
use crate::value::{Shape, Value};
use std::sync::Arc;

const NO_SOLUTION: &str = "no solution";

fn load(job: &mut Job, command: &str) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> {
    refuse_moves(&job.setup.program, command)?;
    job.load()
}

/// Whether the unknown is in a map over edges, where a truth is drawn as a line or none.
fn is_edge(puzzle: &Puzzle, unknown: u32) -> bool {
    let group = &puzzle.groups[puzzle.unknowns[unknown as usize].group as usize];
    matches!(&group.value, Value::Map(map) if map.board().is_some_and(|board| board.shape() == Shape::Edges))
}

/// A value in a picture where `.` is an empty cell.
fn mark(puzzle: &Puzzle, unknown: u32, value: &Value) -> String {
    match value {
        Value::Bool(truth) if puzzle.unknowns[unknown as usize].key.is_some() => truth_mark(*truth).into(),
        _ => value.to_string(),
    }
}
