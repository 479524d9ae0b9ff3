//! The areas that a picture parts its cells into.

use crate::value::{Point, Value};
use std::collections::{BTreeMap, BTreeSet};

/// Cells, each with the number of its area.
pub type Areas = BTreeMap<Point, usize>;

/// An area for each value but `blank`.
pub fn named_areas(cells: &[(Point, &Value)]) -> Areas {
    let named = || cells.iter().filter(|(_, value)| **value != Value::Blank);
    let names: Vec<_> = named().map(|&(_, value)| value).collect::<BTreeSet<_>>().into_iter().collect();
    named().map(|&(point, value)| (point, names.partition_point(|&other| other < value))).collect()
}

/// An area for each value, if the values mark out rooms or pieces: none is blank or a truth, there are several, and
/// equal ones often touch.
pub fn areas_of<'a>(cells: impl Iterator<Item = (Point, &'a Value)>) -> Option<Areas> {
    let cells: Vec<_> = cells.collect();
    if cells.iter().any(|(_, value)| matches!(value, Value::Blank | Value::Bool(_))) {
        return None;
    }
    let areas = Some(named_areas(&cells)).filter(|areas| areas.values().any(|&area| area >= 2))?;
    let touching = |step| areas.iter().filter(|&(&point, area)| areas.get(&moved(point, step)) == Some(area)).count();
    (3 * (touching((0, 1)) + touching((1, 0))) >= areas.len()).then_some(areas)
}

/// An area for each domino, if the cells all pair up as `< >`, or as `^` over `v`.
pub fn dominoes_of(cells: &[(Point, &Value)]) -> Option<Areas> {
    let (marks, mut areas): (BTreeMap<_, _>, _) = (cells.iter().copied().collect(), Areas::new());
    for (area, &(point, value)) in cells.iter().enumerate() {
        for (first, second, step) in [('<', '>', (0, 1)), ('^', 'v', (1, 0))] {
            let other = moved(point, step);
            if *value == Value::from(first) && marks.get(&other) == Some(&&Value::from(second)) {
                areas.extend([(point, area), (other, area)]);
            }
        }
    }
    let marked = cells.iter().filter(|(_, value)| !matches!(value, Value::Blank)).count();
    (marked > 0 && areas.len() == marked).then_some(areas)
}

/// Whether square cells are all joined by their sides.
pub fn is_connected(cells: &[Point]) -> bool {
    let mut unreached: BTreeSet<_> = cells.iter().copied().collect();
    let mut frontier = Vec::from_iter(unreached.pop_first());
    while let Some(point) = frontier.pop() {
        frontier.extend(
            [(-1, 0), (0, 1), (1, 0), (0, -1)].into_iter().filter_map(|step| unreached.take(&moved(point, step))),
        );
    }
    unreached.is_empty()
}

pub fn moved(point: Point, step: Point) -> Point {
    (point.0 + step.0, point.1 + step.1)
}
