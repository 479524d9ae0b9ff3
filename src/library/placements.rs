//! The places where a shape fits on a board.

use super::arguments::{Given, point, triple};
use super::entry::Arguments;
use super::host::Host;
use super::surface::Surface;
use crate::value::{Outcome, Point, Shape, Triple, Value, check_nested_length, flattened};
use std::collections::BTreeSet;

/// A turn or a flip about the origin. A flat shape has only layer 0.
type Motion = fn(Triple) -> Triple;

const QUARTER_TURN: Motion = |[layer, r, c]| [layer, c, r.saturating_neg()];
const TIP_OVER: Motion = |[layer, r, c]| [r, layer.saturating_neg(), c];
const MIRROR: Motion = |[layer, r, c]| [layer, r, c.saturating_neg()];
const SIXTH_TURN: Motion = |[layer, r, c]| [layer, c, c.saturating_sub(r)];
const SLANTED_MIRROR: Motion = |[layer, r, c]| [layer, r, r.saturating_sub(c)];

pub(super) fn placements(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let surface = Surface::with_rows(a.at(1))?;
    let board = &surface.board;
    let is_solid = board.shape() == Shape::Cuboid;
    // A flat piece may go in a cuboid.
    let is_flat = !is_solid || a.at(0).items()?.iter().all(|cell| cell.as_pair().is_some());
    let cell = |cell: &Value| if is_flat { point(cell).map(|(r, c)| [0, r, c]) } else { triple(cell) };
    let shape = a.at(0).items()?.iter().map(cell).collect::<Outcome<Vec<_>>>()?;
    if shape.is_empty() {
        return Ok(Value::list([Value::list([])]));
    }
    let motions = motions(board.shape(), a.flag(2, true)?, a.flag(3, true)?);
    let mut found = BTreeSet::new();
    for offsets in orientations(&shape, &motions) {
        let step = |offset: Triple| if is_solid { flattened(offset) } else { (offset[1], offset[2]) };
        let offsets: Vec<Point> = offsets.into_iter().map(step).collect();
        for anchor in (0..board.len()).map(|at| board.point(at)) {
            host.poll()?;
            let cells = offsets.iter().map(|&offset| board.at(board.advance(anchor, offset)));
            let Some(mut positions) = cells.collect::<Option<Vec<_>>>() else { continue };
            positions.sort_unstable();
            // On a wrapping board a long shape may overlap itself.
            if positions.is_sorted_by(|a, b| a < b) {
                found.insert(positions);
                check_nested_length(found.len(), offsets.len())?;
            }
        }
    }
    Ok(Value::list(found.into_iter().map(|positions| surface.cells(positions))))
}

/// Motions from which all the turns and flips on such a board can be made.
pub(super) fn motions(board: Shape, turn: bool, flip: bool) -> Vec<Motion> {
    let (turns, mirror): (&[Motion], _) = match board {
        Shape::Cuboid => (&[QUARTER_TURN, TIP_OVER], MIRROR),
        Shape::Grid => (&[QUARTER_TURN], MIRROR),
        _ => (&[SIXTH_TURN], SLANTED_MIRROR),
    };
    turns.iter().copied().filter(|_| turn).chain(flip.then_some(mirror)).collect()
}

/// The distinct ways that a shape can lie after any run of the motions, each as offsets from its first cell.
pub(super) fn orientations(shape: &[Triple], motions: &[Motion]) -> Vec<Vec<Triple>> {
    /// No shape has more, unless its coordinates saturate.
    const MOST: usize = 48;
    let (mut found, mut explored) = (vec![from_first_cell(shape.to_vec())], 0);
    while explored < found.len().min(MOST) {
        for &motion in motions {
            let moved = from_first_cell(found[explored].iter().copied().map(motion).collect());
            if !found.contains(&moved) {
                found.push(moved);
            }
        }
        explored += 1;
    }
    found
}

/// Takes at least one cell.
pub(super) fn from_first_cell(mut cells: Vec<Triple>) -> Vec<Triple> {
    cells.sort_unstable();
    cells.dedup();
    let first = cells[0];
    cells.into_iter().map(|cell| [0, 1, 2].map(|axis| cell[axis].saturating_sub(first[axis]))).collect()
}
