//! The limits that the model's sums put on each loop.

use super::curves::Curve;
use crate::model::Var;
use num_integer::Integer;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// `weight * own + Σ outer + objective_weight * ceiling <= total`, with every other variable at its most lenient.
#[derive(Clone, Default)]
pub struct Bound {
    pub weight: i64,
    /// If `own` is a function of the loop's unknown, and not that itself.
    pub curve: Option<Arc<Curve>>,
    pub outer: Vec<(i64, Var)>,
    pub outer_curves: Vec<(i64, Arc<Curve>)>,
    pub objective_weight: i64,
    pub total: i64,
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
