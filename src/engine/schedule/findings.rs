//! What the turns of a race have found, put together in a fixed order.

use super::roster::Roster;
use crate::engine::Visitor;
use crate::engine::method::{Goal, Known, Report, Solutions};
use crate::model::Lit;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;

/// Once a listing has shown this many solutions, one method is left to finish it.
#[cfg(not(test))]
const FRUITFUL: usize = 512;
#[cfg(test)]
const FRUITFUL: usize = 16;
/// A turn holds back one solution for every so many that have been shown, so that rare ones are passed on at once.
const SHOWN_PER_HELD: u64 = 8;
/// The most solutions, and the most values, that a turn holds back.
const HELD_SOLUTIONS: usize = 256;
const HELD_VALUES: usize = 1 << 13;

/// The visible values of the solutions that were shown while several methods might come upon each.
#[derive(Default)]
pub struct Seen(FxHashSet<Vec<i64>>);

impl Seen {
    /// Leaves the visible values in `key`.
    pub fn has(&self, roster: &Roster, values: &[i64], key: &mut Vec<i64>) -> bool {
        key.clear();
        key.extend(roster.visible.iter().map(|&var| values[var]));
        self.0.contains(key)
    }
}

#[derive(Default)]
pub struct Findings {
    pub seen: Seen,
    /// Whether one method is left to finish a listing, so that `seen` need not grow.
    pub is_settled: bool,
    pub shown: u64,
    /// What this round adds to [`Known`].
    best: Option<(i64, Vec<i64>)>,
    floor: Option<i64>,
    fixed: Vec<Lit>,
}

/// Room for the solutions of a turn in a listing that has shown so many.
pub fn room(roster: &Roster, shown: u64, wanted: Option<u64>) -> Solutions {
    let left = wanted.and_then(|wanted| wanted.checked_sub(shown + 1)).unwrap_or(u64::MAX);
    let most = (HELD_VALUES / roster.width.max(1)).min(HELD_SOLUTIONS) as u64;
    Solutions::new(roster.width, Some(1 + (shown / SHOWN_PER_HELD).min(left).min(most) as usize))
}

impl Findings {
    /// It takes more if a method that may be the best has not had its chance.
    pub fn is_fruitful(&self, is_any_untried: bool) -> bool {
        self.seen.0.len() >= FRUITFUL * if is_any_untried { 16 } else { 1 }
    }

    /// Shows the visitor the new or better solutions of a turn. `is_whole` says that its bounds hold of the whole task.
    pub fn take(
        &mut self,
        (goal, roster, known): (Goal, &Roster, &Known),
        (report, is_whole): (Report, bool),
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        if is_whole {
            self.floor = self.floor.max(Some(report.floor));
            self.fixed.extend(report.fixed);
        }
        let mut key = vec![];
        for values in report.solutions.iter() {
            match (goal, roster.model.objective) {
                (Goal::List(_), _) if !self.seen.has(roster, values, &mut key) => {
                    if !self.is_settled {
                        self.seen.0.insert(key.clone());
                    }
                }
                (Goal::Minimize, Some(objective)) => {
                    let cost = values[objective as usize];
                    if self.best.as_ref().or(known.best.as_ref()).is_some_and(|best| best.0 <= cost) {
                        continue;
                    }
                    self.best = Some((cost, values.to_vec()));
                }
                _ => continue,
            }
            self.shown += 1;
            visit(values)?;
        }
        ControlFlow::Continue(())
    }

    /// Methods learn of each other's findings only between rounds, so it does not matter which thread ran which.
    pub fn publish(&mut self, known: &mut Known) {
        known.best = self.best.take().or(known.best.take());
        known.floor = known.floor.max(self.floor.take().unwrap_or(i64::MIN));
        known.fixed.append(&mut self.fixed);
    }
}
