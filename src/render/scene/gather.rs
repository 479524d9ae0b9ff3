//! Collects the marks of one scene, for one state of knowledge.

use super::place::{Chart, Place};
use super::{Area, Known, Mark, Scene};
use crate::clues::declared::{self, Spelling};
use crate::diagnostic::Halt;
use crate::eval::{Evaluated, Evaluator, Fault, Puzzle};
use crate::render::scenery::Scenery;
use crate::render::text::cell_text;
use crate::symbol::{Subject, Symbol};
use crate::value::{Board, Shape, Value};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

pub struct Gatherer<'a> {
    pub puzzle: &'a Puzzle,
    pub scene: Scene,
    areas: usize,
}

/// Gives the symbols for a value in a place.
pub type Look<'l, 'e> = dyn FnMut(&mut Evaluator<'e>, &Subject, &Place) -> Evaluated<Vec<Symbol>> + 'l;

/// Values whose keys are places: a map, or a list along a margin.
pub struct Layer<'v> {
    /// It may hold unknowns.
    pub value: &'v Value,
    pub on: declared::Place,
    pub spelling: Option<&'v Spelling>,
}

/// `None` in place of the need for an unknown's value.
pub fn if_known<T>(outcome: Evaluated<T>) -> Evaluated<Option<T>> {
    match outcome {
        Err(Fault::Needs(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl<'a> Gatherer<'a> {
    pub fn scene(puzzle: &'a Puzzle, scenery: Option<&Scenery>, known: &Known) -> Result<Option<Scene>, Halt> {
        let board = board_of(puzzle);
        if board.is_none() && puzzle.program.draws.is_empty() {
            return Ok(None);
        }
        let size = board.map(|board| (board.size(), i64::from(board.is_corners())));
        let size = size.map_or((0, 0), |((rows, columns), less)| (rows as i64 - less, columns as i64 - less));
        let mut this = Self { puzzle, scene: Scene { size, ..Scene::default() }, areas: 0 };
        let asked = RefCell::new(vec![false; puzzle.groups.len()]);
        let known = |unknown: u32| {
            asked.borrow_mut()[puzzle.unknowns[unknown as usize].group as usize] = true;
            known(unknown)
        };
        let (evaluator, scenery) = (&mut Evaluator::partial(puzzle, &known), scenery.filter(|it| it.size == size));
        for draw in &puzzle.program.draws {
            this.statement(draw, evaluator)?;
        }
        let stated = std::mem::take(&mut this.scene.marks);
        let undrawn = this.plain_clues(scenery, evaluator)?;
        let is_read = asked.borrow().clone();
        this.plain_unknowns(&is_read, evaluator)?;
        this.scene.marks.extend(stated);
        this.imply(board, scenery, undrawn);
        Ok(Some(this.scene))
    }

    pub fn chart(&self, on: declared::Place) -> Chart {
        Chart { on, size: self.scene.size }
    }

    /// Adds a mark that is an area by itself.
    pub fn add(&mut self, place: Place, written: &str, symbols: Vec<Symbol>) {
        self.areas += 1;
        let area = Some(Area { number: self.areas, is_clue: true });
        self.scene.marks.push(Mark { place, written: written.into(), symbols, is_clue: true, area });
    }

    /// Adds a mark for each value that is known. False, with nothing added, unless every key is a place.
    pub fn layer<'e>(
        &mut self,
        layer: &Layer,
        evaluator: &mut Evaluator<'e>,
        look: &mut Look<'_, 'e>,
    ) -> Evaluated<bool> {
        let board = if let Value::Map(map) = layer.value { map.board().map(|board| &**board) } else { None };
        let Some(chart) = self.chart(layer.on).over(board) else { return Ok(false) };
        let places = (0..layer.value.len()).map(|position| chart.place(&layer.value.key(position)));
        let Some(places) = places.collect::<Option<Vec<_>>>() else { return Ok(false) };
        let (first, mut areas, mut is_whole) = (self.scene.marks.len(), FxHashMap::default(), true);
        for (place, item) in places.into_iter().zip(layer.value.iter()) {
            self.puzzle.stop.check()?;
            let Some(value) = if_known(evaluator.read(&item))? else {
                is_whole = false;
                continue;
            };
            let next = self.areas + 1 + areas.len();
            let area = Some(Area { number: *areas.entry(value.clone()).or_insert(next), is_clue: true });
            for (place, value) in spread(chart, place, &value, board) {
                let written = match layer.spelling {
                    _ if value == Value::Blank => String::new(),
                    Some(spelling) => spelling.write(&value),
                    None => cell_text(&value),
                };
                let symbols = if_known(look(evaluator, &Subject { value: &value, written: &written }, &place))?;
                let symbols = symbols.filter(|symbols| !symbols.is_empty());
                self.scene.marks.extend(symbols.map(|symbols| Mark { place, written, symbols, is_clue: true, area }));
            }
        }
        self.areas += areas.len();
        for mark in self.scene.marks[first..].iter_mut().filter(|_| !is_whole) {
            mark.area = None;
        }
        Ok(true)
    }
}

/// In a margin, the items of a list have a place each, and read downward or rightward.
pub fn spread(chart: Chart, place: Place, value: &Value, board: Option<&Board>) -> Vec<(Place, Value)> {
    let (Some(step), Value::List(items)) = (chart.outward(), value) else {
        return place.unwrapped(board).into_iter().map(|place| (place, value.clone())).collect();
    };
    let mut items = if items.is_empty() { vec![Value::Int(0)] } else { items.to_vec() };
    if step.0 + step.1 < 0.0 {
        items.reverse();
    }
    let (row, column) = place.middle();
    let place = |out: u32| Place::point((row + step.0 * f64::from(out), column + step.1 * f64::from(out)));
    (0..).map(place).zip(items).collect()
}

/// The grid that the clues are written on, or else the largest that the unknowns lie on. Cells come before corners.
fn board_of(puzzle: &Puzzle) -> Option<&Board> {
    fn grid(value: &Value) -> Option<&Board> {
        let Value::Map(map) = value else { return None };
        let board = map.board().map(|board| board.edges_of().unwrap_or(board))?;
        (board.shape() == Shape::Grid && board.axes().is_none()).then_some(board)
    }
    let layers = puzzle.declared.iter().flat_map(|declared| declared.form.layers.iter().zip(&declared.values));
    let written = layers.filter(|(layer, _)| layer.place.is_on_cells()).find_map(|(_, value)| grid(value));
    let solved = puzzle.groups.iter().rev().filter_map(|group| grid(&group.value));
    written.or_else(|| solved.max_by_key(|board| (!board.is_corners(), board.len())))
}
