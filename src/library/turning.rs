//! Turning and flipping boards and shapes.

use super::Host;
use super::arguments::{Given, check_groups};
use super::entry::{Arguments, Entry, Topic, named, outline, whole};
use super::surface::{Surface, points, unsuited};
use crate::value::{Board, Keys, Map, Outcome, Point, Shape, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

const T: Topic = Topic("turning");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("rotate", &[outline("m")], |_, a| turn(a.at(0), Motion::Rotate))
        .doc(
            "A map over a board or its edges, turned clockwise: a quarter turn of a grid, a third of a triangle, \
             a sixth of a hexagon, or one cell of a ring. A part of a board turns within the whole.",
        )
        .example("rotate(picture(\"12\\n34\")) == picture(\"31\\n42\")"),
    T.function("mirror", &[outline("m")], |_, a| turn(a.at(0), Motion::Mirror))
        .doc("A map over a board or its edges, flipped left to right. A ring is reversed.")
        .example("mirror(picture(\"12\\n34\")) == picture(\"21\\n43\")"),
    T.function("transpose", &[outline("m")], |_, a| turn(a.at(0), Motion::Transpose))
        .doc("A map over a board or its edges, with rows and columns exchanged.")
        .example("transpose(picture(\"12\\n34\")) == picture(\"13\\n24\")"),
    T.function(
        "placements",
        &[whole("shape"), outline("board"), named("turn", "true"), named("flip", "true")],
        placements,
    )
    .doc("The distinct sorted lists of cells that a list of cells can cover when it is moved, turned and flipped.")
    .example("len(placements([(1, 1), (1, 2)], grid(3))) == 12"),
];

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Rotate,
    Mirror,
    Transpose,
}

impl Motion {
    /// Where a point of the board goes.
    fn moved(self, board: &Board, (r, c): Point) -> Point {
        let (rows, columns) = (board.size().0 as i64, board.size().1 as i64);
        let centre = (rows + 1) / 2;
        match (self, board.shape()) {
            (Self::Transpose, _) => (c, r),
            (Self::Rotate, Shape::Triangle) => (rows - r + c, rows - r + 1),
            (Self::Mirror, Shape::Triangle) => (r, r - c + 1),
            (Self::Rotate, Shape::Hex) => (c, c - r + centre),
            (Self::Mirror, Shape::Hex) => (r, r - c + centre),
            (Self::Rotate, Shape::Ring) => (r, c % columns + 1),
            (Self::Rotate, _) => (c, rows + 1 - r),
            (Self::Mirror, _) => (r, columns + 1 - c),
        }
    }

    /// The board afterwards, and the new position of each cell or edge.
    fn apply(self, board: &Board) -> Outcome<(Arc<Board>, Vec<usize>)> {
        if let Some(base) = board.edges_of() {
            let (turned, images) = self.apply(base)?;
            let (edges, cells) = (turned.edges()?, turned.cells());
            let image = |(a, b): (usize, usize)| edges.position_of_pair(&cells[images[a]], &cells[images[b]]);
            let images: Vec<_> = (0..board.len()).filter_map(|at| board.ends(at).and_then(image)).collect();
            let part = edges.only(images.clone());
            let positions = images.iter().filter_map(|&at| part.at(edges.point(at))).collect();
            return Ok((Arc::new(part), positions));
        }
        match (self, board.shape()) {
            (_, Shape::Graph) => return Err(unsuited("a shape to turn", board)),
            (Self::Transpose, Shape::Triangle | Shape::Ring) => return Err(unsuited("a diagonal to flip on", board)),
            _ => {}
        }
        let exchanges_axes = board.shape() == Shape::Grid && self != Self::Mirror;
        let turned = board.turned(exchanges_axes, |point| self.moved(board, point));
        let positions = (0..board.len()).filter_map(|at| turned.at(self.moved(board, board.point(at)))).collect();
        Ok((Arc::new(turned), positions))
    }
}

fn turn(source: &Value, motion: Motion) -> Outcome {
    let surface = Surface::of_cells_or_edges(source)?;
    let (board, positions) = motion.apply(&surface.board)?;
    if matches!(source, Value::Board(_)) {
        return Ok(Value::Board(board));
    }
    let mut values = vec![Value::Blank; board.len()];
    for (value, position) in surface.items().iter().zip(positions) {
        values[position] = value.clone();
    }
    Ok(Map::new(Keys::Board(board), values).into())
}

fn placements(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let (shape, surface) = (points(a.at(0))?, Surface::planar(a.at(1))?);
    let board = &surface.board;
    if shape.is_empty() {
        return Ok(Value::list([Value::list([])]));
    }
    let mut found = BTreeSet::new();
    for offsets in orientations(&shape, board.shape() == Shape::Grid, a.flag(2, true)?, a.flag(3, true)?) {
        for anchor in (0..board.len()).map(|at| board.point(at)) {
            host.poll()?;
            let cells = offsets.iter().map(|&offset| board.at(board.advance(anchor, offset)));
            let Some(mut positions) = cells.collect::<Option<Vec<_>>>() else { continue };
            positions.sort_unstable();
            // On a wrapping board a long shape may overlap itself.
            if positions.is_sorted_by(|a, b| a < b) {
                found.insert(positions);
                check_groups(found.len(), offsets.len())?;
            }
        }
    }
    Ok(Value::list(found.into_iter().map(|positions| surface.cells(positions))))
}

/// The distinct ways that a shape can lie, each as offsets from its first cell. Cells are square or have six sides.
fn orientations(shape: &[Point], square: bool, turn: bool, flip: bool) -> BTreeSet<Vec<Point>> {
    let rotated = |(r, c): Point| (c, if square { 0 } else { c }.saturating_sub(r));
    let mirrored = |(r, c): Point| (r, if square { 0 } else { r }.saturating_sub(c));
    let turns = match (turn, square) {
        (false, _) => 1,
        (true, true) => 4,
        (true, false) => 6,
    };
    let mut cells = from_first_cell(shape.iter().copied());
    let mut found = BTreeSet::new();
    for _ in 0..turns {
        found.extend(flip.then(|| from_first_cell(cells.iter().copied().map(mirrored))));
        let next = from_first_cell(cells.iter().copied().map(rotated));
        found.insert(std::mem::replace(&mut cells, next));
    }
    found
}

/// Takes at least one cell.
fn from_first_cell(cells: impl Iterator<Item = Point>) -> Vec<Point> {
    let cells: BTreeSet<_> = cells.collect();
    let (top, left) = cells.first().copied().unwrap_or_default();
    cells.into_iter().map(|(r, c)| (r.saturating_sub(top), c.saturating_sub(left))).collect()
}
