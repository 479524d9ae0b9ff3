//! Finds out what a task would cost the search, from a few of its parts.

use super::task::{Goal, Task};
use super::{FIRST_BUDGET, GROWTH};
use crate::engine::Query;
use crate::solve::division::{self, Division, FINE};
use crate::solve::job::Job;
use crate::solve::portfolio::{Kind, Portfolio};
use crate::stop::Stopped;
use num_bigint::BigUint;

/// Parts in the first division, and how many of them are sampled.
const COARSE: usize = 128;
const SAMPLE: usize = 4;
/// A task that costs more than this is divided finely.
pub const LONG: u64 = 2_000_000;
/// Sampling is given up when a part costs more than this.
const HOPELESS: u64 = 4_000_000;
/// A search that finds solutions at about this cost is not beaten by learning.
const WORK_PER_SOLUTION: u64 = 200;

#[derive(Default)]
pub struct Sampler {
    /// The parts, in their own order and scattered.
    division: Option<(Division, Division)>,
    done: usize,
    solutions: BigUint,
    /// How often the budget for a part has had to grow.
    growths: u32,
}

pub struct Sample {
    pub division: Division,
    /// Enough for each part that was sampled.
    pub budget: u64,
    /// Whether those parts had plenty of solutions. If not, other parts may be far harder than they were.
    pub is_dense: bool,
}

impl Sample {
    /// Roughly, for all the parts.
    pub fn cost(&self) -> u64 {
        self.budget.saturating_mul(self.division.parts.len() as u64) / GROWTH
    }
}

impl Sampler {
    /// Goes on with the sample, giving no part more than `allowed`, and gives it once it is done.
    pub fn advance(
        &mut self,
        job: &Job,
        portfolio: &mut Portfolio,
        task: &dyn Task,
        kind: Kind,
        allowed: u64,
    ) -> Result<Option<Sample>, Stopped> {
        let limit = if task.goal() == Goal::Minimize { Some(1) } else { task.goal().limit() };
        while self.budget() <= allowed {
            let Some((_, scattered)) = &self.division else {
                let division =
                    Division::new(portfolio, task.facts(), if self.is_long() { FINE } else { COARSE }, job.stop)?;
                (self.division, self.done) = (Some((division.clone(), division.shuffled())), 0);
                continue;
            };
            let Some(part) = scattered.parts.get(self.done).filter(|_| self.done < SAMPLE && self.budget() < HOPELESS)
            else {
                let budget = self.budget();
                let is_dense = self.solutions > BigUint::from(SAMPLE as u64 + budget / WORK_PER_SOLUTION);
                return Ok(self.division.take().map(|(division, _)| Sample { division, budget, is_dense }));
            };
            let query = Query { assume: &[task.facts(), part].concat(), budget: Some(self.budget()), stop: job.stop };
            match portfolio.count(kind, query, limit) {
                Ok(solutions) => {
                    self.solutions += solutions;
                    self.done += 1;
                }
                Err(Stopped::Budget) => self.grow(job, portfolio, task)?,
                Err(reason) => return Err(reason),
            }
        }
        Ok(None)
    }

    /// When the task turns out to be long, its count is estimated, in case it is stopped before any part is done.
    fn grow(&mut self, job: &Job, portfolio: &Portfolio, task: &dyn Task) -> Result<(), Stopped> {
        let was_long = self.is_long();
        self.growths += 1;
        if self.is_long() && !was_long {
            self.division = None;
            if task.goal() == Goal::Count(None)
                && let Some(estimate) = division::estimate(portfolio, task.facts(), job.stop)?
            {
                job.options.progress.set_estimate(estimate);
            }
        }
        Ok(())
    }

    fn budget(&self) -> u64 {
        FIRST_BUDGET / 16 * GROWTH.pow(self.growths)
    }

    fn is_long(&self) -> bool {
        self.budget() * COARSE as u64 > LONG
    }
}
