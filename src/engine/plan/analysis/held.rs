//! The values that a variable may hold in play.

use crate::model::moves::{MoveModel, Var};
use std::collections::BTreeSet;

/// For each variable, the values that it could come to hold if no action had a guard. None if an outcome is evaluated.
pub fn values_held(model: &MoveModel) -> Option<Vec<BTreeSet<u64>>> {
    let mut held: Vec<BTreeSet<u64>> = model.start.iter().map(|&value| [value].into()).collect();
    let mut readers = vec![vec![]; held.len()];
    let mut pending: Vec<(Var, u64)> = model.start.iter().copied().enumerate().collect();
    for (target, source) in model.changes()?.into_iter().flat_map(|(_, change)| &change.effects) {
        match source.variable() {
            Some(from) => readers[from].push((*target, source)),
            None => pending.extend(held[*target].insert(source.given(0)).then_some((*target, source.given(0)))),
        }
    }
    while let Some((variable, value)) = pending.pop() {
        for &(target, source) in &readers[variable] {
            pending.extend(held[target].insert(source.given(value)).then_some((target, source.given(value))));
        }
    }
    Some(held)
}
