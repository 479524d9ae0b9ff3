//! The bridge to batsat. Nothing else in the crate knows which solver is used.
//!
//! It relies on these facts about batsat 0.6, which its documentation leaves partly unsaid.
//!
//! - The theory is consulted after every round of unit propagation that ends without a conflict, and before every
//!   decision and assumption. An assumption that already holds gets a level with no bit in it.
//! - Levels are undone only through `pop_levels`, and each call ends on level 0. What was assigned there stays.
//! - A reason lists bits that *hold*, without the bit that they imply, and each lies earlier on the trail. They may
//!   all be from lower levels. A reason is asked for during conflict analysis and for a core, before any level is undone.
//! - A raised conflict lists bits that *fail*. It may have just one, or none from the current level, but not none at all.
//! - A core lists the *negations* of assumptions, and is empty if the clauses alone have no solution.
//! - A variable is decided as it was last assigned, in this call or an earlier one, and at first as false.
//! - Clauses and variables can safely be added only between calls.
//! - The flag to stop is looked at only between rounds of propagation, and leaves the solver fit for another call.

use super::scheduler::Scheduler;
use super::trail::Trail;
use crate::cnf::{Bit, Formula};
use crate::engine::Query;
use crate::stop::{Stop, Stopped};
use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, Var, lbool};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The most bits and clauses that may be given, each mention of a bit counted. batsat keeps all clauses in one array
/// with 32-bit positions and does not check for overflow, so most of that is left for the learnt ones.
pub const CAPACITY: usize = 1 << 30;
/// Steps of [`Trail::work`] in a unit of a budget.
const STEPS_PER_UNIT: u64 = 150;
/// The steps charged for an assignment by the solver, and for a conflict.
const ASSIGNMENT_STEPS: u64 = 15;
const CONFLICT_STEPS: u64 = 2000;
/// The steps charged for each bit of a solution that is read and excluded.
const EXCLUSION_STEPS: u64 = 3;
/// batsat looks for a new watch from the start of a clause each time, so a clause of n bits costs about n² over this.
const BIT_PAIRS_PER_STEP: u64 = 256;
/// The fewest learnt clauses at which some are thrown away.
const LEARNT_CLAUSES: i32 = 2000;
/// On a large model, one learnt clause is kept for this many of the model's.
const CLAUSES_PER_LEARNT: u32 = 16;

/// What to do about an assignment that the clauses and propagators accept.
pub enum Response {
    Continue,
    Halt,
    /// Go on, but never again with all of these bits, which hold.
    Exclude(Vec<Bit>),
}

/// Is shown the assignment whenever propagation is done, and is told whether it is complete.
pub type Observer<'a> = dyn FnMut(&Trail, bool) -> Response + 'a;

pub enum Ending {
    /// The observer halted, or accepted a complete assignment.
    Halted,
    /// No assignment has all of these assumptions.
    Core(Vec<Bit>),
}

/// Bits that the bridge needs for itself. The solver never decides them.
#[derive(Clone, Copy)]
pub struct Reserved {
    /// Two bits that a clause keeps from both holding.
    clash: [Bit; 2],
    /// Two bits that are never assigned.
    ballast: [Bit; 2],
    /// Assumed last, it shows that all other assumptions have been made.
    pub sentinel: Bit,
}

impl Reserved {
    pub fn new(formula: &mut Formula) -> Self {
        let clash = [formula.fresh(), formula.fresh()];
        formula.clause(clash.map(|bit| !bit));
        Self { clash, ballast: [formula.fresh(), formula.fresh()], sentinel: formula.fresh() }
    }

    fn has(self, bit: Bit) -> bool {
        self.clash.contains(&bit) || self.ballast.contains(&bit) || bit == self.sentinel
    }
}

#[derive(Default)]
struct Monitor {
    halted: Arc<AtomicBool>,
    /// The clauses of two bits learnt in the latest call.
    new_pairs: u32,
}

impl Callbacks for Monitor {
    fn stop(&self) -> bool {
        self.halted.load(Ordering::Relaxed)
    }

    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.new_pairs += u32::from(clause.len() == 2);
    }
}

fn to_sat(bit: Bit) -> Lit {
    Lit::new(Var::unsafe_from_idx(bit.variable() as u32), !bit.is_negated())
}

fn from_sat(lit: Lit) -> Bit {
    Bit::new(lit.var().idx() as usize, !lit.sign())
}

pub struct Solver {
    sat: batsat::Solver<Monitor>,
    scheduler: Scheduler,
    reserved: Reserved,
    /// A propagator has shown that there is no solution at all.
    refuted: bool,
    clause: Vec<Lit>,
}

impl Solver {
    pub fn new(scheduler: Scheduler, reserved: Reserved) -> Self {
        let options = SolverOpts {
            min_learnts_lim: LEARNT_CLAUSES,
            learntsize_factor: 1.0 / f64::from(CLAUSES_PER_LEARNT),
            ..SolverOpts::default()
        };
        let sat = batsat::Solver::new(options, Monitor::default());
        Self { sat, scheduler, reserved, refuted: false, clause: vec![] }
    }

    /// Adds variables until there are this many.
    pub fn grow(&mut self, variables: usize) {
        for variable in self.sat.num_vars() as usize..variables {
            self.sat.new_var(lbool::UNDEF, !self.reserved.has(Bit::new(variable, false)));
        }
        self.scheduler.trail.grow(variables);
    }

    /// Makes the solver try these bits first as holding. It must come before any clause, which might contradict them.
    pub fn guess(&mut self, bits: &[Bit]) {
        if !bits.is_empty() {
            self.sat.solve_limited(&bits.iter().map(|&bit| to_sat(bit)).collect::<Vec<_>>());
        }
    }

    pub fn add_clause(&mut self, bits: &[Bit]) {
        self.clause.clear();
        self.clause.extend(bits.iter().map(|&bit| to_sat(bit)));
        self.sat.add_clause_reuse(&mut self.clause);
    }

    /// Takes the work done from the query's budget. The assumptions stand for the query's, and may go beyond them.
    pub fn solve(
        &mut self,
        assumptions: &[Bit],
        query: &mut Query,
        observer: &mut Observer,
    ) -> Result<Ending, Stopped> {
        let Query { budget, stop, .. } = query;
        stop.check()?;
        if self.refuted {
            return Ok(Ending::Core(vec![]));
        }
        let assumptions: Vec<Lit> = assumptions.iter().map(|&bit| to_sat(bit)).collect();
        self.make_room_for_pairs();
        let halted = self.sat.cb().halted.clone();
        halted.store(false, Ordering::Relaxed);
        self.scheduler.trail.work = 0;
        let mut hook = Hook {
            scheduler: &mut self.scheduler,
            clash: self.reserved.clash,
            observer,
            stop,
            allowance: budget.map_or(u64::MAX, |units| units.saturating_mul(STEPS_PER_UNIT)),
            halted,
            ending: None,
            bits: vec![],
            lits: vec![],
        };
        let status = self.sat.solve_limited_th(&mut hook, &assumptions);
        let ending = hook.ending;
        // A core is announced as a learnt clause, but is not kept.
        self.sat.cb_mut().new_pairs -= u32::from(self.sat.unsat_core().len() == 2);
        *budget = budget.map(|units| units.saturating_sub(self.scheduler.trail.work / STEPS_PER_UNIT + 1));
        self.refuted = matches!(ending, Some(Ok(Ending::Core(_))));
        ending.unwrap_or_else(|| {
            let core = self.sat.unsat_core().iter().map(|&lit| !from_sat(lit));
            Ok(if status == lbool::FALSE { Ending::Core(core.collect()) } else { Ending::Halted })
        })
    }

    /// batsat never throws away a learnt clause of two bits, yet counts it against a limit that each call takes from
    /// the number of given clauses. Once those alone filled the limit, it would sort them all before every decision.
    fn make_room_for_pairs(&mut self) {
        let (pairs, ballast) = (std::mem::take(&mut self.sat.cb_mut().new_pairs), self.reserved.ballast);
        for _ in 0..2 * CLAUSES_PER_LEARNT * pairs {
            self.add_clause(&ballast);
        }
    }

    /// Conflicts, decisions and propagations so far.
    pub fn counts(&self) -> [u64; 3] {
        [self.sat.num_conflicts(), self.sat.num_decisions(), self.sat.num_propagations()]
    }
}

/// The propagators and the observer, as the theory of one call.
struct Hook<'a, 'b> {
    scheduler: &'a mut Scheduler,
    clash: [Bit; 2],
    observer: &'a mut Observer<'b>,
    stop: &'a Stop,
    allowance: u64,
    halted: Arc<AtomicBool>,
    ending: Option<Result<Ending, Stopped>>,
    /// The latest conflict or reason.
    bits: Vec<Bit>,
    lits: Vec<Lit>,
}

impl Hook<'_, '_> {
    fn check(&mut self, sat: &mut TheoryArg, complete: bool) {
        let trail = &mut self.scheduler.trail;
        let news = &sat.model()[trail.bits.len()..];
        trail.work += ASSIGNMENT_STEPS * news.len() as u64;
        for &lit in news {
            trail.push(from_sat(lit));
        }
        if trail.work > self.allowance {
            return self.halt(sat, Err(Stopped::Budget));
        }
        let known = trail.bits.len();
        let outcome = self.scheduler.propagate(self.stop);
        let trail = &self.scheduler.trail;
        trail.bits[known..].iter().for_each(|&bit| _ = sat.propagate(to_sat(bit)));
        if let Err(conflict) = outcome {
            self.bits.clear();
            self.scheduler.explain_conflict(&conflict, &mut self.bits);
            self.raise(sat);
        } else if let Err(stopped) = self.stop.check() {
            // Propagators may have been left out, or have taken a rule to hold, so the observer must not see this.
            self.halt(sat, Err(stopped));
        } else if trail.bits.len() == known {
            match (self.observer)(trail, complete) {
                Response::Continue => {}
                Response::Halt => self.halt(sat, Ok(Ending::Halted)),
                Response::Exclude(bits) => {
                    let watching = (bits.len() as u64).pow(2) / BIT_PAIRS_PER_STEP;
                    self.scheduler.trail.work += EXCLUSION_STEPS * known as u64 + watching;
                    self.bits = bits;
                    self.raise(sat);
                }
            }
        }
    }

    /// Reports that `bits` cannot all hold.
    fn raise(&mut self, sat: &mut TheoryArg) {
        let trail = &self.scheduler.trail;
        self.bits.retain(|&bit| trail.position(bit) >= trail.end_of_level(0));
        if self.bits.is_empty() {
            // batsat panics at an empty conflict, and goes on searching after one that lies wholly on level 0.
            return self.halt(sat, Ok(Ending::Core(vec![])));
        }
        let current = trail.end_of_level(trail.level() - 1);
        if self.bits.iter().any(|&bit| trail.position(bit) >= current) {
            // batsat ages its activities and widens its limits only after conflicts in clauses, so this becomes one:
            // two clashing bits, each with the conflict as its reason.
            self.clash.iter().for_each(|&bit| _ = sat.propagate(to_sat(bit)));
        } else {
            self.lits.clear();
            self.lits.extend(self.bits.iter().map(|&bit| to_sat(!bit)));
            sat.raise_conflict(&self.lits, false);
        }
    }

    fn halt(&mut self, sat: &mut TheoryArg, ending: Result<Ending, Stopped>) {
        self.ending = Some(ending);
        self.halted.store(true, Ordering::Relaxed);
        // A lemma, even one that says nothing, makes batsat look at the flag before it decides anything more.
        let lit = to_sat(self.clash[0]);
        sat.add_theory_lemma(&[lit, !lit]);
    }
}

impl Theory for Hook<'_, '_> {
    fn partial_check(&mut self, sat: &mut TheoryArg) {
        self.check(sat, false);
    }

    fn final_check(&mut self, sat: &mut TheoryArg) {
        self.check(sat, true);
    }

    fn create_level(&mut self) {
        self.scheduler.trail.decide();
    }

    fn pop_levels(&mut self, count: usize) {
        self.scheduler.trail.work += CONFLICT_STEPS;
        self.scheduler.backtrack(self.n_levels() - count);
    }

    fn n_levels(&self) -> usize {
        self.scheduler.trail.level()
    }

    fn explain_propagation(&mut self, lit: Lit) -> &[Lit] {
        let bit = from_sat(lit);
        // The clashing bits are the last on the trail, so they are explained before `bits` is used again.
        if !self.clash.contains(&bit) {
            self.bits.clear();
            self.scheduler.explain(bit, &mut self.bits);
        }
        self.lits.clear();
        self.lits.extend(self.bits.iter().map(|&bit| to_sat(bit)));
        &self.lits
    }
}
