//! Counting the solutions of a model.

use super::auto::{self, Goal, Start, Task, Turn};
use super::division::Division;
use super::job::Job;
use super::pool::stream_in_order;
use super::portfolio::{Kind, Portfolio};
use super::{Checker, Checkpoint, Options};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::Query;
use crate::engine::count::{self, Counter};
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::ControlFlow;

/// Told of each part that is finished. It breaks to end the count.
pub type Save<'a> = dyn FnMut(&Checkpoint) -> ControlFlow<()> + 'a;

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
        let (division, mut state) = (division.shuffled(), Checkpoint::new(""));
        let count_part = |part: Job, portfolio: &mut Portfolio| part.count_undivided(portfolio, limit, start);
        self.add_up(portfolio, &division, &count_part, limit, &mut state, &mut |_| ControlFlow::Continue(()))?;
        Ok(capped(state.solutions, limit))
    }

    /// Counts the parts that the checkpoint lacks, and keeps it up to date. With a checker, it is shown every solution.
    pub fn count_resuming(
        &self,
        portfolio: &Portfolio,
        checker: Option<&Checker>,
        state: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<BigUint, Halt> {
        let division = self.division(portfolio)?;
        let identity = (division.digest(), division.parts.len());
        if state.done > 0 && (state.division, state.parts) != identity {
            return Err(Diagnostic::error("cannot resume: the checkpoint divides the search in another way").into());
        }
        (state.division, state.parts) = identity;
        let count_part = |part: Job, portfolio: &mut Portfolio| match checker {
            Some(checker) => part.count_checked(portfolio, &mut checker.clone()),
            None => part.count_undivided(portfolio, None, Start::Unsampled),
        };
        self.add_up(portfolio, &division, &count_part, None, state, save)?;
        if state.done < state.parts {
            return Err(Stopped::Interrupted.into());
        }
        Ok(state.solutions.clone())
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

    fn add_up(
        &self,
        portfolio: &Portfolio,
        division: &Division,
        count_part: &(dyn Fn(Job, &mut Portfolio) -> Result<BigUint, Halt> + Sync),
        limit: Option<u64>,
        state: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<(), Halt> {
        let (stop, mut outcome) = (self.stop.child(), Ok(()));
        let options = Options { engine: self.options.engine, memory: self.options.memory, ..Options::default() };
        let count_part = |portfolio: &mut Portfolio, part: &[Lit]| {
            count_part(Job { facts: &[self.facts, part].concat(), options: &options, stop: &stop }, portfolio)
        };
        let parts = division.parts[state.done..].iter();
        self.report(state, division);
        let add = |count: Result<BigUint, Halt>| {
            outcome = count.map(|count| {
                state.solutions += count;
                state.done += 1;
            });
            self.report(state, division);
            if outcome.is_err() || save(state).is_break() || limit.is_some_and(|limit| state.solutions >= limit.into())
            {
                stop.raise(Stopped::Interrupted);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        let threads = self.options.threads;
        stream_in_order(
            threads,
            parts,
            portfolio.forker(),
            |portfolio, part, send| send(count_part(portfolio, part)),
            add,
        );
        outcome
    }

    fn report(&self, state: &Checkpoint, division: &Division) {
        let progress = &self.options.progress;
        progress.set_share(state.done, division.parts.len());
        progress.set_solutions(state.solutions.to_u64().unwrap_or(u64::MAX));
        if state.done >= FAIR_SAMPLE || state.done > 0 && progress.estimate().is_none() {
            let scale = division.parts.len() as f64 / state.done as f64;
            progress.set_estimate(state.solutions.to_f64().unwrap_or(f64::INFINITY) * scale);
        }
    }
}

fn capped(count: BigUint, limit: Option<u64>) -> BigUint {
    limit.map(BigUint::from).filter(|limit| *limit < count).unwrap_or(count)
}
