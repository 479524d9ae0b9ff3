//! A puzzle on a square grid as symbols in their places, ready to be drawn in SVG or in characters.
//!
//! The spec's `draw` statements are evaluated with whatever is known of the unknowns, and what needs more is left out.
//! So one set of statements gives the unsolved puzzle, the solution, and every stage between.

mod entries;
mod gather;
mod implied;
mod pencil;
mod place;
mod plain;
mod stated;

pub use pencil::{Pencil, Tone};
pub use place::{Chart, Place, Position, Sort, cell_at, position};

use super::scenery::Scenery;
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::symbol::{Form, Symbol};
use crate::value::{Point, Value};
use gather::Gatherer;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The code of each unknown that is known.
pub type Known<'a> = dyn Fn(u32) -> Option<i64> + 'a;

#[derive(Default)]
pub struct Scene {
    /// The rows and columns of the board.
    pub size: Point,
    pub marks: Vec<Mark>,
    /// Lines for under the board.
    pub captions: Vec<String>,
    /// Pieces for under the board, each with its top left at (1, 1).
    pub bank: Vec<Vec<Point>>,
    /// The places that a hint points out. The later counts for more.
    pub highlights: Vec<(Position, Emphasis)>,
    /// Text has room only for those that are struck.
    pub pencil: Vec<Pencil>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    /// A rule of the step is about it.
    Involved,
    /// The step uses its value.
    Ground,
    Conclusion,
}

/// One value in one place.
pub struct Mark {
    pub place: Place,
    /// The value as the clues would spell it. It is empty for a bare place.
    pub written: String,
    pub symbols: Vec<Symbol>,
    /// Whether it is part of the puzzle as it was set.
    pub is_clue: bool,
    /// None while the extent of its area is unknown.
    pub area: Option<Area>,
}

/// The cells of a list, or those of a map that have one value.
#[derive(Clone, Copy)]
pub struct Area {
    pub number: usize,
    pub is_clue: bool,
}

/// An area, with a symbol that takes its cells together.
pub struct Outline<'a> {
    pub symbol: &'a Symbol,
    pub area: Area,
    pub cells: Vec<Point>,
}

impl Mark {
    /// What to call it, if it is one figure.
    pub fn noun(&self) -> Option<String> {
        let [only] = &self.symbols[..] else { return None };
        (matches!(only.shape.form, Form::Figure(_)) && only.label.is_none()).then(|| only.noun())
    }
}

impl Scene {
    /// `later` knows at least what `clues` does. `None` if the spec has neither a `draw` nor a square grid.
    pub fn of(
        puzzle: &Puzzle,
        scenery: Option<&Scenery>,
        clues: &Known,
        later: Option<&Known>,
    ) -> Result<Option<Self>, Halt> {
        let Some(mut scene) = Gatherer::scene(puzzle, scenery, clues)? else { return Ok(None) };
        if let Some(later) = later {
            let set = scene;
            scene = Gatherer::scene(puzzle, scenery, later)?.unwrap_or_default();
            scene.tell_apart(&set);
        }
        scene.cross_out(puzzle, clues, true);
        Ok(Some(scene))
    }

    /// Leaves as clues only the marks that the puzzle had as it was set, and drops answers that only repeat one.
    fn tell_apart(&mut self, set: &Self) {
        let mut by_place = FxHashMap::<_, Vec<&Mark>>::default();
        for mark in &set.marks {
            by_place.entry(mark.place.key()).or_default().push(mark);
        }
        for mark in &mut self.marks {
            let is_twin = |other: &&&Mark| other.place == mark.place && other.symbols == mark.symbols;
            let twins = || by_place.get(&mark.place.key()).into_iter().flatten().filter(is_twin);
            let (is_clue, has_area) = (twins().next().is_some(), twins().any(|twin| twin.area.is_some()));
            (mark.is_clue, mark.area) = (is_clue, mark.area.map(|area| Area { is_clue: has_area, ..area }));
        }
    }

    /// Puts a cross at each unknown that is known to be false, or to be no line, unless its place has a mark.
    pub fn cross_out(&mut self, puzzle: &Puzzle, known: &Known, is_clue: bool) {
        let is_seen =
            |mark: &&Mark| mark.symbols.iter().any(|it| !it.shape.form.is_area() && !it.shape.form.is_board());
        let taken: FxHashSet<_> = self.marks.iter().filter(is_seen).map(|mark| mark.place.key()).collect();
        for unknown in puzzle.groups.iter().filter(|it| plain::is_answer(it)).flat_map(|it| it.unknowns.clone()) {
            let Some(code) = known(unknown).filter(|_| puzzle.composite(unknown).is_none()) else { continue };
            let Some(place) = Place::of_unknown(puzzle, unknown) else { continue };
            let value = puzzle.decode(unknown, code);
            let is_denial = matches!(value, Value::Bool(false)) || (place.is_edge() && matches!(value, Value::Int(0)));
            if is_denial && !taken.contains(&place.key()) {
                let symbols = plain::symbols("45% cross", &value, "");
                self.marks.push(Mark { place, written: String::new(), symbols, is_clue, area: None });
            }
        }
    }

    /// Each symbol, with its mark.
    pub fn symbols(&self) -> impl Iterator<Item = (&Mark, &Symbol)> {
        self.marks.iter().flat_map(|mark| mark.symbols.iter().map(move |symbol| (mark, symbol)))
    }

    pub fn outlines(&self, is_wanted: impl Fn(Form) -> bool) -> Vec<Outline<'_>> {
        let mut outlines = BTreeMap::new();
        for (mark, symbol) in self.symbols().filter(|(_, symbol)| is_wanted(symbol.shape.form)) {
            let Some(area) = mark.area else { continue };
            let outline = || Outline { symbol, area, cells: vec![] };
            outlines.entry((area.number, symbol.shape.word)).or_insert_with(outline).cells.extend(mark.place.cells());
        }
        outlines.into_values().collect()
    }

    pub fn is_on_board(&self, (row, column): Position) -> bool {
        (0.5..=self.size.0 as f64 + 0.5).contains(&row) && (0.5..=self.size.1 as f64 + 0.5).contains(&column)
    }
}
