//! Single solutions with given properties, for callers that ask for very many.

use super::Solver;
use super::auto::{self, Goal, Start, Task, Turn};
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
        Goal::Example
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
    /// The codes of a solution in which the facts hold, not yet checked. It is only a solution of the rules if the
    /// solver [has to compare](Self::has_to_compare). With a budget, it may end in [`Stopped::Budget`].
    pub fn example(&mut self, facts: &[Lit], budget: Option<u64>) -> Result<Option<Vec<i64>>, Halt> {
        let Some(mut all) = self.optimal_facts()? else { return Ok(None) };
        all.extend_from_slice(facts);
        let mut task = Example { facts: all, stop: &self.puzzle.stop, found: None };
        match budget {
            None => auto::finish(&mut self.portfolio, &mut task, Start::Unknown)?,
            Some(budget) if auto::try_once(&mut self.portfolio, &mut task, budget)? == Turn::Finished => {}
            Some(_) => return Err(Stopped::Budget.into()),
        }
        task.found.iter_mut().for_each(|values| values.truncate(self.puzzle.unknowns.len()));
        Ok(task.found)
    }

    /// Checks an example against the source rules and the clues.
    pub fn confirm(&mut self, codes: &[i64]) -> Result<(), Halt> {
        self.checker.confirm(codes)
    }
}
