//! Conflict-driven clause learning (CDCL) with lazily explained propagators.
//!
//! Clauses and propagators write to one [`Trail`]. A propagator's reason becomes a clause only if conflict analysis asks
//! for it, which is lazy clause generation.

mod analysis;
mod branching;
mod clauses;
mod queue;
mod restarts;
mod trail;

pub use trail::{Outcome, Reason, Trail};

use super::Query;
use super::propagators::Propagator;
use crate::cnf::{Bit, Clauses, Ladder};
use crate::stop::{Stop, Stopped};
use analysis::Analysis;
use branching::Branching;
use clauses::ClauseStore;
use queue::Queue;
use restarts::Restarts;
use trail::Cause;

/// The most bits and clauses that may be given, each mention of a bit counted. Clauses have 32-bit positions, and most
/// of those are left for the learnt ones.
pub const CAPACITY: usize = 1 << 30;
/// Steps of [`Trail::work`] in a unit of a budget.
pub const STEPS_PER_UNIT: u64 = 150;
/// The steps charged for each bit of a solution that is read and excluded.
const EXCLUSION_STEPS: u64 = 3;

/// What to do about a complete assignment.
pub enum Response {
    Halt,
    /// Go on, but never again with all of these bits, which hold.
    Exclude(Vec<Bit>),
}

pub type Observer<'a> = dyn FnMut(&Trail) -> Response + 'a;

pub enum Ending {
    /// The observer halted.
    Halted,
    /// No assignment has all of these assumptions.
    Core(Vec<Bit>),
}

/// Between calls, no decision is in force.
pub struct Core {
    trail: Trail,
    clauses: ClauseStore,
    queue: Queue,
    analysis: Analysis,
    branching: Branching,
    restarts: Restarts,
    /// There is no solution, whatever is assumed.
    is_refuted: bool,
    /// Bits that hold, but cannot all hold.
    conflict: Vec<Bit>,
    decisions: u64,
}

/// How a round of propagation ended.
enum Step {
    Quiet,
    Conflict,
}

impl Core {
    pub fn new(variables: usize, clauses: &Clauses, stop: &Stop) -> Result<Self, Stopped> {
        let mut core = Self {
            trail: Trail::default(),
            clauses: ClauseStore::with_pairs(variables, clauses.iter().filter_map(pair)),
            queue: Queue::default(),
            analysis: Analysis::default(),
            branching: Branching::default(),
            restarts: Restarts::default(),
            is_refuted: false,
            conflict: vec![],
            decisions: 0,
        };
        core.grow(variables);
        for clause in clauses.iter().filter(|clause| pair(clause).is_none()) {
            stop.check()?;
            core.add_clause(clause);
        }
        Ok(core)
    }

    /// Adds variables until there are this many.
    pub fn grow(&mut self, variables: usize) {
        self.trail.grow(variables);
        self.clauses.grow(variables);
        self.analysis.grow(variables);
        self.branching.grow(variables);
    }

    /// Earlier propagators have priority. Gives a number, by which a later one may replace it.
    pub fn add_propagator(&mut self, propagator: Box<dyn Propagator>, replaced: Option<u32>) -> u32 {
        if replaced.is_none() {
            self.lean_towards(&propagator.first_guesses());
        }
        if propagator.is_guide() {
            self.restarts.start_guiding();
        }
        self.queue.add(propagator, replaced, &self.trail)
    }

    pub fn refine_objective(&mut self, ceiling: &Ladder) {
        self.queue.refine_objective(ceiling);
    }

    /// Makes these the bits that are tried first.
    pub fn lean_towards(&mut self, bits: &[Bit]) {
        for &bit in bits {
            self.branching.lean_towards(bit);
        }
    }

    /// Whether the bit is known to hold in every solution.
    pub fn is_fact(&self, bit: Bit) -> bool {
        bit.variable() < self.trail.variables() && self.trail.holds(bit)
    }

    pub fn add_clause(&mut self, bits: &[Bit]) {
        let open = &mut self.conflict;
        open.clear();
        open.extend(bits.iter().filter(|&&bit| !self.trail.fails(bit)));
        open.sort_unstable();
        open.dedup();
        if open.iter().any(|&bit| self.trail.holds(bit)) || open.windows(2).any(|two| two[0] == !two[1]) {
            return;
        }
        match open[..] {
            [] => self.is_refuted = true,
            [unit] => self.trail.assign(unit, Cause::Decision),
            _ => _ = self.clauses.add(open, None),
        }
    }

    /// Shows the observer complete assignments that have the assumptions, and takes the work from the query's budget.
    /// The assumptions stand for the query's, and may go beyond them.
    pub fn solve(
        &mut self,
        assumptions: &[Bit],
        query: &mut Query,
        observer: &mut Observer,
    ) -> Result<Ending, Stopped> {
        self.within(query, |core, limit| core.search(assumptions, limit, Some(observer)))
    }

    /// Makes the assumptions and no guess, and shows the result unless they clash.
    pub fn assume(&mut self, assumptions: &[Bit], query: &mut Query, look: impl FnOnce(&Trail)) -> Result<(), Stopped> {
        self.within(query, |core, limit| {
            if let Ending::Halted = core.search(assumptions, limit, None)? {
                look(&core.trail);
            }
            Ok(())
        })
    }

    /// Conflicts, decisions and propagations so far.
    pub fn counts(&self) -> [u64; 3] {
        [self.restarts.conflicts, self.decisions, self.clauses.propagations]
    }

    fn within<T>(
        &mut self,
        query: &mut Query,
        work: impl FnOnce(&mut Self, Limit) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        self.trail.work = 0;
        let steps = query.budget.map_or(u64::MAX, |units| units.saturating_mul(STEPS_PER_UNIT));
        let outcome = work(self, Limit { steps, stop: query.stop });
        self.backtrack(0);
        query.charge(self.trail.work / STEPS_PER_UNIT + 1);
        outcome
    }

    /// Each assumption has a level of its own. Without an observer, it halts once they are all made.
    fn search(
        &mut self,
        assumptions: &[Bit],
        limit: Limit,
        mut observer: Option<&mut Observer>,
    ) -> Result<Ending, Stopped> {
        while !self.is_refuted {
            let step = self.propagate(limit.stop);
            // Propagators may have been left out, or have taken a rule to hold, so nothing may rest on this round.
            let is_in_time = limit.stop.check();
            if let Step::Conflict = step {
                self.learn();
                is_in_time?;
                continue;
            }
            is_in_time?;
            if self.trail.work > limit.steps {
                return Err(Stopped::Budget);
            }
            if let Some(&assumption) = assumptions.get(self.trail.level()) {
                if self.trail.fails(assumption) {
                    return Ok(Ending::Core(self.failed_assumptions(assumption)));
                }
                self.trail.decide(assumption);
            } else if observer.is_none() {
                return Ok(Ending::Halted);
            } else if self.restarts.is_due() {
                self.restart(assumptions.len());
            } else if let Some(bit) = self.next_decision() {
                self.decisions += 1;
                self.trail.decide(bit);
            } else if let Some(Response::Exclude(bits)) = observer.as_mut().map(|observer| observer(&self.trail)) {
                self.trail.work += EXCLUSION_STEPS * self.trail.bits.len() as u64;
                self.conflict = bits;
                self.learn();
            } else {
                self.branching.aim_at(&self.trail.bits);
                return Ok(Ending::Halted);
            }
        }
        Ok(Ending::Core(vec![]))
    }

    fn next_decision(&mut self) -> Option<Bit> {
        let suggestion = if self.restarts.is_guided() { self.queue.suggest(&mut self.trail) } else { None };
        suggestion.or_else(|| self.branching.pick(&self.trail, self.restarts.is_stable()))
    }

    /// Clauses run to their fixed point before each propagator.
    fn propagate(&mut self, stop: &Stop) -> Step {
        loop {
            if self.clauses.propagate(&mut self.trail, &mut self.conflict).is_err() {
                return Step::Conflict;
            }
            let known = self.trail.bits.len();
            if let Err(conflict) = self.queue.propagate(&mut self.trail, stop) {
                self.conflict.clear();
                self.queue.explain_conflict(&conflict, &mut self.trail, &mut self.conflict);
                return Step::Conflict;
            }
            if self.trail.bits.len() == known {
                return Step::Quiet;
            }
        }
    }

    /// Learns a clause from the conflict, and jumps back to where that implies a bit.
    fn learn(&mut self) {
        let level = self.conflict.iter().map(|&bit| self.trail.level_of(bit)).max().unwrap_or(0);
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        if self.restarts.is_stable() {
            self.branching.note_progress(&self.trail.bits[..self.trail.end_of_level(level - 1)]);
        }
        // A propagator may have been late to see it.
        self.backtrack(level);
        let (jump, glue) = self.analyse();
        self.restarts.count_conflict(glue);
        self.branching.decay(self.restarts.is_stable());
        self.backtrack(jump);
        let learnt = &self.analysis.learnt;
        let cause = if learnt.len() == 1 { Cause::Decision } else { self.clauses.add(learnt, Some(glue)) };
        self.trail.assign(learnt[0], cause);
    }

    fn restart(&mut self, assumptions: usize) {
        if self.restarts.restart() {
            self.branching.forget_progress();
        }
        if self.clauses.is_crowded() {
            self.backtrack(0);
            self.clauses.reduce(&mut self.trail);
        } else if self.restarts.is_guided() {
            self.backtrack(assumptions);
        } else {
            let level = self.branching.reusable_level(&self.trail, assumptions);
            self.backtrack(level);
        }
    }

    fn backtrack(&mut self, level: usize) {
        if level < self.trail.level() {
            let undone = &self.trail.bits[self.trail.end_of_level(level)..];
            self.branching.release(undone);
            self.trail.backtrack(level);
            self.clauses.backtrack(&self.trail);
            self.queue.backtrack(&self.trail);
        }
    }
}

#[derive(Clone, Copy)]
struct Limit<'a> {
    steps: u64,
    stop: &'a Stop,
}

/// A clause of two bits on different variables.
fn pair(clause: &[Bit]) -> Option<[Bit; 2]> {
    clause.try_into().ok().filter(|[a, b]: &[Bit; 2]| a.variable() != b.variable())
}
