//! Facts that always come together, as when one variable says where a gap is and another holds that gap.

use crate::model::moves::{Change, Conditions, MoveModel, Source, Var};
use std::collections::BTreeSet;

/// The most candidates times actions that are tried.
const WORK: usize = 1 << 22;

type Fact = (Var, u64);

/// Where an action overwrites a variable whose value follows from its guard, says that value in the guard. The
/// action can then be undone, and be seen to move a token.
pub fn pin_overwritten(model: &mut MoveModel) {
    let implications = implications(model);
    for action in &mut model.actions {
        for &((cause, value), (target, implied)) in &implications {
            if action.guard.conditions.pinned(cause) == Some(value)
                && action.change().is_some_and(|change| source(change, target).is_some())
                && let Some(pinned) = action.restricted(target, &[implied])
            {
                *action = pinned;
            }
        }
    }
}

/// Pairs of facts of which the first implies the second in every reachable state. The candidates are those that
/// some action brings about together.
fn implications(model: &MoveModel) -> Vec<(Fact, Fact)> {
    let (Some(changes), mut candidates) = (model.changes(), BTreeSet::new()) else { return vec![] };
    for (guard, change) in &changes {
        let facts = || {
            change
                .effects
                .iter()
                .filter(|effect| effect.1.variable().is_none())
                .map(|(target, source)| (*target, source.given(0)))
        };
        for cause in facts().filter(|fact| model.variables[fact.0].top > 1 && guard.conditions.pinned(fact.0).is_some())
        {
            let others = facts().filter(|fact| model.variables[fact.0].family != model.variables[cause.0].family);
            candidates.extend(others.map(|fact| (cause, fact)));
        }
        if candidates.len() * changes.len() > WORK {
            return vec![];
        }
    }
    let always_holds = |&(cause, effect): &(Fact, Fact)| {
        (model.start[cause.0] != cause.1 || model.start[effect.0] == effect.1)
            && changes.iter().all(|(guard, change)| preserves(&guard.conditions, change, cause, effect))
    };
    candidates.into_iter().filter(always_holds).collect()
}

fn preserves(before: &Conditions, change: &Change, cause: Fact, effect: Fact) -> bool {
    match (source(change, cause.0), source(change, effect.0)) {
        (None, None) => true,
        (None, _) if !before.allows(cause.0, cause.1) => true,
        (Some(Source::Constant(value)), _) if *value != cause.1 => true,
        (_, Some(source)) => *source == Source::Constant(effect.1),
        (Some(_), None) => before.pinned(effect.0) == Some(effect.1),
    }
}

fn source(change: &Change, target: Var) -> Option<&Source> {
    change.effects.iter().find(|effect| effect.0 == target).map(|effect| &effect.1)
}
