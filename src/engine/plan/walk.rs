//! Depth-first search for the plans of one cost, when none is cheaper.

use super::code::Move;
use super::packing::Packed;
use super::space::Space;
use super::{Step, Visitor};
use crate::diagnostic::Halt;
use crate::stop::Stop;
use rustc_hash::FxHashSet;

/// A state on the current path.
struct Level<S> {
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
/// admits each key at one cost only. At the bound it admits only goals.
pub fn plans<S: Packed>(
    space: &Space,
    bound: u64,
    admit: &mut dyn FnMut(&S, u64) -> Option<S>,
    stop: &Stop,
    visit: &mut Visitor,
) -> Result<(), Halt> {
    let (mut path, mut moves, mut plans) = (Vec::<Level<S>>::new(), vec![], 0);
    let (mut dead_ends, mut scratch) = (FxHashSet::default(), space.forward.scratch(false));
    let mut arrival = Some((space.start::<S>(), 0));
    loop {
        if let Some((state, cost)) = arrival.take()
            && let Some(key) = admit(&state, cost).filter(|key| !dead_ends.contains(key))
        {
            stop.check()?;
            if cost == bound {
                plans += 1;
                if visit(&plan(space, &path, &moves))?.is_break() {
                    return Ok(());
                }
            } else {
                path.push(Level { key, cost, first: moves.len(), next: moves.len(), plans_before: plans });
                space
                    .forward
                    .step_slowly(&state, (space, &mut scratch), &mut |_, next, taken| moves.push((next, taken)))?;
            }
        }
        let Some(level) = path.last_mut() else { break };
        if let Some((next, taken)) = moves.get(level.next) {
            level.next += 1;
            arrival = level.cost.checked_add(taken.cost).map(|cost| (next.clone(), cost));
        } else {
            moves.truncate(level.first);
            dead_ends.extend(path.pop().filter(|level| plans == level.plans_before).map(|level| level.key));
        }
    }
    // `admit` may have turned a state away because its evaluation was stopped.
    Ok(stop.check()?)
}

/// The moves that the levels of a path last tried.
fn plan<S: Packed>(space: &Space, path: &[Level<S>], moves: &[(S, Move)]) -> Vec<Step> {
    let step = |level: &Level<S>| {
        let (state, taken) = &moves[level.next - 1];
        let is_twin = |(other, earlier): &&(S, Move)| {
            other == state && earlier.cost == taken.cost && space.passes(*earlier) == space.passes(*taken)
        };
        Step {
            twin: moves[level.first..level.next - 1].iter().filter(is_twin).count(),
            ..space.step(state.as_ref(), *taken)
        }
    };
    path.iter().map(step).collect()
}
