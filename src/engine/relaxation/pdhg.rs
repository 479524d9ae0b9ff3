//! An approximate solution of the relaxation by the primal-dual hybrid gradient method (PDHG), with Pock and Chambolle's
//! diagonal step sizes and restarts from the average.

use super::program::{Program, Side};
use crate::stop::{Stop, Stopped};

/// Iterations between two looks at the bound, and the most of those stretches.
const STRETCH: usize = 40;
const MOST_STRETCHES: usize = 60;
/// It ends after this many stretches in which the bound has risen by less than the second figure, in units of the target.
const PATIENCE: usize = 4;
const PROGRESS: f64 = 0.02;
/// Terms of rows in a step of work.
const TERMS_PER_STEP: u64 = 3;

#[derive(Default)]
pub struct Solution {
    /// For each column, how far it is from its least value to its greatest, from 0 to 1.
    pub shares: Vec<f64>,
    /// For each row: positive where its upper bound binds, and negative where its lower one does.
    pub multipliers: Vec<f64>,
}

/// A row over the shares, divided by its greatest weight.
struct Scaled {
    terms: Vec<(u32, f64)>,
    low: f64,
    high: f64,
    divisor: f64,
    step: f64,
}

/// Minimises the target's side under all other rows, starting from the solution that is given.
pub fn improve(
    solution: &mut Solution,
    program: &Program,
    target: Side,
    work: &mut u64,
    stop: &Stop,
) -> Result<(), Stopped> {
    let mut rows: Vec<_> = (0..program.rows.len()).map(|row| scaled(program, row)).collect();
    let (mut costs, mut loads) = (vec![0.0; program.columns.len()], vec![0.0; program.columns.len()]);
    let own = &mut rows[target.row];
    let sign = target.sign as f64;
    own.terms.drain(..).for_each(|(column, weight)| costs[column as usize] = sign * weight * own.divisor);
    let room = if target.sign > 0 { own.high } else { -own.low } * own.divisor;
    (own.low, own.high) = (f64::NEG_INFINITY, f64::INFINITY);
    rows.iter().flat_map(|row| &row.terms).for_each(|&(column, weight)| loads[column as usize] += weight.abs());
    // Costs of about 1 keep the multipliers about as large as the shares.
    let bound_costs =
        || costs.iter().zip(&loads).filter(|&(&cost, &load)| cost != 0.0 && load > 0.0).map(|it| it.0.abs());
    let unit = (bound_costs().sum::<f64>() / bound_costs().count().max(1) as f64).max(1.0);
    for cost in &mut costs {
        *cost /= unit;
    }
    let steps: Vec<f64> = loads.iter().map(|load| 1.0 / load.max(1e-3)).collect();
    solution.shares.resize(costs.len(), 0.0);
    solution.multipliers.resize(rows.len(), 0.0);
    let mut duals: Vec<f64> = solution.multipliers.iter().zip(&rows).map(|(it, row)| it * row.divisor / unit).collect();
    let (mut best, mut best_duals, mut idle) = (f64::NEG_INFINITY, duals.clone(), 0);
    let size = rows.iter().map(|row| row.terms.len() + 2).sum::<usize>() + 2 * costs.len();
    for _ in 0..MOST_STRETCHES {
        stop.check()?;
        *work += (STRETCH * size) as u64 / TERMS_PER_STEP;
        stretch(&rows, &costs, &steps, &mut solution.shares, &mut duals);
        let bound = unit * dual_bound(&rows, &costs, &duals);
        idle = if bound > best + PROGRESS { 0 } else { idle + 1 };
        if bound > best {
            best = bound;
            best_duals.clone_from(&duals);
        }
        if idle == PATIENCE || best > room + 1.0 {
            break;
        }
    }
    solution.multipliers = best_duals.iter().zip(&rows).map(|(dual, row)| dual * unit / row.divisor).collect();
    Ok(())
}

fn scaled(program: &Program, row: usize) -> Scaled {
    let (row, columns) = (&program.rows[row], &program.columns);
    let span = |column: usize| columns[column].max() as f64 - columns[column].min() as f64;
    let base: f64 = row.terms.iter().map(|&(column, weight)| weight as f64 * columns[column].min() as f64).sum();
    let weights = row.terms.iter().map(|&(column, weight)| (column as u32, weight as f64 * span(column)));
    let divisor = weights.clone().map(|term| term.1.abs()).fold(1.0, f64::max);
    let terms: Vec<_> = weights.map(|(column, weight)| (column, weight / divisor)).collect();
    let bound = |bound: Option<i64>, otherwise: f64| bound.map_or(otherwise, |bound| (bound as f64 - base) / divisor);
    let step = 1.0 / terms.iter().map(|term| term.1.abs()).sum::<f64>().max(1e-3);
    Scaled { terms, low: bound(row.low, f64::NEG_INFINITY), high: bound(row.high, f64::INFINITY), divisor, step }
}

/// Iterates, and leaves the averages.
fn stretch(rows: &[Scaled], costs: &[f64], steps: &[f64], shares: &mut [f64], duals: &mut [f64]) {
    let (mut share_totals, mut dual_totals) = (vec![0.0; shares.len()], vec![0.0; duals.len()]);
    let (mut reduced, mut ahead) = (reduced_costs(rows, costs, duals), vec![0.0; shares.len()]);
    for _ in 0..STRETCH {
        for (column, share) in shares.iter_mut().enumerate() {
            let next = (*share - steps[column] * reduced[column]).clamp(0.0, 1.0);
            (ahead[column], *share) = (2.0 * next - *share, next);
            share_totals[column] += next;
        }
        for ((row, dual), total) in rows.iter().zip(&mut *duals).zip(&mut dual_totals) {
            let activity: f64 = row.terms.iter().map(|&(column, weight)| weight * ahead[column as usize]).sum();
            let next = (*dual + row.step * (activity - row.high)).max(0.0)
                + (*dual + row.step * (activity - row.low)).min(0.0);
            let change = next - *dual;
            if change != 0.0 {
                row.terms.iter().for_each(|&(column, weight)| reduced[column as usize] += change * weight);
            }
            *dual = next;
            *total += next;
        }
    }
    for (values, totals) in [(shares, share_totals), (duals, dual_totals)] {
        values.iter_mut().zip(totals).for_each(|(value, total)| *value = total / STRETCH as f64);
    }
}

fn reduced_costs(rows: &[Scaled], costs: &[f64], duals: &[f64]) -> Vec<f64> {
    let mut reduced = costs.to_vec();
    for (row, dual) in rows.iter().zip(duals) {
        row.terms.iter().for_each(|&(column, weight)| reduced[column as usize] += dual * weight);
    }
    reduced
}

/// The Lagrangian bound that the multipliers prove.
fn dual_bound(rows: &[Scaled], costs: &[f64], duals: &[f64]) -> f64 {
    let binding = rows.iter().zip(duals).filter(|(_, dual)| **dual != 0.0);
    let paid: f64 = binding.map(|(row, dual)| dual * if *dual > 0.0 { row.high } else { row.low }).sum();
    reduced_costs(rows, costs, duals).iter().map(|cost| cost.min(0.0)).sum::<f64>() - paid
}
