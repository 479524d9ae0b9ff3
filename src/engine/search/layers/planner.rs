//! Looks for a good order by sampling, for as long as that is cheap beside the search that it would shorten.

use super::compile::compile;
use super::machine::Machine;
use super::order::Orderer;
use super::program::Program;
use super::system::System;
use crate::engine::search::run::{Estimate, Kernel, Meter};
use crate::engine::search::vector::{Lane, Vectors};
use crate::model::Var;
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::sync::{Arc, OnceLock};

/// Planning may take one part in this many of the best estimate so far.
const PLANNING_SHARE: f64 = 8.0;
/// Planning ends once this many changes in a row for each unknown have gained nothing.
const PATIENCE_PER_UNKNOWN: usize = 6;
/// No order will rescue a search that would take years.
pub const HOPELESS_STEPS: f64 = 1e17;
/// A change must shrink the estimate to this fraction, so that few are kept for the noise of a sample.
const GAIN: f64 = 0.9;

pub struct Plan {
    system: System,
    order: Vec<Var>,
    is_wide: bool,
    counting: Arc<Program>,
    listing: OnceLock<Option<Arc<Program>>>,
    pub estimate: Estimate,
}

impl Plan {
    /// Takes at most about `effort` steps beyond trying a few plain orders.
    pub fn new(system: System, effort: u64, vectors: Vectors, meter: &mut Meter) -> Result<Option<Self>, Stopped> {
        let unknowns = system.open.iter().filter(|&&var| !system.is_helper[var as usize]).map(|&var| system.span(var));
        let is_wide = unknowns.chain(system.distincts.iter().map(|items| system.extent(items).1)).any(|span| span > 32);
        let best = if is_wide {
            Planner::<u64>::new(&system, vectors).climb(effort, meter)?
        } else {
            Planner::<u32>::new(&system, vectors).climb(effort, meter)?
        };
        Ok(best.map(|Candidate { order, program, estimate, .. }| Self {
            system,
            order,
            is_wide,
            counting: program,
            listing: OnceLock::new(),
            estimate,
        }))
    }

    /// A plan for any order of the open variables, good or bad.
    #[cfg(test)]
    pub fn in_order(order: Vec<Var>, system: System, is_wide: bool) -> Option<Self> {
        let counting = Arc::new(compile(&system, &order, if is_wide { 64 } else { 32 }, false)?);
        Some(Self { system, order, is_wide, counting, listing: OnceLock::new(), estimate: Estimate::default() })
    }

    /// The variables of the levels, as far as each level is a whole unknown.
    pub fn leading(&self) -> Vec<Var> {
        let levels = self.counting.variables.iter().map_while(|level| level.map(|level| level.0));
        levels.filter(|&var| !self.system.is_helper[var as usize]).collect()
    }

    pub fn kernel(&self, lists: bool, vectors: Vectors) -> Option<Box<dyn Kernel>> {
        let listing = || compile(&self.system, &self.order, if self.is_wide { 64 } else { 32 }, true).map(Arc::new);
        let program = if lists { self.listing.get_or_init(listing).clone()? } else { self.counting.clone() };
        Some(if self.is_wide {
            Box::new(Machine::<u64>::new(program, vectors))
        } else {
            Box::new(Machine::<u32>::new(program, vectors))
        })
    }
}

struct Candidate {
    unknowns: Vec<Var>,
    order: Vec<Var>,
    program: Arc<Program>,
    estimate: Estimate,
}

struct Planner<'a, L> {
    system: &'a System,
    orderer: Orderer<'a>,
    vectors: Vectors,
    machine: Option<Machine<L>>,
    best: Option<Candidate>,
}

impl<'a, L: Lane> Planner<'a, L> {
    fn new(system: &'a System, vectors: Vectors) -> Self {
        Self { system, orderer: Orderer::new(system), vectors, machine: None, best: None }
    }

    fn climb(mut self, effort: u64, meter: &mut Meter) -> Result<Option<Candidate>, Stopped> {
        let (start, declared) = (meter.steps, self.orderer.declared());
        for unknowns in [declared.clone(), self.orderer.greedy(), declared.into_iter().rev().collect()] {
            self.consider(unknowns, meter)?;
        }
        let (mut dice, mut idle) = (Pcg32::seed_from_u64(0), 0);
        while let Some(best) = self.best.as_ref().filter(|best| idle < PATIENCE_PER_UNKNOWN * best.unknowns.len())
            && best.estimate.steps < HOPELESS_STEPS
            && ((meter.steps - start) as f64) < (best.estimate.steps / PLANNING_SHARE).min(effort as f64)
        {
            let mut unknowns = best.unknowns.clone();
            let [from, to] = [(); 2].map(|()| dice.random_range(0..unknowns.len() as u32) as usize);
            let moved = unknowns.remove(from);
            unknowns.insert(to, moved);
            idle = if self.consider(unknowns, meter)? { 0 } else { idle + 1 };
        }
        Ok(self.best)
    }

    /// Returns whether this order is now the best.
    fn consider(&mut self, unknowns: Vec<Var>, meter: &mut Meter) -> Result<bool, Stopped> {
        let order = self.orderer.complete(&unknowns);
        if self.best.as_ref().is_some_and(|best| best.order == order) {
            return Ok(false);
        }
        let System { sums, tables, distincts, tallies, .. } = self.system;
        let items = distincts.iter().map(Vec::len).sum::<usize>() + 4 * sums.len() + tables.len();
        let costs: usize = tallies.iter().map(|tally| tally.costs.len()).sum();
        meter.spend((96 * items + 24 * costs + sums.len() * order.len() * 4) as u64)?;
        let Some(program) = compile(self.system, &order, L::WIDTH as i64, false).map(Arc::new) else {
            return Ok(false);
        };
        let operations: usize = program.stages.iter().map(|stage| stage.operations.len()).sum();
        let entries: usize = program.tables.iter().map(Vec::len).sum();
        meter.spend((4 * entries + operations * (32 + program.stages.len() / 4) + 64 * program.columns) as u64)?;
        let machine = self.machine.get_or_insert_with(|| Machine::new(program.clone(), self.vectors));
        machine.load(program.clone());
        machine.start(&[]);
        let estimate = machine.estimate(meter)?;
        let is_best = self.best.as_ref().is_none_or(|best| estimate.steps < GAIN * best.estimate.steps);
        if is_best {
            self.best = Some(Candidate { unknowns, order, program, estimate });
        }
        Ok(is_best)
    }
}
