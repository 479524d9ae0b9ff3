//! Runs the propagators: tells each of its watches, and keeps them in step with the decisions.

use super::trail::{Conflict, Reason, Trail};
use crate::cnf::{Bit, Ladder};
use crate::engine::propagators::Propagator;
use crate::stop::Stop;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The event that stands for a propagator's guard.
const WAKING: u32 = u32::MAX;
/// The event for an awaited bit.
const AWAITED: u32 = u32::MAX - 1;

/// The propagators that watch a bit, each with its event.
type Watchers = Vec<(u32, u32)>;

struct Slot {
    propagator: Box<dyn Propagator>,
    guard: Bit,
    watches: Vec<Bit>,
    events: Vec<u32>,
    queued: bool,
    /// The latest level at which it has run, if that level is still in force.
    last_level: usize,
}

impl Slot {
    /// Makes events of the watches that held before a position of the trail.
    fn wake(&mut self, trail: &Trail, position: usize) {
        let held = (0..).zip(&self.watches).filter(|(_, bit)| trail.held_before(**bit, position));
        self.events.extend(held.map(|(event, _)| event));
        self.events.sort_by_key(|&event| trail.position(self.watches[event as usize]));
    }
}

#[derive(Default)]
pub struct Queue {
    slots: Vec<Slot>,
    /// By bit.
    watchers: Vec<Watchers>,
    guides: Vec<u32>,
    /// How much of the trail the propagators have been told of.
    told: usize,
    waiting: BinaryHeap<Reverse<u32>>,
    /// Each first run of a propagator at a level, and its `last_level` before.
    runs: Vec<(u32, usize)>,
    /// The bits with a watcher that is only awaiting them, each with its level.
    awaited: Vec<(Bit, usize)>,
}

impl Queue {
    /// Earlier propagators have priority. It may take the number, and so the place, of one that is no guide. No decision
    /// may be in force.
    pub fn add(&mut self, propagator: Box<dyn Propagator>, replaced: Option<u32>, trail: &Trail) -> u32 {
        let (number, guard) = (replaced.unwrap_or(self.slots.len() as u32), propagator.guard());
        if let Some(old) = self.slots.get(number as usize) {
            for &bit in old.watches.iter().chain([&old.guard]) {
                watchers_of(&mut self.watchers, bit).retain(|watcher| watcher.0 != number);
            }
        }
        let watches = propagator.watches();
        let events = (0..).zip(&watches).filter(|(_, bit)| bit.variable() > 0);
        for (event, bit) in events.chain([(WAKING, &guard)]) {
            watchers_of(&mut self.watchers, *bit).push((number, event));
        }
        self.guides.extend(propagator.is_guide().then_some(number));
        let mut slot = Slot { propagator, guard, watches, events: vec![], queued: false, last_level: 0 };
        if trail.held_before(guard, self.told) {
            slot.wake(trail, self.told);
            slot.queued = true;
            self.waiting.push(Reverse(number));
        }
        match self.slots.get_mut(number as usize) {
            Some(old) => *old = slot,
            None => self.slots.push(slot),
        }
        number
    }

    pub fn refine_objective(&mut self, ceiling: &Ladder) {
        self.guides.iter().for_each(|&number| self.slots[number as usize].propagator.refine_objective(ceiling));
    }

    /// Runs propagators until one implies something, none has more to say or the flag is raised.
    pub fn propagate(&mut self, trail: &mut Trail, stop: &Stop) -> Result<(), Conflict> {
        self.tell(trail);
        while self.told == trail.bits.len()
            && stop.check().is_ok()
            && let Some(Reverse(number)) = self.waiting.pop()
        {
            let slot = &mut self.slots[number as usize];
            if slot.last_level != trail.level() {
                self.runs.push((number, std::mem::replace(&mut slot.last_level, trail.level())));
            }
            trail.running = number;
            trail.work += 4 + slot.events.len() as u64;
            let outcome = slot.propagator.propagate(&slot.events, trail);
            slot.events.clear();
            slot.queued = false;
            while let Some(bit) = trail.awaited.pop() {
                watchers_of(&mut self.watchers, bit).push((number, AWAITED));
                self.awaited.push((bit, trail.level()));
            }
            outcome?;
        }
        Ok(())
    }

    /// The first decision that a guide has to offer.
    pub fn suggest(&mut self, trail: &mut Trail) -> Option<Bit> {
        self.guides.iter().find_map(|&number| self.slots[number as usize].propagator.suggest(trail))
    }

    fn tell(&mut self, trail: &Trail) {
        for (position, bit) in
            trail.bits.iter().enumerate().skip(if self.slots.is_empty() { usize::MAX } else { self.told })
        {
            for &(number, event) in self.watchers.get(bit.index()).into_iter().flatten() {
                let slot = &mut self.slots[number as usize];
                if event == WAKING {
                    slot.wake(trail, position + 1);
                } else if trail.held_before(slot.guard, position) {
                    slot.events.push(event);
                } else {
                    continue;
                }
                if !std::mem::replace(&mut slot.queued, true) {
                    self.waiting.push(Reverse(number));
                }
            }
        }
        self.told = trail.bits.len();
    }

    /// Follows the trail, which has just lost some levels.
    pub fn backtrack(&mut self, trail: &Trail) {
        let level = trail.level();
        self.told = self.told.min(trail.bits.len());
        for Reverse(number) in self.waiting.drain() {
            let slot = &mut self.slots[number as usize];
            slot.events.clear();
            slot.queued = false;
        }
        while let Some((bit, _)) = self.awaited.pop_if(|awaited| awaited.1 > level) {
            self.watchers[bit.index()].pop();
        }
        while let Some((number, before)) = self.runs.pop_if(|run| self.slots[run.0 as usize].last_level > level) {
            let slot = &mut self.slots[number as usize];
            slot.propagator.undo(level);
            slot.last_level = before;
        }
    }

    /// Adds the reason for a bit that a propagator implied.
    pub fn explain(&mut self, propagator: u32, reason: Reason, bit: Bit, trail: &mut Trail, out: &mut Vec<Bit>) {
        self.spell_out(propagator, reason, (bit, trail.position(bit)), trail, out);
    }

    /// Adds bits that hold, but cannot all hold.
    pub fn explain_conflict(&mut self, conflict: &Conflict, trail: &mut Trail, out: &mut Vec<Bit>) {
        self.spell_out(trail.running, conflict.reason, (conflict.bit, trail.bits.len()), trail, out);
        out.push(!conflict.bit);
    }

    fn spell_out(
        &mut self,
        propagator: u32,
        reason: Reason,
        (bit, position): (Bit, usize),
        trail: &mut Trail,
        out: &mut Vec<Bit>,
    ) {
        let (slot, before) = (&mut self.slots[propagator as usize], out.len());
        match reason {
            Reason::Stored(start, end) => out.extend(trail.stored(start, end)),
            Reason::Noted(note) => slot.propagator.explain(note, bit, position, trail, out),
        }
        out.push(slot.guard);
        debug_assert!(out[before..].iter().all(|&cause| trail.held_before(cause, position)));
        trail.work += 2 * (out.len() - before) as u64;
    }
}

fn watchers_of(watchers: &mut Vec<Watchers>, bit: Bit) -> &mut Watchers {
    watchers.resize(watchers.len().max(bit.index() + 1), vec![]);
    &mut watchers[bit.index()]
}
