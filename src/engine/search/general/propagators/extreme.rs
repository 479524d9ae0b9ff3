//! The largest or the smallest of some variables.

use super::{Conflict, Event, Outcome, Propagator, Scratch, Status, Store, Watch};
use crate::engine::search::general::store::Pruned;
use crate::model::Var;

/// Written for the largest. For the smallest, `bounds` and `clamp` negate every value.
pub struct Extreme {
    pub largest: bool,
    pub items: Vec<Var>,
    pub result: Var,
}

impl Extreme {
    fn bounds(&self, store: &Store, var: Var) -> (i64, i64) {
        if self.largest { (store.min(var), store.max(var)) } else { (-store.max(var), -store.min(var)) }
    }

    fn clamp(&self, store: &mut Store, var: Var, min: i64, max: i64) -> Pruned {
        if self.largest { store.clamp(var, min, max) } else { store.clamp(var, -max, -min) }
    }
}

impl Propagator for Extreme {
    fn watch(&self, watch: &mut Watch) {
        self.items.iter().chain([&self.result]).for_each(|&var| watch(var, Event::Bounds));
    }

    fn propagate(&self, store: &mut Store, _: &mut Scratch) -> Outcome {
        let bounds = self.items.iter().map(|&item| self.bounds(store, item));
        let (min, max) = bounds.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).ok_or(Conflict)?;
        self.clamp(store, self.result, min, max)?;
        let (min, max) = self.bounds(store, self.result);
        for &item in &self.items {
            self.clamp(store, item, -i64::MAX, max)?;
        }
        let mut rivals = self.items.iter().filter(|&&item| self.bounds(store, item).1 >= min);
        if let (&only, None) = (rivals.next().ok_or(Conflict)?, rivals.next()) {
            self.clamp(store, only, min, max)?;
        }
        Ok(Status::Open)
    }
}
