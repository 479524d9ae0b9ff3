//! Finds out what a task would cost the search, from a few of its parts.

use super::task::{Goal, Task};
use super::{FIRST_BUDGET, GROWTH};
use crate::engine::Query;
use crate::solve::division::{Division, FINE};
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
/// The budget for a part starts here.
const LEAST_BUDGET: u64 = FIRST_BUDGET / 16;
/// A search that finds solutions at about this cost is seldom beaten by learning.
const DENSE_WORK: u64 = 200;
/// Learning takes about this much for each solution, however easy they are to find.
const LEARNING_WORK: u64 = 20;

pub struct Sampler {
    /// The parts, in their own order and scattered.
    division: Option<(Division, Division)>,
    is_long: bool,
    /// The parts that have been counted, their solutions, and a budget that was enough for each.
    done: usize,
    solutions: BigUint,
    budget: u64,
}

pub enum Finding {
    Pending,
    /// The task has just proved long, so the sample will start again on finer parts.
    Long,
    Done(Sample),
}

pub struct Sample {
    pub division: Division,
    /// Enough for each part that was sampled.
    pub budget: u64,
    solutions: BigUint,
}

impl Sample {
    /// Roughly, for all the parts.
    pub fn cost(&self) -> u64 {
        self.budget.saturating_mul(self.division.parts.len() as u64) / GROWTH
    }

    /// Whether the parts had plenty of solutions. If not, other parts may be far harder than they were.
    pub fn is_dense(&self) -> bool {
        self.has_a_solution_every(DENSE_WORK)
    }

    pub fn outpaces_learning(&self) -> bool {
        self.has_a_solution_every(LEARNING_WORK)
    }

    fn has_a_solution_every(&self, work: u64) -> bool {
        self.solutions > BigUint::from(SAMPLE as u64 + self.budget / work)
    }
}

impl Sampler {
    pub fn new() -> Self {
        Self { division: None, is_long: false, done: 0, solutions: BigUint::ZERO, budget: LEAST_BUDGET }
    }

    /// Goes on with the sample, giving no part more than `allowed`.
    pub fn advance(
        &mut self,
        job: &Job,
        portfolio: &mut Portfolio,
        task: &dyn Task,
        kind: Kind,
        allowed: u64,
    ) -> Result<Finding, Stopped> {
        let limit = if task.goal() == Goal::Minimize { Some(1) } else { task.goal().limit() };
        while self.budget <= allowed {
            let Some((_, scattered)) = &self.division else {
                let division =
                    Division::new(portfolio, task.facts(), if self.is_long { FINE } else { COARSE }, job.stop)?;
                self.division = Some((division.clone(), division.shuffled()));
                continue;
            };
            let Some(part) = scattered.parts.get(self.done).filter(|_| self.done < SAMPLE && self.budget < HOPELESS)
            else {
                let (budget, solutions) = (self.budget, std::mem::take(&mut self.solutions));
                let done = |(division, _)| Finding::Done(Sample { division, budget, solutions });
                return Ok(self.division.take().map_or(Finding::Pending, done));
            };
            let query = Query { assume: &[task.facts(), part].concat(), budget: Some(self.budget), stop: job.stop };
            match portfolio.count(kind, query, limit) {
                Ok(solutions) => {
                    self.solutions += solutions;
                    self.done += 1;
                }
                Err(Stopped::Budget) => self.budget *= GROWTH,
                Err(reason) => return Err(reason),
            }
            if !self.is_long && self.budget * COARSE as u64 > LONG {
                *self = Self { is_long: true, budget: self.budget / (FINE / COARSE) as u64, ..Self::new() };
                return Ok(Finding::Long);
            }
        }
        Ok(Finding::Pending)
    }
}
