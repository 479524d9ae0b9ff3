//! What a sweep need not read: inequalities that an equation makes redundant, and variables that only take up slack.

use super::machine;
use super::problem::{Part, Problem};
use crate::model::{Constraint, Linear, Mode, Origin, Relation, Shape, Var};
use rustc_hash::FxHashMap;

/// The part's constraints that matter, each with those of its variables that have a choice and must be read.
pub fn essentials<'a>(problem: &'a Problem, part: &Part) -> Vec<(&'a Constraint, Vec<Var>)> {
    let mut kept: Vec<_> =
        part.constraints.iter().map(|(number, scope)| (&problem.model.constraints[*number], scope)).collect();
    // A quotient is defined by two inequalities, and then occurs in the equation that defines the remainder.
    let mut equations: FxHashMap<Var, &Linear> = FxHashMap::default();
    for sum in kept.iter().filter_map(|entry| definition(entry.0, Relation::Equal)) {
        for term in &sum.terms {
            equations.entry(term.1).or_insert(sum);
        }
    }
    kept.retain(|(constraint, scope)| {
        let Some(limit) = definition(constraint, Relation::AtMost) else { return true };
        let quotients = [scope.last(), scope.iter().max_by_key(|&&var| problem.domain(var).len())];
        let mut equations = quotients.into_iter().filter_map(|var| equations.get(var?));
        !equations.any(|equation| [1, -1].iter().any(|&sign| follows(problem, limit, equation, sign)))
    });
    let mut uses: FxHashMap<Var, u32> = FxHashMap::default();
    for &var in kept.iter().flat_map(|entry| entry.1) {
        *uses.entry(var).or_default() += 1;
    }
    let without_slack = |(constraint, scope): (&'a Constraint, &Vec<Var>)| {
        let slack = machine::slack(problem, constraint, |var| scope.len() > 1 && uses.get(&var) == Some(&1));
        (constraint, scope.iter().copied().filter(|&var| Some(var) != slack).collect())
    };
    kept.into_iter().map(without_slack).collect()
}

fn definition(constraint: &Constraint, relation: Relation) -> Option<&Linear> {
    match (&constraint.shape, constraint.mode, constraint.origin) {
        (Shape::Linear(sum), Mode::Always, Origin::Definition) if sum.relation == relation => Some(sum),
        _ => None,
    }
}

/// Whether the inequality, less `sign` times the equation, holds of all values in the domains. It must also have no
/// variable of its own, which would be left with no constraint.
fn follows(problem: &Problem, limit: &Linear, equation: &Linear, sign: i128) -> bool {
    let (mut terms, mut lits) = (FxHashMap::<_, i128>::default(), FxHashMap::<_, i128>::default());
    let mut shared = 0;
    for (sum, factor) in [(equation, -sign), (limit, 1)] {
        shared = terms.len() + lits.len();
        for &(weight, var) in &sum.terms {
            *terms.entry(var).or_default() += factor * i128::from(weight);
        }
        for &(weight, lit) in &sum.lits {
            *lits.entry(lit).or_default() += factor * i128::from(weight);
        }
    }
    let most = |(&var, weight): (&Var, &i128)| {
        (weight * i128::from(problem.domain(var).min())).max(weight * i128::from(problem.domain(var).max()))
    };
    let most = terms.iter().map(most).chain(lits.values().map(|&weight| weight.max(0))).sum::<i128>();
    shared == terms.len() + lits.len() && most <= i128::from(limit.total) - sign * i128::from(equation.total)
}
