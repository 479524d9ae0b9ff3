//! The shapes of sets of squares or cubes.

use super::arguments::{Given, point, triple};
use super::entry::{Arguments, Entry, Topic, named, whole};
use super::host::Host;
use super::placements::{from_first_cell, motions, orientations};
use crate::value::{Outcome, Shape, Triple, Value};

const T: Topic = Topic("shapes");

pub(super) static ENTRIES: &[Entry] = &[
    T.test("congruent", &[whole("a"), whole("b"), named("turn", "true"), named("flip", "true")], congruent)
        .doc("Whether two lists of squares or cubes have one shape, so that moving, turning and flipping one gives the other.")
        .example("congruent([(1, 1), (1, 2)], [(4, 3), (5, 3)])"),
    T.test("is_rectangle", &[whole("cells")], |_, a| Ok(is_box(&offsets(a.at(0))?).into()))
        .doc("Whether the cells fill a rectangle, or a box of cubes.")
        .example("not is_rectangle([(1, 1), (1, 2), (2, 1)])"),
    T.test("is_symmetric", &[whole("cells")], |_, a| Ok(is_symmetric(&offsets(a.at(0))?).into()))
        .doc("Whether the cells look the same after a half turn. Cubes are mirrored in their middle point.")
        .example("is_symmetric([(1, 1), (1, 2), (2, 2), (2, 3)])"),
];

fn is_solid(cells: &Value) -> bool {
    cells.is_sequence() && cells.item(0).is_some_and(|cell| cell.is_sequence() && cell.len() == 3)
}

/// The different cells in ascending order, as seen from the first. Squares are in layer 0.
fn offsets(cells: &Value) -> Outcome<Vec<Triple>> {
    let is_solid = is_solid(cells);
    let cell = |cell: &Value| if is_solid { triple(cell) } else { point(cell).map(|(r, c)| [0, r, c]) };
    let cells = cells.items()?.iter().map(cell).collect::<Outcome<Vec<_>>>()?;
    Ok(if cells.is_empty() { cells } else { from_first_cell(cells) })
}

/// The ways that a shape can lie, each as offsets from its first cell.
fn ways_to_lie(cells: &Value, is_solid: bool, (turn, flip): (bool, bool)) -> Outcome<Vec<Vec<Triple>>> {
    let (cells, motions) = (offsets(cells)?, motions(if is_solid { Shape::Cuboid } else { Shape::Grid }, turn, flip));
    Ok(if cells.is_empty() { vec![cells] } else { orientations(&cells, &motions) })
}

/// The same for a list of squares, and `None` for anything else.
pub fn flat_orientations(cells: &Value, turn: bool, flip: bool) -> Option<Vec<Vec<Triple>>> {
    ways_to_lie(cells, false, (turn, flip)).ok().filter(|_| !is_solid(cells))
}

fn congruent(_: &mut dyn Host, a: &Arguments) -> Outcome {
    let (one, other, moves) = (a.at(0), a.at(1), (a.flag(2, true)?, a.flag(3, true)?));
    let ways = ways_to_lie(one, is_solid(one) || is_solid(other), moves)?;
    Ok(ways.contains(&offsets(other)?).into())
}

fn is_box(cells: &[Triple]) -> bool {
    let extent = |axis: usize| {
        let along = || cells.iter().map(|cell| cell[axis]);
        Some(along().max()?.abs_diff(along().min()?).saturating_add(1))
    };
    (0..3).try_fold(1, |volume: u64, axis| volume.checked_mul(extent(axis)?)) == Some(cells.len() as u64)
}

fn is_symmetric(cells: &[Triple]) -> bool {
    let opposite = |(a, b): (&Triple, &Triple)| [0, 1, 2].map(|axis| a[axis].saturating_add(b[axis]));
    cells.iter().zip(cells.iter().rev()).map(opposite).all(|sum| Some(&sum) == cells.last())
}
