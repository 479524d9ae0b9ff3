//! The largest or the smallest of some variables.

use super::{Conflict, Event, Outcome, Past, Propagator, Pruned, State, Status, Store, Watch};
use crate::model::Var;

/// Written for the largest. For the smallest, `bounds` and `clamp` negate every value.
#[derive(Clone)]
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

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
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

    /// Either one item lies beyond the result, or all fall short of it.
    fn blame(&self, past: &mut Past) {
        let (near, far, step) = if self.largest { (0, 1, 1) } else { (1, 0, -1) };
        let result = past.bounds(self.result);
        if let Some(&item) = self.items.iter().find(|&&item| step * past.bounds(item)[near] > step * result[far]) {
            let limit = if past.subject() == Some(item) { past.bounds(item)[near] - step } else { result[far] };
            past.blame_bound(item, near, limit + step);
            past.blame_bound(self.result, far, limit);
        } else if self.items.iter().all(|&item| step * past.bounds(item)[far] < step * result[near]) {
            self.items.iter().for_each(|&item| past.blame_bound(item, far, result[near] - step));
            past.blame_bound(self.result, near, result[near]);
        } else {
            past.blame_scope(self);
        }
    }
}
