//! Solutions, puzzles and plans as SVG, fit to print.
//!
//! A value becomes [`Layer`]s that know where their values came from. Those are drawn on a `board` or as a `network`,
//! among the [`Scenery`] that the spec implies. Whatever has no shape is set as text.

mod annotations;
mod backdrop;
mod board;
mod cells;
mod demands;
mod drawing;
mod lattice;
mod layer;
mod marks;
mod network;
mod scenery;
mod sheet;
mod style;

pub use sheet::Sheet;

use super::{decoder, filled, text, visible};
use crate::diagnostic::Halt;
use crate::eval::{Clue, Group, Puzzle};
use crate::program::Role;
use crate::solve::Solution;
use crate::solve::plan::Plan;
use crate::value::Value;
use drawing::Drawing;
use layer::{Layer, Source, Sources};
use rustc_hash::FxHashSet;
use scenery::Scenery;
use std::sync::{Arc, OnceLock};

/// Draws the results of one puzzle, each as a whole document.
pub struct Painter {
    puzzle: Arc<Puzzle>,
    scenery: OnceLock<Option<Scenery>>,
    given: FxHashSet<u32>,
}

impl Painter {
    pub fn new(puzzle: &Arc<Puzzle>, clues: &[Clue]) -> Self {
        let given = clues.iter().map(|clue| clue.unknown).collect();
        Self { puzzle: puzzle.clone(), scenery: OnceLock::new(), given }
    }

    pub fn solution(&self, solution: &Solution) -> Result<String, Halt> {
        let drawing = match solution.answer {
            Some(answer) if !text::has_shows(&self.puzzle) => self::drawing(answer, Source::Derived),
            _ => self.state(solution.codes, &|unknown| self.source(unknown))?,
        };
        Ok(self.document(&drawing))
    }

    /// A strip of the states, each under the move that led to it, with what that changed in colour.
    pub fn plan(&self, plan: &Plan) -> Result<String, Halt> {
        let mut panels = vec![];
        for (step, codes) in plan.states.iter().enumerate() {
            let before = &plan.states[step.saturating_sub(1)];
            let is_kept = |unknown: u32| before[unknown as usize] == codes[unknown as usize];
            let state = self.state(codes, &|unknown| if is_kept(unknown) { Source::Fixed } else { Source::Found })?;
            let caption = if step == 0 { "start".into() } else { format!("{step}. {}", plan.labels[step - 1]) };
            panels.push(sheet::captioned(&caption, &state));
        }
        Ok(self.document(&sheet::tiled(&panels, sheet::STRIP_WIDTH)))
    }

    /// The puzzle that has this solution: its clues, and room for the rest. The spec's `show`s are passed over unless
    /// `as_shown`, since they may draw clues that have been replaced.
    pub fn question(&self, codes: &[i64], as_shown: bool) -> Result<String, Halt> {
        let sources = |unknown| self.source(unknown);
        let mut panels = vec![];
        if as_shown {
            for (_, layers) in layer::shown(&self.puzzle, codes, &sources)? {
                panels.extend(self.picture(&layer::unsolved(layers)));
            }
        }
        if panels.is_empty() {
            let is_given = |group: &Group| group.unknowns.clone().any(|unknown| self.given.contains(&unknown));
            let groups = self.puzzle.groups.iter().filter(|group| group.role != Role::Hidden || is_given(group));
            let value_of = decoder(&self.puzzle, codes);
            let clue_of = |unknown| if self.given.contains(&unknown) { value_of(unknown) } else { Value::Blank };
            panels = self.groups(groups, &clue_of, &sources);
        }
        Ok(self.document(&sheet::stacked(&panels)))
    }

    fn source(&self, unknown: u32) -> Source {
        if self.given.contains(&unknown) { Source::Given } else { Source::Found }
    }

    /// What the spec shows of a solution or a state, or else its unknowns.
    fn state(&self, codes: &[i64], sources: &Sources) -> Result<Drawing, Halt> {
        self.puzzle.stop.check()?;
        let mut panels = vec![];
        if text::has_shows(&self.puzzle) {
            let mut words = vec![];
            for (value, layers) in layer::shown(&self.puzzle, codes, sources)? {
                match self.picture(&layers) {
                    Some(picture) => panels.extend([written(&std::mem::take(&mut words)), picture]),
                    None => words.push(value),
                }
            }
            panels.push(written(&words));
        } else if self.puzzle.program.words.is_empty() {
            panels = self.groups(visible(&self.puzzle), &decoder(&self.puzzle, codes), sources);
        } else {
            let mut lines = String::new();
            text::solution(&self.puzzle, &Solution { codes, answer: None }, &mut lines)?;
            panels.push(sheet::typed(&lines));
        }
        Ok(sheet::stacked(&panels))
    }

    /// A map over cells shares its picture with maps over edges, and with unknowns that are one of its cells. Otherwise
    /// each map has its own. The plain values come last.
    fn groups<'a>(
        &self,
        groups: impl Iterator<Item = &'a Group>,
        value_of: &dyn Fn(u32) -> Value,
        sources: &Sources,
    ) -> Vec<Drawing> {
        let (mut pictures, mut layers, mut plain, mut over_cells) = (vec![], vec![], vec![], 0);
        for group in groups {
            let value = filled(group, value_of);
            let own = layer::split(&group.value, &value, Source::Derived, sources);
            if let Some(picture) = self.picture(&own) {
                pictures.push((&group.name, picture));
                over_cells += usize::from(!own.iter().all(Layer::is_over_edges));
                layers.extend(own);
            } else {
                plain.push((group.name.as_str(), value));
            }
        }
        let pawns = layer::pawns(&plain, &layers);
        let shares = over_cells == 1 && pictures.len() + pawns.len() > 1;
        let mut panels = match shares.then(|| self.picture(&[layers, pawns].concat())).flatten() {
            Some(shared) => vec![shared],
            None if pictures.len() == 1 => pictures.into_iter().map(|(_, picture)| picture).collect(),
            None => pictures.iter().map(|(name, picture)| sheet::captioned(name, picture)).collect(),
        };
        panels.push(sheet::typed(&text::arrange(&plain)));
        panels
    }

    fn picture(&self, layers: &[Layer]) -> Option<Drawing> {
        let scenery = self.scenery.get_or_init(|| Scenery::of(&self.puzzle));
        board::draw(layers, scenery.as_ref()).or_else(|| network::draw(layers))
    }

    fn document(&self, drawing: &Drawing) -> String {
        drawing.document(self.puzzle.program.title.as_deref())
    }
}

/// A document for any value.
pub fn value(value: &Value) -> String {
    drawing(value, Source::Fixed).document(None)
}

fn drawing(value: &Value, source: Source) -> Drawing {
    let layers = layer::split(value, value, source, &|_| source);
    let picture = board::draw(&layers, None).or_else(|| network::draw(&layers));
    picture.unwrap_or_else(|| written(std::slice::from_ref(value)))
}

fn written(values: &[Value]) -> Drawing {
    let mut lines = String::new();
    text::write_shown(values, &mut lines);
    sheet::typed(&lines)
}
