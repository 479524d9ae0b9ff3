//! The ways to walk a tree, each of which takes part in the race as a method of its own.

mod backtracking;
mod gambling;
mod layered;
mod picking;
mod probing;

pub use backtracking::Backtracking;
pub use layered::Layered;
pub use picking::Picking;
pub use probing::Probing;

use super::run::STEPS_PER_UNIT;
use super::searcher::{Piece, Walker};
use crate::model::Lit;

/// The [rate](Walker::rate) of the walkers that run layers.
const LAYERS_RATE: u64 = STEPS_PER_UNIT / 3;

/// A walker for each part.
fn pieces<W: Walker + 'static>(parts: Vec<Vec<Lit>>, walker: impl Fn(&[Lit]) -> W) -> Vec<Piece> {
    let piece = |facts: Vec<Lit>| -> Piece {
        let walker = Box::new(walker(&facts));
        (facts, walker)
    };
    parts.into_iter().map(piece).collect()
}
