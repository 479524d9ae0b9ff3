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
use std::sync::{Mutex, PoisonError};

/// The best solution so far, as values by variable.
pub type Incumbent = Option<Vec<i64>>;

/// What minimising has established, however it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub incumbent: Incumbent,
    /// No solution has a smaller objective.
    pub floor: i64,
}

struct Minimizing<'a> {
    objective: Var,
    /// Includes a bound that beats the incumbent.
    facts: Vec<Lit>,
    incumbent: Incumbent,
    /// No solution is better than this, so one that reaches it ends the task.
    floor: i64,
    /// The same, as the engines have raised it. It is only reported, so which solution is found does not depend on it.
    proved: i64,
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
        // The engine's floor holds only of solutions that beat every one that it has visited, or was told to beat.
        let mut ceiling = self.incumbent.as_ref().map_or(i64::MAX, |values| values[self.objective as usize]);
        let engine = portfolio.engine(kind, self.stop)?;
        let outcome = engine.minimize(query, &mut |values| {
            ceiling = values[self.objective as usize];
            // A rule that was being evaluated when the job was stopped may have been taken to hold.
            if self.stop.check().is_err() {
                return ControlFlow::Break(());
            }
            (self.incumbent, best) = (Some(values.to_vec()), Some(ceiling));
            if ceiling == self.floor { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.proved = self.proved.max(engine.floor().min(ceiling));
        self.stop.check()?;
        self.facts.extend(best.map(|best| Lit::at_most(self.objective, best.saturating_sub(1))));
        Turn::after(outcome)
    }
}

impl<'a> Minimizing<'a> {
    fn new(objective: Var, facts: Vec<Lit>, floor: i64, stop: &'a Stop) -> Self {
        Self { objective, facts, incumbent: None, floor, proved: floor, stop }
    }
}

impl Job<'_> {
    /// Finds a best solution, the same on any number of threads, or after a stop the best so far.
    pub fn minimize(&self, portfolio: &Portfolio, objective: Var) -> (Bounds, Result<(), Stopped>) {
        let floor = portfolio.model().domain(objective).min();
        let mut task = Minimizing::new(objective, self.facts.to_vec(), floor, self.stop);
        let rest = self.begin(&mut portfolio.fork(), &mut task);
        let mut bounds = Bounds { incumbent: task.incumbent.take(), floor: task.proved };
        let outcome = rest.and_then(|rest| {
            let Some((division, start)) = rest else { return Ok(()) };
            let winner = self.best_part(portfolio, &task, &division, start, &mut bounds.incumbent)?;
            let Some((part, best)) = winner else { return Ok(()) };
            // Which solution was found there depends on when the bounds arrived, so one is found again without them.
            task.facts.extend(part.iter().copied().chain([Lit::at_most(objective, best)]));
            (task.floor, bounds.floor) = (best, best);
            auto::finish(&mut portfolio.fork(), &mut task, start)?;
            bounds.incumbent = task.incumbent;
            Ok(())
        });
        if let (Ok(()), Some(values)) = (outcome, &bounds.incumbent) {
            bounds.floor = values[objective as usize];
        }
        (bounds, outcome)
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
        // Results that are out of turn when the job is stopped are never taken, yet may hold the best so far.
        let leader = Mutex::new(incumbent);
        let improve = |portfolio: &mut Portfolio, part: &'d [Lit]| {
            let facts = [&task.facts, part, &[Lit::at_most(objective, bound.load(Ordering::Relaxed))]].concat();
            let mut task = Minimizing::new(objective, facts, floor, stop);
            let finished = auto::finish(portfolio, &mut task, start);
            let cost = |found: &Incumbent| found.as_ref().map(|values| values[objective as usize]);
            let (best, mut leader) = (cost(&task.incumbent), leader.lock().unwrap_or_else(PoisonError::into_inner));
            if best.is_some_and(|best| cost(&leader).is_none_or(|before| best < before)) {
                **leader = task.incumbent;
            }
            (part, finished, best)
        };
        let (mut winner, mut outcome, mut done) = (None, Ok(()), 0);
        let take = |(part, finished, found): (&'d [Lit], Result<(), Stopped>, Option<i64>)| {
            if let Some(best) = found
                && winner.is_none_or(|(_, before)| best < before)
            {
                bound.store(best.saturating_sub(1), Ordering::Relaxed);
                winner = Some((part, best));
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
