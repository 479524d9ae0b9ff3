//! A variable in a set.

use super::{Conflict, Event, Outcome, Propagator, Scratch, Status, Store, Watch};
use crate::engine::search::general::store::bounds_within;
use crate::model::{IntSet, Var};

pub struct Member {
    pub var: Var,
    pub set: IntSet,
}

impl Propagator for Member {
    fn watch(&self, watch: &mut Watch) {
        watch(self.var, Event::Changed);
    }

    fn propagate(&self, store: &mut Store, _: &mut Scratch) -> Outcome {
        if store.is_listed(self.var) {
            store.retain(self.var, |_, value| self.set.contains(value))?;
            return Ok(Status::Entailed);
        }
        let (min, max) = bounds_within(&self.set, store.min(self.var), store.max(self.var)).ok_or(Conflict)?;
        store.clamp(self.var, min, max)?;
        let run = self.set.runs()[self.set.runs().partition_point(|run| run.1 < min)];
        Ok(if max <= run.1 { Status::Entailed } else { Status::Open })
    }
}
