//! Decides between layers and the usual method.

use super::{Shared, Strategy};
use crate::engine::search::layers::{Plan, System};
use crate::engine::search::run::{Cut, Estimate, Harvest, MILLISECOND, Meter};
use crate::model::{Lit, Test};
use crate::stop::Stopped;
use std::sync::Arc;

/// The most steps spent on improving the order of the layers.
pub const PLANNING_STEPS: u64 = 30 * MILLISECOND;
/// Layers are planned only if the usual method would take more than this many trials.
const WORTH_TRIALS: f64 = 4.0;
/// Planning and sampling may each take one part in this many of the search that they are for.
const SHARE: f64 = 16.0;

#[derive(Clone, Default)]
pub struct Choice {
    /// Layers that are expected to beat the usual method.
    pub plan: Option<Arc<Plan>>,
    pub usual: Option<Estimate>,
}

impl Strategy {
    /// Whether the facts are of the kind that `split` gives where there may be layers.
    pub(super) fn are_halves(&self, facts: &[Lit]) -> bool {
        let objective = self.shared.model.objective;
        facts.iter().all(|fact| matches!(fact.test, Test::AtMost | Test::Above) && Some(fact.var) != objective)
    }

    /// The choice for the whole model, if it also serves under these facts.
    pub(super) fn choice_of_whole(&mut self, facts: &[Lit], meter: &Meter) -> Result<Option<Choice>, Stopped> {
        if self.shared.trial.is_none() {
            return Ok(Some(Choice::default()));
        } else if !self.are_halves(facts) {
            return Ok(None);
        }
        if self.shared.whole.get().is_none() {
            let meter = &mut Meter::unlimited(meter.stop());
            let choice = match self.try_usual(&[], meter, &mut Harvest::counting(None)) {
                Ok(Some(_)) => self.choose(&[], PLANNING_STEPS, meter)?,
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

    /// Plans layers for the domains that the facts leave, and compares them with the usual method.
    pub(super) fn choose(&mut self, facts: &[Lit], effort: u64, meter: &mut Meter) -> Result<Choice, Stopped> {
        let Shared { model, kernels, trial: Some(trial), .. } = &*self.shared else { return Ok(Choice::default()) };
        let is_described = self.general.start(facts, meter)? && !self.general.has_gaps();
        let Some(system) = is_described.then(|| System::new(model, self.general.store())).flatten() else {
            return Ok(Choice::default());
        };
        if !kernels.compares {
            return Ok(Choice { plan: Plan::new(system, effort, kernels.vectors, meter)?.map(Arc::new), usual: None });
        }
        let mut usual = match &mut self.options {
            Some(kernel) => {
                kernel.start(facts);
                kernel.estimate(meter)?
            }
            None => self.general.estimate(*trial / 2, meter)?,
        };
        if usual.steps < WORTH_TRIALS * *trial as f64 {
            return Ok(Choice { plan: None, usual: Some(usual) });
        }
        let plan = Plan::new(system, effort.min((usual.steps / SHARE) as u64), kernels.vectors, meter)?;
        // A few descents tend to miss the bulk of a tree, so the general method has to win on a longer sample.
        if self.options.is_none() && plan.as_ref().is_some_and(|plan| usual.steps < plan.estimate.steps) {
            usual = self.general.estimate(PLANNING_STEPS.min((usual.steps / SHARE) as u64), meter)?;
        }
        Ok(Choice { plan: plan.filter(|plan| plan.estimate.steps < usual.steps).map(Arc::new), usual: Some(usual) })
    }
}
