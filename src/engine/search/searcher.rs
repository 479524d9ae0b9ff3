//! Makes a [`Method`] of any way to walk the tree.

use super::prepared::{Prepared, Source};
use super::run::{Cut, Estimate, Harvest, Meter};
use crate::engine::method::{Figure, Goal, Known, Method, Prospect, Status, Turn};
use crate::model::Lit;
use crate::stop::Stopped;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Task {
    pub goal: Goal,
    pub facts: Vec<Lit>,
    /// Whether it is one of the parts of a split, which must be done and need no estimates.
    pub is_part: bool,
    /// Whether this is the walker's first turn at it.
    pub is_new: bool,
}

/// A walker for the part of a task where some further facts hold.
pub type Piece = (Vec<Lit>, Box<dyn Walker>);

pub trait Walker: Send {
    /// Returns once it has been everywhere.
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut>;

    /// The steps that make a unit of a budget. Kernels count theirs as the widest vectors would take them.
    fn rate(&self) -> u64;

    /// The steps that its next turn needs.
    fn least_steps(&self) -> u64 {
        0
    }

    /// The steps that are left, and the solutions in all.
    fn estimate(&self, found: u128) -> Option<Estimate>;

    /// See [`Known::floor`].
    fn floor(&self) -> i64 {
        i64::MIN
    }

    /// Gives back the memory of a search that is over.
    fn free(&mut self);

    /// It leaves the walker as it was.
    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped>;
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub prepared: &'a Prepared,
    pub task: &'a Task,
    pub known: &'a Known,
}

pub struct Searcher {
    source: Arc<Source>,
    walker: Box<dyn Walker>,
    task: Task,
    /// In a count, the ways to choose the variables that nothing constrains, which the facts then fix.
    copies: Option<BigUint>,
    found: u128,
    nodes: [u64; 3],
}

impl Searcher {
    pub fn new(source: &Arc<Source>, walker: impl Walker + 'static) -> Self {
        let walker = Box::new(walker);
        Self { source: source.clone(), walker, task: Task::default(), copies: None, found: 0, nodes: [0; 3] }
    }
}

impl Method for Searcher {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        facts.clone_into(&mut self.task.facts);
        (self.task.goal, self.task.is_new, self.copies, self.found) = (goal, true, None, 0);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let (known, stop, task) = (turn.known, turn.stop, &mut self.task);
        let Some(prepared) = self.source.prepared(stop)? else { return Ok(Status::Finished) };
        let mut meter = Meter::new(turn.budget.saturating_mul(self.walker.rate()), stop);
        let mut harvest = if let Goal::Count(limit) = task.goal {
            if task.is_new && !task.is_part {
                self.copies = prepared.loose.fix(&mut task.facts, stop)?;
            }
            Harvest::counting(limit)
        } else {
            Harvest::listing(turn)
        };
        harvest.found = self.found;
        let outcome = self.walker.resume(Setting { prepared, task, known }, &mut meter, &mut harvest);
        (self.found, task.is_new) = (harvest.found, false);
        self.nodes.iter_mut().zip(meter.nodes).for_each(|(all, more)| *all += more);
        turn.report.spent = meter.steps.div_ceil(self.walker.rate());
        if outcome != Err(Cut::Unsuited) {
            turn.report.floor = self.walker.floor();
        }
        match outcome {
            Ok(()) | Err(Cut::Enough) => {
                if task.is_part {
                    self.walker.free();
                }
                Ok(Status::Finished)
            }
            Err(Cut::Paused) => Ok(Status::Unfinished),
            Err(Cut::Unsuited) => Ok(Status::Withdrawn),
            Err(Cut::Stopped(reason)) => Err(reason),
        }
    }

    fn count(&self) -> BigUint {
        self.copies.as_ref().map_or_else(|| self.found.into(), |copies| copies * self.found)
    }

    fn least_turn(&self) -> u64 {
        if self.task.is_new { 1 } else { self.walker.least_steps().div_ceil(self.walker.rate()) }
    }

    fn prospect(&self) -> Prospect {
        let Some(estimate) = self.walker.estimate(self.found).filter(|_| !self.task.is_new) else {
            return Prospect::Unknown;
        };
        let copies = self.copies.as_ref().and_then(BigUint::to_f64).unwrap_or(1.0).min(1e100);
        Prospect::Needs {
            work: (estimate.steps / self.walker.rate() as f64).min(1e100),
            solutions: estimate.solutions.clamp(self.found as f64, 1e100) * copies,
        }
    }

    fn split(&mut self, parts: usize, turn: &mut Turn) -> Result<Vec<Box<dyn Method>>, Stopped> {
        let Some(prepared) = self.source.prepared(turn.stop)?.filter(|_| !self.task.is_new) else { return Ok(vec![]) };
        let setting = Setting { prepared, task: &self.task, known: turn.known };
        let meter = &mut Meter::new(turn.budget.saturating_mul(self.walker.rate()), turn.stop);
        let pieces = self.walker.split(setting, parts, meter)?;
        turn.report.spent = meter.steps / self.walker.rate();
        let part = |(facts, walker): Piece| -> Box<dyn Method> {
            let facts = [&self.task.facts[..], &facts].concat();
            let task = Task { goal: self.task.goal, facts, is_part: true, is_new: true };
            let (source, copies) = (self.source.clone(), self.copies.clone());
            Box::new(Self { source, walker, task, copies, found: 0, nodes: [0; 3] })
        };
        Ok(pieces.into_iter().map(part).collect())
    }

    fn figures(&self) -> Vec<Figure> {
        let rows = ["nodes", "nodes over options", "nodes in layers"].into_iter().zip(self.nodes);
        rows.filter(|row| row.1 > 0).map(|(name, nodes)| ("search", name, nodes)).collect()
    }
}
