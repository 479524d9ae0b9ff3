//! Iterative-deepening A*, with pattern databases that grow with the effort.

use super::analysis::Features;
use super::packing::Packed;
use super::patterns::Patterns;
use super::space::Space;
use super::walk::{self, Allowance};
use super::{Attempt, Context, Reach};
use crate::diagnostic::Halt;
use crate::limits;
use std::ops::ControlFlow;

/// The dead ends that an iteration remembers. Its hash table is then as full as it can be without doubling.
const DEAD_ENDS: u64 = 7 << 19;
/// They may take one part in this many of the memory.
const DEAD_END_SHARE: u64 = 16;

pub struct Deepening {
    features: Features,
    goals: Vec<Vec<u64>>,
    pub patterns: Patterns,
    /// No plan is cheaper.
    pub bound: u64,
    states: u64,
}

impl Deepening {
    pub fn new(features: Features, goals: Vec<Vec<u64>>) -> Self {
        Deepening { features, goals, patterns: Patterns::default(), bound: 0, states: 0 }
    }

    /// Searches until it has entered `effort` more states. An unfinished iteration starts afresh the next time.
    pub fn attempt<S: Packed>(&mut self, space: &Space<S>, effort: u64, context: &Context) -> Result<Attempt, Halt> {
        self.patterns.grow(space, &self.features, &self.goals, effort, context)?;
        let room = context.memory.unwrap_or(u64::MAX) / DEAD_END_SHARE / size_of::<(S, u64)>() as u64;
        let mut allowance = Allowance { states: effort, dead_ends: DEAD_ENDS.min(room) as usize };
        // Beyond this a move might be lost to overflow, which the sweep reports.
        while self.bound <= u64::MAX - limits::MOVE_COST {
            let bytes = self.patterns.bytes();
            context.report(Reach { depth: self.bound, cheapest: None, states: self.states, bytes });
            let (mut found, mut next_bound, before) = (None, None::<u64>, allowance.states);
            let admit = |state: &S, cost: u64| {
                let estimate = self.patterns.lower_bound(state)?.saturating_add(cost);
                if estimate > self.bound {
                    next_bound = Some(next_bound.map_or(estimate, |least| least.min(estimate)));
                    return None;
                }
                Some(state.clone())
            };
            walk::plans(space, self.bound, admit, &mut allowance, &context.stop, &mut |plan| {
                found = Some(plan.to_vec());
                Ok(ControlFlow::Break(()))
            })?;
            self.states += before - allowance.states;
            match (found, next_bound) {
                (Some(plan), _) => return Ok(Attempt::Found(plan)),
                _ if allowance.states == 0 => return Ok(Attempt::Unfinished),
                (None, None) => return Ok(Attempt::NoPlan),
                (None, Some(bound)) => self.bound = bound,
            }
        }
        Ok(Attempt::Unfinished)
    }
}
