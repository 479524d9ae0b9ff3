//! The two ways to find one cheapest plan without keeping every state. Each works in turns of a given effort.

use super::analysis::Features;
use super::packing::Packed;
use super::patterns::Patterns;
use super::space::Space;
use super::walk::{End, Guide, Walk};
use super::{Context, Reach, Step};
use crate::diagnostic::Halt;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use std::ops::ControlFlow;

/// The dead ends that a walk remembers. Its hash table is then as full as it can be without doubling.
const DEAD_ENDS: usize = 7 << 20;
/// The steps of a dive before it starts again in another order.
const RESTART_STEPS: u64 = 1 << 12;

pub enum Attempt {
    Found(Vec<Step>),
    NoPlan,
    Unfinished,
}

/// Runs a walk as far as its first plan.
fn first_plan<S: Packed>(
    walk: &mut Walk<S>,
    space: &Space<S>,
    guide: &mut impl Guide<S>,
    steps: u64,
    context: &Context,
) -> Result<Attempt, Halt> {
    let mut first = vec![];
    let end = walk.run(space, guide, steps, &context.stop, &mut |plan| {
        first = plan.to_vec();
        Ok(ControlFlow::Break(()))
    })?;
    Ok(match end {
        End::BrokenOff => Attempt::Found(first),
        End::Finished => Attempt::NoPlan,
        End::OutOfSteps => Attempt::Unfinished,
    })
}

/// Seeks any plan, when all have one cost. An early bad move can hide a huge dead subtree, so it restarts often.
pub struct Dive<S> {
    cost: u64,
    walk: Walk<S>,
    random: Pcg64Mcg,
}

struct Shuffled<'a, S> {
    space: &'a Space<S>,
    cost: u64,
    random: &'a mut Pcg64Mcg,
}

impl<S: Packed> Guide<S> for Shuffled<'_, S> {
    fn admit(&mut self, state: &S, cost: u64) -> Option<S> {
        (cost <= self.cost).then(|| self.space.orbits.representative(state))
    }

    fn arrange(&mut self, moves: &mut [(S, u64)]) {
        moves.shuffle(self.random);
    }
}

impl<S: Packed> Dive<S> {
    pub fn new(cost: u64) -> Self {
        Dive { cost, walk: Walk::new(cost, DEAD_ENDS), random: Pcg64Mcg::seed_from_u64(0) }
    }

    pub fn reach(&self) -> Reach {
        Reach { depth: self.cost, states: self.walk.steps, bytes: self.walk.bytes() }
    }

    pub fn attempt(&mut self, space: &Space<S>, effort: u64, context: &Context) -> Result<Attempt, Halt> {
        let steps = RESTART_STEPS.max(self.cost.saturating_mul(4)).min(effort.max(1));
        for _ in 0..effort.div_ceil(steps) {
            let mut guide = Shuffled { space, cost: self.cost, random: &mut self.random };
            let attempt = first_plan(&mut self.walk, space, &mut guide, steps, context)?;
            context.report(self.reach());
            if !matches!(attempt, Attempt::Unfinished) {
                return Ok(attempt);
            }
        }
        Ok(Attempt::Unfinished)
    }
}

/// Iterative-deepening A*, with pattern databases that grow with the effort.
pub struct Deepening {
    features: Features,
    goals: Vec<Vec<u64>>,
    pub patterns: Patterns,
    /// No plan is cheaper.
    bound: u64,
    steps: u64,
}

struct Bounded<'a> {
    patterns: &'a Patterns,
    bound: u64,
    /// The least estimate that was over the bound.
    next_bound: Option<u64>,
}

impl<S: Packed> Guide<S> for Bounded<'_> {
    #[inline]
    fn admit(&mut self, state: &S, cost: u64) -> Option<S> {
        let estimate = self.patterns.lower_bound(state)?.saturating_add(cost);
        if estimate > self.bound {
            self.next_bound = Some(self.next_bound.map_or(estimate, |least| least.min(estimate)));
            return None;
        }
        Some(state.clone())
    }
}

impl Deepening {
    pub fn new(features: Features, goals: Vec<Vec<u64>>) -> Self {
        Deepening { features, goals, patterns: Patterns::default(), bound: 0, steps: 0 }
    }

    pub fn reach(&self) -> Reach {
        Reach { depth: self.bound, states: self.steps, bytes: self.patterns.bytes() }
    }

    pub fn attempt<S: Packed>(&mut self, space: &Space<S>, effort: u64, context: &Context) -> Result<Attempt, Halt> {
        self.patterns.grow(space, &self.features, &self.goals, effort, context)?;
        let last_step = self.steps.saturating_add(effort);
        loop {
            context.report(self.reach());
            let mut walk = Walk::new(self.bound, DEAD_ENDS);
            let mut guide = Bounded { patterns: &self.patterns, bound: self.bound, next_bound: None };
            let attempt = first_plan(&mut walk, space, &mut guide, last_step - self.steps, context)?;
            self.steps += walk.steps;
            match (attempt, guide.next_bound) {
                (Attempt::NoPlan, Some(bound)) => self.bound = bound,
                (attempt, _) => return Ok(attempt),
            }
        }
    }
}
