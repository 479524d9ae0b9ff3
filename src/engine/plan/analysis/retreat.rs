//! Actions run backward.

use crate::model::moves::{Change, Conditions, MoveModel, Predicate, Source, Var};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most retreats that a model may need.
const RETREATS: usize = 1 << 17;
/// The most states that one retreat may lead to.
const CHOICES: usize = 1 << 18;

/// Leads from a state to each state from which some action leads to it.
pub struct Retreat {
    /// On the later state.
    pub conditions: Conditions,
    pub change: Change,
    /// Variables whose earlier value is lost, and the values that each may have had.
    pub free: Vec<(Var, Arc<[u64]>)>,
    /// What is left to check on the earlier state.
    pub guard: Predicate,
}

/// None if an outcome is evaluated, or if there would be too many.
pub fn retreats(model: &MoveModel) -> Option<Vec<Retreat>> {
    let (mut pending, mut retreats, mut domains) = (model.actions.clone(), vec![], FxHashMap::default());
    while let Some(action) = pending.pop() {
        let change = action.change()?;
        match irrecoverable_source(model, &action.guard.conditions, change) {
            Some(source) if !model.variables[source].is_small() || pending.len() + retreats.len() > RETREATS => {
                return None;
            }
            Some(source) => {
                let values = model.allowed(&action.guard.conditions, source);
                pending.extend(values.filter_map(|value| action.restricted(source, &[value])));
            }
            None => retreats.push(undo(model, &action.guard, change, &mut domains)?),
        }
    }
    Some(retreats)
}

/// A variable that the effects read, other than to move its value one-to-one into a single place.
fn irrecoverable_source(model: &MoveModel, before: &Conditions, change: &Change) -> Option<Var> {
    let moves_one_to_one = |variable: Var, source: &Source| {
        let is_one_to_one = || {
            let mut images: Vec<u64> = model.allowed(before, variable).map(|value| source.given(value)).collect();
            images.sort_unstable();
            images.windows(2).all(|pair| pair[0] != pair[1])
        };
        change.effects.iter().any(|effect| effect.0 == variable)
            && change.effects.iter().filter(|effect| effect.1.variable() == Some(variable)).count() == 1
            && (matches!(source, Source::Copy(_)) || is_one_to_one())
    };
    change
        .effects
        .iter()
        .find_map(|(_, source)| source.variable().filter(|&variable| !moves_one_to_one(variable, source)))
}

/// `domains` lets retreats share the list of all a variable's values.
fn undo(
    model: &MoveModel,
    guard: &Predicate,
    change: &Change,
    domains: &mut FxHashMap<Var, Arc<[u64]>>,
) -> Option<Retreat> {
    let before = &guard.conditions;
    let mut conditions = before.clone();
    conditions.retain(|variable, _| change.effects.iter().all(|effect| effect.0 != variable));
    let mut effects = vec![];
    for (target, source) in &change.effects {
        let later: Option<Vec<u64>> = match source {
            Source::Constant(value) => Some(vec![*value]),
            Source::Copy(from) => {
                effects.push((*from, Source::Copy(*target)));
                before.get(*from).map(<[u64]>::to_vec)
            }
            Source::Table(from, table) => {
                let later = Some(model.variables[*target]).filter(|later| later.is_small())?;
                let mut inverse = vec![0; later.top as usize + 1];
                model.allowed(before, *from).for_each(|value| inverse[table[value as usize] as usize] = value);
                effects.push((*from, Source::Table(*target, inverse.into())));
                Some(model.allowed(before, *from).map(|value| table[value as usize]).collect())
            }
        };
        if let Some(values) = later {
            conditions.narrow(*target, &values);
        }
    }
    let (mut free, mut choices) = (vec![], 1_usize);
    for &(target, _) in &change.effects {
        if let Some(value) = before.pinned(target) {
            effects.push((target, Source::Constant(value)));
        } else if effects.iter().all(|effect| effect.0 != target) {
            let whole = || (0..=model.variables[target].top).take(CHOICES + 1).collect();
            let values =
                before.get(target).map_or_else(|| domains.entry(target).or_insert_with(whole).clone(), Arc::from);
            choices = Some(choices.saturating_mul(values.len())).filter(|&choices| choices <= CHOICES)?;
            free.push((target, values));
        }
    }
    Some(Retreat { conditions, change: Change { effects, cost: change.cost }, free, guard: guard.beyond_conditions() })
}
