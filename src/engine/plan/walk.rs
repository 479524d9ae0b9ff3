//! Depth-first search for the plans of one cost, when none is cheaper.

use super::packing::Packed;
use super::space::Space;
use super::{Step, Visitor};
use crate::diagnostic::Halt;
use crate::stop::Stop;
use hashbrown::hash_table::{Entry, HashTable};
use std::ops::Range;

/// Steers a walk.
pub trait Guide<S> {
    /// The key to remember a state by. None if no plan that is sought reaches it at this cost, and always if the
    /// cost is over the walk's bound.
    fn admit(&mut self, state: &S, cost: u64) -> Option<S>;

    /// May change the order in which the moves from a state are tried.
    fn arrange(&mut self, _moves: &mut [(S, u64)]) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Finished,
    /// The visitor asked for no more.
    BrokenOff,
    OutOfSteps,
}

pub struct Walk<S> {
    /// The cost of the plans.
    bound: u64,
    /// No plan reaches one of these keys at its cost or more. States on the current path are here too, since a
    /// cheapest plan never returns to one.
    dead: HashTable<(S, u64)>,
    capacity: usize,
    /// The states entered so far.
    pub steps: u64,
}

/// A state on the current path.
struct Level<S> {
    state: S,
    key: S,
    cost: u64,
    /// Its moves, in the stack of moves, and the next to try.
    moves: Range<usize>,
    next: usize,
    plans_before: u64,
}

impl<S: Packed> Walk<S> {
    /// A walk that remembers at most `capacity` dead ends.
    pub fn new(bound: u64, capacity: usize) -> Self {
        Walk { bound, dead: HashTable::new(), capacity, steps: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.dead.allocation_size() as u64
    }

    /// Visits plans until it has entered `steps` more states. Dead ends are kept for the next run.
    pub fn run(
        &mut self,
        space: &Space<S>,
        guide: &mut impl Guide<S>,
        steps: u64,
        stop: &Stop,
        visit: &mut Visitor,
    ) -> Result<End, Halt> {
        let (mut path, mut moves) = (Vec::<Level<S>>::new(), vec![]);
        let (last_step, mut plans) = (self.steps.saturating_add(steps), 0);
        let mut arrival = Some((space.start.clone(), 0));
        let end = loop {
            if let Some((state, cost)) = arrival.take()
                && let Some(key) = guide.admit(&state, cost)
            {
                stop.check()?;
                if cost == self.bound && space.is_goal(&state)? {
                    plans += 1;
                    if visit(&plan(space, &path, &moves))?.is_break() {
                        break End::BrokenOff;
                    }
                } else if self.steps == last_step {
                    break End::OutOfSteps;
                } else if self.enter(&key, cost) {
                    let (first, previous) = (moves.len(), path.last().map(|level| &level.state));
                    space.forward.step(&state, |next, price| {
                        if Some(&next) != previous {
                            moves.push((next, price));
                        }
                    })?;
                    guide.arrange(&mut moves[first..]);
                    path.push(Level { state, key, cost, moves: first..moves.len(), next: first, plans_before: plans });
                }
            }
            let Some(level) = path.last_mut() else { break End::Finished };
            if let Some((next, price)) = moves.get(level.next) {
                level.next += 1;
                arrival = level.cost.checked_add(*price).map(|cost| (next.clone(), cost));
            } else {
                moves.truncate(level.moves.start);
                if plans > level.plans_before {
                    self.revive(&level.key);
                }
                path.pop();
            }
        };
        path.iter().for_each(|level| self.revive(&level.key));
        Ok(end)
    }

    /// Whether a state is worth entering. If so, it counts as dead until it is revived.
    fn enter(&mut self, key: &S, cost: u64) -> bool {
        if self.dead.len() < self.capacity {
            match self.dead.entry(key.digest(), |dead| dead.0 == *key, |dead| dead.0.digest()) {
                Entry::Occupied(entry) if entry.get().1 <= cost => return false,
                entry => entry.insert((key.clone(), cost)),
            };
        } else if self.dead.find(key.digest(), |dead| dead.0 == *key).is_some_and(|dead| dead.1 <= cost) {
            return false;
        }
        self.steps += 1;
        true
    }

    fn revive(&mut self, key: &S) {
        if let Ok(entry) = self.dead.find_entry(key.digest(), |dead| dead.0 == *key) {
            entry.remove();
        }
    }
}

/// The moves that the levels of a path last tried.
fn plan<S: Packed>(space: &Space<S>, path: &[Level<S>], moves: &[(S, u64)]) -> Vec<Step> {
    let step = |level: &Level<S>| {
        let taken = &moves[level.next - 1];
        let twin = moves[level.moves.start..level.next - 1].iter().filter(|&earlier| earlier == taken).count();
        Step { state: space.layout.unpack(&taken.0), cost: taken.1, twin }
    };
    path.iter().map(step).collect()
}
