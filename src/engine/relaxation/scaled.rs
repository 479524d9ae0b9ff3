//! The relaxation in floating point, as its solvers see it. Each column is a *share* from 0 to 1.

use super::program::{Program, Side};

#[derive(Default)]
pub struct Solution {
    /// For each column, how far it is from its least value to its greatest, from 0 to 1.
    pub shares: Vec<f64>,
    /// For each row: positive where its upper bound binds, and negative where its lower one does.
    pub multipliers: Vec<f64>,
}

/// A row over the shares, divided by its greatest weight.
#[derive(Clone)]
pub struct Scaled {
    pub terms: Vec<(u32, f64)>,
    pub low: f64,
    pub high: f64,
    pub divisor: f64,
}

/// The least cost is sought under the rows. The target's own row is among them, but is empty.
#[derive(Clone)]
pub struct Problem {
    pub rows: Vec<Scaled>,
    /// They are about 1, which keeps the multipliers about as large as the shares.
    pub costs: Vec<f64>,
    /// What a cost of 1 is in units of the target.
    pub unit: f64,
    /// The most that the target allows the cost to be, in its own units.
    pub room: f64,
}

impl Problem {
    pub fn new(program: &Program, target: Side) -> Self {
        let mut rows: Vec<_> = (0..program.rows.len()).map(|row| Scaled::new(program, row)).collect();
        let (mut costs, mut is_bound) = (vec![0.0; program.columns.len()], vec![false; program.columns.len()]);
        let (own, sign) = (&mut rows[target.row], target.sign as f64);
        own.terms.drain(..).for_each(|(column, weight)| costs[column as usize] = sign * weight * own.divisor);
        let room = if target.sign > 0 { own.high } else { -own.low } * own.divisor;
        (own.low, own.high) = (f64::NEG_INFINITY, f64::INFINITY);
        rows.iter().flat_map(|row| &row.terms).for_each(|term| is_bound[term.0 as usize] = true);
        let bound_costs = || costs.iter().zip(&is_bound).filter(|it| *it.0 != 0.0 && *it.1).map(|it| it.0.abs());
        let unit = (bound_costs().sum::<f64>() / bound_costs().count().max(1) as f64).max(1.0);
        for cost in &mut costs {
            *cost /= unit;
        }
        Self { rows, costs, unit, room }
    }

    /// The multipliers of the program's rows, from those of the scaled ones.
    pub fn multipliers(&self, duals: &[f64]) -> Vec<f64> {
        duals.iter().zip(&self.rows).map(|(dual, row)| dual * self.unit / row.divisor).collect()
    }
}

impl Scaled {
    pub fn new(program: &Program, row: usize) -> Self {
        let (row, columns) = (&program.rows[row], &program.columns);
        let span = |column: usize| columns[column].max() as f64 - columns[column].min() as f64;
        let base: f64 = row.terms.iter().map(|&(column, weight)| weight as f64 * columns[column].min() as f64).sum();
        let weights = row.terms.iter().map(|&(column, weight)| (column as u32, weight as f64 * span(column)));
        let divisor = weights.clone().map(|term| term.1.abs()).fold(1.0, f64::max);
        let terms: Vec<_> = weights.map(|(column, weight)| (column, weight / divisor)).collect();
        let bound =
            |bound: Option<i64>, otherwise: f64| bound.map_or(otherwise, |bound| (bound as f64 - base) / divisor);
        Self { terms, low: bound(row.low, f64::NEG_INFINITY), high: bound(row.high, f64::INFINITY), divisor }
    }
}
