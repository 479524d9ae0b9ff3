//! A model with some facts assumed, and the means to solve it.

use super::Options;
use super::division::Division;
use crate::engine::Query;
use crate::engine::lineup::Splitter;
use crate::engine::method::MILLISECOND;
use crate::engine::schedule::{Headway, Scheduler};
use crate::model::Lit;
use crate::stop::{Stop, Stopped};

/// A shorter job does not say how it is getting on.
const QUIET: u64 = 20 * MILLISECOND;

/// Its methods are in `counting`, `optimum` and `stream`. None of them knows of the statements that follow the rules.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub facts: &'a [Lit],
    pub options: &'a Options,
    pub splitter: &'a Splitter,
    pub stop: &'a Stop,
}

impl Job<'_> {
    pub fn query(&self) -> Query<'_> {
        Query { assume: self.facts, budget: None, stop: self.stop }
    }

    /// The parts of this job's shard. They are the same on every machine.
    pub fn division(&self) -> Result<Division, Stopped> {
        Division::of_shard(self.splitter, self.facts, self.options.shard, self.stop)
    }

    /// Passes on how far the job has got, if it is long and can tell.
    pub fn report_headway(&self, scheduler: &Scheduler) -> Option<Headway> {
        let headway = (scheduler.clock() >= QUIET).then(|| scheduler.headway())??;
        if headway.is_steady {
            self.options.progress.set_fraction(headway.share);
        }
        Some(headway)
    }
}
