//! Small questions, for callers that ask very many.

use super::Solver;
use super::auto::{self, Goal, Start, Task, Turn};
use super::job::Job;
use super::portfolio::{Kind, Portfolio};
use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use std::ops::ControlFlow;

struct Example<'a> {
    facts: Vec<Lit>,
    stop: &'a Stop,
    found: Option<Vec<i64>>,
}

impl Task for Example<'_> {
    fn goal(&self) -> Goal {
        Goal::List(Some(1))
    }

    fn facts(&self) -> &[Lit] {
        &self.facts
    }

    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped> {
        let query = Query { assume: &self.facts, budget, stop: self.stop };
        Turn::after(portfolio.engine(kind, self.stop)?.list(query, &mut |values| {
            self.found = Some(values.to_vec());
            ControlFlow::Break(())
        }))
    }
}

impl Solver {
    /// The number of solutions in which the facts hold, up to `limit`. Like [`Self::example`], it knows nothing of
    /// `then` or `answer`. With a budget, it may end in [`Stopped::Budget`].
    pub fn count_where(&mut self, facts: &[Lit], limit: u64, budget: Option<u64>) -> Result<u64, Halt> {
        let Some(mut all) = self.optimal_facts()? else { return Ok(0) };
        all.extend_from_slice(facts);
        let job = Job { facts: &all, options: &self.options, stop: &self.puzzle.stop };
        let mut task = job.counting(&all, Some(limit), job.stop);
        auto::finish(&mut self.portfolio, &mut task, Start::Question(budget))?;
        Ok(task.count.try_into().unwrap_or(limit))
    }

    /// The codes of a solution in which the facts hold, not yet checked. It is only a solution of the rules if the
    /// solver [has to compare](Self::has_to_compare).
    pub fn example(&mut self, facts: &[Lit]) -> Result<Option<Vec<i64>>, Halt> {
        let Some(mut all) = self.optimal_facts()? else { return Ok(None) };
        all.extend_from_slice(facts);
        let mut task = Example { facts: all, stop: &self.puzzle.stop, found: None };
        auto::finish(&mut self.portfolio, &mut task, Start::Question(None))?;
        task.found.iter_mut().for_each(|values| values.truncate(self.puzzle.unknowns.len()));
        Ok(task.found)
    }

    /// Checks an example against the source rules and the clues.
    pub fn confirm(&mut self, codes: &[i64]) -> Result<(), Halt> {
        self.checker.confirm(codes)
    }
}
