//! Branch and bound on a model's objective.

use super::auto::{self, Goal, Start, Task, Turn};
use super::division::Division;
use super::job::Job;
use super::pool::stream_in_order;
use super::portfolio::{Kind, Portfolio};
use crate::engine::Query;
use crate::model::{Lit, Var};
use crate::stop::{Stop, Stopped};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicI64, Ordering};

/// The best solution so far, as values by variable.
pub type Incumbent = Option<Vec<i64>>;

struct Minimizing<'a> {
    objective: Var,
    /// Includes a bound that beats the incumbent.
    facts: Vec<Lit>,
    incumbent: Incumbent,
    /// No solution is better than this, so one that reaches it ends the task.
    floor: i64,
    stop: &'a Stop,
}

impl Task for Minimizing<'_> {
    fn goal(&self) -> Goal {
        Goal::Minimize
    }

    fn facts(&self) -> &[Lit] {
        &self.facts
    }

    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped> {
        let (query, mut best) = (Query { assume: &self.facts, budget, stop: self.stop }, None);
        let outcome = portfolio.engine(kind, self.stop)?.minimize(query, &mut |values| {
            // A rule that was being evaluated when the job was stopped may have been taken to hold.
            if self.stop.check().is_err() {
                return ControlFlow::Break(());
            }
            self.incumbent = Some(values.to_vec());
            best = Some(values[self.objective as usize]);
            if best == Some(self.floor) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.stop.check()?;
        self.facts.extend(best.map(|best| Lit::at_most(self.objective, best.saturating_sub(1))));
        Turn::after(outcome)
    }
}

impl Job<'_> {
    /// Leaves a best solution in `incumbent`, the same on any number of threads, or after a stop the best so far.
    pub fn minimize(&self, portfolio: &Portfolio, objective: Var, incumbent: &mut Incumbent) -> Result<(), Stopped> {
        let floor = portfolio.model().domain(objective).min();
        let mut task = Minimizing { objective, facts: self.facts.to_vec(), incumbent: None, floor, stop: self.stop };
        let outcome = self.begin(&mut portfolio.fork(), &mut task);
        *incumbent = task.incumbent.take();
        let Some((division, start)) = outcome? else { return Ok(()) };
        let Some((part, best)) = self.best_part(portfolio, &task, &division, start, incumbent)? else { return Ok(()) };
        // Which solution was found there depends on when the bounds arrived, so one is found again without them.
        task.facts.extend(part.iter().copied().chain([Lit::at_most(objective, best)]));
        task.floor = best;
        auto::finish(&mut portfolio.fork(), &mut task, start)?;
        *incumbent = task.incumbent;
        Ok(())
    }

    /// The first of the parts that hold a best solution, and its objective, if any part beats the task's bound.
    fn best_part<'d>(
        &self,
        portfolio: &Portfolio,
        task: &Minimizing,
        division: &'d Division,
        start: Start,
        incumbent: &mut Incumbent,
    ) -> Result<Option<(&'d [Lit], i64)>, Stopped> {
        let Minimizing { objective, floor, stop, .. } = *task;
        // Only results that have been taken in order tighten it, so a later part never hides an earlier one's tie.
        let bound = AtomicI64::new(i64::MAX);
        let improve = |portfolio: &mut Portfolio, part: &'d [Lit]| {
            let facts = [&task.facts, part, &[Lit::at_most(objective, bound.load(Ordering::Relaxed))]].concat();
            let mut task = Minimizing { objective, facts, incumbent: None, floor, stop };
            (part, auto::finish(portfolio, &mut task, start), task.incumbent)
        };
        let (mut winner, mut outcome, mut done) = (None, Ok(()), 0);
        let take = |(part, finished, found): (&'d [Lit], Result<(), Stopped>, Incumbent)| {
            if let Some(best) = found.as_ref().map(|values| values[objective as usize])
                && winner.is_none_or(|(_, before)| best < before)
            {
                bound.store(best.saturating_sub(1), Ordering::Relaxed);
                (winner, *incumbent) = (Some((part, best)), found);
            }
            (outcome, done) = (finished, done + 1);
            self.options.progress.set_share(done, division.parts.len());
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let (threads, parts) = (self.options.threads, division.parts.iter());
        stream_in_order(
            threads,
            parts,
            portfolio.forker(),
            |portfolio, part, send| send(improve(portfolio, part)),
            take,
        );
        outcome.map(|()| winner)
    }
}
