//! A pass of a move in some of the states, while it is being made into actions.

use super::rewrite::{Rewriter, Setting};
use crate::model::moves::{Formula, Formulas, Node, Predicate};

/// A test of a large variable becomes a condition if it allows at most this many values.
const FEW_VALUES: u64 = 64;

#[derive(Clone, Default)]
pub struct Draft {
    pub guard: Predicate,
    /// What is to be worked out where the guard holds.
    pub results: Vec<Formula>,
}

impl Draft {
    /// Adds some truths to the guard, and simplifies everything by the conditions. None if no state is left.
    pub fn requiring(mut self, truths: &[Formula], rewriter: &mut Rewriter) -> Option<Self> {
        for &truth in truths {
            self.require(truth, &mut rewriter.formulas)?;
        }
        let mut may_simplify = true;
        while may_simplify && !self.guard.tests.is_empty() {
            let mut tests = std::mem::take(&mut self.guard.tests);
            rewriter.rewrite(&mut tests, Setting::Within(&self.guard.conditions));
            may_simplify = false;
            for test in tests {
                may_simplify |= self.require(test, &mut rewriter.formulas)?;
            }
        }
        rewriter.rewrite(&mut self.results, Setting::Within(&self.guard.conditions));
        self.guard.tests.sort_unstable_by_key(|&test| (rewriter.formulas[test].weight, test));
        self.guard.tests.dedup();
        Some(self)
    }

    /// Says whether it added a condition.
    fn require(&mut self, truth: Formula, formulas: &mut Formulas) -> Option<bool> {
        if let Some(value) = formulas.fixed(truth) {
            return (value != 0).then_some(false);
        }
        let (base, conditions) = (formulas.base(truth), &mut self.guard.conditions);
        let passing = || {
            let (min, max) = formulas[base].bounds;
            (min..=max).filter(|&value| formulas.given(truth, value) != 0)
        };
        let equation = match (&formulas[truth].node, &formulas[base].node) {
            (_, &Node::Value(variable)) => {
                let values: Vec<u64> = passing().map(|value| value as u64).collect();
                return conditions.narrow(variable, &values).then_some(true);
            }
            (Node::In(of, set), _) => match formulas[*of].node {
                Node::Value(variable) if set.len() <= FEW_VALUES => {
                    let values: Vec<u64> = set.iter().map(|value| value as u64).collect();
                    return conditions.narrow(variable, &values).then_some(true);
                }
                _ => set.only().map(|only| (*of, only)),
            },
            _ => passing().next().filter(|_| passing().count() == 1).map(|only| (base, only)),
        };
        let Some(parts) = equation.and_then(|(of, value)| parts_of_equation(of, value, formulas)) else {
            self.guard.tests.push(truth);
            return Some(false);
        };
        parts.into_iter().try_fold(false, |added, part| Some(added | self.require(part, formulas)?))
    }
}

/// Simpler truths that together say that a formula has a value, if there are such.
fn parts_of_equation(formula: Formula, value: i64, formulas: &mut Formulas) -> Option<Vec<Formula>> {
    let (min, max) = formulas[formula].bounds;
    let equations: Vec<(Formula, i64)> = match &formulas[formula].node {
        Node::All(truths) if value == 1 => return Some(truths.to_vec()),
        Node::First(truths) => (0..=value).zip(truths).map(|(at, &truth)| (truth, (at == value).into())).collect(),
        Node::Sum(terms, _) if (value == min || value == max) && (min, max) != (i64::MIN, i64::MAX) => {
            let end = |&(weight, term): &(i64, Formula)| {
                let bounds = formulas[term].bounds;
                (term, if (weight > 0) == (value == max) { bounds.1 } else { bounds.0 })
            };
            terms.iter().map(end).collect()
        }
        _ => return None,
    };
    Some(equations.into_iter().map(|(part, value)| formulas.is(part, value)).collect())
}
