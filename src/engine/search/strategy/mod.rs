//! Chooses a method for each call. The choice depends only on the model and the call, never on earlier calls.
//!
//! The *usual* method is the kernel for options if the model suits it, and otherwise the general one. Layers take
//! over when a short trial of the usual method does not finish, and samples say that they will be quicker.

mod choice;
mod improve;
mod trial;
mod turns;

use super::general::General;
use super::layers::{Plan, System};
use super::options;
use super::run::{Cut, Estimate, Harvest, Meter};
use super::split::split;
use super::vector::Vectors;
use crate::model::{Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use choice::{Choice, PLANNING_STEPS};
use std::sync::{Arc, OnceLock};
use trial::Shown;
use turns::take_turns;

/// A trial takes about what one order costs to plan, which grows with the pairs of unknowns and with the constraints.
const TRIAL_STEPS_PER_PAIR: usize = 64;
const TRIAL_STEPS_PER_CONSTRAINT: usize = 256;
/// Fewer unknowns get as long a trial as this many.
const TRIAL_UNKNOWNS: usize = 12;
/// The least that a plan costs.
const PLAN_TRIALS: u64 = 4;
/// A listing that takes fewer steps than this for each solution is held up by its reader, who gains from the usual
/// method's order: there, one solution differs little from the last.
const STEPS_PER_LISTED: f64 = 64.0;

/// Which kernels may be used. Tests narrow it, so that small models reach every method.
#[derive(Clone, Copy)]
pub struct Kernels {
    pub vectors: Vectors,
    pub options: bool,
    pub layers: bool,
    /// Whether layers have to earn their place by a trial and an estimate.
    pub compares: bool,
}

/// What all forks share.
struct Shared {
    model: Model,
    kernels: Kernels,
    options: Option<options::Prepared>,
    /// The steps of a trial, if the model may suit layers.
    trial: Option<u64>,
    /// The choice for the whole model, which its parts reuse.
    whole: OnceLock<Choice>,
}

pub struct Strategy {
    shared: Arc<Shared>,
    general: General,
    options: Option<Box<dyn options::Search>>,
}

impl Strategy {
    /// If the flag is raised, it may lack a kernel that the model suits.
    pub fn new(model: Model, general: General, kernels: Kernels, stop: &Stop) -> Self {
        let suits_kernels = model.variables.iter().all(|variable| variable.role != Role::Hidden);
        let options =
            (suits_kernels && kernels.options).then(|| options::Prepared::new(&model, general.store(), stop)).flatten();
        let unknowns = System::may_fit(&model, general.store()).filter(|_| suits_kernels && kernels.layers);
        let trial = unknowns.map(|unknowns| {
            let pairs = unknowns.max(TRIAL_UNKNOWNS).pow(2);
            let steps = TRIAL_STEPS_PER_PAIR * pairs + TRIAL_STEPS_PER_CONSTRAINT * model.constraints.len();
            if kernels.compares { steps as u64 } else { 0 }
        });
        Self::sharing(Arc::new(Shared { model, kernels, options, trial, whole: OnceLock::new() }), general)
    }

    fn sharing(shared: Arc<Shared>, general: General) -> Self {
        Self { options: shared.options.as_ref().map(|options| options.kernel(shared.kernels.vectors)), shared, general }
    }

    pub fn fork(&self) -> Self {
        Self::sharing(self.shared.clone(), self.general.clone())
    }

    /// Reaps every solution in which the facts hold.
    pub fn explore(&mut self, facts: &[Lit], meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        // The plan of the whole is charged to no call, so one with a small budget must not set it off.
        let is_brief = facts.is_empty() && self.shared.trial.is_some_and(|trial| !meter.affords(PLAN_TRIALS * trial));
        if is_brief && harvest.only_counts() {
            return self.run(Choice::default(), facts, facts, meter, harvest);
        }
        // A part of a long search, or the whole of one, is unlikely to end within a trial.
        let skips_trial = self.are_halves(facts) && (harvest.wants_all() || !facts.is_empty());
        let mut shown = Shown::default();
        if self.shared.trial.is_some() && !skips_trial {
            let Some(tried) = self.try_usual(facts, meter, harvest)? else { return Ok(()) };
            shown = tried;
        }
        // A listing cannot go on without the plan, as its order must not depend on the budget.
        if is_brief {
            return Err(Stopped::Budget.into());
        }
        // A plan made under the facts has taken them in. One made for the whole model must be told them.
        let (choice, untold) = match self.choice_of_whole(facts, meter)? {
            Some(whole) => (whole, facts),
            None => (self.choose(facts, PLANNING_STEPS, meter)?, &[][..]),
        };
        shown.skip_in(harvest, |harvest| self.run(choice, facts, untold, meter, harvest))
    }

    fn run(
        &mut self,
        choice: Choice,
        facts: &[Lit],
        untold: &[Lit],
        meter: &mut Meter,
        harvest: &mut Harvest,
    ) -> Result<(), Cut> {
        let lists = !harvest.only_counts();
        let is_dense = |usual: Estimate| usual.steps < STEPS_PER_LISTED * usual.solutions;
        // Of a long search often only the first solutions are wanted, and options reach those sooner.
        let is_hasty = !harvest.wants_all() && self.options.is_some();
        let is_passed_over =
            |plan: &Plan| lists && choice.usual.is_some_and(is_dense) || is_hasty && plan.estimate.is_long();
        if let Some(plan) = choice.plan.filter(|plan| !is_passed_over(plan))
            && let Some(mut kernel) = plan.kernel(lists, self.shared.kernels.vectors)
        {
            kernel.start(untold);
            take_turns(&mut *kernel, Some(plan.estimate), &mut self.general, facts, meter, harvest)
        } else if let Some(kernel) = &mut self.options {
            kernel.start(facts);
            take_turns(&mut **kernel, choice.usual, &mut self.general, facts, meter, harvest)
        } else {
            turns::run_general(&mut self.general, facts, u64::MAX, meter, harvest)
        }
    }

    /// Where there are layers, it divides by their first levels, so that all parts can run the one program. Where
    /// there can only be options, it divides as their search would, which halving a tiling's cells is far from.
    pub fn split(&mut self, facts: &[Lit], parts: usize, meter: &mut Meter) -> Result<Vec<Vec<Lit>>, Stopped> {
        if let (Some(kernel), None) = (&mut self.options, self.shared.trial) {
            let division = split(parts, |more| kernel.outline(&[facts, more].concat(), meter))?;
            if 2 * division.len() > parts {
                return Ok(division);
            }
        }
        let leading = self.choice_of_whole(facts, meter)?.and_then(|whole| whole.plan).map(|plan| plan.leading());
        let visible = (0..).zip(&self.shared.model.variables).filter(|(_, variable)| variable.role == Role::Visible);
        let (ranked, mut vars) = (leading.is_some(), leading.unwrap_or_default());
        let rest: Vec<Var> = visible.map(|(var, _)| var).filter(|var| !vars.contains(var)).collect();
        vars.extend(rest);
        if !self.general.start(facts, meter)? {
            return Ok(vec![]);
        }
        split(parts, |more| self.general.outline(more, &vars, ranked, meter))
    }
}
