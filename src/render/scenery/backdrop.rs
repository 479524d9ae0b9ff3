//! The spec's clues, laid on or round its grid of unknowns: declared ones in their places, and plain pictures by their size.

use super::areas::{Areas, areas_of, dominoes_of, named_areas};
use crate::clues::declared::{self, Place, Side};
use crate::eval::{Group, Puzzle};
use crate::program::{Clause, mentioned};
use crate::render::layer::{Layer, Source};
use crate::value::{Coding, Map, Point, Shape, Value};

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
        for global in program.needed(rules.chain(givens())) {
            if let Some((declared, layer)) = puzzle.layer_of(global).filter(|(declared, _)| declared.reading.is_some())
            {
                let is_given = program.needed(givens()).contains(&global);
                backdrop.declare(
                    &declared.form.layers[layer],
                    &declared.values[layer],
                    (puzzle, group, size),
                    is_given,
                );
                continue;
            }
            let Some(Value::Map(map)) = puzzle.constant(global) else { continue };
            let Some(board) = map.board().filter(|board| board.shape() == Shape::Grid) else { continue };
            let cells: Vec<_> = map.values().iter().enumerate().map(|(at, value)| (board.point(at), value)).collect();
            let (rows, columns) = (board.size().0 as i64, board.size().1 as i64);
            let is_given = given.contains(&global);
            let is_on = |(row, column): Point| (1..=size.0).contains(&row) && (1..=size.1).contains(&column);
            let is_frame =
                |value: &Value| matches!(value, Value::Text(text) if ["|", "-", "+"].contains(&text.as_str()));
            match (rows - size.0, columns - size.1) {
                (0, 0) => backdrop.lay(map, &cells, puzzle, group, is_given, |open| {
                    dominoes_of(open).or_else(|| areas_of(open.iter().copied()))
                }),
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

    fn declare(
        &mut self,
        layer: &declared::Layer,
        value: &Value,
        (puzzle, group, size): (&Puzzle, &Group, Point),
        is_given: bool,
    ) {
        let mark = |value: Value| match value {
            Value::Blank | Value::Int(_) => value,
            _ => layer.spelling.write(&value).into(),
        };
        let points = (0..value.len()).map(|position| point_of(layer.place, &value.key(position), size));
        let marks: Vec<_> = value.iter().map(mark).collect();
        let cells: Vec<_> = points.zip(&marks).filter_map(|(point, mark)| Some((point?, mark))).collect();
        match (layer.place, value) {
            (Place::Rooms | Place::Cages, _) => self.rooms = self.rooms.take().or_else(|| Some(named_areas(&cells))),
            (Place::InRooms(_), _) => self.notes.extend(clues(&cells)),
            (Place::Cells, Value::Map(map)) => self.lay(map, &cells, puzzle, group, is_given, dominoes_of),
            (Place::Edges | Place::Points, _) => self.signs.extend(clues(&cells)),
            (Place::Corners, _) => self.corners.extend(clues(&cells)),
            (Place::Margin(_), _) => self.margin.extend(clues(&cells)),
            (Place::Cells | Place::Keys, _) => {}
        }
    }

    /// Of a picture that a `given` reads, only the gaps count: its other cells are clues that may have been replaced.
    fn lay(
        &mut self,
        picture: &Map,
        cells: &[(Point, &Value)],
        puzzle: &Puzzle,
        group: &Group,
        is_given: bool,
        rooms_of: fn(&[(Point, &Value)]) -> Option<Areas>,
    ) {
        let Value::Map(unknowns) = &group.value else { return };
        let is_open = |point| unknowns.get(&Value::cell(point)).is_some();
        let open: Vec<_> = cells.iter().copied().filter(|(point, _)| is_open(*point)).collect();
        let is_truth = |unknown: u32| matches!(puzzle.unknowns[unknown as usize].domain.coding, Coding::Truth);
        let rooms = rooms_of(&open).filter(|_| !is_given);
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

/// Where a declared clue is drawn. That of an edge is a point of the lattice.
fn point_of(place: Place, key: &Value, size: Point) -> Option<Point> {
    let point = |key: &Value| key.as_pair().and_then(|(row, column)| row.as_i64().zip(column.as_i64()));
    match place {
        Place::Margin(Side::Top) => Some((0, key.as_i64()?)),
        Place::Margin(Side::Bottom) => Some((size.0 + 1, key.as_i64()?)),
        Place::Margin(Side::Left) => Some((key.as_i64()?, 0)),
        Place::Margin(Side::Right) => Some((key.as_i64()?, size.1 + 1)),
        Place::Edges => {
            let (a, b) = key.as_pair().and_then(|(a, b)| point(&a).zip(point(&b)))?;
            Some((a.0 + b.0 - 1, a.1 + b.1 - 1))
        }
        _ => point(key),
    }
}

/// Whether `picture` could have read the value from a cell. Maps of other values are a spec's working.
fn is_clue(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Text(_))
}

fn clues<'a>(cells: &'a [(Point, &Value)]) -> impl Iterator<Item = (Point, Value)> + 'a {
    cells.iter().filter(|(_, value)| is_clue(value)).map(|&(point, value)| (point, value.clone()))
}
