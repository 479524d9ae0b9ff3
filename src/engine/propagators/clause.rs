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
        let (mut last, mut open, mut may_fail) = (0, 0, true);
        for (at, &lit) in self.0.iter().enumerate() {
            let chances = store.chances(lit);
            last = std::hint::select_unpredictable(chances.0, at, last);
            (open, may_fail) = (open + usize::from(chances.0), may_fail & chances.1);
        }
        let last = match open {
            _ if !may_fail => return Ok(Status::Entailed),
            0 => return Err(Conflict),
            1 => self.0[last],
            _ => return Ok(Status::Stable),
        };
        store.impose(last)?;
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
