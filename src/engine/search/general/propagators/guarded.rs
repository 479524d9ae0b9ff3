//! Any constraint under a condition.

use super::{Outcome, Propagator, Scratch, Status, Store, Watch, watch_lits};
use crate::model::Lit;

pub struct Guarded {
    pub guard: Lit,
    pub inner: Box<dyn Propagator>,
}

impl Propagator for Guarded {
    fn watch(&self, watch: &mut Watch) {
        watch_lits([&self.guard], watch);
        self.inner.watch(watch);
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        match store.truth(self.guard) {
            Some(true) => self.inner.propagate(store, scratch),
            Some(false) => Ok(Status::Entailed),
            None => match self.inner.truth(store, scratch) {
                Some(true) => Ok(Status::Entailed),
                Some(false) => {
                    store.impose(!self.guard)?;
                    Ok(if store.truth(self.guard).is_some() { Status::Entailed } else { Status::Open })
                }
                None => Ok(Status::Stable),
            },
        }
    }

    fn steps(&self, watched: usize) -> usize {
        self.inner.steps(watched)
    }
}
