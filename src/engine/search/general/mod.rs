//! The method that suits every model: domains on a trail, a propagator for each constraint, depth-first search.

mod brancher;
mod layout;
mod network;
mod probe;
mod propagators;
mod split;
mod store;
mod tree;

pub use store::Store;

use super::run::Meter;
use crate::model::{Lit, Model, Test, Var};
use crate::stop::{Stop, Stopped};
use brancher::Brancher;
use network::{Mark, Network};

#[derive(Clone)]
pub struct General {
    network: Network,
    root: Mark,
    brancher: Brancher,
    branches: Vec<tree::Branch>,
    /// Assumptions that the domains cannot hold, as they remove a value from the middle of an interval.
    gaps: Vec<Lit>,
}

impl General {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(model: &Model, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if model.variables.iter().any(|variable| variable.domain.is_empty()) {
            return Ok(None);
        }
        let mut network = Network::new(model, stop)?;
        if !network.assume(&[], &mut Meter::unlimited(stop))? {
            return Ok(None);
        }
        let (root, brancher) = (network.mark(), Brancher::new(model, &network));
        Ok(Some(Self { network, root, brancher, branches: vec![], gaps: vec![] }))
    }

    pub fn store(&self) -> &Store {
        &self.network.store
    }

    /// Whether the variable is open, and every constraint on it holds whatever value it takes.
    pub fn is_loose(&self, var: Var) -> bool {
        !self.store().is_fixed(var) && self.network.is_free(var)
    }

    /// Whether the domains say less than the facts assumed.
    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// Goes back to the root and assumes these facts instead. `false` is a conflict.
    pub fn start(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        self.network.undo(self.root);
        self.gaps.clear();
        self.gaps
            .extend(facts.iter().filter(|fact| fact.test == Test::IsNot && !self.network.store.is_listed(fact.var)));
        self.network.assume(facts, meter)
    }
}
