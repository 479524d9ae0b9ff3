//! Runs the propagators: wakes each for the variables and the bits that it watches, and keeps them in step with the levels.

use super::agenda::{Agenda, Standing};
use super::propagator::{Outcome, Propagator, Status, Tier};
use super::wiring::Wiring;
use super::{Event, State, Store, Trail};
use crate::cnf::{Bit, Ladder};
use crate::model::Var;
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

/// The steps that it takes to wake and call a propagator that watches variables, and one that watches bits.
const CALL_STEPS: u32 = 12;
const LISTENING_STEPS: u32 = 4;
const MOST_STEPS: usize = 1 << 24;
/// A propagator that usually takes more steps than this is not [`Tier::Cheap`].
const CHEAP_STEPS: u32 = 54;
/// The event that stands for a propagator's guard.
const WAKING: u32 = u32::MAX;
/// The `listener` of a propagator that watches no bits.
const DEAF: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Slot {
    steps: u32,
    listener: u32,
}

/// What is kept for a propagator that watches bits.
#[derive(Clone)]
struct Listener {
    propagator: u32,
    guard: Bit,
    bits: Vec<Bit>,
    events: Vec<u32>,
    /// The latest level at which it has run, if that level is still in force.
    last_level: usize,
}

impl Listener {
    /// Makes events of the bits that held before a position of the trail.
    fn catch_up(&mut self, trail: &Trail, position: usize) {
        let held = (0..).zip(&self.bits).filter(|(_, bit)| trail.held_before(**bit, position));
        self.events.extend(held.map(|(event, _)| event));
        self.events.sort_by_key(|&event| trail.position(self.bits[event as usize]));
    }
}

#[derive(Clone, Default)]
pub struct Queue {
    pub propagators: Vec<Box<dyn Propagator>>,
    pub wiring: Arc<Wiring>,
    agenda: Agenda,
    slots: Vec<Slot>,
    entailed: Vec<u32>,
    /// By variable, the propagators that await it, and all those variables, each with its level.
    awaiting: Vec<Vec<u32>>,
    awaited: Vec<(Var, usize)>,
    listeners: Vec<Listener>,
    /// By bit, the listeners that watch it, each with its event.
    audiences: Vec<Vec<(u32, u32)>>,
    /// How much of the trail the listeners have been told of.
    told: usize,
    /// Each first run of a listener at a level, and its `last_level` before.
    runs: Vec<(u32, usize)>,
    guides: Vec<u32>,
}

impl Queue {
    /// A listener may take the number, and so the place, of another that is no guide.
    pub fn add(&mut self, propagator: Box<dyn Propagator>, replaced: Option<u32>, trail: &Trail) -> u32 {
        let number = replaced.unwrap_or(self.propagators.len() as u32);
        let (guard, bits) = (propagator.guard(), propagator.bits());
        self.guides.extend(propagator.is_guide().then_some(number));
        if let Some(old) = self.propagators.get_mut(number as usize) {
            *old = propagator;
        } else {
            let listener = if bits.is_some() { self.listeners.len() as u32 } else { DEAF };
            self.slots.push(Slot { steps: LISTENING_STEPS, listener });
            self.agenda.add(propagator.tier());
            self.propagators.push(propagator);
        }
        if let Some(bits) = bits {
            self.listen(Listener { propagator: number, guard, bits, events: vec![], last_level: 0 }, trail);
        }
        number
    }

    fn listen(&mut self, mut listener: Listener, trail: &Trail) {
        let place = self.slots[listener.propagator as usize].listener;
        if let Some(old) = self.listeners.get(place as usize) {
            for &bit in old.bits.iter().chain([&old.guard]) {
                entry(&mut self.audiences, bit.index()).retain(|watcher| watcher.0 != place);
            }
        }
        let events = (0..).zip(&listener.bits).filter(|(_, bit)| bit.variable() > 0);
        for (event, bit) in events.chain([(WAKING, &listener.guard)]) {
            entry(&mut self.audiences, bit.index()).push((place, event));
        }
        if trail.held_before(listener.guard, self.told) {
            listener.catch_up(trail, self.told);
            self.agenda.push(listener.propagator);
        }
        match self.listeners.get_mut(place as usize) {
            Some(old) => *old = listener,
            None => self.listeners.push(listener),
        }
    }

    /// Takes in the variables that the propagators watch, and wakes all that do.
    pub fn wire(&mut self, variables: usize, has_mentions: bool, stop: &Stop) -> Result<(), Stopped> {
        self.wiring = Arc::new(Wiring::new(&self.propagators, variables, has_mentions, stop)?);
        for (number, propagator) in (0..).zip(&self.propagators) {
            let slot = &mut self.slots[number as usize];
            if slot.listener == DEAF {
                slot.steps = CALL_STEPS + propagator.steps(self.wiring.scope(number).len()).min(MOST_STEPS) as u32;
                let tier = &mut self.agenda.entries[number as usize].1;
                *tier = (if slot.steps > CHEAP_STEPS { Tier::Costly } else { Tier::Cheap }).max(*tier);
                self.agenda.push(number);
            }
        }
        Ok(())
    }

    pub fn listens(&self, number: u32) -> bool {
        self.slots[number as usize].listener != DEAF
    }

    pub fn is_entailed(&self, number: u32) -> bool {
        self.agenda.entries[number as usize].0 == Standing::Entailed
    }

    pub fn refine_objective(&mut self, ceiling: &Ladder) {
        self.guides.iter().for_each(|&number| self.propagators[number as usize].refine_objective(ceiling));
    }

    /// The first decision that a guide has to offer.
    pub fn suggest(&mut self, trail: &mut Trail) -> Option<Bit> {
        self.guides.iter().find_map(|&number| self.propagators[number as usize].suggest(trail))
    }

    #[inline(always)]
    pub fn pop(&mut self, is_at_root: bool) -> Option<u32> {
        if is_at_root {
            self.agenda.alternate();
        }
        self.agenda.pop()
    }

    /// Calls a propagator that has been popped. Unless it conflicts, it must then be [finished](Self::finish).
    #[inline(always)]
    pub fn run(&mut self, number: u32, state: &mut State) -> Outcome {
        let slot = self.slots[number as usize];
        if let Some(listener) = self.listeners.get_mut(slot.listener as usize) {
            if listener.last_level != state.trail.level() {
                self.runs.push((slot.listener, std::mem::replace(&mut listener.last_level, state.trail.level())));
            }
            state.trail.running = number;
            state.trail.work += listener.events.len() as u64;
            state.events.clear();
            std::mem::swap(&mut state.events, &mut listener.events);
        }
        let outcome = self.propagators[number as usize].propagate(state);
        state.trail.work += u64::from(slot.steps) + std::mem::take(&mut state.store.steps);
        outcome
    }

    #[inline(always)]
    pub fn finish(&mut self, number: u32, status: Status, state: &mut State) {
        while let Some(var) = state.awaited.pop() {
            entry(&mut self.awaiting, var as usize).push(number);
            self.awaited.push((var, state.trail.level()));
        }
        let standing = &mut self.agenda.entries[number as usize].0;
        match status {
            Status::Open => self.wake(&mut state.store),
            Status::Stable => {
                *standing = Standing::Queued;
                self.wake(&mut state.store);
                self.agenda.entries[number as usize].0 = Standing::Asleep;
            }
            Status::Entailed => {
                *standing = Standing::Entailed;
                self.entailed.push(number);
                self.wake(&mut state.store);
            }
        }
    }

    /// Takes the store's events.
    #[inline]
    pub fn wake(&mut self, store: &mut Store) {
        for (var, event) in store.events.drain(..) {
            self.wiring.woken_by(var, event).iter().for_each(|&number| self.agenda.push(number));
            if let Some(awaiting) = self.awaiting.get(var as usize).filter(|_| event == Event::Fixed) {
                for &number in awaiting {
                    self.agenda.push(number);
                }
            }
        }
    }

    /// Takes the trail's new bits.
    pub fn tell(&mut self, trail: &Trail) {
        let from = if self.listeners.is_empty() { usize::MAX } else { self.told };
        for (position, bit) in trail.bits.iter().enumerate().skip(from) {
            for &(place, event) in self.audiences.get(bit.index()).into_iter().flatten() {
                let listener = &mut self.listeners[place as usize];
                if event == WAKING {
                    listener.catch_up(trail, position + 1);
                } else if trail.held_before(listener.guard, position) {
                    listener.events.push(event);
                } else {
                    continue;
                }
                self.agenda.push(listener.propagator);
            }
        }
        self.told = trail.bits.len();
    }

    pub fn mark(&self) -> usize {
        self.entailed.len()
    }

    /// Follows the trail, which has just lost some levels.
    #[inline]
    pub fn backtrack(&mut self, mark: usize, trail: &Trail) {
        let level = trail.level();
        self.told = self.told.min(trail.bits.len());
        self.entailed.drain(mark..).for_each(|number| self.agenda.entries[number as usize].0 = Standing::Asleep);
        while let Some(number) = self.agenda.pop() {
            if let Some(listener) = self.listeners.get_mut(self.slots[number as usize].listener as usize) {
                listener.events.clear();
            }
        }
        while let Some((var, _)) = self.awaited.pop_if(|awaited| awaited.1 > level) {
            self.awaiting[var as usize].pop();
        }
        while let Some((place, before)) = self.runs.pop_if(|run| self.listeners[run.0 as usize].last_level > level) {
            let listener = &mut self.listeners[place as usize];
            self.propagators[listener.propagator as usize].undo(level);
            listener.last_level = before;
        }
    }
}

fn entry<T>(lists: &mut Vec<Vec<T>>, at: usize) -> &mut Vec<T> {
    lists.resize_with(lists.len().max(at + 1), Vec::new);
    &mut lists[at]
}
