//! The core, which every search by propagation runs on: one [`State`], one queue of propagators, and clauses.
//!
//! A model's variables have domains in a [`Store`], or bits on the [`Trail`], or both, which the channel keeps in step.
//! With learning off, the caller opens levels and imposes facts. With it on, the core searches by itself (`learning`),
//! and asks a propagator for a reason only if conflict analysis needs it, which is lazy clause generation.

mod agenda;
mod analysis;
mod branching;
mod channel;
mod clauses;
mod learning;
mod log;
mod past;
mod path;
mod propagator;
mod queue;
mod restarts;
mod short;
mod store;
mod trail;
mod wiring;

pub use learning::{Ending, Exclusion, Observer, Response, STEPS_PER_UNIT};
pub use log::{Change, Log};
pub use past::Past;
pub use path::Path;
pub use propagator::{Outcome, Propagator, Scratch, Status, Tier, Watch};
pub use restarts::luby;
pub use store::{Event, Identity, Layout, Store, bounds_within};
pub use trail::{Reason, Trail};

use crate::cnf::{Bit, Clauses, Integer, Ladder};
use crate::model::{Lit, Var};
use crate::stop::{Stop, Stopped};
use analysis::Analysis;
use branching::Branching;
use channel::{Channel, Run};
use clauses::ClauseStore;
use queue::Queue;
use restarts::Restarts;
use short::{ShortClauses, as_short};
use trail::Cause;

/// The most bits and clauses that may be given, each mention of a bit counted. Clauses have 32-bit positions, and most
/// of those are left for the learnt ones.
pub const CAPACITY: usize = 1 << 30;
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// A domain has become empty, or a bit that fails has been implied. The level must then be undone.
#[derive(Clone, Copy, Debug)]
pub struct Conflict;

pub type Pruned = Result<(), Conflict>;

/// What propagators work on.
#[derive(Clone, Default)]
pub struct State {
    pub trail: Trail,
    pub store: Store,
    pub scratch: Scratch,
    /// Those of the running propagator's [bits](Propagator::bits) that have come to hold, by position, oldest first.
    /// Others may hold already, and are told of later, as are those that it implies itself.
    pub events: Vec<u32>,
    /// Variables whose being fixed is to wake the running propagator, until this level is undone.
    pub awaited: Vec<Var>,
}

#[derive(Clone, Default)]
pub struct Core {
    state: State,
    clauses: ClauseStore,
    channel: Channel,
    queue: Queue,
    /// For each level, how things stood before it.
    marks: Vec<(store::Mark, channel::Mark, usize)>,
    /// How much of the trail the clauses, the channel and the queue have all been through.
    heard: usize,
    analysis: Analysis,
    branching: Branching,
    restarts: Restarts,
    /// There is no solution, whatever is assumed.
    is_refuted: bool,
    failure: Failure,
    /// Bits that hold, but cannot all hold.
    conflict: Vec<Bit>,
    decisions: u64,
}

/// How a round of propagation ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Quiet,
    Conflict,
    /// The work allowed has run out, or the flag is raised. It can go on.
    Paused,
}

/// Where the last conflict was found.
#[derive(Clone, Copy, Default)]
enum Failure {
    #[default]
    Fact,
    /// It is in [`Core::conflict`].
    Clause,
    /// This bit says what its variable's domain denies.
    Channel(Bit),
    Propagator(Run),
}

impl Core {
    pub fn new(variables: usize, clauses: &Clauses, stop: &Stop) -> Result<Self, Stopped> {
        let short = ShortClauses::new(variables, &clauses.iter().filter_map(as_short));
        let mut core = Self { clauses: ClauseStore::beside(short), ..Self::default() };
        core.grow(variables);
        for clause in clauses.iter().filter(|clause| as_short(clause).is_none()) {
            stop.check()?;
            core.add_clause(clause);
        }
        Ok(core)
    }

    /// The number of Boolean variables.
    pub fn variables(&self) -> usize {
        self.state.trail.variables()
    }

    /// Adds Boolean variables until there are this many.
    pub fn grow(&mut self, variables: usize) {
        self.state.trail.grow(variables);
        self.clauses.grow(variables);
        self.analysis.grow(variables);
        self.branching.grow(variables);
    }

    pub fn store(&self) -> &Store {
        &self.state.store
    }

    /// For setting it up. Like all that adds to the core, this is only for when no level is open.
    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.state.store
    }

    /// Keeps a variable's domain in step with its bits from now on.
    pub fn link(&mut self, var: Var, integer: &Integer) {
        if self.channel.link(var, integer, &self.state.store) {
            self.heard = 0;
        }
    }

    /// Makes a bit stand for a linked variable being at least `floor`.
    pub fn add_floor(&mut self, var: Var, floor: i64, bit: Bit) {
        self.channel.add_floor(var, floor, bit);
        if let Some(is_below) = self.state.store.truth(Lit::at_most(var, floor - 1)) {
            self.add_clause(&[bit.negated_if(is_below)]);
        }
    }

    /// Gives a number, by which a later one may replace it. One that watches variables needs [`Self::wire`] after it.
    pub fn add_propagator(&mut self, propagator: Box<dyn Propagator>, replaced: Option<u32>) -> u32 {
        if replaced.is_none() {
            self.lean_towards(&propagator.first_guesses());
        }
        if propagator.is_guide() {
            self.restarts.start_guiding();
        }
        self.queue.add(propagator, replaced, &self.state.trail)
    }

    /// Only with `has_mentions` do [`Self::degree`] and its kin know of variables that wake nothing.
    pub fn wire(&mut self, has_mentions: bool, stop: &Stop) -> Result<(), Stopped> {
        self.queue.wire(self.state.store.variables(), has_mentions, stop)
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

    /// How much the bit has lately been in conflicts.
    pub fn activity(&self, bit: Bit) -> f64 {
        self.branching.activity(bit)
    }

    /// Whether the bit is known to hold in every solution.
    pub fn is_fact(&self, bit: Bit) -> bool {
        bit.variable() < self.variables() && self.state.trail.holds(bit)
    }

    pub fn add_clause(&mut self, bits: &[Bit]) {
        let (open, trail) = (&mut self.conflict, &mut self.state.trail);
        open.clear();
        open.extend(bits.iter().filter(|&&bit| !trail.fails(bit)));
        open.sort_unstable();
        open.dedup();
        if open.iter().any(|&bit| trail.holds(bit)) || open.windows(2).any(|two| two[0] == !two[1]) {
            return;
        }
        match open[..] {
            [] => self.is_refuted = true,
            [unit] => trail.assign(unit, Cause::Decision),
            _ => _ = self.clauses.add(open, None),
        }
    }

    /// The clauses that have been learnt and forgotten. They are noted only from the first call on.
    pub fn log(&mut self) -> &mut Log {
        self.clauses.log.get_or_insert_default()
    }

    pub fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Propagation must be complete. Gives the level to [go back](Self::backtrack) to.
    #[inline]
    pub fn open_level(&mut self) -> usize {
        self.state.trail.open_level();
        self.marks.push((self.state.store.mark(), self.channel.mark(), self.queue.mark()));
        self.marks.len() - 1
    }

    #[inline]
    pub fn backtrack(&mut self, level: usize) {
        let Some(&(store, channel, queue)) = self.marks.get(level) else { return };
        let trail = &mut self.state.trail;
        self.marks.truncate(level);
        self.branching.release(&trail.bits, trail.end_of_level(level));
        trail.backtrack(level);
        self.heard = self.heard.min(trail.bits.len());
        self.state.store.undo(store);
        self.clauses.backtrack(trail);
        self.channel.backtrack(channel, trail);
        self.queue.backtrack(queue, trail);
    }

    /// Narrows domains for no reason, so only with learning off. `false` is a conflict.
    #[inline]
    pub fn impose(&mut self, facts: &[Lit]) -> bool {
        self.failure = Failure::Fact;
        let is_alive = facts.iter().all(|&fact| self.state.store.impose(fact).is_ok())
            && self.channel.publish(self.channel.run(0, &self.state.trail), &mut self.state).is_ok();
        if is_alive {
            self.queue.wake(&mut self.state.store);
        }
        is_alive
    }

    /// The steps of work since the last call.
    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.state.trail.work)
    }

    /// Goes on until all is quiet or the work has reached `until`. Clauses run to their fixed point before each
    /// propagator.
    pub fn propagate(&mut self, until: u64, stop: &Stop) -> Step {
        let mut poll = until.min(self.state.trail.work + STEPS_BETWEEN_POLLS);
        loop {
            while self.heard < self.state.trail.bits.len() {
                if let Err(failure) = self.hear_bits() {
                    self.failure = failure;
                    return Step::Conflict;
                }
            }
            let Some(number) = self.queue.pop(self.marks.is_empty()) else { return Step::Quiet };
            let run = self.channel.run(number, &self.state.trail);
            let outcome = self.queue.run(number, &mut self.state);
            let Ok(status) = outcome.and_then(|it| self.channel.publish(run, &mut self.state).map(|()| it)) else {
                self.failure = Failure::Propagator(run);
                return Step::Conflict;
            };
            self.queue.finish(number, status, &mut self.state);
            if self.state.trail.work >= poll {
                if self.state.trail.work >= until || stop.check().is_err() {
                    return Step::Paused;
                }
                poll = until.min(self.state.trail.work + STEPS_BETWEEN_POLLS);
            }
        }
    }

    fn hear_bits(&mut self) -> Result<(), Failure> {
        self.clauses.propagate(&mut self.state.trail, &mut self.conflict).map_err(|()| Failure::Clause)?;
        self.heard = self.state.trail.bits.len();
        self.channel.absorb(&mut self.state).map_err(Failure::Channel)?;
        self.queue.wake(&mut self.state.store);
        self.queue.tell(&self.state.trail);
        Ok(())
    }

    /// Shows the variables that took part in the last conflict.
    pub fn suspects(&mut self, most: usize, visit: impl FnMut(Var)) {
        match self.failure {
            Failure::Propagator(run) if !self.queue.listens(run.propagator) => {
                self.queue.wiring.scope(run.propagator).iter().copied().take(most).for_each(visit);
            }
            Failure::Fact | Failure::Channel(_) => {}
            Failure::Clause | Failure::Propagator(_) => {
                self.explain_failure();
                self.conflict.iter().filter_map(|&bit| Some(self.channel.meaning(bit)?.var)).take(most).for_each(visit);
            }
        }
    }

    /// About how many constraints the variable is in.
    pub fn degree(&self, var: Var) -> usize {
        self.queue.wiring.mentions(var).len() + usize::from(self.channel.is_linked(var))
    }

    /// Whether every constraint on the variable is known to hold whatever value it takes.
    pub fn is_free(&self, var: Var) -> bool {
        !self.channel.is_linked(var) && self.queue.wiring.mentions(var).iter().all(|&it| self.queue.is_entailed(it))
    }
}
