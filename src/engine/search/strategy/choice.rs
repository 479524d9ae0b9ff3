//! Decides between layers and the usual method.

use super::{Shared, Strategy, turns};
use crate::engine::search::layers::{Plan, System};
use crate::engine::search::run::{Cut, Estimate, Harvest, MILLISECOND, Meter};
use crate::model::{Lit, Test};
use crate::stop::Stopped;
use std::sync::Arc;

/// The most steps spent on improving the order of the layers.
pub const PLANNING_STEPS: u64 = 30 * MILLISECOND;
/// Layers that take fewer steps than this many trials are run without sampling the general method, which is costly.
const SURE_TRIALS: f64 = 512.0;

#[derive(Clone, Default)]
pub struct Choice {
    /// Layers that are expected to beat the usual method.
    pub plan: Option<Arc<Plan>>,
    pub usual: Option<Estimate>,
}

impl Strategy {
    /// The choice for the whole model, if it also serves under these facts: as when `split` gave them.
    pub(super) fn choice_of_whole(&mut self, facts: &[Lit], meter: &Meter) -> Result<Option<Choice>, Stopped> {
        let objective = self.shared.model.objective;
        let halves = |fact: &Lit| matches!(fact.test, Test::AtMost | Test::Above) && Some(fact.var) != objective;
        if self.shared.trial.is_none() {
            return Ok(Some(Choice::default()));
        } else if !facts.iter().all(halves) {
            return Ok(None);
        }
        if self.shared.whole.get().is_none() {
            let meter = &mut Meter::unlimited(meter.stop());
            let choice = match self.try_usual(&[], meter, &mut Harvest::counting(None)) {
                Err(Cut::Paused) => self.choose(&[], PLANNING_STEPS, meter)?,
                Err(Cut::Stopped(reason)) => return Err(reason),
                _ => Choice::default(),
            };
            self.shared.whole.get_or_init(|| choice);
        }
        let serves = |plan: &Arc<Plan>| {
            let leading = plan.leading();
            facts.iter().all(|fact| leading.contains(&fact.var))
        };
        Ok(self.shared.whole.get().filter(|choice| choice.plan.as_ref().is_none_or(serves)).cloned())
    }

    /// Counts with the usual method for the length of a trial.
    pub(super) fn try_usual(&mut self, facts: &[Lit], meter: &mut Meter, tally: &mut Harvest) -> Result<(), Cut> {
        let trial = self.shared.trial.unwrap_or(u64::MAX);
        let Some(kernel) = &mut self.options else {
            return turns::run_general(&mut self.general, facts, trial, meter, tally);
        };
        kernel.start(facts);
        meter.pause_after(trial);
        kernel.resume(meter, tally)
    }

    /// Plans layers for the domains that the facts leave, and compares them with the usual method.
    pub(super) fn choose(&mut self, facts: &[Lit], effort: u64, meter: &mut Meter) -> Result<Choice, Stopped> {
        let Shared { model, kernels, trial: Some(trial), .. } = &*self.shared else { return Ok(Choice::default()) };
        let is_described = self.general.start(facts, meter)? && !self.general.has_gaps();
        let Some(system) = is_described.then(|| System::new(model, self.general.store())).flatten() else {
            return Ok(Choice::default());
        };
        let Some(plan) = Plan::new(system, effort, kernels.vectors, meter)? else { return Ok(Choice::default()) };
        let usual = match &mut self.options {
            _ if !kernels.compares => None,
            Some(kernel) => {
                kernel.start(facts);
                Some(kernel.estimate(meter)?)
            }
            None if plan.estimate.steps < SURE_TRIALS * *trial as f64 => None,
            None => Some(self.general.estimate(meter)?),
        };
        // Of a search that will never end only the first solutions matter, and looking ahead finds those sooner.
        let is_better = |usual: Estimate| {
            plan.estimate.steps < usual.steps && !(plan.estimate.is_endless() && self.options.is_some())
        };
        Ok(Choice { plan: usual.is_none_or(is_better).then(|| Arc::new(plan)), usual })
    }
}
