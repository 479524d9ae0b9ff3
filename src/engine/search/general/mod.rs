//! The method that suits every model: depth-first search on the core, with learning off.

mod brancher;
mod descent;
mod guide;
mod probe;
mod rows;

pub use descent::Descent;
pub use guide::Guide;
pub use rows::Wanted;

use super::run::Meter;
use super::split::{Outline, log2_in_256ths};
use crate::engine::core::{Core, Step, Store};
use crate::engine::loading;
use crate::model::{Lit, Model, Test, Var};
use crate::stop::{Stop, Stopped};
use brancher::{Brancher, lower_half};

#[derive(Clone)]
pub struct General {
    core: Core,
    brancher: Brancher,
    /// Only a [`Descent`] heeds it.
    guide: Option<Box<dyn Guide>>,
    /// Assumptions that the domains cannot hold, as they remove a value from the middle of an interval.
    gaps: Vec<Lit>,
}

impl General {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(model: &Model, stop: &Stop) -> Result<Option<Self>, Stopped> {
        if model.variables.iter().any(|variable| variable.domain.is_empty()) {
            return Ok(None);
        }
        let mut core = loading::for_backtracking(model, stop)?;
        let is_alive = !core.is_refuted() && assume(&mut core, &[], &mut Meter::unlimited(stop))?;
        Ok(is_alive.then(|| Self { brancher: Brancher::new(model, &core), core, guide: None, gaps: vec![] }))
    }

    /// It is then fit only for a [`Descent`].
    #[must_use]
    pub fn guided<G: Guide + 'static>(mut self, make: impl FnOnce(&mut Store) -> G) -> Self {
        self.guide = Some(Box::new(make(self.core.store_mut())));
        self
    }

    /// Runs the guide and the core in turn, and answers as [`propagate`] does.
    #[inline]
    fn settle(&mut self, meter: &mut Meter) -> Result<Option<bool>, Stopped> {
        let Some(guide) = &mut self.guide else { return propagate(&mut self.core, meter, meter.pause) };
        loop {
            let outcome = guide.propagate(self.core.store_mut());
            meter.spend(std::mem::take(&mut self.core.store_mut().steps))?;
            if outcome.is_err() || !self.core.impose(&[]) {
                return Ok(Some(false));
            }
            let before = meter.steps;
            let outcome = propagate(&mut self.core, meter, meter.pause)?;
            if outcome != Some(true) || meter.steps == before {
                return Ok(outcome);
            }
        }
    }

    pub fn store(&self) -> &Store {
        self.core.store()
    }

    /// Whether the variable is open, and every constraint on it holds whatever value it takes.
    pub fn is_loose(&self, var: Var) -> bool {
        !self.store().is_fixed(var) && self.core.is_free(var)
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
        let mark = self.core.open_level();
        let outline = assume(&mut self.core, facts, meter)?.then(|| {
            let store = self.core.store();
            let mut open = vars.iter().copied().filter(|&var| !store.is_fixed(var));
            let bulk = open.clone().map(|var| log2_in_256ths(store.size(var))).sum();
            let score = |&var: &Var| store.size(var).saturating_mul(1024) / (self.core.degree(var) as u64 + 1);
            let half = if ranked { open.next() } else { open.min_by_key(score) }.map(|var| lower_half(store, var));
            Outline { bulk, branches: half.into_iter().flat_map(|half| [vec![half], vec![!half]]).collect() }
        });
        self.core.backtrack(mark);
        Ok(outline)
    }

    /// Goes back to the root and assumes these facts instead. `false` is a conflict.
    pub fn start(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        Ok(self.impose_afresh(facts) && assume(&mut self.core, &[], meter)?)
    }

    /// The same, but it propagates only until the meter would pause. It is then fit only to have its domains read.
    pub fn start_briefly(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
        Ok(self.impose_afresh(facts) && propagate(&mut self.core, meter, meter.pause)? != Some(false))
    }

    fn impose_afresh(&mut self, facts: &[Lit]) -> bool {
        self.core.backtrack(0);
        self.core.open_level();
        self.gaps.clear();
        self.gaps
            .extend(facts.iter().filter(|fact| fact.test == Test::IsNot && !self.core.store().is_listed(fact.var)));
        self.core.impose(facts)
    }
}

/// Says whether the core came to rest without a conflict. `None` if the meter reached `pause` first; it can then go on.
#[inline]
fn propagate(core: &mut Core, meter: &mut Meter, pause: u64) -> Result<Option<bool>, Stopped> {
    let step = core.propagate(pause.saturating_sub(meter.steps), meter.stop());
    meter.spend(core.take_work())?;
    Ok((step != Step::Paused).then_some(step == Step::Quiet))
}

/// Imposes the facts and propagates. After `false`, which is a conflict, the level must be undone.
fn assume(core: &mut Core, facts: &[Lit], meter: &mut Meter) -> Result<bool, Stopped> {
    Ok(core.impose(facts) && propagate(core, meter, u64::MAX)? == Some(true))
}
