//! An approximate solution of the relaxation by the primal-dual hybrid gradient method (PDHG), with Pock and Chambolle's
//! diagonal step sizes and restarts from the average.

use super::scaled::{Problem, Scaled, Solution};
use crate::stop::{Stop, Stopped};

/// Iterations between two looks at the bound, and the most of those stretches.
const STRETCH: usize = 40;
const MOST_STRETCHES: usize = 60;
/// It ends after this many stretches in which the bound has risen by less than the second figure, in units of the target.
const PATIENCE: usize = 4;
const PROGRESS: f64 = 0.02;
/// Terms of rows in a step of work.
const TERMS_PER_STEP: u64 = 3;

/// What a solution usually takes, if the rows have so many terms.
pub fn usual_steps(terms: usize) -> u64 {
    (MOST_STRETCHES / 2 * STRETCH * terms) as u64 / TERMS_PER_STEP
}

/// Starts from the solution that is given.
pub fn improve(solution: &mut Solution, problem: &Problem, work: &mut u64, stop: &Stop) -> Result<(), Stopped> {
    let (Problem { rows, costs, .. }, unit) = (problem, problem.unit);
    let mut loads = vec![0.0; costs.len()];
    rows.iter().flat_map(|row| &row.terms).for_each(|&(column, weight)| loads[column as usize] += weight.abs());
    loads.extend(rows.iter().map(|row| row.terms.iter().map(|term| term.1.abs()).sum::<f64>()));
    let steps: Vec<f64> = loads.iter().map(|load| 1.0 / load.max(1e-3)).collect();
    solution.shares.resize(costs.len(), 0.0);
    solution.multipliers.resize(rows.len(), 0.0);
    let mut duals: Vec<f64> = solution.multipliers.iter().zip(rows).map(|(it, row)| it * row.divisor / unit).collect();
    let (mut best, mut best_duals, mut idle) = (f64::NEG_INFINITY, duals.clone(), 0);
    let size = rows.iter().map(|row| row.terms.len() + 2).sum::<usize>() + 2 * costs.len();
    for _ in 0..MOST_STRETCHES {
        stop.check()?;
        *work += (STRETCH * size) as u64 / TERMS_PER_STEP;
        stretch(rows, costs, &steps, &mut solution.shares, &mut duals);
        let bound = unit * dual_bound(rows, costs, &duals);
        idle = if bound > best + PROGRESS { 0 } else { idle + 1 };
        if bound > best {
            best = bound;
            best_duals.clone_from(&duals);
        }
        if idle == PATIENCE || best > problem.room + 1.0 {
            break;
        }
    }
    solution.multipliers = problem.multipliers(&best_duals);
    Ok(())
}

/// Iterates, and leaves the averages. The step sizes are those of the columns, and then those of the rows.
fn stretch(rows: &[Scaled], costs: &[f64], steps: &[f64], shares: &mut [f64], duals: &mut [f64]) {
    let (mut share_totals, mut dual_totals) = (vec![0.0; shares.len()], vec![0.0; duals.len()]);
    let (mut reduced, mut ahead) = (reduced_costs(rows, costs, duals), vec![0.0; shares.len()]);
    for _ in 0..STRETCH {
        for (column, share) in shares.iter_mut().enumerate() {
            let next = (*share - steps[column] * reduced[column]).clamp(0.0, 1.0);
            (ahead[column], *share) = (2.0 * next - *share, next);
            share_totals[column] += next;
        }
        for (((row, step), dual), total) in
            rows.iter().zip(&steps[costs.len()..]).zip(&mut *duals).zip(&mut dual_totals)
        {
            let activity: f64 = row.terms.iter().map(|&(column, weight)| weight * ahead[column as usize]).sum();
            let next = (*dual + step * (activity - row.high)).max(0.0) + (*dual + step * (activity - row.low)).min(0.0);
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
