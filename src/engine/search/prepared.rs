//! What all the methods of search share on one model, and the questions that need no search to answer.

use super::general::General;
use super::houses::{self, Housed};
use super::layers::{Plan, System};
use super::loose::Loose;
use super::run::{Estimate, MILLISECOND, Meter};
use super::split::split;
use super::vector::Vectors;
use super::{options, presolve};
use crate::model::{Lit, Model, Role, Test, Var};
use crate::stop::{Stop, Stopped};
use std::sync::{Arc, Mutex, OnceLock};

/// The most steps spent on improving the order of the layers, and the most before a search has proved long.
pub const PLANNING_STEPS: u64 = 30 * MILLISECOND;
pub const ROUGH_PLANNING: u64 = 2 * MILLISECOND;
/// What one order costs to try grows with the pairs of unknowns and with the constraints.
const ORDER_STEPS_PER_PAIR: usize = 64;
const ORDER_STEPS_PER_CONSTRAINT: usize = 256;
/// Fewer unknowns cost as much as this many.
const ORDER_UNKNOWNS: usize = 12;
/// The orders that a plan tries at least.
pub const LEAST_ORDERS: u64 = 4;
/// The most steps spent on narrowing, as bounds may creep for ever.
const NARROWING_STEPS: u64 = 20 * MILLISECOND;
/// Planning and sampling may each take one part in this many of the search that they are for.
const SHARE: f64 = 16.0;

/// Which kernels may be used. Tests narrow it, so that small models reach every method.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Kernels {
    pub vectors: Vectors,
    pub options: bool,
    pub houses: bool,
    pub layers: bool,
    /// Whether layers have to earn their place by an estimate.
    pub compares: bool,
}

/// What is made by the first method to ask for it, while others wait. If that is stopped, the next tries again.
struct OnDemand<T> {
    making: Mutex<()>,
    made: OnceLock<Option<T>>,
}

impl<T> OnDemand<T> {
    fn new() -> Self {
        Self { making: Mutex::default(), made: OnceLock::new() }
    }

    fn get(&self, make: impl FnOnce() -> Result<Option<T>, Stopped>) -> Result<Option<&T>, Stopped> {
        if self.made.get().is_none() {
            let _alone = self.making.lock();
            if self.made.get().is_none() {
                _ = self.made.set(make()?);
            }
        }
        Ok(self.made.get().and_then(Option::as_ref))
    }
}

/// A model, which is prepared by the first method to need it.
pub struct Source {
    model: Arc<Model>,
    kernels: Kernels,
    prepared: OnDemand<Prepared>,
}

pub struct Prepared {
    /// Presolved.
    pub model: Model,
    pub kernels: Kernels,
    /// At the root. It is never run, only copied.
    pub general: General,
    pub loose: Loose,
    options: Option<options::Prepared>,
    /// The steps that it takes to try one order of layers, if the model may suit them.
    pub order_steps: Option<u64>,
    housed: OnDemand<Housed>,
    /// The choice for the whole model, which shards of it reuse.
    whole: OnceLock<Choice>,
}

/// Between layers and the *usual* method, which is options if the model suits them and otherwise the general one.
#[derive(Clone, Default)]
pub struct Choice {
    /// Layers that are expected to beat the usual method.
    pub plan: Option<Arc<Plan>>,
    pub usual: Option<Estimate>,
}

impl Source {
    pub fn new(model: &Arc<Model>) -> Arc<Self> {
        Self::with(
            model,
            Kernels { vectors: Vectors::chosen(), options: true, houses: true, layers: true, compares: true },
        )
    }

    pub(super) fn with(model: &Arc<Model>, kernels: Kernels) -> Arc<Self> {
        Arc::new(Self { model: model.clone(), kernels, prepared: OnDemand::new() })
    }

    pub(super) fn may_suit_houses(&self) -> bool {
        self.kernels.houses && houses::may_suit(&self.model)
    }

    /// `None` if propagation alone shows that the model has no solution.
    pub(super) fn prepared(&self, stop: &Stop) -> Result<Option<&Prepared>, Stopped> {
        self.prepared.get(|| Prepared::new(&self.model, self.kernels, stop))
    }

    /// A model with the same variables and solutions, which says the same in fewer and larger constraints.
    pub fn presolved(&self, stop: &Stop) -> Result<Option<&Model>, Stopped> {
        Ok(self.prepared(stop)?.map(|prepared| &prepared.model))
    }

    /// The same, with the domains that propagation leaves under the facts. `None` if they conflict.
    pub fn narrowed(&self, facts: &[Lit], stop: &Stop) -> Result<Option<Model>, Stopped> {
        let Some(prepared) = self.prepared(stop)? else { return Ok(None) };
        let (mut general, mut model) = (prepared.general.clone(), prepared.model.under(facts));
        if !general.start_briefly(facts, &mut Meter::new(NARROWING_STEPS, stop))? {
            return Ok(None);
        }
        for (var, variable) in (0..).zip(&mut model.variables) {
            variable.domain = variable.domain.intersection(&general.store().to_set(var));
        }
        Ok(Some(model))
    }

    /// The variables that layers would take first, if they suit the model.
    pub fn leading(&self, facts: &[Lit], stop: &Stop) -> Result<Vec<Var>, Stopped> {
        let Some(prepared) = self.prepared(stop)? else { return Ok(vec![]) };
        let choice = prepared.choose(facts, ROUGH_PLANNING, &mut Meter::unlimited(stop))?;
        Ok(choice.plan.map(|plan| plan.leading()).unwrap_or_default())
    }

    /// Further facts about visible variables that divide the solutions into about so many disjoint parts. They depend
    /// only on the model and the arguments.
    pub fn split(&self, facts: &[Lit], parts: usize, stop: &Stop) -> Result<Vec<Vec<Lit>>, Stopped> {
        let (Some(prepared), meter) = (self.prepared(stop)?, &mut Meter::unlimited(stop)) else { return Ok(vec![]) };
        if prepared.order_steps.is_none() {
            return prepared.split_for_options(facts, parts, meter);
        }
        // All the parts can then run the one program.
        let leading = prepared.choice_of_whole(facts, stop)?.and_then(|whole| whole.plan).map(|plan| plan.leading());
        let (is_ranked, mut vars) = (leading.is_some(), leading.unwrap_or_default());
        let rest: Vec<Var> = prepared.visible().filter(|var| !vars.contains(var)).collect();
        vars.extend(rest);
        prepared.split_by(facts, parts, (&vars, is_ranked), meter)
    }
}

impl Prepared {
    fn new(model: &Model, kernels: Kernels, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let model = presolve::simplify(model, stop)?;
        let Some(general) = General::new(&model, stop)? else { return Ok(None) };
        let suits_kernels = model.variables.iter().all(|variable| variable.role != Role::Hidden);
        let options =
            (suits_kernels && kernels.options).then(|| options::Prepared::new(&model, general.store(), stop)).flatten();
        let unknowns = System::may_fit(&model, general.store()).filter(|_| suits_kernels && kernels.layers);
        let order_steps = unknowns.map(|unknowns| {
            let pairs = unknowns.max(ORDER_UNKNOWNS).pow(2);
            let steps = ORDER_STEPS_PER_PAIR * pairs + ORDER_STEPS_PER_CONSTRAINT * model.constraints.len();
            if kernels.compares { steps as u64 } else { 0 }
        });
        // If the flag was raised, it may lack a kernel that the model suits.
        stop.check()?;
        let loose = Loose::new(&model, &general);
        Ok(Some(Self {
            model,
            kernels,
            general,
            loose,
            options,
            order_steps,
            housed: OnDemand::new(),
            whole: OnceLock::new(),
        }))
    }

    /// A new kernel for options, if the model suits them.
    pub fn options(&self) -> Option<Box<dyn options::Search>> {
        self.options.as_ref().map(|options| options.kernel(self.kernels.vectors))
    }

    /// `None` if the model has no houses to speak of.
    pub fn housed(&self, stop: &Stop) -> Result<Option<&Housed>, Stopped> {
        self.housed.get(|| Housed::new(&self.model, self.general.store(), stop))
    }

    pub fn suits_options(&self) -> bool {
        self.options.is_some()
    }

    pub fn visible(&self) -> impl Iterator<Item = Var> {
        (0..).zip(&self.model.variables).filter(|(_, variable)| variable.role == Role::Visible).map(|(var, _)| var)
    }

    /// Halves the variables again and again: in their order if they are ranked, and otherwise the most constrained.
    pub fn split_by(
        &self,
        facts: &[Lit],
        parts: usize,
        (vars, is_ranked): (&[Var], bool),
        meter: &mut Meter,
    ) -> Result<Vec<Vec<Lit>>, Stopped> {
        let mut general = self.general.clone();
        if !general.start(facts, meter)? {
            return Ok(vec![]);
        }
        split(parts, meter, |more, meter| general.outline(more, vars, is_ranked, meter))
    }

    /// Divides as a search over options would, if it can, which halving a tiling's cells is far from.
    pub fn split_for_options(&self, facts: &[Lit], parts: usize, meter: &mut Meter) -> Result<Vec<Vec<Lit>>, Stopped> {
        if let Some(mut kernel) = self.options() {
            let division = split(parts, meter, |more, meter| kernel.outline(&[facts, more].concat(), meter))?;
            if 2 * division.len() > parts || meter.steps >= meter.pause {
                return Ok(division);
            }
        }
        self.split_by(facts, parts, (&self.visible().collect::<Vec<_>>(), false), meter)
    }

    /// The choice for the whole model, if the facts are of the kind that [`Source::split`] gives and it serves there.
    pub fn choice_of_whole(&self, facts: &[Lit], stop: &Stop) -> Result<Option<Choice>, Stopped> {
        let is_half = |it: &Lit| matches!(it.test, Test::AtMost | Test::Above) && Some(it.var) != self.model.objective;
        if !facts.iter().all(is_half) {
            return Ok(None);
        } else if self.whole.get().is_none() {
            _ = self.whole.set(self.choose(&[], PLANNING_STEPS, &mut Meter::unlimited(stop))?);
        }
        let serves = |plan: &Arc<Plan>| {
            let leading = plan.leading();
            facts.iter().all(|fact| leading.contains(&fact.var))
        };
        Ok(self.whole.get().filter(|choice| choice.plan.as_ref().is_none_or(serves)).cloned())
    }

    /// Plans layers for the domains that the facts leave, and compares them with the usual method.
    pub fn choose(&self, facts: &[Lit], effort: u64, meter: &mut Meter) -> Result<Choice, Stopped> {
        let (Some(order_steps), vectors) = (self.order_steps, self.kernels.vectors) else {
            return Ok(Choice::default());
        };
        meter.spend(order_steps / 2)?;
        let mut general = self.general.clone();
        let is_described = general.start(facts, meter)? && !general.has_gaps();
        let Some(system) = is_described.then(|| System::new(&self.model, general.store())).flatten() else {
            return Ok(Choice::default());
        };
        if !self.kernels.compares {
            return Ok(Choice { plan: Plan::new(system, effort, vectors, meter)?.map(Arc::new), usual: None });
        }
        let mut usual = match self.options() {
            Some(mut kernel) => {
                kernel.start(facts);
                kernel.estimate(meter)?
            }
            None => general.estimate(order_steps / 2, meter)?,
        };
        if usual.steps < (LEAST_ORDERS * order_steps) as f64 {
            return Ok(Choice { plan: None, usual: Some(usual) });
        }
        let plan = Plan::new(system, effort.min((usual.steps / SHARE) as u64), vectors, meter)?;
        // A few descents tend to miss the bulk of a tree, so the general method has to win on a longer sample.
        if !self.suits_options() && plan.as_ref().is_some_and(|plan| usual.steps < plan.estimate.steps) {
            usual = general.estimate(effort.max(ROUGH_PLANNING).min((usual.steps / SHARE) as u64), meter)?;
        }
        Ok(Choice { plan: plan.filter(|plan| plan.estimate.steps < usual.steps).map(Arc::new), usual: Some(usual) })
    }
}
