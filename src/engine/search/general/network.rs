//! Runs propagators until none has anything left to remove.

use super::propagators::{self, Propagator, Scratch, Status};
use super::store::{self, Event, Store};
use crate::engine::lists::Lists;
use crate::engine::search::run::Meter;
use crate::model::{Lit, Model, Var};
use crate::stop::{Stop, Stopped};
use std::collections::VecDeque;
use std::sync::Arc;

/// Propagators that take more steps than this wait until the others are done.
const CHEAP_STEPS: u32 = 54;
/// The steps that it takes to wake and call a propagator.
const CALL_STEPS: u32 = 12;
const MOST_STEPS: usize = 1 << 24;
const EVENTS: usize = Event::Fixed as usize + 1;

/// The propagators, and who wakes them.
struct Wiring {
    propagators: Vec<Box<dyn Propagator>>,
    steps: Vec<u32>,
    /// By propagator, the variables that it watches.
    scopes: Lists<Var>,
    /// By [`slot`], so that those which an event wakes are contiguous.
    watchers: Lists<u32>,
}

#[inline]
fn slot(var: Var, event: Event) -> usize {
    EVENTS * var as usize + event as usize
}

impl Wiring {
    fn new(propagators: Vec<Box<dyn Propagator>>, variables: usize, stop: &Stop) -> Result<Self, Stopped> {
        let (mut scopes, mut watches, mut steps) = (Lists::default(), vec![], vec![]);
        for (id, propagator) in (0..).zip(&propagators) {
            stop.check()?;
            let start = watches.len();
            propagator.watch(&mut |var, event| watches.push((slot(var, event) as u32, id)));
            scopes.push(watches[start..].iter().map(|watch| watch.0 / EVENTS as u32));
            steps.push(CALL_STEPS + propagator.steps(watches.len() - start).min(MOST_STEPS) as u32);
        }
        Ok(Self { propagators, steps, scopes, watchers: Lists::grouped(EVENTS * variables, &watches) })
    }

    #[inline]
    fn woken_by(&self, var: Var, event: Event) -> &[u32] {
        self.watchers.joined(slot(var, Event::Changed)..slot(var, event) + 1)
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
    /// `None` if propagation shows that there is no solution. No domain of the model may be empty.
    pub fn new(model: &Model, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let mut store = Store::new(model);
        let propagators = propagators::build(model, &mut store, stop)?;
        let wiring = Arc::new(Wiring::new(propagators, model.variables.len(), stop)?);
        let ids = 0..wiring.propagators.len() as u32;
        let (cheap, costly) = ids.partition(|&id| wiring.steps[id as usize] <= CHEAP_STEPS);
        let (states, scratch) = (vec![State::Queued; wiring.propagators.len()], Scratch::default());
        let mut network =
            Self { store, wiring, states, queues: [cheap, costly], entailed: vec![], scratch, culprit: None };
        let meter = &mut Meter::unlimited(stop);
        Ok((network.sweep(meter)? && network.assume(&[], meter)?).then_some(network))
    }

    /// Runs the cheap propagators in rounds, each the reverse of the last, so that bounds travel down a long chain of
    /// rules in one round and up it in the next. `false` is a conflict.
    fn sweep(&mut self, meter: &mut Meter) -> Result<bool, Stopped> {
        while !self.queues[0].is_empty() {
            for id in std::mem::take(&mut self.queues[0]) {
                if !self.run(id, meter)? {
                    return Ok(false);
                }
            }
            self.queues[0].make_contiguous().reverse();
        }
        Ok(true)
    }

    /// Only to be called when nothing is queued.
    pub fn mark(&mut self) -> Mark {
        Mark { store: self.store.mark(), entailed: self.entailed.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.store.undo(mark.store);
        self.store.steps = 0;
        let [cheap, costly] = &mut self.queues;
        for id in self.entailed.drain(mark.entailed..).chain(cheap.drain(..)).chain(costly.drain(..)) {
            self.states[id as usize] = State::Asleep;
        }
    }

    /// Imposes the facts and propagates. After `false`, which is a conflict, the caller must undo.
    pub fn assume(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        Ok(self.impose(facts) && self.propagate(meter, u64::MAX)? == Some(true))
    }

    /// As [`Self::assume`], but leaves the propagation to the caller.
    pub fn impose(&mut self, facts: &[Lit]) -> bool {
        self.culprit = None;
        facts.iter().all(|&fact| self.store.impose(fact).is_ok())
    }

    /// Says whether it came to rest without a conflict. `None` if the meter reached `pause` first; it can then go on.
    #[inline]
    pub fn propagate(&mut self, meter: &mut Meter, pause: u64) -> Result<Option<bool>, Stopped> {
        self.wake();
        while let Some(id) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) {
            if !self.run(id, meter)? {
                return Ok(Some(false));
            } else if meter.steps >= pause {
                return Ok(None);
            }
        }
        Ok(Some(true))
    }

    /// Calls a propagator that has been taken from its queue. `false` is a conflict.
    #[inline(always)]
    fn run(&mut self, id: u32, meter: &mut Meter) -> Result<bool, Stopped> {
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
        let extra_steps = std::mem::take(&mut self.scratch.extra_steps) + std::mem::take(&mut self.store.steps);
        meter.spend(u64::from(self.wiring.steps[index]) + extra_steps)?;
        Ok(status.is_ok())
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
        self.culprit.map_or(&[], |id| &self.wiring.scopes[id as usize])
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
