//! Which engine does a task, and whether it is worth dividing.
//!
//! The model's features name a favourite. It and its rivals take turns on growing budgets, the favourite having the
//! most, until one finishes. Budgets count steps and not time, so every run makes the same choices.
//!
//! The search cannot resume a turn that ran out. So after a short first turn it only samples a few parts of the task.
//! Once they finish, the cost of the whole is roughly known: the rivals get a share of that, and then the search does
//! all the parts. A part that proves far harder than the sample starts a contest of its own.

mod entrant;
mod estimate;
mod sampler;
mod task;

pub use task::{Goal, Task, Turn};

use super::division::{Division, FINE};
use super::job::Job;
use super::portfolio::{Kind, Portfolio};
use crate::stop::Stopped;
use entrant::{Entrant, field};
use estimate::estimate;
use sampler::{Finding, LONG, Sample, Sampler};

/// The favourite's first budget.
const FIRST_BUDGET: u64 = 1000;
const GROWTH: u64 = 4;
/// How many times the usual budget a part may take before rivals are called in.
const PATIENCE: u64 = 64;
/// How many times its usual share a rival may have while it is promising, or while the search only samples.
const TRUST: u64 = 8;
/// Dividing has a cost of its own, so as a rival the search does not sample until the favourite has had this budget.
const SAMPLING_AS_RIVAL: u64 = 30_000;
/// Parts are solved in order, and miss the bounds that the whole would find early, so only a long descent is divided.
const UNDIVIDED_MINIMIZING: u64 = 2_000_000;
/// On a long task, the last turn of the search's rivals grows by one part in this many of its cost.
const LONG_RUN_SHARE: u64 = 8;
/// A task that wants no more solutions than this cannot have a dense sample.
const FEW: u64 = 2;

/// How the engines should begin on a task that will not be divided.
#[derive(Clone, Copy)]
pub enum Start {
    /// One of many small questions. It may have a budget, beyond which it ends in [`Stopped::Budget`].
    Question(Option<u64>),
    /// A part of a long job, of unknown cost.
    Unsampled,
    /// A part for which the search has this budget before rivals are called in.
    Search(u64),
    /// This engine has no rivals.
    Only(Kind),
}

/// Finishes a task on this thread.
pub fn finish(portfolio: &mut Portfolio, task: &mut dyn Task, start: Start) -> Result<(), Stopped> {
    let ceiling = if let Start::Question(ceiling) = start { ceiling } else { None };
    let usual = if portfolio.outlook().favours_learning { Kind::Learn } else { Kind::Search };
    let (favourite, mut budget) = match (start, portfolio.chosen()) {
        (Start::Only(kind), _) | (_, Some(kind)) => return run_alone(portfolio, task, kind, ceiling),
        (Start::Question(_), _) if open(portfolio, task, FIRST_BUDGET)? == Turn::Finished => return Ok(()),
        (Start::Question(_), _) => (portfolio.last_winner.map_or(usual, |winner| winner.0), FIRST_BUDGET * GROWTH),
        (Start::Unsampled, _) => portfolio.last_winner.unwrap_or((usual, FIRST_BUDGET * PATIENCE)),
        (Start::Search(budget), _) => (Kind::Search, budget),
    };
    // Many questions share the cost of the clauses.
    let entry_cost = if let Start::Question(_) = start { 0 } else { portfolio.outlook().encoding_cost };
    let mut field = field(favourite, task.goal(), entry_cost);
    while ceiling.is_none_or(|ceiling| budget <= ceiling) {
        for entrant in &mut field {
            match entrant.take_turn(portfolio, task, budget, budget)? {
                Turn::Fruitful => return run_alone(portfolio, task, entrant.kind, None),
                Turn::Finished => {
                    portfolio.last_winner = Some((entrant.kind, budget));
                    return Ok(());
                }
                _ => {}
            }
        }
        budget = budget.saturating_mul(GROWTH);
    }
    Err(Stopped::Budget)
}

/// The parts in which the rest of a task should be done, or nothing if it is finished.
pub type Rest = Option<(Division, Start)>;

/// Finishes a task, unless it is better done in parts.
pub fn finish_or_divide(job: &Job, portfolio: &mut Portfolio, task: &mut dyn Task) -> Result<Rest, Stopped> {
    let wanted = task.goal().limit().unwrap_or(u64::MAX);
    let sampler = |is_worthwhile: bool| is_worthwhile.then(Sampler::new);
    let (outlook, goal) = (portfolio.outlook(), task.goal());
    match portfolio.chosen() {
        Some(kind) if kind == Kind::Learn || wanted <= 1 => run_alone(portfolio, task, kind, None).map(|()| None),
        Some(kind) => contest(job, portfolio, task, &mut [Entrant::alone(kind)], sampler(true), FIRST_BUDGET),
        None if outlook.favours_learning => {
            let mut budget = FIRST_BUDGET.max(outlook.encoding_cost / 2);
            loop {
                let turn = open(portfolio, task, budget)?;
                budget = budget.saturating_mul(GROWTH);
                match turn {
                    Turn::Finished => return Ok(None),
                    Turn::Fruitful => return carry_on(job, portfolio, task, Kind::Search),
                    Turn::Promising => {}
                    Turn::Unfinished | Turn::Withdrawn => break,
                }
            }
            contest(job, portfolio, task, &mut field(Kind::Learn, goal, 0), sampler(wanted > FEW), budget)
        }
        None => {
            let mut field = field(Kind::Search, goal, outlook.encoding_cost.max(FIRST_BUDGET));
            contest(job, portfolio, task, &mut field, sampler(wanted > 1), FIRST_BUDGET)
        }
    }
}

/// Gives the field turns on growing budgets. With a sampler, the search's longer turns go to that.
fn contest(
    job: &Job,
    portfolio: &mut Portfolio,
    task: &mut dyn Task,
    field: &mut [Entrant],
    mut sampler: Option<Sampler>,
    mut budget: u64,
) -> Result<Rest, Stopped> {
    let searches_first = is_divisible(field[0].kind);
    let minimizes = task.goal() == Goal::Minimize;
    if minimizes && searches_first {
        budget = FIRST_BUDGET * PATIENCE;
    }
    let undivided = match (minimizes, searches_first) {
        (true, _) => UNDIVIDED_MINIMIZING,
        (false, true) => FIRST_BUDGET,
        (false, false) => SAMPLING_AS_RIVAL,
    };
    loop {
        let is_sampling = budget > undivided;
        for place in 0..field.len() {
            let (kind, allowed) = (field[place].kind, field[place].share(budget));
            if let Some(sampling) = sampler.as_mut().filter(|_| is_sampling && is_divisible(kind)) {
                let mut finding = sampling.advance(job, portfolio, task, kind, allowed)?;
                if let Finding::Long = finding {
                    if searches_first {
                        job.options.progress.set_share(0, FINE);
                    }
                    if count_or_estimate(job, portfolio, task, field)? == Turn::Finished
                        || learn_before_dividing(portfolio, task, field)? == Turn::Finished
                    {
                        return Ok(None);
                    }
                    finding = sampling.advance(job, portfolio, task, kind, allowed)?;
                }
                match finding {
                    Finding::Done(sample) if searches_first || sample.is_dense() => {
                        return divide(portfolio, task, sample, field);
                    }
                    Finding::Done(_) => sampler = None,
                    Finding::Pending | Finding::Long => continue,
                }
            }
            // A sample is a small part of the search's work, so its rivals can be given far more meanwhile.
            let generous = budget.saturating_mul(TRUST);
            let offered = if searches_first && is_sampling && sampler.is_some() { generous } else { budget };
            match field[place].take_turn(portfolio, task, offered, generous)? {
                Turn::Finished => return Ok(None),
                Turn::Fruitful => return carry_on(job, portfolio, task, kind),
                _ => {}
            }
        }
        budget = budget.saturating_mul(GROWTH);
    }
}

/// Estimates a long count, in case it is stopped before any part is done. That takes a while, so the counting engine
/// first has some of the share that it would get later.
fn count_or_estimate(
    job: &Job,
    portfolio: &mut Portfolio,
    task: &mut dyn Task,
    field: &mut [Entrant],
) -> Result<Turn, Stopped> {
    if task.goal() != Goal::Count(None) {
        return Ok(Turn::Unfinished);
    }
    if let Some(counter) = field.iter_mut().find(|entrant| entrant.kind == Kind::Count)
        && counter.take_turn(portfolio, task, LONG / 2, counter.share(LONG))? == Turn::Finished
    {
        return Ok(Turn::Finished);
    }
    if let Some(estimate) = estimate(portfolio, task.facts(), job.stop)? {
        job.options.progress.set_estimate(estimate);
    }
    Ok(Turn::Unfinished)
}

/// A fine division of a deep search can take a second, so learning first has some of the share that it would get later.
fn learn_before_dividing(
    portfolio: &mut Portfolio,
    task: &mut dyn Task,
    field: &mut [Entrant],
) -> Result<Turn, Stopped> {
    let is_deep = portfolio.outlook().is_deep;
    let rival = field.iter_mut().find(|entrant| entrant.kind == Kind::Learn && is_deep);
    rival.map_or(Ok(Turn::Unfinished), |rival| rival.take_turn(portfolio, task, LONG / 2, LONG / 2))
}

fn is_divisible(kind: Kind) -> bool {
    matches!(kind, Kind::Search | Kind::Naive)
}

/// The search starts at once, so it has a short turn before any other engine is prepared.
fn open(portfolio: &mut Portfolio, task: &mut dyn Task, budget: u64) -> Result<Turn, Stopped> {
    if portfolio.outlook().rules_out_search {
        return Ok(Turn::Unfinished);
    }
    Entrant::alone(Kind::Search).take_turn(portfolio, task, budget, budget)
}

/// Gives the search's rivals a last turn. Other threads wait meanwhile, so their share falls as the cost grows.
fn divide(
    portfolio: &mut Portfolio,
    task: &mut dyn Task,
    sample: Sample,
    field: &mut [Entrant],
) -> Result<Rest, Stopped> {
    let cost = sample.cost();
    // Learning does not help where the time goes on visiting solutions.
    let has_hope = |rival: &&mut Entrant| match rival.kind {
        Kind::Learn if rival.is_favourite => !sample.outpaces_learning(),
        Kind::Learn => !sample.is_dense(),
        kind => kind == Kind::Count,
    };
    for rival in field.iter_mut().filter(has_hope) {
        // The sample's cost is on the low side. Twice that keeps the total near twice the better engine's, whichever it is.
        let stake = if rival.is_favourite { cost.saturating_mul(2) } else { cost };
        if rival.take_turn(portfolio, task, stake.min(LONG) + cost / LONG_RUN_SHARE, cost)? == Turn::Finished {
            return Ok(None);
        }
    }
    Ok(Some((sample.division, Start::Search(sample.budget.max(FIRST_BUDGET).saturating_mul(PATIENCE)))))
}

/// Leaves a task to the engine that is listing its solutions freely.
fn carry_on(job: &Job, portfolio: &mut Portfolio, task: &mut dyn Task, kind: Kind) -> Result<Rest, Stopped> {
    if is_divisible(kind) {
        return Ok(Some((Division::new(portfolio, task.facts(), FINE / 4, job.stop)?, Start::Only(kind))));
    }
    run_alone(portfolio, task, kind, None).map(|()| None)
}

fn run_alone(portfolio: &mut Portfolio, task: &mut dyn Task, kind: Kind, budget: Option<u64>) -> Result<(), Stopped> {
    portfolio.credit(kind);
    if task.attempt(portfolio, kind, budget)? == Turn::Finished { Ok(()) } else { Err(Stopped::Budget) }
}
