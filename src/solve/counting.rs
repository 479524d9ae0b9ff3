//! Counting the solutions of a model.

use super::auto::{self, Goal, Start, Task, Turn};
use super::checkpoint::Ledger;
use super::job::Job;
use super::pool::{Outlet, stream_in_order};
use super::portfolio::{Kind, Portfolio};
use super::{Checker, Checkpoint, Options};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::count::{self, Counter};
use crate::engine::{Query, capped};
use crate::model::{Lit, Role};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// Told of each part that is finished. It breaks to end the count.
pub type Save<'a> = dyn FnMut(&Checkpoint) -> ControlFlow<()> + 'a;

/// Gives the count of one part.
type CountPart<'a> = dyn Fn(Job, &mut Portfolio) -> Result<BigUint, Halt> + Sync + 'a;

/// Finished parts are a better guide to the count than the first estimate once there are this many.
const FAIR_SAMPLE: usize = 16;

pub struct Counting<'a> {
    facts: &'a [Lit],
    limit: Option<u64>,
    stop: &'a Stop,
    memory: Option<u64>,
    /// The counting engine, which keeps its work between turns.
    counter: Option<Counter>,
    pub count: BigUint,
}

impl Task for Counting<'_> {
    fn goal(&self) -> Goal {
        Goal::Count(self.limit)
    }

    fn facts(&self) -> &[Lit] {
        self.facts
    }

    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped> {
        if kind == Kind::Count {
            let counter = self.counter.get_or_insert_with(|| Counter::new(portfolio.model(), self.facts, self.memory));
            return Ok(match counter.advance(budget.unwrap_or(u64::MAX), self.stop)? {
                count::Progress::Done(count) => {
                    self.stop.check()?;
                    self.count = capped(count, self.limit);
                    Turn::Finished
                }
                count::Progress::Promising => Turn::Promising,
                count::Progress::Doubtful => Turn::Unfinished,
                count::Progress::Declined => Turn::Withdrawn,
            });
        }
        let query = Query { assume: self.facts, budget, stop: self.stop };
        let outcome = portfolio.count(kind, query, self.limit).map(|count| self.count = count);
        // A rule that was being evaluated when the job was stopped may have been taken to hold.
        self.stop.check()?;
        Turn::after(outcome)
    }
}

impl Job<'_> {
    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, portfolio: &mut Portfolio, limit: Option<u64>) -> Result<BigUint, Halt> {
        let mut task = self.counting(self.facts, limit, self.stop);
        let Some((division, start)) = self.begin(portfolio, &mut task)? else { return Ok(task.count) };
        drop(task);
        let mut ledger = Ledger::new(division.shuffled().parts);
        self.report(&ledger);
        let count_part = |part: Job, portfolio: &mut Portfolio| part.count_undivided(portfolio, limit, start);
        self.count_parts(portfolio, ledger.left.clone(), &count_part, &mut |count| {
            ledger.add(count);
            self.report(&ledger);
            let is_enough = limit.is_some_and(|limit| ledger.solutions >= limit.into());
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(capped(ledger.solutions, limit))
    }

    /// Counts the parts that the checkpoint lacks, and keeps it up to date. With a checker, it is shown every solution.
    pub fn count_resuming(
        &self,
        portfolio: &Portfolio,
        checker: Option<&Checker>,
        checkpoint: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<BigUint, Halt> {
        if checkpoint.ledger.done == 0 {
            checkpoint.begin(self.division(portfolio)?);
        }
        let variables = &portfolio.model().variables;
        let fits = |fact: &Lit| variables.get(fact.var as usize).is_some_and(|variable| variable.role == Role::Visible);
        if !checkpoint.ledger.left.iter().flatten().all(fits) {
            return Err(Diagnostic::error("cannot resume: the checkpoint is about unknowns that the spec lacks").into());
        }
        let count_part = |part: Job, portfolio: &mut Portfolio| match checker {
            Some(checker) => part.count_checked(portfolio, &mut checker.clone()),
            None => part.count_undivided(portfolio, None, Start::Unsampled),
        };
        self.report(&checkpoint.ledger);
        self.count_parts(portfolio, checkpoint.ledger.left.clone(), &count_part, &mut |count| {
            checkpoint.ledger.add(count);
            self.report(&checkpoint.ledger);
            save(checkpoint)
        })?;
        let Ledger { solutions, left, .. } = &checkpoint.ledger;
        if left.is_empty() { Ok(solutions.clone()) } else { Err(Stopped::Interrupted.into()) }
    }

    pub fn counting<'a>(&self, facts: &'a [Lit], limit: Option<u64>, stop: &'a Stop) -> Counting<'a> {
        Counting { facts, limit, stop, memory: self.options.memory, counter: None, count: BigUint::ZERO }
    }

    fn count_undivided(&self, portfolio: &mut Portfolio, limit: Option<u64>, start: Start) -> Result<BigUint, Halt> {
        let mut task = self.counting(self.facts, limit, self.stop);
        auto::finish(portfolio, &mut task, start)?;
        Ok(task.count)
    }

    fn count_checked(&self, portfolio: &Portfolio, checker: &mut Checker) -> Result<BigUint, Halt> {
        let mut count = 0_u64;
        self.stream(portfolio, checker, None, &|_, _, _| Ok(true), &mut |_, _| {
            count += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(count.into())
    }

    /// Counts the parts on all threads, and gives their counts to `take` in order.
    fn count_parts(
        &self,
        portfolio: &Portfolio,
        parts: VecDeque<Vec<Lit>>,
        count_part: &CountPart,
        take: &mut dyn FnMut(BigUint) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let (stop, mut outcome) = (self.stop.child(), Ok(ControlFlow::Continue(())));
        let options = Options { shard: None, ..self.options.of_one_thread() };
        let work = |portfolio: &mut Portfolio, part: Vec<Lit>, send: &mut Outlet<_>| {
            send(count_part(Job { facts: &[self.facts, &part].concat(), options: &options, stop: &stop }, portfolio))
        };
        stream_in_order(self.options.threads, parts.into_iter(), portfolio.forker(), work, |count| {
            outcome = count.map(&mut *take);
            outcome.as_ref().unwrap_or(&ControlFlow::Break(())).map_break(|()| stop.raise(Stopped::Interrupted))
        });
        outcome.map(drop)
    }

    fn report(&self, ledger: &Ledger) {
        let (progress, (done, parts)) = (&self.options.progress, ledger.parts_done());
        progress.set_share(done, parts);
        progress.set_solutions(ledger.solutions.to_u64().unwrap_or(u64::MAX));
        if done >= FAIR_SAMPLE || done > 0 && progress.estimate().is_none() {
            progress.set_estimate(ledger.solutions.to_f64().unwrap_or(f64::INFINITY) * parts as f64 / done as f64);
        }
    }
}
