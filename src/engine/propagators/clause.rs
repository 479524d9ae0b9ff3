//! At least one of some literals.

use super::{Builder, Conflict, Outcome, Propagator, State, Status, Watch, long_sum, watch_lits};
use crate::model::{Linear, Lit, Relation};

pub fn post(lits: &[Lit], builder: &mut Builder) {
    if builder.is_long(lits.len()) {
        let lits = lits.iter().map(|&lit| (-1, lit)).collect();
        long_sum::post(Linear { terms: vec![], lits, relation: Relation::AtMost, total: -1 }, builder);
    } else {
        builder.add(Clause(lits.to_vec()));
    }
}

#[derive(Clone)]
pub struct Clause(pub Vec<Lit>);

impl Propagator for Clause {
    fn watch(&self, watch: &mut Watch) {
        watch_lits(&self.0, watch);
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        let (mut last, mut open) = (None, 0);
        for &lit in &self.0 {
            match store.truth(lit) {
                Some(true) => return Ok(Status::Entailed),
                Some(false) => {}
                None => (last, open) = (Some(lit), open + 1),
            }
        }
        let last = last.ok_or(Conflict)?;
        if open == 1 {
            store.impose(last)?;
        }
        Ok(if store.truth(last).is_some() { Status::Entailed } else { Status::Stable })
    }

    fn truth(&mut self, State { store, .. }: &mut State) -> Option<bool> {
        let mut truth = Some(false);
        for &lit in &self.0 {
            match store.truth(lit) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => truth = None,
            }
        }
        truth
    }
}
