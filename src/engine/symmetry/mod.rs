//! Symmetries that are proved on the model, and two ways to put them to use. docs/scheduling.md tells how.

mod drawing;
mod leaders;
mod orbits;
#[cfg(test)]
mod tests;

pub use leaders::Leaders;
pub use orbits::cases;

use super::automorphisms::Group;
use super::method::Turn;
use crate::model::{Model, Var};
use crate::stop::Stopped;
use drawing::Drawing;

/// The work of a search for automorphisms in a unit of a budget, and the nodes and edges that are drawn in one.
const WORK_PER_UNIT: u64 = 150;
const DRAWN_PER_UNIT: u64 = 40;
/// No more than this is spent on one search.
const MOST_WORK: u64 = 500_000;

struct Symmetries {
    /// The variable of each point, and for a value that too. Variables come first, and each's values are together.
    points: Vec<(Var, Option<i64>)>,
    /// By variable, its point and that of its least value.
    nodes: Vec<(usize, Option<usize>)>,
    group: Group,
}

enum Finding {
    Some(Symmetries),
    None,
    /// It takes a longer turn to tell.
    NotYet,
}

/// With `keeps_values`, only those that move the spec's unknowns about. A search that is cut short begins again, so
/// one that has met nodes that look alike may take `credit` times the turn's budget.
fn find(model: &Model, keeps_values: bool, credit: u64, turn: &mut Turn) -> Result<Finding, Stopped> {
    if model.variables.iter().any(|variable| variable.domain.is_empty()) {
        return Ok(Finding::None);
    }
    let allowed = turn.budget.saturating_mul(credit).min(MOST_WORK);
    let for_drawing = turn.budget.saturating_mul(2).min(MOST_WORK / 4);
    let drawing = drawing::draw(model, keeps_values, (for_drawing * DRAWN_PER_UNIT) as usize, turn.stop)?;
    turn.report.spent += model.constraints.len() as u64 / 2;
    let Some(Drawing { graph, points, nodes }) = drawing else {
        return Ok(if for_drawing < MOST_WORK / 4 { Finding::NotYet } else { Finding::None });
    };
    let group = graph.automorphisms(points.len(), &|_| true, allowed * WORK_PER_UNIT, turn.stop)?;
    turn.report.spent += graph.size() as u64 / DRAWN_PER_UNIT + group.work / WORK_PER_UNIT;
    Ok(if !group.is_whole && allowed < MOST_WORK {
        Finding::NotYet
    } else if group.generators.is_empty() {
        Finding::None
    } else {
        Finding::Some(Symmetries { points, nodes, group })
    })
}
