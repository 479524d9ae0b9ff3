//! Which planners the scheduler races on a move puzzle, their weights, and what becomes of their findings.
//!
//! A sweep opens, and settles most puzzles. The analyst then gives it the goal states and symmetries, and may enter a
//! rival that looks for a single plan.

use super::analyst::Analyst;
use super::estimate::Estimator;
use super::orbits::Group;
use super::planner::{Ends, Finding, Planner, Sweeper};
use super::space::Space;
use super::turn::{TICKS_PER_UNIT, Turn};
use super::widths::Makers;
use super::{Context, Method, Reach, Statistics, Step, Tuning};
use crate::diagnostic::Halt;
use crate::engine::method::MILLISECOND;
use crate::engine::schedule::{Account, Race, Share, take_turns};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use smallvec::SmallVec;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The analyst's fee, which leaves the smallest puzzles to the sweep, and its weight.
const OPENING: u64 = MILLISECOND;
const ANALYSIS: f64 = 2.0;
/// The weight of a rival that has ruled out no more than the sweep, and the least weight of a sweep that is behind.
const BEHIND: f64 = 1.0 / 8.0;
const FAR_BEHIND: f64 = 1.0 / 32.0;
/// For so long, a beam that looks for one plan is ahead of the sweep, which has to go through every layer.
const BEAM_LEAD: u64 = 64 * MILLISECOND;
/// A sweep's end is in sight once it has met one in so many of all states.
const IN_SIGHT: u64 = 16;

pub struct Lineup {
    space: Arc<Space>,
    makers: Makers,
    tuning: Tuning,
    clock: u64,
    analyst: Analyst,
    pub sweeper: Box<dyn Sweeper>,
    rival: Option<Box<dyn Planner>>,
    /// Of those three.
    accounts: [Account; 3],
    /// Whether the plans are to be counted or listed.
    needs_all: bool,
    group: Group,
    ends: Option<Ends>,
    common_cost: Option<u64>,
    floor: u64,
    /// A cheapest plan that was found before the verdict, and any bounds that found it.
    pub plan: Option<(Vec<Step>, Option<Estimator>)>,
    /// The least cost, if there is a plan, and the number of plans with that, if they were counted.
    pub verdict: Option<(Option<u64>, Option<BigUint>)>,
    pub statistics: Statistics,
}

/// A planner that is still in.
struct Entrant<'a> {
    planner: &'a mut dyn Planner,
    account: &'a mut Account,
    /// How many times its work is counted.
    handicap: u64,
}

impl Entrant<'_> {
    fn is_due(&self) -> bool {
        self.account.affords(self.planner.least_turn() / TICKS_PER_UNIT)
    }
}

impl Race for Lineup {
    fn clock(&mut self) -> &mut u64 {
        &mut self.clock
    }

    fn accounts(&mut self) -> impl Iterator<Item = &mut Account> {
        self.entrants().into_iter().flatten().map(|entrant| entrant.account)
    }

    fn start_those_due(&mut self) -> bool {
        self.entrants().iter().flatten().any(Entrant::is_due)
    }

    /// Of a sweep and IDA*, the one that would take longer to rule out as much as either has gets less.
    fn shares(&mut self, _: &Stop) -> Result<Vec<Share>, Stopped> {
        let bound = self.rival.as_ref().filter(|_| self.common_cost.is_none()).map(|rival| rival.reach().depth);
        let weights = match bound {
            Some(_) if self.is_sweep_sure_to_do_well() => [ANALYSIS, 1.0, BEHIND],
            Some(bound) if bound > self.sweeper.reach().depth => {
                let spent = (self.accounts[2].spent * TICKS_PER_UNIT) as f64;
                let ratio = spent.max(1.0) / self.sweeper.ticks_to_reach(bound).max(1.0);
                [ratio.clamp(BEHIND, 1.0), ratio.clamp(FAR_BEHIND, 1.0), ratio.recip().clamp(BEHIND, 1.0)]
            }
            Some(_) if self.accounts[2].spent > OPENING / 4 => [ANALYSIS, 1.0, BEHIND],
            None if self.rival.is_some() && !self.needs_all && self.accounts[2].spent < BEAM_LEAD => {
                [BEHIND, BEHIND, 1.0]
            }
            _ => [ANALYSIS, 1.0, 1.0],
        };
        let entrants = self.entrants().into_iter().zip(weights);
        Ok(entrants.filter_map(|(entrant, weight)| entrant.map(|_| Share { weight, threads: 1 })).collect())
    }
}

impl Lineup {
    pub fn new(space: &Arc<Space>, tuning: Tuning) -> Result<Self, Halt> {
        let (makers, group) = (Makers::for_words(space.layout.words), Group::default());
        let mut lineup = Lineup {
            sweeper: (makers.sweeper)(space, &group, None)?,
            analyst: Analyst::new(space),
            space: space.clone(),
            makers,
            tuning,
            clock: 0,
            rival: None,
            accounts: [Account::owing(OPENING), Account::default(), Account::default()],
            needs_all: false,
            group,
            ends: None,
            common_cost: None,
            floor: 0,
            plan: None,
            verdict: None,
            statistics: Statistics::default(),
        };
        if !space.start_keeps_rules()? {
            lineup.take(Finding::NoPlan(Method::Invariant))?;
        }
        Ok(lineup)
    }

    fn entrants(&mut self) -> [Option<Entrant<'_>>; 3] {
        let ([analysis, sweep, rivalry], Tuning { handicaps, .. }) = (&mut self.accounts, self.tuning);
        let is_bounded = self.sweeper.method() == Method::Bounded;
        let rival = self.rival.as_deref_mut().filter(|_| !self.needs_all || self.common_cost.is_none());
        [
            (!is_bounded).then_some(Entrant { planner: &mut self.analyst, account: analysis, handicap: 1 }),
            Some(Entrant { planner: &mut *self.sweeper, account: sweep, handicap: handicaps[0] }),
            rival.map(|planner| Entrant { planner, account: rivalry, handicap: handicaps[1] }),
        ]
        .map(|entrant| entrant.filter(|entrant| entrant.planner.is_in()))
    }

    /// Whether it has met a good part of all the states that there can be, or the rival keeps meeting the same ones.
    fn is_sweep_sure_to_do_well(&self) -> bool {
        let mut sizes = self.space.model.variables.iter().map(|variable| variable.top.checked_add(1));
        let most = sizes.try_fold(1, |most: u64, size| most.checked_mul(size?));
        most.is_some_and(|most| most / IN_SIGHT <= self.sweeper.reach().states)
            || self.rival.as_ref().is_some_and(|rival| rival.is_wasteful())
    }

    /// Races until there is a verdict, or a plan if that is all that is needed.
    pub fn settle(&mut self, needs_all: bool, context: &Context) -> Result<(), Halt> {
        self.race(needs_all, context)?;
        if self.verdict.take_if(|verdict| needs_all && verdict.1.is_none()).is_some() {
            self.sweep_again()?;
            self.race(needs_all, context)?;
        }
        Ok(())
    }

    fn race(&mut self, needs_all: bool, context: &Context) -> Result<(), Halt> {
        self.needs_all = needs_all;
        while self.verdict.is_none() && (needs_all || self.plan.is_none()) {
            if let Some(estimator) = self.plan.as_mut().and_then(|plan| plan.1.take()) {
                // The tables know only the goals that the start can reach, so they may be wrong about an image of a state.
                self.sweeper = (self.makers.sweeper)(&self.space, &Group::default(), Some((estimator, self.floor)))?;
            }
            let outcome = self.round(context);
            context.report(self.reach());
            outcome?;
        }
        Ok(())
    }

    fn round(&mut self, context: &Context) -> Result<(), Halt> {
        self.grant_until_due(u64::MAX, &context.stop)?;
        let (floor, needs_all, mut findings) = (self.floor, self.needs_all, vec![]);
        let jobs: SmallVec<_> = self.entrants().into_iter().flatten().filter(Entrant::is_due).collect();
        let run = |Entrant { planner, account, handicap }: Entrant| {
            let budget =
                (account.credit.unsigned_abs() * TICKS_PER_UNIT).checked_div(handicap).map_or(u64::MAX, |it| it + 1);
            let mut turn = Turn { context, floor, needs_all, budget, spent: 0 };
            let finding = planner.resume(&mut turn);
            account.charge(turn.spent.saturating_mul(handicap).div_ceil(TICKS_PER_UNIT).max(1));
            finding
        };
        let ending = take_turns(
            context.threads,
            jobs,
            |job| job.account.credit.unsigned_abs(),
            run,
            |finding| {
                let Some(finding) = finding.transpose() else { return ControlFlow::Continue(()) };
                let is_final =
                    matches!(finding, Err(_) | Ok(Finding::NoPlan(_) | Finding::Plan(..) | Finding::Swept(..)));
                if is_final {
                    return ControlFlow::Break(finding);
                }
                findings.extend(finding);
                ControlFlow::Continue(())
            },
        );
        self.floor = self.floor.max(self.reach().depth);
        let last = ending.break_value().transpose()?;
        // What would begin the sweep again is of no use once that has finished.
        let is_swept = matches!(last, Some(Finding::Swept(..)));
        findings.into_iter().filter(|_| !is_swept).chain(last).try_for_each(|finding| self.take(finding))
    }

    fn take(&mut self, finding: Finding) -> Result<(), Halt> {
        match finding {
            Finding::Ends(ends) if self.ends.is_none() => self.sweeper.turn_back(self.ends.insert(ends))?,
            Finding::Ends(ends) => {
                self.ends = Some(ends);
                self.sweep_again()?;
            }
            Finding::Symmetries(group) => {
                (self.statistics.symmetries, self.group) = (group.order(), group);
                self.sweep_again()?;
                self.enter_beam();
            }
            Finding::CommonCost(cost) => {
                self.common_cost = Some(cost);
                self.enter_beam();
            }
            Finding::Estimates(estimating) => self.rival = Some((self.makers.deepening)(&self.space, estimating)),
            Finding::NoPlan(method) => self.conclude(method, None, Some(BigUint::ZERO)),
            Finding::Swept(cost, plans) => self.conclude(self.sweeper.method(), Some(cost), plans),
            Finding::Plan(steps, method, estimator) => {
                self.statistics.methods.push(method);
                self.floor = steps.iter().map(|step| step.cost).sum();
                (self.plan, self.rival) = (Some((steps, estimator)), None);
            }
        }
        Ok(())
    }

    fn sweep_again(&mut self) -> Result<(), Halt> {
        self.sweeper = (self.makers.sweeper)(&self.space, &self.group, None)?;
        self.ends.as_ref().map_or(Ok(()), |ends| self.sweeper.turn_back(ends))
    }

    fn enter_beam(&mut self) {
        if let Some(cost) = self.common_cost.filter(|_| self.plan.is_none()) {
            self.rival = Some((self.makers.beam)(&self.space, &self.group, cost));
        }
    }

    fn conclude(&mut self, method: Method, cost: Option<u64>, plans: Option<BigUint>) {
        self.statistics.methods.push(method);
        self.statistics.methods.dedup();
        (self.floor, self.verdict, self.rival) = (cost.unwrap_or(self.floor), Some((cost, plans)), None);
    }

    /// The least cost, once there is a verdict or a plan.
    pub fn best(&self) -> Option<u64> {
        self.verdict.as_ref().map_or(self.plan.as_ref().map(|_| self.floor), |verdict| verdict.0)
    }

    fn reach(&self) -> Reach {
        let (swept, rival) = (self.sweeper.reach(), self.rival.as_ref().map(|it| it.reach()).unwrap_or_default());
        Reach {
            depth: self.best().unwrap_or(self.floor.max(swept.depth).max(rival.depth)),
            cheapest: self.best().or(swept.cheapest),
            states: swept.states + rival.states,
            bytes: swept.bytes + rival.bytes,
        }
    }
}
