//! Many different values from domains too wide to list: a clash is noticed once both values are known.

use super::{Journal, Propagator, settling_bits};
use crate::cnf::{Bit, Integer};
use crate::engine::core::{Outcome, Trail};
use crate::model::Var;
use rustc_hash::FxHashMap;

pub struct Distinct {
    guard: Bit,
    items: Vec<(Integer, i64)>,
    /// The item of each watch.
    watched: Vec<usize>,
    takers: FxHashMap<i64, usize>,
    taken: Journal<i64>,
}

impl Distinct {
    pub fn new(guard: Bit, items: &[(Var, i64)], integers: &[Integer]) -> Self {
        let items: Vec<_> = items.iter().map(|&(var, offset)| (integers[var as usize].clone(), offset)).collect();
        let watched = items.iter().enumerate().flat_map(|(at, item)| vec![at; settling_bits(&item.0).len()]).collect();
        Self { guard, items, watched, takers: FxHashMap::default(), taken: Journal::new() }
    }
}

impl Propagator for Distinct {
    fn guard(&self) -> Bit {
        self.guard
    }

    fn watches(&self) -> Vec<Bit> {
        self.items.iter().flat_map(|item| settling_bits(&item.0)).collect()
    }

    fn propagate(&mut self, events: &[u32], trail: &mut Trail) -> Outcome {
        for item in events.iter().map(|&event| self.watched[event as usize]) {
            let (integer, offset) = &self.items[item];
            let Some(value) = integer.read(|bit| trail.holds(bit)) else { continue };
            let first = *self.takers.entry(value + offset).or_insert_with(|| {
                self.taken.record(trail, value + offset);
                item
            });
            if first != item {
                let mut clash = vec![];
                for item in [first, item] {
                    self.items[item].0.evidence(|bit| trail.holds(bit), &mut clash);
                }
                return trail.imply_because(Bit::FALSE, clash);
            }
        }
        Ok(())
    }

    fn undo(&mut self, level: usize) {
        while let Some(value) = self.taken.pop_above(level) {
            self.takers.remove(&value);
        }
    }
}
