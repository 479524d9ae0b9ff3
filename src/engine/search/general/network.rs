//! Runs propagators until none has anything left to remove.

use super::propagators::{self, Propagator, Scratch, Status};
use super::store::{self, Event, Store};
use crate::engine::search::run::Meter;
use crate::model::{Lit, Model, Var};
use crate::stop::{Stop, Stopped};
use std::collections::VecDeque;
use std::sync::Arc;

/// Propagators that take more steps than this wait until the others are done.
const CHEAP_STEPS: u32 = 54;
/// The steps that it takes to wake and call a propagator.
const CALL_STEPS: u32 = 12;

/// The propagators, and who wakes them.
struct Wiring {
    propagators: Vec<Box<dyn Propagator>>,
    steps: Vec<u32>,
    /// Propagator `p` watches `scopes[scope_starts[p]..scope_starts[p + 1]]`.
    scopes: Vec<Var>,
    scope_starts: Vec<u32>,
    /// By variable and then by event, so that those which an event wakes are contiguous.
    watchers: Vec<u32>,
    watcher_starts: Vec<u32>,
}

impl Wiring {
    fn new(propagators: Vec<Box<dyn Propagator>>, variables: usize) -> Self {
        let (mut scopes, mut slots, mut scope_starts, mut steps) = (vec![], vec![], vec![0], vec![]);
        let mut watcher_starts = vec![0; 3 * variables + 1];
        for propagator in &propagators {
            let start = scopes.len();
            propagator.watch(&mut |var, event| {
                scopes.push(var);
                slots.push(3 * var + event as u32);
                watcher_starts[3 * var as usize + event as usize] += 1;
            });
            scope_starts.push(scopes.len() as u32);
            steps.push(CALL_STEPS + propagator.steps(scopes.len() - start).min(1 << 24) as u32);
        }
        for slot in 1..watcher_starts.len() {
            watcher_starts[slot] += watcher_starts[slot - 1];
        }
        let mut watchers = vec![0; slots.len()];
        for (id, range) in scope_starts.windows(2).enumerate().rev() {
            for &slot in &slots[range[0] as usize..range[1] as usize] {
                watcher_starts[slot as usize] -= 1;
                watchers[watcher_starts[slot as usize] as usize] = id as u32;
            }
        }
        Self { propagators, steps, scopes, scope_starts, watchers, watcher_starts }
    }

    #[inline]
    fn woken_by(&self, var: Var, event: Event) -> &[u32] {
        let slot = 3 * var as usize;
        &self.watchers[self.watcher_starts[slot] as usize..self.watcher_starts[slot + event as usize + 1] as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Asleep,
    Queued,
    Entailed,
}

#[derive(Clone, Copy)]
pub struct Mark {
    store: store::Mark,
    entailed: usize,
}

/// Clones share the propagators, whose state is all in the store.
#[derive(Clone)]
pub struct Network {
    pub store: Store,
    wiring: Arc<Wiring>,
    states: Vec<State>,
    /// The cheap propagators, and the others.
    queues: [VecDeque<u32>; 2],
    entailed: Vec<u32>,
    scratch: Scratch,
    /// The propagator that found the last conflict, if one did.
    culprit: Option<u32>,
}

impl Network {
    /// Every propagator starts out queued. No domain of the model may be empty.
    pub fn new(model: &Model, stop: &Stop) -> Result<Self, Stopped> {
        let mut store = Store::new(model);
        let wiring = Wiring::new(propagators::build(model, &mut store, stop)?, model.variables.len());
        let ids = 0..wiring.propagators.len() as u32;
        let (cheap, costly) = ids.partition(|&id| wiring.steps[id as usize] <= CHEAP_STEPS);
        let (states, scratch) = (vec![State::Queued; wiring.propagators.len()], Scratch::default());
        let wiring = Arc::new(wiring);
        Ok(Self { store, wiring, states, queues: [cheap, costly], entailed: vec![], scratch, culprit: None })
    }

    /// Only to be called when nothing is queued.
    pub fn mark(&mut self) -> Mark {
        Mark { store: self.store.mark(), entailed: self.entailed.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.store.undo(mark.store);
        let [cheap, costly] = &mut self.queues;
        for id in self.entailed.drain(mark.entailed..).chain(cheap.drain(..)).chain(costly.drain(..)) {
            self.states[id as usize] = State::Asleep;
        }
    }

    /// Imposes the facts and propagates. After `false`, which is a conflict, the caller must undo.
    pub fn assume(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        self.culprit = None;
        if facts.iter().any(|&fact| self.store.impose(fact).is_err()) {
            return Ok(false);
        }
        self.wake();
        while let Some(id) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) {
            let index = id as usize;
            let status = self.wiring.propagators[index].propagate(&mut self.store, &mut self.scratch);
            self.states[index] = State::Asleep;
            match status {
                Err(_) => self.culprit = Some(id),
                Ok(Status::Open) => self.wake(),
                Ok(Status::Stable) => {
                    self.states[index] = State::Queued;
                    self.wake();
                    self.states[index] = State::Asleep;
                }
                Ok(Status::Entailed) => {
                    self.states[index] = State::Entailed;
                    self.entailed.push(id);
                    self.wake();
                }
            }
            meter.spend(u64::from(self.wiring.steps[index]) + std::mem::take(&mut self.scratch.extra_steps))?;
            if status.is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn wake(&mut self) {
        for (var, event) in self.store.events.drain(..) {
            for &id in self.wiring.woken_by(var, event) {
                if self.states[id as usize] == State::Asleep {
                    self.states[id as usize] = State::Queued;
                    self.queues[usize::from(self.wiring.steps[id as usize] > CHEAP_STEPS)].push_back(id);
                }
            }
        }
    }

    /// The variables of the propagator that found the last conflict.
    pub fn suspects(&self) -> &[Var] {
        let starts = &self.wiring.scope_starts;
        self.culprit
            .map_or(&[], |id| &self.wiring.scopes[starts[id as usize] as usize..starts[id as usize + 1] as usize])
    }

    /// The number of watches on the variable.
    pub fn degree(&self, var: Var) -> usize {
        self.wiring.woken_by(var, Event::Fixed).len()
    }

    /// Whether every constraint on the variable holds whatever value it takes.
    pub fn is_free(&self, var: Var) -> bool {
        self.wiring.woken_by(var, Event::Fixed).iter().all(|&id| self.states[id as usize] == State::Entailed)
    }
}
