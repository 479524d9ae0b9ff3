//! The core, loaded with a model's encoding, and asked about the model's literals.

use crate::cnf::{Bit, Clauses, Encoder, Global, Integer};
use crate::engine::core::{CAPACITY, Core, Trail};
use crate::engine::propagators::{propagator, rank};
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use std::sync::Arc;

/// Calls add bits, for switches and for literals on wide variables. Past this many, or as many as the model has, it
/// pays to start afresh.
const ADDED_BITS: usize = 5000;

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
        let mut globals = std::mem::take(&mut encoder.globals);
        globals.sort_by_key(|(_, global)| rank(global));
        let clauses = encoder.formula.take_clauses();
        Ok(Arc::new(Self { model: model.clone(), clauses, globals, encoder }))
    }

    pub fn integers(&self) -> &[Integer] {
        &self.encoder.integers
    }

    /// The value of each variable in a complete assignment.
    pub fn values(&self, trail: &Trail) -> Vec<i64> {
        self.integers().iter().map(|integer| integer.read(|bit| trail.holds(bit)).unwrap_or_default()).collect()
    }
}

pub struct Session {
    pub encoding: Arc<Encoding>,
    encoder: Encoder,
    /// Loaded when first needed.
    core: Option<Core>,
    earlier_counts: [u64; 3],
}

impl Session {
    pub fn new(encoding: Arc<Encoding>) -> Self {
        let encoder = encoding.encoder.clone();
        Self { encoding, encoder, core: None, earlier_counts: [0; 3] }
    }

    /// Starts afresh, without the bits that calls have added, if they are too many, and says whether it did.
    pub fn tidy(&mut self) -> bool {
        let original = self.encoding.encoder.formula.variables();
        let overgrown = self.encoder.formula.variables() > original + original.max(ADDED_BITS);
        if overgrown {
            *self = Self { earlier_counts: self.counts(), ..Self::new(self.encoding.clone()) };
        }
        overgrown
    }

    pub fn bits(&mut self, lits: &[Lit]) -> Vec<Bit> {
        lits.iter().map(|&lit| self.encoder.bit(lit)).collect()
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
        core.grow(self.encoder.formula.variables());
        std::mem::take(&mut self.encoder.formula.clauses).iter().for_each(|clause| core.add_clause(clause));
        Ok(core)
    }

    fn counts(&self) -> [u64; 3] {
        let counts = self.core.as_ref().map_or([0; 3], Core::counts);
        std::array::from_fn(|at| self.earlier_counts[at] + counts[at])
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        let Encoding { encoder, clauses, globals, .. } = &*self.encoding;
        let sizes = [("bits", encoder.formula.variables()), ("clauses", clauses.len()), ("propagators", globals.len())];
        let counts = ["conflicts", "decisions", "propagations"].into_iter().zip(self.counts());
        sizes.into_iter().map(|(name, size)| (name, size as u64)).chain(counts).collect()
    }
}

fn load(encoding: &Encoding, stop: &Stop) -> Result<Core, Stopped> {
    let (mut propagators, integers) = (vec![], encoding.integers().into());
    for (constraint, global) in &encoding.globals {
        stop.check()?;
        propagators.push(propagator(global, *constraint, &encoding.model, &integers));
    }
    Core::new(encoding.encoder.formula.variables(), &encoding.clauses, propagators, stop)
}
