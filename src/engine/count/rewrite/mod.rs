//! Restates a part with fewer variables and as many solutions, so that numbers are read only through their digits, and
//! few helpers have to be remembered.

mod conjunctions;
mod views;
mod wide;

use super::meter::{CHECK, Meter, Metered};
use super::narrowing::truth;
use super::problem::{Part, Problem};
use crate::model::{Constraint, IntSet, Linear, Lit, MAGNITUDE, Mode, Model, Relation, Shape, Var};
use std::collections::BTreeMap;

/// A part as a model of its own, in which every other variable is fixed. It is only fit for a sweep: its roles and
/// origins guide the order, and promise nothing.
pub struct Rewritten {
    pub model: Model,
}

impl Rewritten {
    pub fn unchanged(problem: &Problem, part: &Part, meter: &mut Meter) -> Metered<Self> {
        let size: usize = part.constraints.iter().map(|entry| 10 + entry.1.len()).sum();
        meter.spend(CHECK * (problem.model.variables.len() + size) as u64)?;
        let constraints = part.constraints.iter().map(|entry| problem.model.constraints[entry.0].clone()).collect();
        let model = Model { variables: problem.variables_of(part), constraints, objective: None, may_fail: false };
        Ok(Self { model })
    }

    /// `None` if there is nothing to gain. A variable is wide if it has more values than `narrow`.
    pub fn of(problem: &Problem, part: &Part, narrow: u64, meter: &mut Meter) -> Metered<Option<Self>> {
        let shapes = || part.constraints.iter().map(|entry| &problem.model.constraints[entry.0].shape);
        let has_views = shapes().any(|shape| matches!(shape, Shape::Table(vars, _) if vars.len() == 2))
            && shapes().any(|shape| matches!(shape, Shape::Linear(_)));
        let has_conjunctions = conjunctions::abound(problem, part);
        if !has_views && !has_conjunctions && part.vars.iter().all(|&var| problem.domain(var).len() <= narrow) {
            return Ok(None);
        }
        let mut rewritten = Self::unchanged(problem, part, meter)?;
        let constraints = std::mem::take(&mut rewritten.model.constraints);
        rewritten.model.constraints = constraints.into_iter().map(|it| rewritten.simplified(it)).collect();
        let has_gained = (has_conjunctions && rewritten.spell_out_exclusions(meter)?)
            | rewritten.drop_unused_truths()
            | rewritten.eliminate_wide(narrow, meter)?
            | rewritten.inline_views(meter)?;
        Ok(has_gained.then_some(rewritten))
    }

    fn truth(&self, lit: Lit) -> Option<bool> {
        truth(lit, self.model.domain(lit.var))
    }

    /// The constraint without what the domains decide.
    fn simplified(&self, mut constraint: Constraint) -> Constraint {
        if let Mode::If(lit) | Mode::Iff(lit) = constraint.mode
            && self.truth(lit) == Some(true)
        {
            constraint.mode = Mode::Always;
        }
        let only = |var: Var| self.model.domain(var).only();
        let equal = |weight: i64, var: Var, result: Var| {
            let zero = Linear { terms: vec![], lits: vec![], relation: Relation::Equal, total: 0 };
            self.gathered([(weight.into(), var), (-1, result)], &zero, 0)
        };
        let sum = match &mut constraint.shape {
            Shape::Clause(lits) => {
                lits.retain(|&lit| self.truth(lit) != Some(false));
                None
            }
            Shape::Linear(sum) => {
                let held =
                    sum.lits.iter().filter(|term| self.truth(term.1) == Some(true)).map(|term| i128::from(term.0));
                let lits = sum.lits.iter().copied().filter(|term| self.truth(term.1).is_none()).collect();
                let terms = sum.terms.iter().map(|term| (term.0.into(), term.1));
                self.gathered(terms, &Linear { terms: vec![], lits, ..*sum }, held.sum())
            }
            &mut Shape::Product { left, right, result } => {
                [(left, right), (right, left)].into_iter().find_map(|(factor, var)| equal(only(factor)?, var, result))
            }
            Shape::Element { index, items, result } => {
                items.iter().find(|item| Some(item.0) == only(*index)).and_then(|item| equal(1, item.1, *result))
            }
            _ => None,
        };
        Constraint { shape: sum.map_or(constraint.shape, Shape::Linear), ..constraint }
    }

    /// Drops each truth that is only defined, with its definition, and says whether there were any.
    fn drop_unused_truths(&mut self) -> bool {
        let (mut uses, before) = (vec![0_u32; self.model.variables.len()], self.model.constraints.len());
        self.model.constraints.iter().flat_map(Constraint::scope).for_each(|var| uses[var as usize] += 1);
        // A definition comes after those that it uses.
        for constraint in std::mem::take(&mut self.model.constraints).into_iter().rev() {
            match constraint.mode {
                Mode::Iff(lit)
                    if uses[lit.var as usize] == 1
                        && self.model.domain(lit.var).len() == 2
                        && self.truth(lit).is_none()
                        && !constraint.shape.scope().contains(&lit.var) =>
                {
                    constraint.scope().iter().for_each(|&var| uses[var as usize] -= 1);
                    self.retire(lit.var);
                }
                _ => self.model.constraints.push(constraint),
            }
        }
        self.model.constraints.reverse();
        self.model.constraints.len() < before
    }

    /// `like` with other terms and a constant added to its left side, or `None` if that is too large for a model.
    fn gathered(&self, terms: impl IntoIterator<Item = (i128, Var)>, like: &Linear, constant: i128) -> Option<Linear> {
        let (mut weights, mut total) = (BTreeMap::<Var, i128>::new(), i128::from(like.total) - constant);
        for (weight, var) in terms {
            match self.model.domain(var).only() {
                Some(value) => total = total.checked_sub(weight.checked_mul(value.into())?)?,
                None => *weights.entry(var).or_default() += weight,
            }
        }
        weights.retain(|_, weight| *weight != 0);
        let furthest = |var: Var| self.model.domain(var).min().abs().max(self.model.domain(var).max().abs());
        let reaches = weights.iter().map(|(&var, weight)| weight.abs().saturating_mul(furthest(var).into()));
        let reach =
            reaches.chain(like.lits.iter().map(|lit| lit.0.abs().into())).fold(total.abs(), i128::saturating_add);
        let terms = weights.into_iter().map(|(var, weight)| (weight as i64, var)).collect();
        (reach <= MAGNITUDE.into()).then(|| Linear { terms, total: total as i64, ..like.clone() })
    }

    /// Takes a variable that is in no constraint any more out of the count.
    fn retire(&mut self, var: Var) {
        self.model.variables[var as usize].domain = IntSet::single(0);
    }
}
