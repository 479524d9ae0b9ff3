//! Which engine does a task, and whether it is worth dividing.
//!
//! The model's features name a favourite and its rivals. They take turns on growing budgets, the favourite having the
//! most, until one finishes. Budgets count steps and not time, so every run makes the same choices.
//!
//! The search cannot resume a turn that ran out. So after a short first turn it only samples a few parts of the task.
//! Once they finish, the cost of the whole is roughly known: the rivals get a share of that, and then the search does
//! all the parts. A part that proves far harder than the sample starts a contest of its own.

use super::Progress;
use super::division::{self, Division, FINE};
use super::portfolio::{Kind, Portfolio};
use crate::engine::Query;
use crate::model::{Lit, Model, Shape};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

/// The favourite's first budget.
const FIRST_BUDGET: u64 = 1000;
const GROWTH: u64 = 4;
/// A rival's budget is the favourite's divided by this.
const HANDICAP: u64 = 8;
/// Parts in the first division, and how many of them are sampled.
const COARSE: usize = 128;
const SAMPLE: usize = 4;
/// A task that costs more than this is divided finely.
const LONG: u64 = 2_000_000;
/// Sampling is given up when a part costs more than this.
const HOPELESS: u64 = 4_000_000;
/// How many times the sample's budget a part may take before rivals are called in.
const PATIENCE: u64 = 64;
/// Up to this many solutions are counted by visiting them.
const MANY: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Count(Option<u64>),
    /// With the number of solutions that are likely to be wanted.
    List(Option<u64>),
    Minimize,
    /// Any one solution, which may depend on the questions asked before.
    Example,
}

/// How an engine's turn ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Finished,
    Unfinished,
    /// The engine is finding so many solutions that it should be left to go on.
    Fruitful,
    /// Unfinished, but the engine expects to beat the others.
    Promising,
    /// The engine cannot do this task.
    Withdrawn,
}

impl Turn {
    pub fn after(outcome: Result<(), Stopped>) -> Result<Self, Stopped> {
        match outcome {
            Ok(()) => Ok(Self::Finished),
            Err(Stopped::Budget) => Ok(Self::Unfinished),
            Err(reason) => Err(reason),
        }
    }
}

/// A question that any engine can take up. It keeps its own answer, and whatever unfinished turns have found.
pub trait Task {
    fn goal(&self) -> Goal;
    /// What is assumed of the solutions that are still wanted.
    fn facts(&self) -> &[Lit];
    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped>;
}

/// How the engines should begin on a part.
#[derive(Clone, Copy)]
pub enum Start {
    /// Nothing is known of its cost, but it belongs to a long job.
    Unknown,
    /// The search has this budget before rivals are called in.
    Search(u64),
    /// This engine has no rivals.
    Only(Kind),
}

/// What the model's features say about the engines.
pub struct Outlook {
    learning_first: bool,
}

impl Outlook {
    pub fn of(model: &Model) -> Self {
        let global = |shape: &Shape| matches!(shape, Shape::Connected { .. } | Shape::Edges { .. } | Shape::Region(_));
        let open = model.variables.iter().filter(|variable| variable.domain.len() > 1).count();
        Self { learning_first: open > 400 || model.constraints.iter().any(|constraint| global(&constraint.shape)) }
    }
}

/// Finishes a task that is one part of a job.
pub fn finish(portfolio: &mut Portfolio, task: &mut dyn Task, start: Start) -> Result<(), Stopped> {
    let mut field = field(portfolio, task.goal());
    // The order of a listing must not depend on what this thread did before, but a count is the same by any route.
    let last_winner = portfolio.last_winner.filter(|_| matches!(task.goal(), Goal::Count(_) | Goal::Example));
    let (favourite, mut budget) = match start {
        Start::Only(kind) => return run_out(portfolio, task, kind),
        _ if field.len() == 1 => return run_out(portfolio, task, field[0].kind),
        Start::Unknown => last_winner.unwrap_or((field[0].kind, FIRST_BUDGET * PATIENCE)),
        Start::Search(budget) => (Kind::Search, budget),
    };
    field.sort_by_key(|entrant| entrant.kind != favourite);
    loop {
        for (place, entrant) in field.iter_mut().enumerate() {
            let allowed = if place == 0 { budget } else { budget / HANDICAP };
            match entrant.take_turn(portfolio, task, allowed, budget)? {
                Turn::Fruitful => return run_out(portfolio, task, entrant.kind),
                Turn::Finished => {
                    portfolio.last_winner = Some((entrant.kind, budget));
                    return Ok(());
                }
                _ => {}
            }
        }
        budget = budget.saturating_mul(GROWTH);
    }
}

/// Gives the likeliest engine one turn at a task.
pub fn try_once(portfolio: &mut Portfolio, task: &mut dyn Task, budget: u64) -> Result<Turn, Stopped> {
    let kind = portfolio.last_winner.map_or_else(|| field(portfolio, task.goal())[0].kind, |winner| winner.0);
    task.attempt(portfolio, kind, Some(budget))
}

/// Finishes a task, or else gives the parts in which the rest of it should be done.
pub fn finish_or_divide(
    portfolio: &mut Portfolio,
    task: &mut dyn Task,
    progress: &Progress,
    stop: &Stop,
) -> Result<Option<(Division, Start)>, Stopped> {
    let mut field = field(portfolio, task.goal());
    let wants_one = matches!(task.goal(), Goal::Count(Some(1)) | Goal::List(Some(1)));
    let divisible = |kind| matches!(kind, Kind::Search | Kind::Naive) && !wants_one;
    if field.len() == 1 && !divisible(field[0].kind) {
        return run_out(portfolio, task, field[0].kind).map(|()| None);
    }
    let mut sampler = Sampler { division: None, done: 0, solutions: BigUint::ZERO, budget: FIRST_BUDGET / 16 };
    let mut budget = FIRST_BUDGET;
    loop {
        for place in 0..field.len() {
            let (kind, allowed) = (field[place].kind, if place == 0 { budget } else { budget / HANDICAP });
            if divisible(kind) && allowed > FIRST_BUDGET {
                let Some(division) = sampler.sample(portfolio, task, kind, allowed, progress, stop)? else { continue };
                let cost = sampler.budget.saturating_mul(division.parts.len() as u64) / GROWTH;
                for rival in field.iter_mut().filter(|rival| rival.kind != kind && sampler.leaves_hope_for(rival.kind))
                {
                    if rival.take_turn(portfolio, task, last_chance(cost), cost)? == Turn::Finished {
                        return Ok(None);
                    }
                }
                return Ok(Some((division, Start::Search(sampler.budget.saturating_mul(PATIENCE)))));
            }
            if kind == Kind::Learn && place > 0 && allowed < FIRST_BUDGET {
                continue;
            }
            match field[place].take_turn(portfolio, task, allowed, budget * HANDICAP)? {
                Turn::Finished => return Ok(None),
                Turn::Fruitful if divisible(kind) => {
                    return Ok(Some((Division::new(portfolio, task.facts(), FINE / 4, stop)?, Start::Only(kind))));
                }
                Turn::Fruitful => return run_out(portfolio, task, kind).map(|()| None),
                _ => {}
            }
        }
        budget = budget.saturating_mul(GROWTH);
    }
}

/// A rival's budget when the search is expected to cost this much. Other threads wait meanwhile, so the share falls
/// as the cost grows.
fn last_chance(cost: u64) -> u64 {
    cost.min(LONG) / HANDICAP + cost / (HANDICAP * HANDICAP)
}

fn run_out(portfolio: &mut Portfolio, task: &mut dyn Task, kind: Kind) -> Result<(), Stopped> {
    portfolio.credit(kind);
    task.attempt(portfolio, kind, None).map(|_| ())
}

/// The engines that take turns, the favourite first.
fn field(portfolio: &Portfolio, goal: Goal) -> SmallVec<[Entrant; 3]> {
    let mut kinds: SmallVec<[Kind; 3]> = match portfolio.chosen() {
        Some(kind) => smallvec![kind],
        None if portfolio.outlook().learning_first => smallvec![Kind::Learn, Kind::Search],
        None => smallvec![Kind::Search, Kind::Learn],
    };
    if kinds.len() > 1 && matches!(goal, Goal::Count(limit) if limit.is_none_or(|limit| limit > MANY)) {
        kinds.insert(1, Kind::Count);
    }
    kinds.into_iter().map(|kind| Entrant { kind, last: Turn::Unfinished, spent: 0 }).collect()
}

struct Entrant {
    kind: Kind,
    last: Turn,
    spent: u64,
}

impl Entrant {
    /// The counting engine resumes where it left off, and goes on up to `if_promising` while it makes good progress.
    fn take_turn(
        &mut self,
        portfolio: &mut Portfolio,
        task: &mut dyn Task,
        allowed: u64,
        if_promising: u64,
    ) -> Result<Turn, Stopped> {
        if self.kind == Kind::Count {
            while match self.last {
                Turn::Promising => self.spent < if_promising,
                Turn::Unfinished => self.spent < allowed / 2,
                _ => false,
            } {
                let slice = (self.spent / 2).max(FIRST_BUDGET / 2);
                self.last = task.attempt(portfolio, self.kind, Some(slice))?;
                self.spent = self.spent.saturating_add(slice);
            }
        } else {
            self.last = task.attempt(portfolio, self.kind, Some(allowed))?;
        }
        if self.last == Turn::Finished {
            portfolio.credit(self.kind);
        }
        Ok(self.last)
    }
}

/// Finds out what a typical part of a task costs the search.
struct Sampler {
    /// The parts, and the sample of them.
    division: Option<(Division, Vec<Vec<Lit>>)>,
    done: usize,
    solutions: BigUint,
    /// Enough for each part that is done.
    budget: u64,
}

impl Sampler {
    /// Goes on with the sample, giving no part more than `allowed`. Gives the division once the sample is done.
    fn sample(
        &mut self,
        portfolio: &mut Portfolio,
        task: &dyn Task,
        kind: Kind,
        allowed: u64,
        progress: &Progress,
        stop: &Stop,
    ) -> Result<Option<Division>, Stopped> {
        let limit = match task.goal() {
            Goal::Count(limit) | Goal::List(limit) => limit,
            Goal::Minimize | Goal::Example => Some(1),
        };
        let mut parts = COARSE;
        while self.budget <= allowed {
            let Some((_, sample)) = &self.division else {
                let division = Division::new(portfolio, task.facts(), parts, stop)?;
                let sample = division.clone().shuffled().parts.into_iter().take(SAMPLE).collect();
                self.division = Some((division, sample));
                continue;
            };
            let Some(part) = sample.get(self.done).filter(|_| self.budget < HOPELESS) else {
                return Ok(self.division.take().map(|(division, _)| division));
            };
            let query = Query { assume: &[task.facts(), part].concat(), budget: Some(self.budget), stop };
            match portfolio.count(kind, query, limit) {
                Ok(solutions) => {
                    self.solutions += solutions;
                    self.done += 1;
                }
                Err(Stopped::Budget) => {
                    let was_long = self.budget * COARSE as u64 > LONG;
                    self.budget *= GROWTH;
                    if !was_long && self.budget * COARSE as u64 > LONG {
                        (self.division, self.done, parts) = (None, 0, FINE);
                        if limit.is_none()
                            && let Some(estimate) = division::estimate(portfolio, task.facts(), stop)?
                        {
                            progress.set_estimate(estimate);
                        }
                    }
                }
                Err(reason) => return Err(reason),
            }
        }
        Ok(None)
    }

    /// Clause learning does not help where the time goes on visiting solutions.
    fn leaves_hope_for(&self, rival: Kind) -> bool {
        rival != Kind::Learn || self.solutions < BigUint::from(self.budget / 64 + 4)
    }
}
