//! The method that suits every model: domains on a trail, a propagator for each constraint, depth-first search.

mod brancher;
mod descent;
mod layout;
mod network;
mod probe;
mod propagators;
mod store;

pub use descent::Descent;
pub use store::Store;

use super::run::Meter;
use super::split::{Outline, log2_in_256ths};
use crate::model::{Lit, Model, Test, Var};
use crate::stop::{Stop, Stopped};
use brancher::{Brancher, lower_half};
use network::{Mark, Network};

#[derive(Clone)]
pub struct General {
    network: Network,
    root: Mark,
    brancher: Brancher,
    /// Assumptions that the domains cannot hold, as they remove a value from the middle of an interval.
    gaps: Vec<Lit>,
}

impl General {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(model: &Model, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if model.variables.iter().any(|variable| variable.domain.is_empty()) {
            return Ok(None);
        }
        let Some(mut network) = Network::new(model, stop)? else { return Ok(None) };
        let (root, brancher) = (network.mark(), Brancher::new(model, &network));
        Ok(Some(Self { network, root, brancher, gaps: vec![] }))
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

    /// Under further facts, halves one of `vars`: the first that is open if they are `ranked`, and otherwise the one
    /// with the fewest values for its constraints.
    pub fn outline(
        &mut self,
        facts: &[Lit],
        vars: &[Var],
        ranked: bool,
        meter: &mut Meter,
    ) -> Result<Option<Outline>, Stopped> {
        meter.spend(vars.len() as u64)?;
        let mark = self.network.mark();
        let outline = self.network.assume(facts, meter)?.then(|| {
            let store = &self.network.store;
            let mut open = vars.iter().copied().filter(|&var| !store.is_fixed(var));
            let bulk = open.clone().map(|var| log2_in_256ths(store.size(var))).sum();
            let score = |&var: &Var| store.size(var).saturating_mul(1024) / (self.network.degree(var) as u64 + 1);
            let half = if ranked { open.next() } else { open.min_by_key(score) }.map(|var| lower_half(store, var));
            Outline { bulk, branches: half.into_iter().flat_map(|half| [vec![half], vec![!half]]).collect() }
        });
        self.network.undo(mark);
        Ok(outline)
    }

    /// Goes back to the root and assumes these facts instead. `false` is a conflict.
    pub fn start(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        Ok(self.impose_afresh(facts) && self.network.assume(&[], meter)?)
    }

    /// The same, but it propagates only until the meter would pause. It is then fit only to have its domains read.
    pub fn start_briefly(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        Ok(self.impose_afresh(facts) && self.network.propagate(meter, meter.pause)? != Some(false))
    }

    fn impose_afresh(&mut self, facts: &[Lit]) -> bool {
        self.network.undo(self.root);
        self.gaps.clear();
        self.gaps
            .extend(facts.iter().filter(|fact| fact.test == Test::IsNot && !self.network.store.is_listed(fact.var)));
        self.network.impose(facts)
    }
}
