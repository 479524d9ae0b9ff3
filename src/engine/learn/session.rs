//! The core, loaded with a model's encoding, and asked about the model's literals.

use crate::cnf::{Bit, Clauses, Encoder, Formula, Global, Integer};
use crate::engine::Query;
use crate::engine::core::{CAPACITY, Core, Ending, Exclusion, Observer, Path, Response, STEPS_PER_UNIT, State};
use crate::engine::loading::{add_floors, add_globals};
use crate::engine::propagators::Sum;
use crate::engine::relaxation::Relaxation;
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Calls add bits, for switches and for bounds on wide variables. Past this many, or as many as the model has, it
/// pays to start afresh.
const ADDED_BITS: usize = 5000;

/// The work after which the relaxation first gets a turn. Easy questions never pay for it.
/// Small random models are to reach it too.
const RELAXING_DELAY: u64 = if cfg!(test) { 1 } else { 4000 };

/// The work without an answer after which the encoding is strengthened.
const STRENGTHENING_DELAY: u64 = if cfg!(test) { 2 } else { 10_000 };

/// What all the sessions on one model share.
pub struct Encoding {
    pub model: Arc<Model>,
    pub clauses: Clauses,
    pub globals: Vec<(usize, Global)>,
    pub encoder: Encoder,
}

impl Encoding {
    pub fn new(model: &Arc<Model>, stop: &Stop) -> Result<Arc<Self>, Stopped> {
        let mut encoder = Encoder::new(model, stop)?;
        if encoder.formula.size() > CAPACITY {
            return Err(Stopped::Memory);
        }
        let globals = std::mem::take(&mut encoder.globals);
        let clauses = encoder.formula.take_clauses();
        Ok(Arc::new(Self { model: model.clone(), clauses, globals, encoder }))
    }

    pub fn integers(&self) -> &[Integer] {
        &self.encoder.integers
    }

    /// The value of each variable in a complete assignment.
    pub fn values(&self, state: &State) -> Vec<i64> {
        self.encoder.values(|bit| state.trail.holds(bit), |var| state.store.min(var))
    }
}

pub enum Reply {
    /// The value of every variable.
    Solution(Vec<i64>),
    /// Assumptions that no solution has together.
    Clash(FxHashSet<Bit>),
}

pub struct Session {
    pub encoding: Arc<Encoding>,
    encoder: Encoder,
    /// Loaded when first needed.
    core: Option<Core>,
    earlier_counts: [u64; 3],
    /// Made when first needed.
    relaxation: Option<Relaxation>,
    /// The work that the core has left before the relaxation's next turn.
    until_relaxing: u64,
    /// The work that may still go by without an answer, or `None` once the encoding has been strengthened.
    until_strengthening: Option<u64>,
    /// The bits that are the model's, and not added for a call.
    own_bits: usize,
    /// The propagators that tie the objective to its bounds, if it is a view.
    objective_ties: [Option<u32>; 2],
    relaxations: u64,
    pub surrogates: u64,
}

impl Session {
    pub fn new(encoding: Arc<Encoding>) -> Self {
        let encoder = encoding.encoder.clone();
        Self {
            own_bits: encoder.formula.variables(),
            until_strengthening: Some(STRENGTHENING_DELAY),
            encoding,
            encoder,
            core: None,
            earlier_counts: [0; 3],
            relaxation: None,
            until_relaxing: RELAXING_DELAY,
            objective_ties: [None; 2],
            relaxations: 0,
            surrogates: 0,
        }
    }

    /// Starts afresh, without the bits that calls have added, if they are too many, and says whether it did.
    pub fn tidy(&mut self) -> bool {
        let overgrown = self.encoder.formula.variables() > self.own_bits + self.own_bits.max(ADDED_BITS);
        if overgrown {
            *self = Self { earlier_counts: self.counts(), ..Self::new(self.encoding.clone()) };
        }
        overgrown
    }

    pub fn bits(&mut self, lits: &[Lit]) -> Vec<Bit> {
        lits.iter().map(|&lit| self.encoder.bit(lit)).collect()
    }

    /// What is added to it reaches the core at the next call.
    pub fn formula(&mut self) -> &mut Formula {
        &mut self.encoder.formula
    }

    pub fn add_clause_under(&mut self, switch: Bit, lits: &[Lit]) {
        let bits = self.bits(lits);
        self.encoder.formula.some(switch, bits);
    }

    /// A bit to assume for as long as the clauses under it are wanted.
    pub fn switch(&mut self) -> Bit {
        self.encoder.formula.fresh()
    }

    pub fn retire(&mut self, switch: Bit) {
        self.encoder.formula.clause([!switch]);
    }

    /// The core, with the bits and clauses that have been made since it was last asked for.
    pub fn core(&mut self, stop: &Stop) -> Result<&mut Core, Stopped> {
        let core = match &mut self.core {
            Some(core) => core,
            empty => empty.insert(load(&self.encoding, stop)?),
        };
        let objective = self.encoding.model.objective;
        let ties = self.encoder.tie_views(objective);
        core.grow(self.encoder.formula.variables());
        std::mem::take(&mut self.encoder.formula.clauses).iter().for_each(|clause| core.add_clause(clause));
        let globals = std::mem::take(&mut self.encoder.globals);
        if !globals.is_empty() {
            add_globals(core, &self.encoding.model, &self.encoder, &globals, stop)?;
        }
        add_floors(core, &mut self.encoder);
        if let Some(ceiling) = objective.filter(|_| !ties.is_empty()).and_then(|var| self.encoder.ceiling(var)) {
            core.refine_objective(&ceiling);
        }
        for ((terms, limit), number) in ties.into_iter().zip(&mut self.objective_ties) {
            *number = Some(core.add_propagator(Box::new(Sum::new(Bit::TRUE, terms, limit)), *number));
        }
        Ok(core)
    }

    /// As [`Core::solve`]. Between stretches of the search the encoding is strengthened, once, and the relaxation has
    /// turns. The n-th turn earns the search n times its work.
    pub fn solve(&mut self, path: &mut Path, query: &mut Query, observer: &mut Observer) -> Result<Ending, Stopped> {
        loop {
            let is_relaxing = !self.relaxation.as_ref().is_some_and(Relaxation::is_done);
            let turns = [is_relaxing.then_some(self.until_relaxing), self.until_strengthening];
            let Some(allowed) = turns.into_iter().flatten().min() else {
                return self.search(path, query, observer);
            };
            let allowed = allowed.min(query.budget.unwrap_or(u64::MAX));
            let (mut stretch, mut has_solution) = (Query { budget: Some(allowed), ..*query }, false);
            let ending = self.search(path, &mut stretch, &mut |state| {
                has_solution = true;
                observer(state)
            });
            let spent = allowed - stretch.budget.unwrap_or(0);
            query.charge(spent);
            self.until_relaxing = self.until_relaxing.saturating_sub(spent);
            // Small random models have their answers at once, and are to be strengthened all the same.
            let is_answered = (has_solution || ending.is_ok()) && !cfg!(test);
            if let Some(left) = &mut self.until_strengthening {
                *left = if is_answered { STRENGTHENING_DELAY } else { *left - spent };
            }
            if !matches!(ending, Err(Stopped::Budget)) || query.budget == Some(0) {
                return ending;
            }
            if self.until_strengthening.take_if(|left| *left == 0).is_some() {
                query.charge(self.strengthen(query.stop)? / STEPS_PER_UNIT);
            }
            if self.relaxation.is_none() && self.until_relaxing == 0 {
                let is_fact = |bit| self.core.as_ref().is_some_and(|core| core.is_fact(bit));
                let relaxation = Relaxation::new(&self.encoding.model, &mut self.encoder, &is_fact, query.stop)?;
                self.until_relaxing = self.relaxation.insert(relaxation).first_wait() / STEPS_PER_UNIT;
            }
            if is_relaxing && self.until_relaxing == 0 {
                let spent = self.relax(query.stop)? / STEPS_PER_UNIT + 1;
                query.charge(spent);
                self.relaxations += 1;
                self.until_relaxing = spent * self.relaxations;
            }
        }
    }

    /// Looks for one solution in which the bits hold.
    pub fn solve_assuming(&mut self, bits: Vec<Bit>, query: &mut Query) -> Result<Reply, Stopped> {
        let (encoding, mut values) = (self.encoding.clone(), vec![]);
        let ending = self.solve(&mut Path::assuming(bits), query, &mut |state| {
            values = encoding.values(state);
            Response { exclusion: Exclusion::None, halts: true }
        })?;
        Ok(match ending {
            Ending::Halted => Reply::Solution(values),
            Ending::Core(core) => Reply::Clash(core.into_iter().collect()),
        })
    }

    fn search(&mut self, path: &mut Path, query: &mut Query, observer: &mut Observer) -> Result<Ending, Stopped> {
        let core = self.core(query.stop)?;
        let (ending, variables) = (core.solve(path, query, observer), core.variables());
        self.encoder.formula.skip_to(variables);
        ending
    }

    /// Gives the steps that it took.
    fn strengthen(&mut self, stop: &Stop) -> Result<u64, Stopped> {
        let before = self.encoder.formula.variables();
        let work = self.encoder.strengthen(&self.encoding.model, stop);
        self.own_bits += self.encoder.formula.variables() - before;
        work
    }

    /// Gives the relaxation a turn, and gives the steps that it took.
    fn relax(&mut self, stop: &Stop) -> Result<u64, Stopped> {
        let (Some(relaxation), mut work) = (&mut self.relaxation, 0) else { return Ok(0) };
        if let Some((propagator, leaning)) = relaxation.advance(&mut work, stop)? {
            self.surrogates += 1;
            let core = self.core(stop)?;
            core.add_propagator(propagator, None);
            core.lean_towards(&leaning);
        }
        Ok(work)
    }

    /// Conflicts, decisions and propagations so far.
    pub fn counts(&self) -> [u64; 3] {
        let counts = self.core.as_ref().map_or([0; 3], Core::counts);
        std::array::from_fn(|at| self.earlier_counts[at] + counts[at])
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        let Encoding { encoder, clauses, globals, .. } = &*self.encoding;
        let sizes = [("bits", encoder.formula.variables()), ("clauses", clauses.len()), ("propagators", globals.len())];
        let counts = ["conflicts", "decisions", "propagations"].into_iter().zip(self.counts());
        sizes
            .into_iter()
            .map(|(name, size)| (name, size as u64))
            .chain(counts)
            .chain([("surrogates", self.surrogates)])
            .collect()
    }
}

fn load(encoding: &Encoding, stop: &Stop) -> Result<Core, Stopped> {
    let mut core = Core::new(encoding.encoder.formula.variables(), &encoding.clauses, stop)?;
    add_globals(&mut core, &encoding.model, &encoding.encoder, &encoding.globals, stop)?;
    Ok(core)
}
