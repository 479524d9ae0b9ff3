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
/// How many times its budget a turn may take, as a search that is cut short begins again.
const CREDIT: u64 = 4;
/// No more than this is spent on one search, which also bounds its memory.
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

/// With `keeps_values`, only those that move the spec's unknowns about.
fn find(model: &Model, keeps_values: bool, turn: &mut Turn) -> Result<Finding, Stopped> {
    if model.variables.iter().any(|variable| variable.domain.is_empty()) {
        return Ok(Finding::None);
    }
    let allowed = turn.budget.saturating_mul(CREDIT).min(MOST_WORK);
    let unfinished = if allowed < MOST_WORK { Finding::NotYet } else { Finding::None };
    let drawing = drawing::draw(model, keeps_values, (allowed * DRAWN_PER_UNIT / 4) as usize, turn.stop);
    if matches!(drawing, Err(Stopped::Budget)) {
        turn.report.spent += allowed / 4;
        return Ok(unfinished);
    }
    let Drawing { graph, points, nodes } = drawing?;
    let group = graph.automorphisms(points.len(), &|_| true, allowed * WORK_PER_UNIT, turn.stop)?;
    turn.report.spent += graph.size() as u64 / DRAWN_PER_UNIT + group.work / WORK_PER_UNIT;
    Ok(match unfinished {
        Finding::NotYet if !group.is_whole => Finding::NotYet,
        _ if group.generators.is_empty() => Finding::None,
        _ => Finding::Some(Symmetries { points, nodes, group }),
    })
}
