//! A variable in a set.

use super::{Conflict, Event, Outcome, Propagator, State, Status, Watch};
use crate::bits;
use crate::engine::core::bounds_within;
use crate::model::{IntSet, Var};
use smallvec::SmallVec;

/// A set of so few runs is applied a word at a time.
const FEW_RUNS: usize = 4;
const SMALL: u64 = 128;

#[derive(Clone)]
pub struct Member {
    pub var: Var,
    pub set: IntSet,
}

impl Propagator for Member {
    fn watch(&self, watch: &mut Watch) {
        watch(self.var, Event::Changed);
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        if store.is_listed(self.var) && self.set.runs().len() <= FEW_RUNS {
            let places = |&(min, max): &(i64, i64)| store.layout(self.var).places_within(min, max);
            let runs: SmallVec<[_; FEW_RUNS]> = self.set.runs().iter().map(places).collect();
            store.keep_places(self.var, |_, at, _| runs.iter().fold(0, |word, run| word | bits::word_of(run, at)))?;
            return Ok(Status::Entailed);
        } else if store.is_listed(self.var) {
            store.retain(self.var, |_, value| self.set.contains(value))?;
            return Ok(Status::Entailed);
        }
        let (min, max) = bounds_within(&self.set, store.min(self.var), store.max(self.var)).ok_or(Conflict)?;
        store.clamp(self.var, min, max)?;
        let run = self.set.runs()[self.set.runs().partition_point(|run| run.1 < min)];
        Ok(if max <= run.1 { Status::Entailed } else { Status::Open })
    }

    /// A large domain is judged by its bounds.
    fn truth(&mut self, State { store, .. }: &mut State) -> Option<bool> {
        let (min, max) = (store.min(self.var), store.max(self.var));
        let Some(run) = self.set.runs().get(self.set.runs().partition_point(|run| run.1 < min)) else {
            return Some(false);
        };
        if run.0 > max || run.0 <= min && max <= run.1 {
            return Some(run.0 <= max);
        }
        let is_small = store.is_listed(self.var) && store.size(self.var) <= SMALL;
        let first = Some(self.set.contains(min)).filter(|_| is_small)?;
        store.iter(self.var).all(|value| self.set.contains(value) == first).then_some(first)
    }
}
