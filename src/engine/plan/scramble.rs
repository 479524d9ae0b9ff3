//! New starts: states that can be reached from the model's own, and whose cheapest plans have a given cost.
//!
//! A small space is explored whole, and the starts are drawn evenly. In a large one, a random walk from a state on a
//! known plan leads to a state that is solved in turn. The end of a cheapest plan is a cheapest plan, so that gives a
//! start for every cost along it. The two take turns with growing budgets, and only the first can show that there is none.

use super::Context;
use super::engine::PlanEngine;
use super::explore::Explorer;
use crate::diagnostic::Halt;
use crate::model::moves::MoveModel;
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The states explored in the first turn, for each state of the context's patience, and the factor for each later turn.
const FIRST_STATES: u64 = 1 << 8;
const GROWTH: u64 = 8;
/// The walks that may fail in a row in the first turn. Each later one has twice as many.
const FIRST_FAILURES: u64 = 8;
/// The cost that a walk aims at if any will do, and the most moves in one.
const USUAL_COST: u64 = 32;
const LONGEST_WALK: u64 = 1 << 12;

type State = Vec<u64>;
/// The states of a cheapest plan from the last to the first, each with the cost from there on.
type Trail = Vec<(u64, State)>;

pub type Emit<'a> = dyn FnMut(&[u64]) -> Result<(), Halt> + 'a;

/// Why fewer starts were made than were asked for.
pub enum Shortfall {
    /// The model's own start has no plan, and so has no state that it leads to.
    NoPlan,
    /// There are only so many, and no cheapest plan costs more than this.
    TooFew { found: u64, hardest: u64 },
}

pub struct Scrambler<'a> {
    engine: &'a mut PlanEngine,
    random: Pcg64,
    made: BTreeSet<State>,
}

impl<'a> Scrambler<'a> {
    /// The start must keep the rules.
    pub fn new(engine: &'a mut PlanEngine, seed: u64) -> Self {
        Scrambler { engine, random: Pcg64::seed_from_u64(seed), made: BTreeSet::new() }
    }

    /// Any state that can be reached.
    pub fn wander(&mut self) -> Result<State, Halt> {
        let moves = self.random.random_range(LONGEST_WALK / 8..LONGEST_WALK / 4);
        self.walk(&self.engine.space.model.start.clone(), moves, u64::MAX)
    }

    /// Gives `emit` so many different starts, of this cost or else of any but 0.
    pub fn make(&mut self, cost: Option<u64>, number: u64, emit: &mut Emit) -> Result<Option<Shortfall>, Halt> {
        let (wanted, mut trail) = (cost.map_or(1..=u64::MAX, |cost| cost..=cost), vec![]);
        let (mut states, mut failures) = ((self.engine.context.tuning.patience * FIRST_STATES).max(1), FIRST_FAILURES);
        loop {
            let mut explorer = self.engine.explorer(self.engine.context.clone());
            match explorer.list(states) {
                Err(Halt::Stopped(Stopped::Budget)) => drop(explorer),
                outcome => return outcome.and_then(|()| self.draw(&mut explorer, &wanted, number, emit)),
            }
            if trail.is_empty() {
                let Some(known) = trail_of(self.engine)? else { return Ok(Some(Shortfall::NoPlan)) };
                trail = known;
            }
            while let Some(start) = self.search(&mut trail, &wanted, cost.unwrap_or(USUAL_COST), failures)? {
                emit(&start)?;
                self.made.insert(start);
                if self.made.len() as u64 == number {
                    return Ok(None);
                }
            }
            (states, failures) = (states.saturating_mul(GROWTH), 2 * failures);
        }
    }

    fn draw(
        &mut self,
        explorer: &mut Explorer,
        wanted: &RangeInclusive<u64>,
        number: u64,
        emit: &mut Emit,
    ) -> Result<Option<Shortfall>, Halt> {
        for start in explorer.draw(wanted, number, self.random.random())? {
            if (self.made.len() as u64) < number && self.made.insert(start.clone()) {
                emit(&start)?;
            }
        }
        let (found, hardest) = (self.made.len() as u64, explorer.homeward.depth());
        let shortfall =
            if explorer.homeward.sizes.is_empty() { Shortfall::NoPlan } else { Shortfall::TooFew { found, hardest } };
        Ok((found < number).then_some(shortfall))
    }

    /// Walks from states of the trail, which gives way to any that is as near to the aim. The trail's own are the last resort.
    fn search(
        &mut self,
        trail: &mut Trail,
        wanted: &RangeInclusive<u64>,
        aim: u64,
        walks: u64,
    ) -> Result<Option<State>, Halt> {
        let unused = |trail: &Trail, made: &BTreeSet<State>| {
            trail.iter().rfind(|(cost, state)| wanted.contains(cost) && !made.contains(state)).map(|it| it.1.clone())
        };
        for walk in 0..walks {
            let near = trail.partition_point(|(cost, _)| cost / 2 < aim).min(trail.len() - 1);
            let from = [0, near, self.random.random_range(0..=near as u64) as usize][walk as usize % 3];
            let (cost, state) = trail[from].clone();
            let gap = aim.abs_diff(cost).max(1);
            let length = self.random.random_range(gap..=gap.saturating_mul(2).saturating_add(2));
            let model =
                MoveModel { start: self.walk(&state, LONGEST_WALK, length)?, ..self.engine.space.model.clone() };
            let context = Context::clone(&self.engine.context);
            let Some(other) = trail_of(&mut PlanEngine::new(model, context))? else { continue };
            let found = unused(&other, &self.made);
            if other[other.len() - 1].0 >= trail[trail.len() - 1].0.min(aim) {
                *trail = other;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(unused(trail, &self.made))
    }

    /// Makes random moves, to new states where it can, until there have been so many or they have cost so much.
    fn walk(&mut self, from: &[u64], moves: u64, mut cost: u64) -> Result<State, Halt> {
        let space = &*self.engine.space;
        let (mut state, mut scratch) = (space.layout.pack::<Box<[u64]>>(from), space.forward.scratch(false));
        let (mut met, mut choices) = (BTreeSet::new(), vec![]);
        for _ in 0..moves {
            space.stop.check()?;
            choices.clear();
            space.forward.step_slowly(&state, (space, &mut scratch), &mut |_, next, taken| {
                choices.push((met.contains(&next), self.random.random::<u64>(), next, taken.cost));
            })?;
            let Some((.., next, step)) = choices.drain(..).min().filter(|_| cost > 0) else { break };
            met.insert(std::mem::replace(&mut state, next));
            cost = cost.saturating_sub(step);
        }
        Ok(space.layout.unpack(&state))
    }
}

fn trail_of(engine: &mut PlanEngine) -> Result<Option<Trail>, Halt> {
    let Some(plan) = engine.one()? else { return Ok(None) };
    let (mut trail, mut cost) = (vec![], 0);
    for step in plan.into_iter().rev() {
        trail.push((cost, step.state));
        cost += step.cost;
    }
    trail.push((cost, engine.space.model.start.clone()));
    Ok(Some(trail))
}
