//! Choosing how to search.
//!
//! A plain sweep comes first, and settles most puzzles. For the rest the actions are analysed, and a sweep then takes
//! turns with a search for one plan, with ever more effort, until one of them has the answer. Effort is counted in
//! states and never in time, so a run repeats exactly.

use super::analysis::{self, Features, Tokens};
use super::beam::Beam;
use super::deepening::Deepening;
use super::layered::{Layered, Verdict};
use super::orbits::Orbits;
use super::packing::Packed;
use super::space::Space;
use super::stepper::Stepper;
use super::walk::{self, Allowance};
use super::{Attempt, Context, Method, PlanEngine, Reach, Statistics, Step, Visitor};
use crate::diagnostic::Halt;
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// The work for one state, in compiled moves, above which the plain sweep is cut short in proportion.
const USUAL_WORK: usize = 256;
/// How much more effort each turn gets than the last.
const GROWTH: u64 = 4;

pub struct Strategist<S> {
    space: Space<S>,
    context: Context,
    /// None at first, and after a stop or a mistake has left a search half done.
    stage: Option<Stage<S>>,
    statistics: Statistics,
}

enum Stage<S> {
    NoPlan,
    Racing(Box<Race<S>>),
    Swept { layered: Box<Layered<S>>, cost: u64, plans: BigUint },
}

struct Race<S> {
    layered: Layered<S>,
    rival: Option<Rival>,
    effort: u64,
    /// A cheapest plan that the rival has found.
    plan: Option<Vec<Step>>,
}

enum Rival {
    Beam(Beam),
    Deepening(Deepening),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    OnePlan,
    AllPlans,
}

fn cost_of(plan: &[Step]) -> u64 {
    plan.iter().map(|step| step.cost).sum()
}

impl<S: Packed> Strategist<S> {
    pub fn new(space: Space<S>, context: Context) -> Self {
        let statistics = Statistics { words: space.layout.words, ..Statistics::default() };
        Strategist { space, context, stage: None, statistics }
    }

    /// Searches until the need is met. The race is over then, unless its rival has the one plan that is needed.
    fn settle(&mut self, need: Need) -> Result<&Stage<S>, Halt> {
        let mut stage = self.stage.take().map_or_else(|| self.begin(), Ok)?;
        loop {
            stage = match stage {
                Stage::Racing(race) if race.plan.is_none() => self.take_turns(race, need)?,
                Stage::Racing(race) if need == Need::AllPlans => self.sweep_to_the_end(*race)?,
                settled => return Ok(self.stage.insert(settled)),
            };
        }
    }

    fn begin(&mut self) -> Result<Stage<S>, Halt> {
        if !self.space.start_keeps_rules()? {
            return Ok(self.no_plan(Method::Invariant));
        }
        let mut layered = Layered::forward(&self.space)?;
        let states = self.context.patience * USUAL_WORK / self.space.forward.work.max(USUAL_WORK);
        match layered.advance(&self.space, states as u64, &self.context, None)? {
            Some(verdict) => Ok(self.conclude(layered, verdict, Method::Forward)),
            None => self.analyse(),
        }
    }

    fn analyse(&mut self) -> Result<Stage<S>, Halt> {
        let (model, stop) = (&self.space.model, &self.context.stop);
        let tokens = Tokens::of(model);
        let mut goals = analysis::goal_states(model, &tokens, stop)?;
        if let Some(goals) = &mut goals {
            analysis::keep_those_of_right_parity(model, &tokens, goals);
            if goals.is_empty() {
                return Ok(self.no_plan(Method::Invariant));
            }
        }
        let group = analysis::symmetries(model, stop)?;
        self.statistics.symmetries = group.len();
        self.space.orbits = Orbits::new(&group, &self.space.layout);
        let mut layered = match goals.as_ref().and_then(|goals| Some((goals, analysis::retreats(model)?))) {
            Some((goals, retreats)) => {
                Layered::from_both_ends(&self.space, Stepper::backward(model, &retreats, &self.space.layout), goals)?
            }
            None => Layered::forward(&self.space)?,
        };
        let effort = self.context.patience as u64 * GROWTH;
        if let Some(verdict) = layered.advance(&self.space, effort, &self.context, None)? {
            let method = layered.method();
            return Ok(self.conclude(layered, verdict, method));
        }
        let rival = match analysis::common_cost(model) {
            Some(cost) => Some(Rival::Beam(Beam::new(cost))),
            None => goals.and_then(|goals| {
                Some(Rival::Deepening(Deepening::new(Features::of(model, &tokens, &goals[0])?, goals)))
            }),
        };
        Ok(Stage::Racing(Box::new(Race { layered, rival, effort, plan: None })))
    }

    /// Of a sweep and IDA*, the one that has ruled out less gets less effort.
    fn take_turns(&mut self, mut race: Box<Race<S>>, need: Need) -> Result<Stage<S>, Halt> {
        let (space, context, effort) = (&self.space, &self.context, race.effort);
        race.effort = effort.saturating_mul(GROWTH);
        let (attempt, method, states) = match &mut race.rival {
            Some(Rival::Beam(beam)) if need == Need::OnePlan => {
                (beam.attempt(space, effort, context)?, Method::Beam, effort)
            }
            Some(Rival::Deepening(deepening)) => {
                let swept = race.layered.reach().depth;
                let share = if deepening.bound >= swept { effort } else { effort / GROWTH / GROWTH };
                let attempt = deepening.attempt(space, share, context)?;
                (attempt, Method::Deepening, if deepening.bound > swept { effort / GROWTH } else { race.effort })
            }
            _ => return self.sweep_to_the_end(*race),
        };
        match attempt {
            Attempt::NoPlan => return Ok(self.no_plan(method)),
            Attempt::Found(plan) => {
                self.statistics.methods.push(method);
                let cost = cost_of(&plan);
                context.report(Reach { depth: cost, cheapest: Some(cost), ..race.layered.reach() });
                race.plan = Some(plan);
            }
            Attempt::Unfinished => {
                if let Some(verdict) = race.layered.advance(space, states, context, None)? {
                    let method = race.layered.method();
                    return Ok(self.conclude(race.layered, verdict, method));
                }
            }
        }
        Ok(Stage::Racing(race))
    }

    fn sweep_to_the_end(&mut self, race: Race<S>) -> Result<Stage<S>, Halt> {
        let (space, context) = (&mut self.space, &self.context);
        let (mut layered, method, verdict);
        if let (Some(Rival::Deepening(deepening)), Some(plan)) = (&race.rival, &race.plan) {
            let best = cost_of(plan);
            let viable = |state: &S, cost: u64| {
                deepening.patterns.lower_bound(state).is_some_and(|rest| rest.saturating_add(cost) <= best)
            };
            drop(race.layered);
            // The tables know only the goals that the start can reach, so they may be wrong about an image of a state.
            space.orbits = Orbits::new(&[], &space.layout);
            (layered, method) = (Layered::forward(space)?, Method::Bounded);
            verdict = layered.advance(space, u64::MAX, context, Some(&viable))?;
        } else {
            layered = race.layered;
            method = layered.method();
            verdict = layered.advance(space, u64::MAX, context, None)?;
        }
        Ok(self.conclude(layered, verdict.expect("a sweep without a limit reaches a verdict"), method))
    }

    fn conclude(&mut self, layered: Layered<S>, verdict: Verdict, method: Method) -> Stage<S> {
        let Verdict::Best { cost, plans } = verdict else { return self.no_plan(method) };
        self.statistics.methods.push(method);
        Stage::Swept { layered: Box::new(layered), cost, plans }
    }

    fn no_plan(&mut self, method: Method) -> Stage<S> {
        self.statistics.methods.push(method);
        Stage::NoPlan
    }
}

impl<S: Packed> PlanEngine for Strategist<S> {
    fn best(&mut self) -> Result<Option<u64>, Halt> {
        Ok(match self.settle(Need::OnePlan)? {
            Stage::NoPlan => None,
            Stage::Racing(race) => race.plan.as_deref().map(cost_of),
            Stage::Swept { cost, .. } => Some(*cost),
        })
    }

    fn count(&mut self) -> Result<BigUint, Halt> {
        Ok(if let Stage::Swept { plans, .. } = self.settle(Need::AllPlans)? { plans.clone() } else { BigUint::ZERO })
    }

    fn one(&mut self) -> Result<Option<Vec<Step>>, Halt> {
        if let Stage::Racing(race) = self.settle(Need::OnePlan)? {
            return Ok(race.plan.clone());
        }
        let mut first = None;
        self.list(&mut |plan| {
            first = Some(plan.to_vec());
            Ok(ControlFlow::Break(()))
        })?;
        Ok(first)
    }

    fn list(&mut self, visit: &mut Visitor) -> Result<(), Halt> {
        self.settle(Need::AllPlans)?;
        if let Some(Stage::Swept { layered, cost, .. }) = &self.stage {
            let space = &self.space;
            let admit = |state: &S, cost| {
                Some(space.orbits.representative(state)).filter(|key| layered.may_pass(space, key, cost))
            };
            walk::plans(space, *cost, admit, &mut { Allowance::UNLIMITED }, &self.context.stop, visit)?;
        }
        Ok(())
    }

    fn statistics(&self) -> Statistics {
        self.statistics.clone()
    }
}
