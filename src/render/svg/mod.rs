//! Solutions, puzzles and plans as SVG, fit to print.
//!
//! A spec with `draw` statements gives a [`Scene`], which goes on the `stage`. For any other, a value becomes
//! [`Layer`]s that know where their values came from. Those are drawn on a `board` or as a `network`, among the
//! [`Scenery`] that the spec implies. Whatever has no shape is set as text.

mod annotated;
mod annotations;
mod board;
mod booklet;
mod drawing;
mod highlights;
mod labels;
mod lattice;
mod marks;
mod network;
mod pencil;
mod sheet;
mod stage;
mod style;
mod symbols;
mod writable;

pub use booklet::booklet;
pub use sheet::Sheet;
pub use style::CELL;

use super::groups::{decoder, filled, visible};
use super::layer::{self, Layer, Source, Sources};
use super::scene::{Known, Scene};
use super::scenery::Scenery;
use super::text;
use crate::diagnostic::Halt;
use crate::eval::{Clue, Group, Puzzle};
use crate::program::Role;
use crate::solve::Solution;
use crate::solve::plan::Plan;
use crate::value::Value;
use drawing::Drawing;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Draws the results of one puzzle, each as a whole document.
pub struct Painter {
    puzzle: Arc<Puzzle>,
    scenery: OnceLock<Option<Scenery>>,
    /// The code of each unknown that has a clue.
    given: FxHashMap<u32, i64>,
}

impl Painter {
    pub fn new(puzzle: &Arc<Puzzle>, clues: &[Clue]) -> Self {
        let given = clues.iter().map(|clue| (clue.unknown, clue.code)).collect();
        Self { puzzle: puzzle.clone(), scenery: OnceLock::new(), given }
    }

    pub fn solution(&self, solution: &Solution) -> Result<String, Halt> {
        let drawing = match solution.answer {
            Some(answer) if !text::has_shows(&self.puzzle) && !self.has_draws() => {
                self::drawing(answer, Source::Derived)
            }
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

    /// The clues, and room for the rest.
    pub fn question(&self) -> Result<String, Halt> {
        let drawing = if self.puzzle.program.moves.is_empty() {
            self.unsolved()?
        } else {
            self.state(&self.puzzle.start()?, &|_| Source::Fixed)?
        };
        Ok(self.document(&drawing))
    }

    /// The puzzle as it is set, or with what is `later` known. `None` if it has no square grid.
    pub fn scene(&self, later: Option<&Known>) -> Result<Option<Scene>, Halt> {
        Scene::of(&self.puzzle, self.scenery(), &|unknown| self.given.get(&unknown).copied(), later)
    }

    /// The groups that the puzzle shows as it is set.
    pub fn set_groups(&self) -> impl Iterator<Item = &Group> {
        let is_given = |group: &Group| group.unknowns.clone().any(|unknown| self.given.contains_key(&unknown));
        self.puzzle.groups.iter().filter(move |group| group.role != Role::Hidden || is_given(group))
    }

    pub fn code_given(&self, unknown: u32) -> Option<i64> {
        self.given.get(&unknown).copied()
    }

    pub fn clue(&self, unknown: u32) -> Value {
        self.given.get(&unknown).map_or(Value::Blank, |&code| self.puzzle.decode(unknown, code))
    }

    fn unsolved(&self) -> Result<Drawing, Halt> {
        let is_declared = self.has_draws() || !self.puzzle.declared.is_empty();
        if is_declared && let Some(scene) = self.scene(None)? {
            return Ok(stage::draw(&scene));
        }
        Ok(sheet::stacked(
            &self.groups(self.set_groups(), &|unknown| self.clue(unknown), &|unknown| self.source(unknown)),
        ))
    }

    fn has_draws(&self) -> bool {
        !self.puzzle.program.draws.is_empty()
    }

    fn scenery(&self) -> Option<&Scenery> {
        self.scenery.get_or_init(|| Scenery::of(&self.puzzle)).as_ref()
    }

    /// The same for the puzzle that has this solution, from the constant layers of the spec's `show`s if it has no `draw`.
    pub fn question_as_shown(&self, codes: &[i64]) -> Result<String, Halt> {
        let shown = if self.has_draws() { vec![] } else { layer::shown(&self.puzzle, codes, &|it| self.source(it))? };
        let panels: Vec<_> =
            shown.into_iter().filter_map(|(_, layers)| self.picture(&layer::unsolved(layers))).collect();
        if panels.is_empty() { self.question() } else { Ok(self.document(&sheet::stacked(&panels))) }
    }

    fn source(&self, unknown: u32) -> Source {
        if self.given.contains_key(&unknown) { Source::Given } else { Source::Found }
    }

    /// What the spec shows of a solution or a state, or else its unknowns.
    fn state(&self, codes: &[i64], sources: &Sources) -> Result<Drawing, Halt> {
        self.puzzle.stop.check()?;
        let mut panels = vec![];
        if self.has_draws() {
            let is_hidden = |unknown: u32| {
                self.puzzle.groups[self.puzzle.unknowns[unknown as usize].group as usize].role == Role::Hidden
            };
            let clues = |unknown: u32| sources(unknown).is_clue().then(|| codes[unknown as usize]);
            let all = |unknown: u32| if is_hidden(unknown) { clues(unknown) } else { Some(codes[unknown as usize]) };
            return Ok(stage::draw(&Scene::of(&self.puzzle, self.scenery(), &clues, Some(&all))?.unwrap_or_default()));
        } else if text::has_shows(&self.puzzle) {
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
            text::solution(&self.puzzle, &Solution::plain(codes), &mut lines)?;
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
        board::draw(layers, self.scenery()).or_else(|| network::draw(layers))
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
