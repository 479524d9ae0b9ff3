//! The limits that the model's sums put on each loop.

use super::curves::{Curve, Curves};
use super::plan::Plan;
use crate::model::{Linear, Model, Var};
use num_integer::Integer;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// `weight * own + Σ outer + objective_weight * ceiling <= total`, with every other variable at its most lenient.
#[derive(Clone, Default)]
pub struct Bound {
    weight: i64,
    /// If `own` is a function of the loop's unknown, and not that itself.
    curve: Option<Arc<Curve>>,
    outer: Vec<(i64, Var)>,
    outer_curves: Vec<(i64, Arc<Curve>)>,
    objective_weight: i64,
    total: i64,
}

impl Bound {
    /// The loop's unknown lies within this.
    #[inline]
    pub fn span(&self, values: &[i64], ceiling: i64) -> RangeInclusive<i64> {
        let outer: i64 = self.outer.iter().map(|&(weight, var)| weight * values[var as usize]).sum();
        let curved: i64 = self.outer_curves.iter().map(|(weight, curve)| weight * curve.at(values)).sum();
        let room = self.total - outer - curved - self.objective_weight * ceiling;
        let most = if self.weight.abs() == 1 { room } else { Integer::div_floor(&room, &self.weight.abs()) };
        match &self.curve {
            Some(curve) => curve.span(self.weight < 0, most),
            None if self.weight < 0 => -most..=i64::MAX,
            None => i64::MIN..=most,
        }
    }

    /// About its work, in halves of a tick.
    pub fn half_ticks(&self) -> u64 {
        1 + self.outer_curves.len() as u64 + u64::from(self.curve.is_some())
    }
}

impl Plan {
    /// From `sign * sum <= sign * total`. A loop with a formula has one value, which curves would only delay.
    pub(super) fn add_bounds(&mut self, model: &Model, curves: &Curves, sum: &Linear, sign: i64) {
        let least_of_lits: i64 = sum.lits.iter().map(|lit| (sign * lit.0).min(0)).sum();
        for &(weight, var) in &sum.terms {
            let curve = curves.get(&var).cloned();
            let Some(depth) = self.depth(curve.as_ref().map_or(var, |curve| curve.var)) else { continue };
            let has_formula = self.levels[depth].formula.is_some();
            if has_formula && curve.is_some() {
                continue;
            }
            let is_outer = |var: Var| self.depth(var).is_some_and(|own| own < depth);
            let total = sign * sum.total - least_of_lits;
            let mut bound = Bound { weight: sign * weight, curve, total, ..Bound::default() };
            for (weight, other) in sum.terms.iter().filter(|term| term.1 != var).map(|term| (sign * term.0, term.1)) {
                if is_outer(other) {
                    bound.outer.push((weight, other));
                } else if weight < 0 && model.objective == Some(other) {
                    bound.objective_weight = weight;
                } else if let Some(curve) = curves.get(&other).filter(|curve| !has_formula && is_outer(curve.var)) {
                    bound.outer_curves.push((weight, curve.clone()));
                } else {
                    bound.total -=
                        weight * if weight > 0 { model.domain(other).min() } else { model.domain(other).max() };
                }
            }
            self.levels[depth].bounds.push(bound);
        }
    }
}
