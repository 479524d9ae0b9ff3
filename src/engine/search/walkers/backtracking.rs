//! The general method, which suits every task.

use super::pieces;
use crate::engine::method::Goal;
use crate::engine::search::general::Descent;
use crate::engine::search::run::{Cut, Estimate, Harvest, Meter, STEPS_PER_UNIT};
use crate::engine::search::searcher::{Piece, Setting, Walker};
use crate::model::Lit;
use crate::stop::Stopped;

#[derive(Default)]
pub struct Backtracking {
    descent: Option<Box<Descent>>,
    is_in_houses: bool,
}

impl Backtracking {
    pub fn in_houses() -> Self {
        Self { descent: None, is_in_houses: true }
    }
}

impl Walker for Backtracking {
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let Setting { prepared, task, known } = on;
        if task.is_new {
            let general = if self.is_in_houses {
                prepared.housed(meter.stop())?.and_then(|it| it.under(&task.facts)).ok_or(Cut::Unsuited)?
            } else {
                &prepared.general
            };
            let descent = self.descent.get_or_insert_with(|| Box::new(Descent::new(general.clone())));
            descent.start(
                &task.facts,
                prepared.model.objective.filter(|_| task.goal == Goal::Minimize),
                task.goal.limit().is_none(),
            );
        }
        let descent = self.descent.as_mut().ok_or(Cut::Unsuited)?;
        descent.heed(known);
        descent.resume(meter, harvest)
    }

    fn free(&mut self) {
        self.descent = None;
    }

    fn rate(&self) -> u64 {
        STEPS_PER_UNIT
    }

    fn estimate(&self, found: u128) -> Option<Estimate> {
        self.descent.as_ref().and_then(|descent| descent.estimate(found))
    }

    fn floor(&self) -> i64 {
        self.descent.as_ref().map_or(i64::MIN, |descent| descent.floor())
    }

    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped> {
        Ok(pieces(halves(on, parts, meter)?, |_| Self { descent: None, ..*self }))
    }
}

/// Divides the solutions that are still wanted.
pub fn halves(on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Vec<Lit>>, Stopped> {
    let Setting { prepared, task, known } = on;
    let facts = known.with_ceiling(&prepared.model, &task.facts);
    prepared.split_by(&facts, parts, (&prepared.visible().collect::<Vec<_>>(), false), meter)
}
