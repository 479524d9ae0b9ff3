//! The counter as a method in the race.

use super::{Counter, Progress};
use crate::engine::method::{Goal, MILLISECOND, Method, Prospect, Status, Turn};
use crate::model::{Lit, Model};
use crate::stop::Stopped;
use num_bigint::BigUint;
use std::sync::Arc;

pub struct Counting {
    model: Arc<Model>,
    facts: Vec<Lit>,
    counter: Option<Counter>,
    progress: Progress,
    spent: u64,
}

impl Counting {
    pub fn new(model: &Arc<Model>) -> Self {
        Self { model: model.clone(), facts: vec![], counter: None, progress: Progress::Doubtful, spent: 0 }
    }
}

impl Method for Counting {
    fn start(&mut self, _: Goal, facts: &[Lit]) {
        *self = Self { facts: facts.to_vec(), ..Self::new(&self.model) };
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let counter = self.counter.get_or_insert_with(|| Counter::new(&self.model, &self.facts, turn.resources.memory));
        self.progress = counter.advance(turn.budget, turn.stop)?;
        (turn.report.spent, self.spent) = (turn.budget, self.spent.saturating_add(turn.budget));
        Ok(match self.progress {
            Progress::Done(_) => Status::Finished,
            Progress::Promising | Progress::Doubtful => Status::Unfinished,
            Progress::Declined => Status::Withdrawn,
        })
    }

    fn count(&self) -> BigUint {
        if let Progress::Done(count) = &self.progress { count.clone() } else { BigUint::ZERO }
    }

    /// Some work that a turn cuts short is begun again.
    fn least_turn(&self) -> u64 {
        (self.spent / 2).max(MILLISECOND / 2)
    }

    fn prospect(&self) -> Prospect {
        if self.progress == Progress::Promising { Prospect::Promising } else { Prospect::Unknown }
    }
}
