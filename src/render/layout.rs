//! How truths and maps are written, in more than one format.

use crate::value::{Map, Shape, Value};

/// A truth as a clue. A `.` would read as an empty cell.
pub fn truth_mark(truth: bool) -> char {
    if truth { '#' } else { 'o' }
}

/// The lengths of the lists within lists that a map is written as, the outermost first: one for the keys 1, 2, 3 and so
/// on, two for a whole grid, and three for a whole cuboid.
pub fn nesting(map: &Map) -> Option<Vec<usize>> {
    if counts_from_one(map.keys().as_slice()) {
        return Some(vec![map.keys().len()]);
    }
    let board = map.board()?;
    let (rows, columns) = board.size();
    match board.shape() {
        Shape::Grid if board.len() == rows * columns => Some(vec![rows, columns]),
        Shape::Cuboid if board.len() == board.layers() * rows * columns => Some(vec![board.layers(), rows, columns]),
        _ => None,
    }
}

/// Whether the keys are 1, 2, 3 and so on.
pub fn counts_from_one(keys: &[Value]) -> bool {
    keys.iter().zip(1..).all(|(key, number)| matches!(key, Value::Int(key) if *key == number))
}
