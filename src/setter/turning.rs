//! Cells that keep or lose their clues together.

use crate::diagnostic::Diagnostic;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// The positions of the cells: one by one, or if `symmetric` with those that a half turn takes them to. A cell is
/// given by its points, which are two for an edge.
pub fn orbits(cells: &[Vec<(i64, i64)>], symmetric: bool) -> Result<Vec<Vec<usize>>, Diagnostic> {
    if !symmetric {
        return Ok((0..cells.len()).map(|cell| vec![cell]).collect());
    }
    let span = |coordinate: fn(&(i64, i64)) -> i64| {
        let all = cells.iter().flatten().map(coordinate);
        all.clone().min().unwrap_or(0).wrapping_add(all.max().unwrap_or(0))
    };
    let (rows, columns) = (span(|point| point.0), span(|point| point.1));
    let positions: FxHashMap<&[(i64, i64)], usize> = cells.iter().map(Vec::as_slice).zip(0..).collect();
    let mut orbits = vec![];
    for (position, points) in cells.iter().enumerate() {
        let turned: Vec<_> =
            points.iter().rev().map(|point| (rows.wrapping_sub(point.0), columns.wrapping_sub(point.1))).collect();
        match *positions.get(turned.as_slice()).filter(|_| !points.is_empty()).ok_or_else(lopsided)? {
            partner if partner == position => orbits.push(vec![position]),
            partner if partner > position => orbits.push(vec![position, partner]),
            _ => {}
        }
    }
    Ok(orbits)
}

pub fn lopsided() -> Diagnostic {
    Diagnostic::error("`--symmetric` needs a board that looks the same after a half turn")
}

/// The points of a key that is a number, a cell or an edge. Any other has none.
pub fn points(key: &Value) -> Vec<(i64, i64)> {
    match key {
        Value::Int(number) => vec![(0, *number)],
        Value::Tuple(parts) => match &parts[..] {
            [Value::Int(row), Value::Int(column)] => vec![(*row, *column)],
            _ => parts.iter().flat_map(points).collect(),
        },
        _ => vec![],
    }
}
