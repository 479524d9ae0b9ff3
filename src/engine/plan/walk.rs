//! Depth-first search for the plans of one cost, when none is cheaper.

use super::packing::Packed;
use super::space::Space;
use super::{Step, Visitor};
use crate::diagnostic::Halt;
use crate::stop::Stop;
use hashbrown::hash_table::HashTable;

pub struct Allowance {
    /// How many more states may be entered. The walk ends when this comes to 0.
    pub states: u64,
    pub dead_ends: usize,
}

impl Allowance {
    pub const UNLIMITED: Self = Allowance { states: u64::MAX, dead_ends: usize::MAX };
}

/// A state on the current path.
struct Level<S> {
    state: S,
    key: S,
    cost: u64,
    /// Where its moves start in the stack of moves, and the next to try.
    first: usize,
    next: usize,
    plans_before: u64,
}

/// Visits the plans that cost `bound`, in the order of their actions.
///
/// `admit` gives the key to remember a state by. It gives None if no such plan reaches the state at that cost, and
/// so always if the cost is over the bound.
pub fn plans<S: Packed>(
    space: &Space<S>,
    bound: u64,
    mut admit: impl FnMut(&S, u64) -> Option<S>,
    allowance: &mut Allowance,
    stop: &Stop,
    visit: &mut Visitor,
) -> Result<(), Halt> {
    let (mut path, mut moves, mut plans) = (Vec::<Level<S>>::new(), vec![], 0);
    let mut dead = DeadEnds { costs: HashTable::new(), capacity: allowance.dead_ends };
    let mut arrival = Some((space.start.clone(), 0));
    while allowance.states > 0 {
        if let Some((state, cost)) = arrival.take()
            && let Some(key) = admit(&state, cost)
        {
            stop.check()?;
            if cost == bound && space.is_goal(&state)? {
                plans += 1;
                if visit(&plan(space, &path, &moves))?.is_break() {
                    return Ok(());
                }
            } else if dead.enter(&key, cost) {
                allowance.states -= 1;
                let (first, previous) = (moves.len(), path.last().map(|level| &level.state));
                space.forward.step(&state, |next, price| {
                    if Some(&next) != previous {
                        moves.push((next, price));
                    }
                })?;
                path.push(Level { state, key, cost, first, next: first, plans_before: plans });
            }
        }
        let Some(level) = path.last_mut() else { break };
        if let Some((next, price)) = moves.get(level.next) {
            level.next += 1;
            arrival = level.cost.checked_add(*price).map(|cost| (next.clone(), cost));
        } else {
            moves.truncate(level.first);
            if plans > level.plans_before {
                dead.revive(&level.key);
            }
            path.pop();
        }
    }
    // `admit` may have turned a state away because its evaluation was stopped.
    Ok(stop.check()?)
}

/// No plan reaches one of these keys at its cost or more. States on the current path are here too, since a cheapest
/// plan never returns to one.
struct DeadEnds<S> {
    costs: HashTable<(S, u64)>,
    capacity: usize,
}

impl<S: Packed> DeadEnds<S> {
    /// Whether a state is worth entering. If so, it counts as dead until it is revived.
    fn enter(&mut self, key: &S, cost: u64) -> bool {
        let digest = key.digest();
        if let Some((_, known)) = self.costs.find_mut(digest, |dead| dead.0 == *key) {
            return cost < std::mem::replace(known, cost.min(*known));
        }
        if self.costs.len() < self.capacity {
            self.costs.insert_unique(digest, (key.clone(), cost), |dead| dead.0.digest());
        }
        true
    }

    fn revive(&mut self, key: &S) {
        if let Ok(entry) = self.costs.find_entry(key.digest(), |dead| dead.0 == *key) {
            entry.remove();
        }
    }
}

/// The moves that the levels of a path last tried.
fn plan<S: Packed>(space: &Space<S>, path: &[Level<S>], moves: &[(S, u64)]) -> Vec<Step> {
    let step = |level: &Level<S>| {
        let taken = &moves[level.next - 1];
        let twin = moves[level.first..level.next - 1].iter().filter(|&earlier| earlier == taken).count();
        Step { state: space.layout.unpack(&taken.0), cost: taken.1, twin }
    };
    path.iter().map(step).collect()
}
