//! Implied constraints that cost too much for an easy question, and are added once one has proved hard.

mod areas;
mod boxes;
mod houses;
mod innies;

use super::Encoder;
use crate::model::Model;
use crate::stop::{Stop, Stopped};

/// Steps of work for each constraint that is read, and for each word of clauses that is written and loaded.
const CONSTRAINT_STEPS: usize = 30;
const WORD_STEPS: usize = 4;

impl Encoder {
    /// Adds clauses and globals that lose no solution, and gives the steps that it took.
    pub fn strengthen(&mut self, model: &Model, stop: &Stop) -> Result<u64, Stopped> {
        let (before, mut work) = (self.formula.size(), CONSTRAINT_STEPS * model.constraints.len());
        self.pack_boxes(model, stop)?;
        self.add_up_areas(model, &mut work);
        let mut houses = self.houses(model);
        for house in &houses {
            self.match_values(house);
        }
        self.add_innies(model, &mut houses, &mut work);
        self.fill_spans(model, &houses);
        self.lock_candidates(&houses, &mut work);
        Ok((work + WORD_STEPS * (self.formula.size() - before)) as u64)
    }
}
