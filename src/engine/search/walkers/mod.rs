//! The ways to walk a tree, each of which takes part in the race as a method of its own.

mod backtracking;
mod layered;
mod picking;
mod probing;

pub use backtracking::Backtracking;
pub use layered::Layered;
pub use picking::Picking;
pub use probing::Probing;

use super::searcher::{Piece, Walker};
use crate::model::Lit;

/// A walker for each part.
fn pieces<W: Walker + 'static>(parts: Vec<Vec<Lit>>, walker: impl Fn(&[Lit]) -> W) -> Vec<Piece> {
    let piece = |facts: Vec<Lit>| -> Piece {
        let walker = Box::new(walker(&facts));
        (facts, walker)
    };
    parts.into_iter().map(piece).collect()
}
