//! Turns a constraint on a few open variables into a table, by trying every combination of their values.

use crate::engine::core::Store;
use crate::model::{Constraint, Mode, Rows, Shape, Var};
use std::sync::Arc;

/// Variables read in all, for one model. An evaluation counts as `EVALUATION_READS`.
const READS: u64 = 1 << 19;
const EVALUATION_READS: u64 = 64;

pub struct Tabulator<'a> {
    store: &'a Store,
    values: Vec<i64>,
    reads_left: u64,
}

impl<'a> Tabulator<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, values: store.values.clone(), reads_left: READS }
    }

    /// The variables and their rows, or `None` if that takes too long or more than `most_columns` columns. Some
    /// variable of the constraint must be open.
    pub fn tabulate(&mut self, constraint: &Constraint, most_columns: usize) -> Option<(Vec<Var>, Arc<Rows>)> {
        if let (Shape::Table(vars, rows), Mode::Always) = (&constraint.shape, constraint.mode)
            && vars.len() <= most_columns
        {
            return Some((vars.clone(), rows.clone()));
        }
        let scope = constraint.scope();
        let vars: Vec<Var> = scope.iter().copied().filter(|&var| !self.store.is_fixed(var)).collect();
        if vars.len() > most_columns || vars.iter().any(|&var| !self.store.is_listed(var)) {
            return None;
        }
        let each = if matches!(constraint.shape, Shape::Evaluate(_)) { EVALUATION_READS } else { scope.len() as u64 };
        let reads = vars.iter().try_fold(each, |reads, &var| reads.checked_mul(self.store.size(var)))?;
        self.reads_left = self.reads_left.checked_sub(reads)?;
        let mut cells = vec![];
        self.extend(constraint, &vars, 0, &mut cells);
        let rows = Rows { width: vars.len(), cells };
        Some((vars, Arc::new(rows)))
    }

    fn extend(&mut self, constraint: &Constraint, vars: &[Var], given: usize, cells: &mut Vec<i64>) {
        if let Some(&var) = vars.get(given) {
            for value in self.store.iter(var) {
                self.values[var as usize] = value;
                self.extend(constraint, vars, given + 1, cells);
            }
        } else if constraint.holds(&self.values) {
            cells.extend(vars.iter().map(|&var| self.values[var as usize]));
        }
    }
}
