//! The general method, which suits every task.

use super::pieces;
use crate::engine::method::Goal;
use crate::engine::search::general::Descent;
use crate::engine::search::run::{Cut, Estimate, Harvest, Meter, STEPS_PER_UNIT};
use crate::engine::search::searcher::{Piece, Setting, Walker};
use crate::model::Lit;
use crate::stop::Stopped;

#[derive(Default)]
pub struct Backtracking(Option<Box<Descent>>);

impl Walker for Backtracking {
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let Setting { prepared, task, known } = on;
        let descent = self.0.get_or_insert_with(|| Box::new(Descent::new(prepared.general.clone())));
        if task.is_new {
            descent.start(
                &task.facts,
                prepared.model.objective.filter(|_| task.goal == Goal::Minimize),
                task.goal.limit().is_none(),
            );
        }
        descent.heed(known);
        descent.resume(meter, harvest)
    }

    fn free(&mut self) {
        *self = Self::default();
    }

    fn rate(&self) -> u64 {
        STEPS_PER_UNIT
    }

    fn estimate(&self, found: u128) -> Option<Estimate> {
        self.0.as_ref().and_then(|descent| descent.estimate(found))
    }

    fn floor(&self) -> i64 {
        self.0.as_ref().map_or(i64::MIN, |descent| descent.floor())
    }

    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped> {
        Ok(pieces(halves(on, parts, meter)?, |_| Self::default()))
    }
}

/// Divides the solutions that are still wanted.
pub fn halves(on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Vec<Lit>>, Stopped> {
    let Setting { prepared, task, known } = on;
    let facts = known.with_ceiling(&prepared.model, &task.facts);
    prepared.split_by(&facts, parts, (&prepared.visible().collect::<Vec<_>>(), false), meter)
}
