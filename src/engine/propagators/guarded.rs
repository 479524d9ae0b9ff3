//! Any constraint under a condition.

use super::{Outcome, Past, Propagator, State, Status, Watch, watch_lits};
use crate::model::Lit;

#[derive(Clone)]
pub struct Guarded {
    pub guard: Lit,
    pub inner: Box<dyn Propagator>,
}

impl Propagator for Guarded {
    fn watch(&self, watch: &mut Watch) {
        watch_lits([&self.guard], watch);
        self.inner.watch(watch);
    }

    fn propagate(&mut self, state: &mut State) -> Outcome {
        match state.store.truth(self.guard) {
            Some(true) => self.inner.propagate(state),
            Some(false) => Ok(Status::Entailed),
            None => match self.inner.truth(state) {
                Some(true) => Ok(Status::Entailed),
                Some(false) => {
                    state.store.impose(!self.guard)?;
                    Ok(if state.store.truth(self.guard).is_some() { Status::Entailed } else { Status::Open })
                }
                None => Ok(Status::Stable),
            },
        }
    }

    fn steps(&self, watched: usize) -> usize {
        self.inner.steps(watched)
    }

    fn blame(&self, past: &mut Past) {
        if past.holds(self.guard) {
            past.blame(self.guard);
            self.inner.blame(past);
        } else {
            past.blame_scope(self);
        }
    }
}
