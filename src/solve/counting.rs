//! Counting the solutions of a model.

use super::Checkpoint;
use super::auto::{self, Goal, Start, Task, Turn};
use super::division::Division;
use super::job::Job;
use super::pool::stream_in_order;
use super::portfolio::{Kind, Portfolio};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::Query;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::ControlFlow;

/// Told of each part that is finished. It breaks to end the count.
pub type Save<'a> = dyn FnMut(&Checkpoint) -> ControlFlow<()> + 'a;

/// Finished parts are a better guide to the count than the first estimate once there are this many.
const FAIR_SAMPLE: usize = 16;

struct Counting<'a> {
    facts: &'a [Lit],
    limit: Option<u64>,
    stop: &'a Stop,
    count: BigUint,
}

impl Task for Counting<'_> {
    fn goal(&self) -> Goal {
        Goal::Count(self.limit)
    }

    fn facts(&self) -> &[Lit] {
        self.facts
    }

    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped> {
        let query = Query { assume: self.facts, budget, stop: self.stop };
        Turn::after(portfolio.count(kind, query, self.limit).map(|count| self.count = count))
    }
}

impl Job<'_> {
    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, portfolio: &mut Portfolio, limit: Option<u64>) -> Result<BigUint, Stopped> {
        let mut task = Counting { facts: self.facts, limit, stop: self.stop, count: BigUint::ZERO };
        let Some((division, start)) = self.begin(portfolio, &mut task)? else { return Ok(task.count) };
        let (division, mut state) = (division.shuffled(), Checkpoint::new(""));
        self.add_up(portfolio, &division, start, limit, &mut state, &mut |_| ControlFlow::Continue(()))?;
        Ok(limit.map(BigUint::from).filter(|limit| *limit < state.solutions).unwrap_or(state.solutions))
    }

    /// Counts the parts that the checkpoint lacks, and keeps it up to date.
    pub fn count_resuming(
        &self,
        portfolio: &Portfolio,
        state: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<BigUint, Halt> {
        let division = self.division(portfolio)?;
        let identity = (division.digest(), division.parts.len());
        if state.done > 0 && (state.division, state.parts) != identity {
            return Err(Diagnostic::error("cannot resume: the checkpoint divides the search in another way").into());
        }
        (state.division, state.parts) = identity;
        self.add_up(portfolio, &division, Start::Unknown, None, state, save)?;
        if state.done < state.parts {
            return Err(Stopped::Interrupted.into());
        }
        Ok(state.solutions.clone())
    }

    fn add_up(
        &self,
        portfolio: &Portfolio,
        division: &Division,
        start: Start,
        limit: Option<u64>,
        state: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<(), Stopped> {
        let (stop, mut outcome) = (self.stop.child(), Ok(()));
        let count_part = |portfolio: &mut Portfolio, part: &[Lit]| {
            let mut task = Counting { facts: &[self.facts, part].concat(), limit, stop: &stop, count: BigUint::ZERO };
            auto::finish(portfolio, &mut task, start).map(|()| task.count)
        };
        let parts = division.parts[state.done..].iter();
        self.report(state, division);
        let add = |count: Result<BigUint, Stopped>| {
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
