//! A sequence that an automaton accepts. A value stays only if it is on a way from the start to acceptance.

use super::{Conflict, Event, Outcome, Propagator, State, Status, Watch};
use crate::bits;
use crate::model::{Automaton, Var};
use std::sync::Arc;

#[derive(Clone)]
pub struct Accepted {
    vars: Vec<Var>,
    automaton: Arc<Automaton>,
}

impl Accepted {
    pub fn new(vars: &[Var], automaton: &Arc<Automaton>) -> Self {
        Self { vars: vars.to_vec(), automaton: automaton.clone() }
    }
}

impl Propagator for Accepted {
    fn watch(&self, watch: &mut Watch) {
        self.vars.iter().for_each(|&var| watch(var, Event::Changed));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let Automaton { transitions, accepting } = &*self.automaton;
        let (words, length) = (transitions.len().div_ceil(64), self.vars.len());
        let places = self.vars.iter().map(|&var| store.places(var).len()).max().unwrap_or(0);
        // Layer `i` holds the states that can be reached after `i` values, and later those that can also accept.
        let (layers, supported) = scratch.words((length + 1) * words + places).split_at_mut((length + 1) * words);
        let mut steps = 0;
        layers[0] = 1;
        for (position, &var) in self.vars.iter().enumerate() {
            let (here, next) = layers[position * words..].split_at_mut(words);
            for &(value, target) in bits::members(here).flat_map(|state| &transitions[state]) {
                steps += 2;
                if store.contains(var, value) {
                    bits::insert(next, target as usize);
                }
            }
        }
        let last = &mut layers[length * words..];
        (0..accepting.len()).filter(|&state| !accepting[state]).for_each(|state| bits::remove(last, state));
        if bits::members(last).next().is_none() {
            return Err(Conflict);
        }
        for (position, &var) in self.vars.iter().enumerate().rev() {
            let (here, next) = layers[position * words..].split_at_mut(words);
            let (mut min, mut max) = (i64::MAX, i64::MIN);
            supported.fill(0);
            for at in 0..words {
                for state in bits::ones(std::mem::take(&mut here[at])).map(|bit| at * 64 + bit) {
                    for &(value, target) in &transitions[state] {
                        if bits::has(next, target as usize) && store.contains(var, value) {
                            bits::insert(here, state);
                            (min, max) = (min.min(value), max.max(value));
                            store.layout(var).place(value).into_iter().for_each(|place| bits::insert(supported, place));
                        }
                    }
                }
            }
            store.clamp(var, min, max)?;
            if store.is_listed(var) {
                store.keep_places(var, |_, at, _| supported[at])?;
            }
        }
        store.steps += steps;
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        8 * watched
    }
}
