//! The setter's questions, and their results as data, text and JSON.

mod explain;
mod forced;
mod generate;
mod grounds;
mod hint;
mod scramble;
mod sizing;
mod start_text;
mod unique;
mod verdict;

pub use explain::Explanation;
pub use forced::{Candidates, Forced};
pub use generate::{Creation, Generated, Recipe};
pub use grounds::{Citation, Fact, Grounds};
pub use hint::{Hint, Hints, Places};
pub use scramble::Start;
pub(super) use sizing::check_size;
pub use unique::{Redundancy, Uniqueness};
pub use verdict::Verdict;

use super::solution::{self, Context};
use super::{Error, Solution, Spec};
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::render::scene::{Emphasis, Known, Position, Scene};
use crate::render::svg::Painter;
use crate::render::{self, Format, truth_mark};
use crate::setter::{Found, Narrator, Wording, refuse_moves};
use crate::value::{Shape, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Spec {
    fn load_for(&self, command: &str) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> {
        refuse_moves(&self.setup.program, command)?;
        self.load()
    }

    fn context(&self, puzzle: &Arc<Puzzle>, clues: &[Clue]) -> Arc<Context> {
        Arc::new(Context::new(puzzle, clues, &self.setup.sources))
    }
}

impl Context {
    fn wording(&self) -> Wording<'_> {
        Wording { puzzle: &self.puzzle, sources: &self.sources }
    }

    fn painter(&self) -> &Painter {
        self.printer(Format::Svg).painter()
    }

    fn narrator(&self) -> Result<Narrator, Halt> {
        Narrator::new(&self.puzzle, self.painter().scene(None)?)
    }

    /// The board with what is known, and crosses for what is known to be false. `None` if it has no square grid.
    fn scene(&self, known: &Known) -> Result<Option<Scene>, Halt> {
        let mut scene = self.painter().scene(Some(known))?;
        if let Some(scene) = &mut scene {
            scene.cross_out(&self.puzzle, known, false);
        }
        Ok(scene)
    }

    /// The same with the places of a narration marked, unless that would show nothing.
    fn marked(&self, known: &[Clue], highlights: &[(Position, Emphasis)]) -> Result<Option<Scene>, Halt> {
        let codes: FxHashMap<_, _> = known.iter().map(|clue| (clue.unknown, clue.code)).collect();
        let is_shown = !highlights.is_empty() || !self.puzzle.program.draws.is_empty();
        let scene = self.scene(&|it| codes.get(&it).copied().or_else(|| self.painter().code_given(it)))?;
        Ok(scene.filter(|_| is_shown).map(|scene| Scene { highlights: highlights.to_vec(), ..scene }))
    }

    fn solution(self: &Arc<Self>, found: &Found) -> Solution {
        Solution {
            context: self.clone(),
            found: solution::Found::Codes { codes: found.codes.clone(), answer: found.answer.clone(), best: None },
        }
    }

    /// Renders a result that has no picture of its own, so that its SVG is a picture of its text.
    fn undrawn(&self, format: Format, write: impl FnOnce(Format) -> Result<String, Halt>) -> Result<String, Error> {
        self.attempt(|| match format {
            Format::Svg => write(Format::Text).map(|text| render::value(&text.trim_end().into(), format)),
            _ => write(format),
        })
    }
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
