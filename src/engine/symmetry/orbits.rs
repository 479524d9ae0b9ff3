//! Of cases that symmetries map to each other, only one need be solved.

use super::{Finding, Symmetries, find};
use crate::engine::method::{Goal, Turn};
use crate::engine::reduction::Case;
use crate::model::{Constraint, Linear, Mode, Model, Origin, Relation, Role, Shape, Var};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// A smaller saving does not pay for beginning again.
const LEAST_GAIN: f64 = 1.5;
/// See [`find`].
const CREDIT: u64 = 12;

/// Gives the variables that a search would take first. Narrowing one of those saves the most.
type Leading<'a> = dyn Fn(&Stop) -> Result<Vec<Var>, Stopped> + 'a;

/// By orbit, how many of a variable's values are in it, and the first.
type ValueOrbits = BTreeMap<usize, (usize, i64)>;

/// As a [`Reduce`](crate::engine::reduction::Reduce).
pub fn cases(model: &Model, goal: Goal, leading: &Leading, turn: &mut Turn) -> Result<Option<Vec<Case>>, Stopped> {
    let symmetries = match find(model, false, CREDIT, turn)? {
        Finding::Some(symmetries) => symmetries,
        Finding::None => return Ok(Some(vec![])),
        Finding::NotYet => return Ok(None),
    };
    let mut best = by_values(model, &symmetries, &leading(turn.stop)?, goal);
    let moves_variables = symmetries.group.orbits.iter().any(|orbit| symmetries.points[orbit[0]].1.is_none());
    if moves_variables && distinct_sets(model).next().is_some() {
        match find(model, true, CREDIT, turn)? {
            Finding::Some(symmetries) => {
                best = Some(by_order(model, &symmetries)).into_iter().chain(best).max_by(|a, b| a.0.total_cmp(&b.0));
            }
            Finding::None => {}
            Finding::NotYet => return Ok(None),
        }
    }
    Ok(Some(best.filter(|best| best.0 >= LEAST_GAIN).map(|best| best.1).unwrap_or_default()))
}

/// Keeps one value from each orbit of one variable's values, in a count with a case for each size of orbit. Gives the gain too.
fn by_values(
    model: &Model,
    Symmetries { points, group, .. }: &Symmetries,
    leading: &[Var],
    goal: Goal,
) -> Option<(f64, Vec<Case>)> {
    // A helper may differ between two choices of hidden unknowns that are one solution.
    let hides = model.variables.iter().any(|variable| variable.role == Role::Hidden);
    let values: Vec<(Var, i64, usize)> = points
        .iter()
        .zip(&group.representatives)
        .filter_map(|(point, &orbit)| Some((point.0, point.1?, orbit)))
        .collect();
    let rank = |var: Var| leading.iter().position(|&other| other == var).unwrap_or(usize::MAX);
    let mut best: Option<(f64, Var, ValueOrbits)> = None;
    for values in values.chunk_by(|a, b| a.0 == b.0) {
        let (var, mut orbits) = (values[0].0, BTreeMap::new());
        for &(_, value, orbit) in values {
            orbits.entry(orbit).or_insert((0, value)).0 += 1;
        }
        let gain = values.len() as f64 / orbits.len() as f64;
        let is_fit = !hides || model.variables[var as usize].role == Role::Visible;
        if is_fit && best.as_ref().is_none_or(|best| (gain, rank(best.1)) > (best.0, rank(var))) {
            best = Some((gain, var, orbits));
        }
    }
    let ((gain, var, orbits), mut by_size) = (best?, BTreeMap::<usize, Vec<i64>>::new());
    for (size, value) in orbits.into_values() {
        by_size.entry(if goal == Goal::Minimize { 1 } else { size }).or_default().push(value);
    }
    let case = |(size, values): (usize, Vec<i64>)| {
        let mut case = model.clone();
        case.variables[var as usize].domain = values.into_iter().collect();
        (size.into(), case)
    };
    Some((gain, by_size.into_iter().map(case).collect()))
}

/// Where the unknowns of an orbit all differ, exactly one is the least, so the first is made so. This is Puget's method.
fn by_order(model: &Model, Symmetries { points, group, .. }: &Symmetries) -> (f64, Vec<Case>) {
    let (mut case, mut weight) = (model.clone(), BigUint::from(1u8));
    for orbit in group.orbits.iter().filter(|orbit| points[orbit[0]].1.is_none()) {
        let vars: Vec<Var> = orbit.iter().map(|&point| points[point].0).collect();
        let is_within = |items: &Vec<(Var, i64)>| {
            let offset = items.iter().find(|item| item.0 == vars[0]).map(|item| item.1);
            offset.is_some_and(|offset| vars.iter().all(|&var| items.contains(&(var, offset))))
        };
        if model.variables[vars[0] as usize].role == Role::Visible && distinct_sets(model).any(is_within) {
            weight *= vars.len();
            for &other in &vars[1..] {
                let (terms, relation) = (vec![(1, vars[0]), (-1, other)], Relation::AtMost);
                let shape = Shape::Linear(Linear { terms, lits: vec![], relation, total: -1 });
                case.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
            }
        }
    }
    (weight.to_f64().unwrap_or(f64::MAX), vec![(weight, case)])
}

/// Those whose values are small enough to be subtracted from each other.
fn distinct_sets(model: &Model) -> impl Iterator<Item = &Vec<(Var, i64)>> {
    let is_small = |&(var, _): &(Var, i64)| {
        [model.domain(var).min(), model.domain(var).max()].iter().all(|end| end.abs() < 1 << 59)
    };
    model.constraints.iter().filter_map(move |constraint| match (&constraint.shape, constraint.mode) {
        (Shape::Distinct(items), Mode::Always) if items.iter().all(is_small) => Some(items),
        _ => None,
    })
}
