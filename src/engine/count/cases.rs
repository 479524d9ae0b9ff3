//! A part counted in other terms: rewritten, or case by case (cutset conditioning) so that it can be.

use super::Counter;
use super::meter::{Meter, Metered};
use super::problem::{Part, Problem};
use super::rewrite::Rewritten;
use crate::model::{Lit, Mode, Relation, Shape, Test, Var};
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most combinations of the cases of all variables.
const MOST_CASES: u64 = 1 << 14;

/// Each case is some facts, and exactly one holds of any solution.
type Split = Vec<Vec<Lit>>;

pub struct Cases {
    /// Of the case in hand.
    counter: Counter,
    later: std::vec::IntoIter<Vec<Lit>>,
    total: BigUint,
}

impl Cases {
    /// `None` if the part is best swept as it is.
    pub fn of(outer: &Counter, problem: &Problem, part: &Part, meter: &mut Meter) -> Metered<Option<Self>> {
        let narrow = outer.narrow;
        let (rewritten, split) = if let Some(split) = by_size(problem, part, narrow) {
            (Rewritten::unchanged(problem, part, meter)?, split)
        } else if let Some(rewritten) = Rewritten::of(problem, part, narrow, meter)? {
            (rewritten, vec![vec![]])
        } else if let Some(split) = by_factor(problem, part, narrow) {
            (Rewritten::unchanged(problem, part, meter)?, split)
        } else {
            return Ok(None);
        };
        let mut later = split.into_iter();
        let first = later.next().map(|case| outer.inner(&Arc::new(rewritten.model), &case));
        Ok(first.map(|counter| Self { counter, later, total: BigUint::ZERO }))
    }

    /// Goes on from where it was broken off.
    pub fn count(&mut self, meter: &mut Meter) -> Metered<BigUint> {
        loop {
            self.total += self.counter.count(meter)?;
            let Some(case) = self.later.next() else { return Ok(std::mem::take(&mut self.total)) };
            self.counter = self.counter.inner(&self.counter.model, &case);
        }
    }

    pub fn is_promising(&self) -> bool {
        self.total != BigUint::ZERO || self.counter.is_promising()
    }
}

/// Divides a wide number that an equation spells out, at each value where a literal about it changes. In each case it
/// then has a known length, and occurs only in sums.
fn by_size(problem: &Problem, part: &Part, narrow: u64) -> Option<Split> {
    let is_wide = |var: Var| problem.domain(var).len() > narrow;
    let (mut ends, mut spelt) = (BTreeMap::<Var, BTreeSet<i64>>::new(), BTreeSet::new());
    for (number, scope) in part.constraints.iter().filter(|entry| entry.1.iter().any(|&var| is_wide(var))) {
        let constraint = &problem.model.constraints[*number];
        let mut lits = match &constraint.shape {
            Shape::Clause(lits) => lits.clone(),
            Shape::Linear(sum) => {
                let wide: Vec<Var> = scope.iter().copied().filter(|&var| is_wide(var)).collect();
                if let (&[var], Relation::Equal, Mode::Always) = (&wide[..], sum.relation, constraint.mode) {
                    spelt.extend(sum.terms.iter().any(|term| term.1 == var && term.0.abs() == 1).then_some(var));
                }
                sum.lits.iter().map(|term| term.1).collect()
            }
            _ => vec![],
        };
        if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode {
            lits.push(lit);
        }
        for lit in lits.into_iter().filter(|lit| is_wide(lit.var)) {
            let below = lit.value.checked_sub(1).filter(|_| matches!(lit.test, Test::Is | Test::IsNot));
            let inside = problem.domain(lit.var).min()..problem.domain(lit.var).max();
            ends.entry(lit.var)
                .or_default()
                .extend(below.into_iter().chain([lit.value]).filter(|end| inside.contains(end)));
        }
    }
    ends.retain(|var, ends| spelt.contains(var) && !ends.is_empty());
    let cases = ends.values().map(|ends| ends.len() as u64 + 1).fold(1, u64::saturating_mul);
    let (var, ends) = ends.pop_first().filter(|_| cases <= MOST_CASES)?;
    let mut split = vec![vec![]];
    for end in ends {
        split.last_mut()?.push(Lit::at_most(var, end));
        split.push(vec![!Lit::at_most(var, end)]);
    }
    Some(split)
}

/// Fixes a factor, if fixing a few would make linear every product with a wide result.
fn by_factor(problem: &Problem, part: &Part, narrow: u64) -> Option<Split> {
    let size = |var: Var| problem.domain(var).len();
    let smaller = |entry: &(usize, _)| match problem.model.constraints[entry.0].shape {
        Shape::Product { left, right, result } if size(result) > narrow && left != right => {
            Some(std::cmp::min_by_key(left, right, |&var| size(var))).filter(|&var| size(var) > 1)
        }
        _ => None,
    };
    let factors: BTreeSet<Var> = part.constraints.iter().filter_map(smaller).collect();
    let cases = factors.iter().map(|&var| size(var)).fold(1, u64::saturating_mul);
    let &var = factors.first().filter(|_| cases <= MOST_CASES)?;
    Some(problem.domain(var).iter().map(|value| vec![Lit::is(var, value)]).collect())
}
