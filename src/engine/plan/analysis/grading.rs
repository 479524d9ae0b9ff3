//! Proving that all plans have one cost, as when each move takes a peg off the board.
//!
//! It is so if some total over the variables has one value in all goal states, and every action changes it in
//! proportion to its cost.

use crate::model::moves::{Change, Conditions, Formula, MoveModel, Node, Var};
use std::collections::{BTreeMap, BTreeSet};

/// A weight for each value of some variables, and what they add up to in every goal state.
struct Weighting {
    weights: BTreeMap<Var, Vec<i64>>,
    total: i64,
}

/// The cost of every plan, if there is any. None if it is not known to be the same for all.
pub fn common_cost(model: &MoveModel) -> Option<u64> {
    let changes = model.changes()?;
    let cost_by = |Weighting { weights, total }: Weighting| {
        let at_start = weights.iter().map(|(&variable, weights)| i128::from(weights[model.start[variable] as usize]));
        let distance = i128::from(total) - at_start.sum::<i128>();
        let mut rates = changes.iter().map(|(guard, change)| {
            Some((i128::from(difference(model, &weights, &guard.conditions, change)?), i128::from(change.cost)))
        });
        let (step, cost) = rates.next()?.filter(|rate| rate.0 != 0)?;
        let proportional = rates.all(|rate| rate.is_some_and(|rate| rate.0 * cost == step * rate.1));
        // If the division is not exact or the result is negative there is no plan, and any cost is theirs.
        u64::try_from((distance * cost / step).max(0)).ok().filter(|_| proportional)
    };
    model.goal.tests.iter().filter_map(|&test| weighting(model, test)).chain(pinned_weightings(model)).find_map(cost_by)
}

/// None unless the test is an equation on a sum of functions of one variable each.
fn weighting(model: &MoveModel, test: Formula) -> Option<Weighting> {
    let (formulas, mut weights) = (&model.formulas, BTreeMap::new());
    let Node::In(sum, totals) = &formulas[test].node else { return None };
    let Node::Sum(terms, 0) = &formulas[*sum].node else { return None };
    for &(weight, term) in terms {
        let variable = formulas.sole_variable(term)?;
        let weights = weights.entry(variable).or_insert_with(|| vec![0; model.variables[variable].top as usize + 1]);
        for (value, sum) in (0..).zip(weights) {
            *sum += i64::from(i32::try_from(weight.checked_mul(formulas.given(term, value))?).ok()?);
        }
    }
    Some(Weighting { weights, total: totals.only()? })
}

/// Totals over each family's variables that the goal pins: how many hold each value, and the sum of their values.
fn pinned_weightings(model: &MoveModel) -> impl Iterator<Item = Weighting> {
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
            Weighting { weights: pins.iter().map(term).collect(), total: pins.iter().map(|pin| weight(pin.1)).sum() }
        })
    })
}

/// What an action adds to a total, if that is the same in every state.
fn difference(
    model: &MoveModel,
    weights: &BTreeMap<Var, Vec<i64>>,
    before: &Conditions,
    change: &Change,
) -> Option<i64> {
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
