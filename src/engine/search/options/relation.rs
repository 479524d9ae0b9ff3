//! A constraint on two variables, as a verdict on each pair of their values.

use crate::engine::core::Store;
use crate::engine::search::tuples::Tabulator;
use crate::model::{Constraint, Linear, Mode, Shape, Var};

/// Values are given by their ranks in the domains at the root.
pub struct Relation {
    pub vars: [Var; 2],
    columns: usize,
    allowed: Vec<bool>,
}

impl Relation {
    /// `vars` include every open variable of the constraint, and may be the same. `None` if it takes too long.
    pub fn new(constraint: &Constraint, vars: [Var; 2], store: &Store, tabulator: &mut Tabulator) -> Option<Self> {
        let values: [Vec<i64>; 2] = vars.map(|var| store.iter(var).collect());
        let columns = values[1].len();
        let mut allowed = vec![false; values[0].len() * columns];
        if let (Shape::Linear(sum), Mode::Always, true) = (&constraint.shape, constraint.mode, vars[0] != vars[1]) {
            let shares = [0, 1].map(|side| shares(sum, vars[side], &values[side]));
            let is_fixed = |var: Var| !vars.contains(&var);
            let terms = sum.terms.iter().filter(|term| is_fixed(term.1)).map(|term| term.0 * store.min(term.1));
            let lits = sum.lits.iter().filter(|term| is_fixed(term.1.var) && term.1.holds(&store.values));
            let total = sum.total - terms.chain(lits.map(|term| term.0)).sum::<i64>();
            for (row, first) in allowed.chunks_exact_mut(columns).zip(&shares[0]) {
                for (verdict, second) in row.iter_mut().zip(&shares[1]) {
                    *verdict = sum.relation.holds(first + second, total);
                }
            }
        } else {
            let (listed, rows) = tabulator.tabulate(constraint, 2)?;
            let places = vars.map(|var| listed.iter().position(|&other| other == var));
            for row in
                rows.iter().filter(|row| listed.iter().zip(*row).all(|(&var, &value)| store.contains(var, value)))
            {
                let [a, b] = [0, 1].map(|side| values[side].binary_search(&row[places[side]?]).ok());
                allowed[a? * columns + b?] = true;
            }
        }
        Some(Self { vars, columns, allowed })
    }

    /// The ranks of the other variable's values, each with whether it goes with this value of the one at `side`.
    pub fn partners(&self, side: usize, rank: usize) -> impl Iterator<Item = (u32, bool)> {
        let (first, stride, count) =
            if side == 0 { (rank * self.columns, 1, self.columns) } else { (rank, self.columns, usize::MAX) };
        (0..).zip(self.allowed[first..].iter().step_by(stride).take(count).copied())
    }
}

/// What one variable adds to a sum with each of these values.
fn shares(sum: &Linear, var: Var, values: &[i64]) -> Vec<i64> {
    let weight = sum.terms.iter().find(|term| term.1 == var).map_or(0, |term| term.0);
    let mut shares: Vec<i64> = values.iter().map(|value| weight * value).collect();
    for &(weight, lit) in sum.lits.iter().filter(|term| term.1.var == var) {
        shares.iter_mut().zip(values).for_each(|(share, &value)| *share += weight * i64::from(lit.admits(value)));
    }
    shares
}
