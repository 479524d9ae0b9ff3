//! Lists what a few variables can be together.

use super::{General, propagate};
use crate::engine::search::run::Meter;
use crate::model::{Lit, Var};
use crate::stop::Stopped;
use smallvec::SmallVec;

pub struct Wanted<'a> {
    /// Listed variables.
    pub columns: &'a [Var],
    /// Whether the variables of two columns must differ.
    pub differ: &'a dyn Fn(usize, usize) -> bool,
    /// Variables that each row must fix too.
    pub helpers: &'a [Var],
    pub most_rows: usize,
}

impl General {
    /// Adds the values of each row that propagation allows. `false` if there are too many, if one leaves a helper open,
    /// or if the meter pauses.
    pub fn list_rows(&mut self, wanted: &Wanted, rows: &mut Vec<i64>, meter: &mut Meter) -> Result<bool, Stopped> {
        self.complete(0, wanted, rows, meter)
    }

    fn complete(
        &mut self,
        given: usize,
        wanted: &Wanted,
        rows: &mut Vec<i64>,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        let store = self.core.store();
        let Some(&var) = wanted.columns.get(given) else {
            rows.extend(wanted.columns.iter().map(|&var| store.min(var)));
            return Ok(rows.len() <= wanted.most_rows * given && wanted.helpers.iter().all(|&var| store.is_fixed(var)));
        };
        let is_taken =
            |value| (0..given).any(|at| store.min(wanted.columns[at]) == value && (wanted.differ)(at, given));
        for value in store.iter(var).filter(|&value| !is_taken(value)).collect::<SmallVec<[i64; 16]>>() {
            let level = self.core.open_level();
            let is_possible = self.core.impose(&[Lit::is(var, value)]);
            let outcome = if is_possible { propagate(&mut self.core, meter, meter.pause)? } else { Some(false) };
            let is_listed = match outcome {
                Some(true) => self.complete(given + 1, wanted, rows, meter)?,
                _ => outcome.is_some(),
            };
            self.core.backtrack(level);
            if !is_listed {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
