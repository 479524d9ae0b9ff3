//! The variable at an unknown key.

use super::{Conflict, Event, Outcome, Propagator, State, Status, Store, Watch};
use crate::model::Var;

/// Domains up to this size are compared value by value.
const FILTERED_VALUES: u64 = 1024;

#[derive(Clone)]
pub struct Element {
    pub index: Var,
    pub items: Vec<(i64, Var)>,
    pub result: Var,
}

fn may_equal(store: &Store, a: Var, b: Var) -> bool {
    let (min, max) = (store.min(a).max(store.min(b)), store.max(a).min(store.max(b)));
    min <= max && (max - min >= 64 || store.window(a, min) & store.window(b, min) != 0)
}

impl Element {
    fn candidates(&self, store: &Store) -> impl Iterator<Item = (i64, Var)> {
        let first = self.items.partition_point(|item| item.0 < store.min(self.index));
        let within = self.items[first..].iter().take_while(|item| item.0 <= store.max(self.index));
        within.copied().filter(|item| store.contains(self.index, item.0))
    }
}

impl Propagator for Element {
    fn watch(&self, watch: &mut Watch) {
        let items = self.items.iter().map(|item| item.1);
        items.chain([self.index, self.result]).for_each(|var| watch(var, Event::Changed));
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        store.retain(self.index, |store, key| {
            let found = self.items.binary_search_by_key(&key, |item| item.0);
            found.is_ok_and(|place| may_equal(store, self.items[place].1, self.result))
        })?;
        let (first, chosen) = self.candidates(store).next().ok_or(Conflict)?;
        let (from, mut last, mut min, mut max, mut values) = (store.min(self.result), first, i64::MAX, i64::MIN, 0);
        let narrow = store.max(self.result) - from < 64;
        for (key, item) in self.candidates(store) {
            (last, min, max) = (key, min.min(store.min(item)), max.max(store.max(item)));
            values |= if narrow { store.window(item, from) } else { u64::MAX };
        }
        store.clamp(self.index, first, last)?;
        store.clamp(self.result, min, max)?;
        store.remove_window(self.result, from, !values)?;
        if first == last {
            for (a, b) in [(chosen, self.result), (self.result, chosen)] {
                store.clamp(a, store.min(b), store.max(b))?;
                if store.size(a) <= FILTERED_VALUES {
                    store.retain(a, |store, value| store.contains(b, value))?;
                }
            }
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        3 * watched
    }
}
