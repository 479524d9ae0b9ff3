//! Adds up multiples of rows in exact integers, so that the result holds however poor the multipliers are.

use super::program::{Program, Side};
use super::scaled::Solution;
use crate::cnf::{Bit, Ladder};

/// What the target's own multiplier is, so that the others can be whole numbers.
const SCALE: i128 = 1 << 16;
/// Terms that span less than this part of a unit of the target are left out.
const NEGLIGIBLE: i64 = 64;
/// No weight or partial total of a surrogate may be further from 0.
const MAGNITUDE: i128 = 1 << 60;

/// The terms add up to at most the limit.
pub struct Surrogate {
    pub terms: Vec<Ladder>,
    pub limit: i64,
    /// The bits that mostly hold in the relaxed solution.
    pub leaning: Vec<Bit>,
}

impl Program {
    /// The target plus the multiples of the rows: a weight for each column, and the most that the columns can add up to
    /// when each counts from its cheaper end. `None` if a figure would overflow.
    pub fn combine(&self, target: Side, multipliers: &[f64], work: &mut u64) -> Option<(Vec<i64>, i64)> {
        let (mut weights, mut limit) = (vec![0_i128; self.columns.len()], 0_i128);
        let rounded = multipliers.iter().map(|multiplier| (multiplier * SCALE as f64).round() as i64);
        let own = (&self.rows[target.row], target.sign * SCALE as i64);
        for (row, multiplier) in self.rows.iter().zip(rounded).chain([own]).filter(|it| it.1 != 0) {
            let Some(bound) = (if multiplier > 0 { row.high } else { row.low }) else { continue };
            let times = |figure: i64| i128::from(multiplier) * i128::from(figure);
            limit = limit.checked_add(times(bound))?;
            for &(column, weight) in &row.terms {
                weights[column] = weights[column].checked_add(times(weight))?;
            }
            *work += row.terms.len() as u64 / 2;
        }
        *work += 2 * weights.len() as u64;
        let weights: Vec<i64> = weights.into_iter().map(|weight| weight.try_into().ok()).collect::<Option<_>>()?;
        let mut reach = 0;
        for (column, &weight) in self.columns.iter().zip(&weights) {
            let ends = [column.min(), column.max()].map(|end| i128::from(weight) * i128::from(end));
            limit = limit.checked_sub(ends[0].min(ends[1]))?;
            reach += ends[0].abs() + ends[1].abs();
            if reach > MAGNITUDE {
                return None;
            }
        }
        Some((weights, limit.clamp(-MAGNITUDE, MAGNITUDE) as i64))
    }

    /// `None` if it is no tighter than the target alone.
    pub fn surrogate(&self, target: Side, solution: &Solution, work: &mut u64) -> Option<Surrogate> {
        let (weights, limit) = self.combine(target, &solution.multipliers, work)?;
        let (mut terms, mut reach) = (vec![], 0);
        for (column, weight) in self.columns.iter().zip(weights).filter(|term| term.1 != 0) {
            let term = column.times(weight);
            let (min, span) = (term.min(), term.max() - term.min());
            reach += span;
            terms.extend((span >= SCALE as i64 / NEGLIGIBLE).then(|| term.plus(-min)));
        }
        let is_tighter = limit < reach && i128::from(limit) < (i128::from(target.slack) - 1) * SCALE + SCALE / 2;
        let shares = self.columns.iter().zip(&solution.shares).filter(|(column, _)| column.rungs.len() == 2);
        let leaning = shares.map(|(column, &share)| column.rungs[1].1.negated_if(share < 0.5));
        let leaning = leaning.filter(|_| target.bounds_objective).collect();
        is_tighter.then(|| Surrogate { terms, limit: limit.max(-1), leaning })
    }
}
