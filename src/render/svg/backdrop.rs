//! The spec's constant pictures, laid on or round its grid of unknowns according to their size.

use super::lattice::{Areas, areas_of, dominoes_of};
use super::layer::{Layer, Source};
use crate::eval::{Group, Puzzle};
use crate::program::{Clause, Definition, Expr, GlobalId, Kind, Program};
use crate::value::{Coding, Map, Point, Shape, Value};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Backdrop {
    /// Clues that have a cell to themselves: in the grid's gaps, or anywhere if the unknowns are truths or edges.
    pub layers: Vec<Layer>,
    pub rooms: Option<Areas>,
    /// Clues that share a cell with an unknown.
    pub notes: Vec<(Point, Value)>,
    /// From a picture with one more row and column, and with numbers elsewhere than in those.
    pub corners: Vec<(Point, Value)>,
    /// From a picture that has a row between each two rows, and likewise columns. The points are its own.
    pub signs: Vec<(Point, Value)>,
    /// From the rim of a picture with one or two more rows and columns.
    pub margin: Vec<(Point, Value)>,
}

impl Backdrop {
    pub fn of(puzzle: &Puzzle, group: &Group, size: Point) -> Self {
        let (program, mut backdrop) = (&*puzzle.program, Self::default());
        let givens = || program.givens.iter().map(|given| &given.clues.expr);
        let rules = program.rules.iter().map(|rule| &rule.body);
        let rules = rules.flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.expr]));
        let given = mentioned(givens());
        for global in needed(program, rules.chain(givens())) {
            let Some(Value::Map(map)) = puzzle.constant(global) else { continue };
            let Some(board) = map.board().filter(|board| board.shape() == Shape::Grid) else { continue };
            let cells: Vec<_> = map.values().iter().enumerate().map(|(at, value)| (board.point(at), value)).collect();
            let (rows, columns) = (board.size().0 as i64, board.size().1 as i64);
            let is_given = given.contains(&global);
            let is_on = |(row, column): Point| (1..=size.0).contains(&row) && (1..=size.1).contains(&column);
            let is_frame =
                |value: &Value| matches!(value, Value::Text(text) if ["|", "-", "+"].contains(&text.as_str()));
            match (rows - size.0, columns - size.1) {
                (0, 0) => backdrop.lay(map, &cells, puzzle, group, is_given),
                _ if (rows + 1, columns + 1) == (2 * size.0, 2 * size.1) && map.values().iter().any(is_frame) => {
                    let is_spent = |(row, column): Point| is_given && row % 2 == 1 && column % 2 == 1;
                    backdrop.signs.extend(clues(&cells).filter(|(point, value)| !is_frame(value) && !is_spent(*point)));
                }
                (1, 1) if clues(&cells).any(|(point, value)| is_on(point) && value.is_number()) => {
                    backdrop.corners.extend(clues(&cells));
                }
                extra @ ((1, 1) | (2, 2)) => {
                    let before = extra.0 - 1;
                    let moved = clues(&cells).map(|((row, column), value)| ((row - before, column - before), value));
                    backdrop.margin.extend(moved.filter(|(point, _)| !is_on(*point)));
                }
                _ => {}
            }
        }
        backdrop
    }

    /// Of a picture that a `given` reads, only the gaps count: its other cells are clues that may have been replaced.
    fn lay(&mut self, picture: &Map, cells: &[(Point, &Value)], puzzle: &Puzzle, group: &Group, is_given: bool) {
        let Value::Map(unknowns) = &group.value else { return };
        let is_open = |point| unknowns.get(&Value::cell(point)).is_some();
        let open: Vec<_> = cells.iter().copied().filter(|(point, _)| is_open(*point)).collect();
        let is_truth = |unknown: u32| matches!(puzzle.unknowns[unknown as usize].domain.coding, Coding::Truth);
        let rooms = dominoes_of(&open).or_else(|| areas_of(open.iter().copied())).filter(|_| !is_given);
        let is_spent = is_given || rooms.is_some();
        let fills_cells = !is_spent && group.unknowns.clone().all(is_truth);
        if !is_spent && !fills_cells {
            self.notes.extend(clues(&open));
        }
        self.rooms = self.rooms.take().or(rooms);
        let kept = |&(point, value): &(Point, &Value)| {
            if is_clue(value) && (fills_cells || !is_open(point)) { value.clone() } else { Value::Blank }
        };
        if cells.iter().any(|cell| is_clue(&kept(cell))) {
            self.layers.push(Layer::over(picture, cells.iter().map(kept), Source::Fixed));
        }
    }
}

/// Whether `picture` could have read the value from a cell. Maps of other values are a spec's working.
fn is_clue(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Text(_))
}

fn clues<'a>(cells: &'a [(Point, &Value)]) -> impl Iterator<Item = (Point, Value)> + 'a {
    cells.iter().filter(|(_, value)| is_clue(value)).map(|&(point, value)| (point, value.clone()))
}

fn mentioned<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<GlobalId> {
    let mut globals = BTreeSet::new();
    for expr in exprs {
        expr.walk(&mut |part| {
            if let Kind::Global(global) = part.kind {
                globals.insert(global);
            }
        });
    }
    globals
}

/// The globals that the expressions mention, however indirectly.
fn needed<'a>(program: &Program, exprs: impl Iterator<Item = &'a Expr>) -> BTreeSet<GlobalId> {
    let mut needed = mentioned(exprs);
    // A global mentions no later one, so one pass backward finds them all.
    for (id, global) in program.globals.iter().enumerate().rev() {
        if needed.contains(&(id as GlobalId)) {
            needed.extend(match &global.definition {
                Definition::Param(body) | Definition::Let(body) => mentioned([&body.expr]),
                Definition::Def(lambda) => mentioned(lambda.parts()),
                Definition::Unknowns(map) => mentioned(map.keys.iter().map(|key| &key.1).chain([&map.domain])),
                Definition::Constant(_) => BTreeSet::new(),
            });
        }
    }
    needed
}
