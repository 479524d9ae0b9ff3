//! The bounded dual simplex method, with a dense inverse of the basis and steepest-edge pricing. A change of bounds leaves
//! the basis dual feasible, so a few pivots lead from one node of a search to the next.
//!
//! The variables are the columns and then a slack for each row, with which the row adds up to 0.

use super::scaled::{Problem, Scaled};

/// Smaller figures are taken for 0.
const TOLERANCE: f64 = 1e-7;
/// Costs are moved by up to this much, as ties would make the method stall.
const PERTURBATION: f64 = 1e-5;
/// The pivots after which it starts afresh, so that rounding errors do not pile up.
const LIFETIME: u64 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Optimal,
    /// The least cost is more than the room, or the rows cannot all hold.
    Exceeded,
    /// The steps ran out.
    Unfinished,
}

#[derive(Clone)]
pub struct Simplex {
    pub problem: Problem,
    /// For each column, its rows and weights.
    columns: Vec<Vec<(u32, f64)>>,
    /// By variable.
    pub bounds: Vec<[f64; 2]>,
    pub values: Vec<f64>,
    /// The reduced costs. That of a slack is its row's multiplier.
    pub reduced: Vec<f64>,
    is_basic: Vec<bool>,
    /// For each basic variable: its number, its row of the inverse and the square of that row's length.
    basis: Vec<(usize, Vec<f64>, f64)>,
    /// The row of the tableau for the variable that is leaving the basis.
    tableau_row: Vec<f64>,
    /// If the rows cannot all hold: how far to move the multipliers, and against what, to exceed the room.
    ray: Option<(f64, Vec<f64>)>,
    pivots: u64,
}

impl Simplex {
    pub fn new(mut problem: Problem) -> Self {
        let (rows, count) = (std::mem::take(&mut problem.rows), problem.costs.len());
        let noise = |column: usize| PERTURBATION * (1.0 + column as f64 * 0.618_034 % 1.0) / 2.0;
        let mut simplex = Self {
            columns: vec![vec![]; count],
            bounds: vec![[0.0, 1.0]; count],
            values: vec![0.0; count],
            reduced: problem.costs.iter().enumerate().map(|(column, cost)| cost + noise(column)).collect(),
            is_basic: vec![false; count],
            basis: vec![],
            tableau_row: vec![],
            ray: None,
            pivots: 0,
            problem,
        };
        for row in rows {
            simplex.add_row(row);
        }
        simplex
    }

    /// Its slack joins the basis.
    pub fn add_row(&mut self, row: Scaled) {
        let (number, mut weights) = (self.basis.len(), vec![0.0; self.values.len()]);
        for &(column, weight) in &row.terms {
            self.columns[column as usize].push((number as u32, weight));
            weights[column as usize] = weight;
        }
        let mut own = vec![0.0; number + 1];
        own[number] = 1.0;
        for (variable, inverse, _) in &mut self.basis {
            if weights[*variable] != 0.0 {
                subtract(&mut own, weights[*variable], inverse);
            }
            inverse.push(0.0);
        }
        let length = dot(&own, &own);
        self.basis.push((self.values.len(), own, length));
        self.values.push(-dot(&weights, &self.values));
        self.bounds.push([-row.high, -row.low]);
        self.reduced.push(0.0);
        self.is_basic.push(true);
        self.problem.rows.push(row);
    }

    /// How far the cost is below the room, in units of the target.
    pub fn slack(&self) -> f64 {
        self.problem.room - self.problem.unit * dot(&self.problem.costs, &self.values)
    }

    /// Pivots under the present bounds until `work` reaches `limit`.
    pub fn solve(&mut self, work: &mut u64, limit: u64) -> Status {
        if self.pivots > LIFETIME {
            let problem = Problem {
                rows: std::mem::take(&mut self.problem.rows),
                costs: std::mem::take(&mut self.problem.costs),
                ..self.problem
            };
            *self = Self { bounds: std::mem::take(&mut self.bounds), ..Self::new(problem) };
        }
        self.ray = None;
        self.follow_bounds(work);
        let margin = 2.0 * PERTURBATION * self.problem.unit * (self.basis.len() + 1) as f64;
        while *work < limit {
            if self.slack() < -margin {
                return Status::Exceeded;
            }
            let violation = |variable: usize| {
                let ([low, high], value) = (self.bounds[variable], self.values[variable]);
                value - value.max(low).min(high)
            };
            let violated = self.basis.iter().enumerate().map(|(place, it)| (place, violation(it.0), it.2));
            let scored = violated
                .filter(|it| it.1.abs() > 10.0 * TOLERANCE)
                .map(|(place, by, length)| (by * by / length, place, by));
            let Some((_, place, excess)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Status::Optimal };
            if !self.pivot(place, excess, margin, work) {
                return Status::Exceeded;
            }
        }
        Status::Unfinished
    }

    /// Puts each column outside the basis at the bound that its reduced cost favours.
    fn follow_bounds(&mut self, work: &mut u64) {
        let mut changes = vec![0.0; self.basis.len()];
        for (column, entries) in self.columns.iter().enumerate().filter(|it| !self.is_basic[it.0]) {
            let (reduced, value) = (self.reduced[column], self.values[column]);
            let is_high = if reduced.abs() < TOLERANCE { value > self.bounds[column][0] } else { reduced < 0.0 };
            self.values[column] = self.bounds[column][usize::from(is_high)];
            let change = self.values[column] - value;
            if change != 0.0 {
                for &(row, weight) in entries {
                    changes[row as usize] += weight * change;
                }
            }
        }
        for (variable, inverse, _) in &self.basis {
            self.values[*variable] -= dot(inverse, &changes);
        }
        *work += (self.columns.len() + self.basis.len().pow(2) / 16) as u64;
    }

    /// Takes a variable that is `excess` beyond a bound out of the basis. If none can take its place, it notes the ray and
    /// gives `false`.
    fn pivot(&mut self, place: usize, excess: f64, margin: f64, work: &mut u64) -> bool {
        let (leaving, mut own) = (self.basis[place].0, self.basis[place].1.clone());
        self.tableau_row.clear();
        self.tableau_row.resize(self.columns.len(), 0.0);
        self.tableau_row.extend(&own);
        for (row, &factor) in self.problem.rows.iter().zip(&own).filter(|it| it.1.abs() > 1e-11) {
            row.terms.iter().for_each(|&(column, weight)| self.tableau_row[column as usize] += factor * weight);
            *work += row.terms.len() as u64 / 4;
        }
        *work += (self.values.len() + 2 * self.basis.len()) as u64;
        let Some(entering) = self.ratio_test(excess) else {
            self.ray = Some(((self.slack().max(0.0) + margin + 1.0) * 2.0 / self.problem.unit / excess, own));
            return false;
        };
        let pivot = self.tableau_row[entering];
        let (step, dual_step) = (excess / pivot, self.reduced[entering] / pivot);
        subtract(&mut self.reduced, dual_step, &self.tableau_row);
        for entry in &mut own {
            *entry /= pivot;
        }
        let slack_column = [(entering.wrapping_sub(self.columns.len()) as u32, 1.0)];
        let column = self.columns.get(entering).map_or(&slack_column[..], Vec::as_slice);
        for (variable, inverse, length) in &mut self.basis {
            let factor: f64 = column.iter().map(|&(row, weight)| weight * inverse[row as usize]).sum();
            if factor.abs() > 1e-11 {
                self.values[*variable] -= factor * step;
                subtract(inverse, factor, &own);
                *length = dot(inverse, inverse);
                *work += own.len() as u64 / 8;
            }
        }
        *work += (self.basis.len() * column.len() / 4) as u64;
        self.values[entering] += step;
        self.values[leaving] = self.bounds[leaving][usize::from(excess > 0.0)];
        (self.is_basic[leaving], self.is_basic[entering]) = (false, true);
        let length = dot(&own, &own);
        self.basis[place] = (entering, own, length);
        self.pivots += 1;
        true
    }

    /// The variable whose reduced cost first reaches 0. Of near ties it takes the largest pivot, as Harris does.
    fn ratio_test(&self, excess: f64) -> Option<usize> {
        let mut best = (f64::INFINITY, None);
        for (variable, &entry) in self.tableau_row.iter().enumerate().filter(|it| it.1.abs() > 10.0 * TOLERANCE) {
            let ([low, high], value) = (self.bounds[variable], self.values[variable]);
            let can_move = if entry * excess > 0.0 { value < high } else { value > low };
            let ratio = (self.reduced[variable].abs() + TOLERANCE) / entry.abs();
            if can_move && !self.is_basic[variable] && ratio < best.0 {
                best = (ratio, Some(variable));
            }
        }
        best.1
    }

    /// The multipliers of the program's rows that prove the latest status.
    pub fn multipliers(&self) -> Vec<f64> {
        let mut duals = self.reduced[self.columns.len()..].to_vec();
        if let Some((step, ray)) = &self.ray {
            subtract(&mut duals, *step, ray);
        }
        self.problem.multipliers(&duals)
    }
}

fn subtract(from: &mut [f64], factor: f64, other: &[f64]) {
    from.iter_mut().zip(other).for_each(|(entry, other)| *entry -= factor * other);
}

/// Over the shorter of the two. Several running totals let it use vector instructions.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let totals = a.iter().zip(b).fold([0.0; 8], |totals, (a, b)| std::array::from_fn(|at| totals[at] + a[at] * b[at]));
    totals.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
