//! A model with some facts assumed, and the means to solve it.

use super::Options;
use super::auto::{self, Rest, Start, Task};
use super::division::Division;
use super::portfolio::Portfolio;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};

/// Its methods are in `counting`, `optimum` and `stream`. None of them knows of the statements that follow the rules.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub facts: &'a [Lit],
    pub options: &'a Options,
    pub stop: &'a Stop,
}

impl Job<'_> {
    /// Finishes the task on this thread, or else gives the parts in which the rest of it should be done.
    pub fn begin(&self, portfolio: &mut Portfolio, task: &mut dyn Task) -> Result<Rest, Stopped> {
        if self.options.shard.is_some() {
            return Ok(Some((self.division(portfolio)?, Start::Unsampled)));
        }
        auto::finish_or_divide(self, portfolio, task)
    }

    /// The parts of this job's shard. They are the same on every machine.
    pub fn division(&self, portfolio: &Portfolio) -> Result<Division, Stopped> {
        Division::of_shard(portfolio, self.facts, self.options.shard, self.stop)
    }
}
