//! Proving that all plans have one cost, as when each move takes a peg off the board.
//!
//! It is so if some total over the variables has one value in all goal states, and every action changes it in
//! proportion to its cost.

use crate::int_set::IntSet;
use crate::model::moves::{Change, Conditions, MoveModel, Tally, Var};
use std::collections::{BTreeMap, BTreeSet};

/// The cost of every plan, if there is any. None if it is not known to be the same for all.
pub fn common_cost(model: &MoveModel) -> Option<u64> {
    let changes = model.changes()?;
    let cost_by = |tally: &Tally| {
        let distance = i128::from(tally.totals.only()?) - i128::from(tally.total(|variable| model.start[variable]));
        let weights: BTreeMap<Var, &[i64]> =
            tally.terms.iter().map(|(variable, weights)| (*variable, &**weights)).collect();
        let mut rates = changes.iter().map(|(guard, change)| {
            Some((i128::from(difference(model, &weights, &guard.conditions, change)?), i128::from(change.cost)))
        });
        let (step, cost) = rates.next()?.filter(|rate| rate.0 != 0)?;
        let proportional = rates.all(|rate| rate.is_some_and(|rate| rate.0 * cost == step * rate.1));
        // If the division is not exact or the result is negative there is no plan, and any cost is theirs.
        u64::try_from((distance * cost / step).max(0)).ok().filter(|_| proportional)
    };
    model.goal.tallies.iter().find_map(cost_by).or_else(|| pinned_tallies(model).find_map(|tally| cost_by(&tally)))
}

/// Totals over each family's variables that the goal pins: how many hold each value, and the sum of their values.
fn pinned_tallies(model: &MoveModel) -> impl Iterator<Item = Tally> {
    let mut families = BTreeMap::<usize, Vec<(Var, u64)>>::new();
    for (index, variable) in model.variables.iter().enumerate().filter(|(_, variable)| variable.is_small()) {
        if let Some(value) = model.goal.conditions.pinned(index) {
            families.entry(variable.family).or_default().push((index, value));
        }
    }
    families.into_values().flat_map(move |pins| {
        let values: BTreeSet<u64> = pins.iter().flat_map(|&(variable, value)| [value, model.start[variable]]).collect();
        values.into_iter().map(Some).chain([None]).map(move |counted| {
            let weight = |value: u64| counted.map_or(value as i64, |counted| i64::from(value == counted));
            let term =
                |&(variable, _): &(Var, u64)| (variable, (0..=model.variables[variable].top).map(weight).collect());
            let totals = IntSet::single(pins.iter().map(|pin| weight(pin.1)).sum());
            Tally { terms: pins.iter().map(term).collect(), totals }
        })
    })
}

/// What an action adds to a total, if that is the same in every state.
fn difference(model: &MoveModel, weights: &BTreeMap<Var, &[i64]>, before: &Conditions, change: &Change) -> Option<i64> {
    let weight = |variable: Var, value: u64| weights.get(&variable).map_or(0, |weights| weights[value as usize]);
    let counted = || change.effects.iter().filter(|effect| weights.contains_key(&effect.0));
    let involved: BTreeSet<Var> =
        counted().flat_map(|(target, source)| source.variable().into_iter().chain([*target])).collect();
    let gained = |from: Option<Var>, value| -> i64 {
        counted()
            .filter(|effect| effect.1.variable() == from)
            .map(|(target, source)| weight(*target, source.given(value)))
            .sum()
    };
    let mut difference = gained(None, 0);
    for variable in involved {
        let is_set = counted().any(|effect| effect.0 == variable);
        let share = |value| gained(Some(variable), value) - if is_set { weight(variable, value) } else { 0 };
        let mut shares = model.allowed(before, variable).map(share);
        let first = shares.next()?;
        difference += shares.all(|share| share == first).then_some(first)?;
    }
    Some(difference)
}
