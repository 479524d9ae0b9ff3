//! Counts solutions without visiting them.
//!
//! The model is divided into independent parts (`problem`), whose counts multiply. Each part's constraints become
//! machines (`machine`) that a dynamic program (`sweep`) runs side by side over a good order of the variables (`order`).

mod bdd;
mod bits;
mod cases;
mod circuit;
mod classes;
mod layer;
mod machine;
mod meter;
mod method;
mod narrowing;
mod order;
mod permanent;
mod plan;
mod problem;
mod redundancy;
mod rewrite;
mod spread;
mod states;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod ties;

pub use method::Counting;

use super::method::MILLISECOND;
use super::schedule::{Favourite, Roster, Scheduler};
use super::{Query, product, search};
use crate::model::{Lit, Model, Role};
use crate::stop::{Stop, Stopped};
use cases::Cases;
use circuit::Circuit;
use meter::{Break, Meter, Metered, TICKS_PER_UNIT};
use num_bigint::BigUint;
use order::Order;
use permanent::Permanent;
use plan::Plan;
use problem::{Part, Problem};
use std::sync::Arc;
use sweep::Sweep;

/// The bytes that a sweep may take, unless the caller knows how many there are.
const MEMORY: u64 = if usize::BITS < 64 { 1 << 29 } else { 3 << 30 };
/// A sweep is faster than search when at least about this many partial solutions share a state.
const GOOD_SHARING: f64 = 12.0;
/// A sweep that has not reached `GOOD_SHARING` with this many states is given up.
const MOST_UNSHARED: usize = 2_000_000;
/// Estimated sizes, as powers of 2, up to which a sweep is sure to be quick, and beyond which it hardly ever ends.
const QUICK_SIZE: f64 = 28.0;
const HOPELESS_SIZE: f64 = 80.0;
/// A sweep whose states merge only after they have spread is trusted up to this size, and with this much sharing.
const LATE_SIZE: f64 = 64.0;
const EARLY_SHARING: f64 = 1.2;
/// Once the finished parts have 2 to this power of solutions, counting by parts is well ahead of a search of the whole.
const HEAD_START: u64 = 4;
/// A variable with more values than this is eliminated if it can be.
const NARROW: u64 = 1024;
/// The ticks for setting up a search, for each variable and constraint.
const SEARCH_SETUP: u64 = 50;

/// How a count stands.
#[derive(Debug, PartialEq, Eq)]
pub enum Progress {
    Done(BigUint),
    /// It will probably end before a search would.
    Promising,
    /// A search will probably end first.
    Doubtful,
    /// It cannot go on, and has freed its memory.
    Declined,
}

/// A count that advances by budgets, so that it can take turns with a search.
pub struct Counter {
    model: Arc<Model>,
    assume: Vec<Lit>,
    memory: u64,
    /// [`NARROW`], except in tests.
    narrow: u64,
    /// Whether the model is a restated part of another.
    is_inner: bool,
    /// Ticks that were granted and not yet spent, or a debt.
    savings: i64,
    /// `None` until the model is divided.
    problem: Option<Arc<Problem>>,
    /// The parts still to count, the next one last.
    parts: Vec<Part>,
    method: Method,
    factors: Vec<BigUint>,
}

/// How the next part is being counted.
enum Method {
    Undecided,
    Circuit(Box<Circuit>),
    /// It is no circuit that can be counted as one.
    Unordered,
    Ordered(Order),
    /// With the formula that takes over if the sweep grows large.
    Sweep(Box<Sweep>, Option<Box<Permanent>>),
    Permanent(Box<Permanent>),
    Cases(Box<Cases>),
    Search,
}

impl Counter {
    /// `memory` is the limit on all that the caller's thread does, if there is one.
    pub fn new(model: &Arc<Model>, assume: &[Lit], memory: Option<u64>) -> Self {
        Self {
            model: model.clone(),
            assume: assume.to_vec(),
            memory: memory.map_or(MEMORY, |memory| memory / 4 * 3),
            narrow: NARROW,
            is_inner: false,
            savings: 0,
            problem: None,
            parts: vec![],
            method: Method::Undecided,
            factors: vec![],
        }
    }

    /// A counter like this one, for a restated part.
    fn inner(&self, model: &Arc<Model>, case: &[Lit]) -> Self {
        let Self { memory, narrow, .. } = *self;
        Self { memory, narrow, is_inner: true, ..Self::new(model, case, None) }
    }

    /// Goes on for about `budget` units of work, as in [`Query::budget`]. Budgets should grow geometrically, as some
    /// work that a budget cuts short is started afresh.
    pub fn advance(&mut self, budget: u64, stop: &Stop) -> Result<Progress, Stopped> {
        let mut meter =
            Meter { ticks: self.savings.saturating_add_unsigned(budget.saturating_mul(TICKS_PER_UNIT)), stop };
        let outcome = self.count(&mut meter);
        self.savings = meter.ticks;
        match outcome {
            Ok(total) => Ok(Progress::Done(total)),
            Err(Break::Spent) if self.is_promising() => Ok(Progress::Promising),
            Err(Break::Spent) => Ok(Progress::Doubtful),
            Err(Break::Declined) => Ok(Progress::Declined),
            Err(Break::Stopped(reason)) => Err(reason),
        }
    }

    fn count(&mut self, meter: &mut Meter) -> Metered<BigUint> {
        let problem = if let Some(problem) = &self.problem {
            problem.clone()
        } else {
            let Some((problem, parts)) = meter.on_credit(|meter| Problem::divide(&self.model, &self.assume, meter))?
            else {
                return Ok(BigUint::ZERO);
            };
            self.parts = parts.into_iter().rev().collect();
            self.problem.insert(Arc::new(problem)).clone()
        };
        while let Some(part) = self.parts.pop() {
            let outcome = self.count_part(&problem, &part, meter);
            let factor = outcome.inspect_err(|_| self.parts.push(part))?;
            if factor == BigUint::ZERO {
                self.parts.clear();
            }
            self.factors.push(factor);
            self.method = Method::Undecided;
        }
        Ok(product(&self.factors, meter.stop)?)
    }

    /// `part` has been taken out of `parts`.
    fn count_part(&mut self, problem: &Arc<Problem>, part: &Part, meter: &mut Meter) -> Metered<BigUint> {
        let is_hidden = |&var: &u32| self.model.variables[var as usize].role == Role::Hidden;
        if part.constraints.is_empty() {
            meter.spend(10)?;
            return Ok(if is_hidden(&part.vars[0]) { 1 } else { problem.domain(part.vars[0]).exact_len() }.into());
        }
        if part.vars.iter().any(is_hidden) {
            self.method = Method::Search;
        }
        // Searching a part that is the whole problem is left to the caller, who has threads.
        let is_whole = self.parts.is_empty() && self.factors.iter().all(|factor| factor.bits() <= 1);
        let may_search = !is_whole && !self.is_inner;
        match self.sweep(problem, part, meter) {
            Err(Break::Declined) => {
                self.method = Method::Search;
                if may_search { search_part(problem, part, meter) } else { Err(Break::Declined) }
            }
            Err(Break::Spent) if may_search && !self.sweep_is_promising() => search_part(problem, part, meter),
            outcome => outcome,
        }
    }

    fn sweep(&mut self, problem: &Arc<Problem>, part: &Part, meter: &mut Meter) -> Metered<BigUint> {
        loop {
            match &mut self.method {
                Method::Undecided => {
                    let circuit = meter.on_credit(|meter| Circuit::of(problem, part, self.memory, meter))?;
                    self.method = circuit.map_or(Method::Unordered, |circuit| Method::Circuit(Box::new(circuit)));
                }
                Method::Circuit(circuit) => match circuit.count(problem, part, meter) {
                    Err(Break::Declined) => self.method = Method::Unordered,
                    outcome => return outcome,
                },
                Method::Unordered => {
                    self.method = meter.on_credit(|meter| {
                        Ok(match Cases::of(self, problem, part, meter)? {
                            Some(cases) => Method::Cases(Box::new(cases)),
                            None => Method::Ordered(Plan::order(problem, part, meter)?),
                        })
                    })?;
                }
                Method::Ordered(order) => {
                    let plan = meter.on_credit(|meter| Plan::new(problem, part, order, meter))?;
                    let permanent = Permanent::of(problem, part).map(Box::new);
                    self.method = Method::Sweep(Box::new(Sweep::new(plan, self.memory)), permanent);
                }
                Method::Sweep(sweep, permanent) => {
                    let layer = sweep.layer();
                    let enough_sharing = if sweep.plan().merges_late { EARLY_SHARING } else { GOOD_SHARING };
                    if let Some(total) = sweep.total() {
                        return Ok(total);
                    } else if let Some(permanent) = permanent.take_if(|it| it.beats_sweep(layer.len())) {
                        self.method = Method::Permanent(permanent);
                    } else if layer.len() > MOST_UNSHARED && layer.sharing() < enough_sharing {
                        break;
                    } else {
                        sweep.advance(meter)?;
                    }
                }
                Method::Permanent(permanent) => return permanent.count(meter),
                Method::Cases(cases) => return cases.count(meter),
                Method::Search => break,
            }
        }
        Err(Break::Declined)
    }

    fn sweep_is_promising(&self) -> bool {
        let (size, sharing) = match &self.method {
            Method::Ordered(order) => (order.size, 1.0),
            Method::Sweep(sweep, None) if sweep.plan().merges_late && sweep.plan().size <= LATE_SIZE => return true,
            Method::Sweep(sweep, None) => (sweep.plan().size, sweep.layer().sharing()),
            Method::Sweep(_, Some(_)) | Method::Permanent(_) => return true,
            Method::Cases(cases) => return cases.is_promising(),
            Method::Circuit(circuit) => return circuit.is_promising(),
            Method::Undecided | Method::Unordered | Method::Search => return false,
        };
        size <= QUICK_SIZE || (size <= HOPELESS_SIZE && sharing >= GOOD_SHARING)
    }

    /// A search of the whole would repeat its work for each solution of the other parts.
    fn is_promising(&self) -> bool {
        self.sweep_is_promising()
            || self.factors.iter().map(|factor| factor.bits() - 1).sum::<u64>() >= HEAD_START
            || self.parts.len() > 1
    }
}

/// Spends all that is left, unless it finds the count.
fn search_part(problem: &Problem, part: &Part, meter: &mut Meter) -> Metered<BigUint> {
    meter.spend(SEARCH_SETUP * (problem.model.variables.len() + problem.model.constraints.len()) as u64)?;
    let model = Arc::new(problem.model_of(part));
    let entries = search::entries(&search::Source::new(&model), 0);
    let mut engine = Scheduler::new(Roster::new(&model, entries, Favourite::Search, MILLISECOND / 5));
    let query = Query { assume: &[], budget: Some(meter.ticks.unsigned_abs() / TICKS_PER_UNIT), stop: meter.stop };
    engine.count(query, None).map_err(|reason| {
        meter.ticks = 0;
        if reason == Stopped::Budget { Break::Spent } else { reason.into() }
    })
}
