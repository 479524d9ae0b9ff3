//! Chooses a method for each call. The choice depends only on the model and the call, never on earlier calls.

use super::general::General;
use super::layers::{Plan, System};
use super::options;
use super::run::{Cut, Estimate, Harvest, Kernel, Meter, STEPS_PER_UNIT};
use super::vector::Vectors;
use crate::model::{Lit, Model, Role, Test, Var};
use crate::stop::Stopped;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

const MILLISECOND: u64 = 1000 * STEPS_PER_UNIT;
/// A search may take this many steps, times the square of its unknowns, before planning layers is worth its cost.
const TRIAL_STEPS: u64 = 64;
/// The most steps spent on improving the order of the layers.
const PLANNING_STEPS: u64 = 40 * MILLISECOND;
/// Layers that take fewer steps than this many trials are run without estimating the other methods.
const SURE_TRIALS: f64 = 128.0;
/// A kernel runs this long before the general method first gets a turn, and then ever four times as long.
const FIRST_TURN: u64 = 8 * MILLISECOND;
/// The general method's turn is one part in this many of the kernel's.
const TURN_SHARE: u64 = 8;
/// A listing that takes fewer steps than this for each solution is held up by its reader, and not by the search.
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
    whole: OnceLock<Option<Arc<Layered>>>,
}

/// Layers that are expected to beat the usual method.
struct Layered {
    plan: Plan,
    usual: Option<Estimate>,
}

/// The *usual* method is the kernel for options if the model suits it, and otherwise the general one.
pub struct Strategy {
    shared: Arc<Shared>,
    general: General,
    options: Option<Box<dyn Kernel>>,
}

impl Strategy {
    pub fn new(model: Model, general: General, kernels: Kernels) -> Self {
        let suits_kernels = model.variables.iter().all(|variable| variable.role != Role::Hidden);
        let options =
            (suits_kernels && kernels.options).then(|| options::Prepared::new(&model, general.store())).flatten();
        let unknowns = System::may_fit(&model, general.store()).filter(|_| suits_kernels && kernels.layers);
        let trial =
            unknowns.map(|unknowns| u64::from(kernels.compares) * TRIAL_STEPS * (unknowns as u64).max(12).pow(2));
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
        let (layered, assumed) = if let Some(whole) = self.choice_of_whole(facts, meter)? {
            (whole, facts)
        } else {
            let mut tally = harvest.tally();
            match self.try_usual(facts, meter, &mut tally) {
                Err(Cut::Paused) => (self.choose(facts, PLANNING_STEPS, meter)?, &[][..]),
                Err(Cut::Stopped(reason)) => return Err(reason.into()),
                _ if harvest.only_counts() || tally.found == 0 => return harvest.add(tally.found),
                _ => (None, facts),
            }
        };
        let lists = !harvest.only_counts();
        let is_dense = |usual: Estimate| usual.steps < STEPS_PER_LISTED * usual.solutions;
        let layered = layered.filter(|layered| !(lists && layered.usual.is_some_and(is_dense)));
        if let Some(mut kernel) = layered.and_then(|layered| layered.plan.kernel(lists, self.shared.kernels.vectors)) {
            kernel.start(assumed);
            take_turns(&mut *kernel, &mut self.general, facts, meter, harvest)
        } else if let Some(kernel) = &mut self.options {
            kernel.start(facts);
            take_turns(&mut **kernel, &mut self.general, facts, meter, harvest)
        } else {
            run_general(&mut self.general, facts, u64::MAX, meter, harvest)
        }
    }

    /// Reaps ever better solutions. While layers suit the problem of beating the best so far, they find each next one.
    pub fn improve(&mut self, facts: &[Lit], meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let Some(objective) = self.shared.model.objective else { return self.explore(facts, meter, harvest) };
        let (mut facts, mut turn) = (facts.to_vec(), self.shared.trial.unwrap_or(u64::MAX));
        let (given, vectors) = (facts.len(), self.shared.kernels.vectors);
        let mut layers: Option<Box<dyn Kernel>> = None;
        loop {
            let (mut best, mut taken, stops_at_first) = (None, Ok(()), layers.is_some());
            let mut note = |values: &[i64]| {
                (best, taken) = (Some(values[objective as usize]), harvest.take(values));
                if taken.is_err() || stops_at_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let outcome = if let Some(kernel) = &mut layers {
                kernel.start(&[]);
                take_turns(&mut **kernel, &mut self.general, &facts, meter, &mut Harvest::listing(&mut note))
            } else if self.general.start(&facts, meter)? {
                meter.pause_after(turn);
                turn = turn.max(1).saturating_mul(8);
                self.general.improve(objective, meter, &mut Harvest::listing(&mut note))
            } else {
                Ok(())
            };
            taken?;
            if matches!(outcome, Ok(()) | Err(Cut::Stopped(_))) || best == Some(i64::MIN) {
                return outcome;
            }
            if let Some(best) = best {
                facts.truncate(given);
                facts.push(Lit::at_most(objective, best - 1));
            }
            let is_narrow = |general: &General| general.store().size(objective) <= 256;
            layers = self
                .choose(&facts, 0, meter)?
                .filter(|_| is_narrow(&self.general))
                .and_then(|layered| layered.plan.kernel(true, vectors));
        }
    }

    pub fn split(&mut self, facts: &[Lit], parts: usize, meter: &mut Meter) -> Result<Vec<Vec<Lit>>, Stopped> {
        let leading = self.choice_of_whole(facts, meter)?.flatten().map(|layered| layered.plan.leading());
        let visible = (0..).zip(&self.shared.model.variables).filter(|(_, variable)| variable.role == Role::Visible);
        let (ranked, mut vars) = (leading.is_some(), leading.unwrap_or_default());
        let rest: Vec<Var> = visible.map(|(var, _)| var).filter(|var| !vars.contains(var)).collect();
        vars.extend(rest);
        if self.general.start(facts, meter)? { self.general.split(&vars, ranked, parts, meter) } else { Ok(vec![]) }
    }

    /// The choice for the whole model, if it also serves under these facts: as when `split` gave them.
    #[expect(clippy::option_option, reason = "the choice itself is whether to use layers")]
    fn choice_of_whole(&mut self, facts: &[Lit], meter: &Meter) -> Result<Option<Option<Arc<Layered>>>, Stopped> {
        let shared = self.shared.clone();
        let halves =
            |fact: &Lit| matches!(fact.test, Test::AtMost | Test::Above) && Some(fact.var) != shared.model.objective;
        if shared.trial.is_none() {
            return Ok(Some(None));
        } else if !facts.iter().all(halves) {
            return Ok(None);
        }
        if shared.whole.get().is_none() {
            let meter = &mut Meter::unlimited(meter.stop());
            let choice = match self.try_usual(&[], meter, &mut Harvest::counting(None)) {
                Err(Cut::Paused) => self.choose(&[], PLANNING_STEPS, meter)?,
                Err(Cut::Stopped(reason)) => return Err(reason),
                _ => None,
            };
            shared.whole.get_or_init(|| choice);
        }
        let serves = |layered: &Arc<Layered>| {
            let leading = layered.plan.leading();
            facts.iter().all(|fact| leading.contains(&fact.var))
        };
        Ok(shared.whole.get().cloned().filter(|choice| choice.as_ref().is_none_or(serves)))
    }

    fn try_usual(&mut self, facts: &[Lit], meter: &mut Meter, tally: &mut Harvest) -> Result<(), Cut> {
        let trial = self.shared.trial.unwrap_or(u64::MAX);
        let Some(kernel) = &mut self.options else { return run_general(&mut self.general, facts, trial, meter, tally) };
        kernel.start(facts);
        meter.pause_after(trial);
        kernel.resume(meter, tally)
    }

    /// Plans layers for the domains that the facts leave, and compares them with the usual method.
    fn choose(&mut self, facts: &[Lit], effort: u64, meter: &mut Meter) -> Result<Option<Arc<Layered>>, Stopped> {
        let Shared { model, kernels, trial: Some(trial), .. } = &*self.shared else { return Ok(None) };
        if !self.general.start(facts, meter)? || self.general.has_gaps() {
            return Ok(None);
        }
        let Some(system) = System::new(model, self.general.store()) else { return Ok(None) };
        let Some(plan) = Plan::new(system, effort, kernels.vectors, meter)? else { return Ok(None) };
        let usual = match &mut self.options {
            _ if !kernels.compares => None,
            Some(kernel) => {
                kernel.start(facts);
                Some(kernel.estimate(meter)?)
            }
            None if plan.estimate.steps < SURE_TRIALS * *trial as f64 => None,
            None => Some(self.general.estimate(meter)?),
        };
        Ok(usual.is_none_or(|usual| plan.estimate.steps < usual.steps).then(|| Arc::new(Layered { plan, usual })))
    }
}

fn run_general(
    general: &mut General,
    facts: &[Lit],
    steps: u64,
    meter: &mut Meter,
    harvest: &mut Harvest,
) -> Result<(), Cut> {
    meter.pause_after(steps);
    if general.start(facts, meter)? { general.explore(meter, harvest) } else { Ok(()) }
}

/// Runs a kernel that has been started. Until it finds a solution, the general method gets short turns: with its
/// restarts and stronger pruning it can finish where a kernel is lost in a barren subtree.
fn take_turns(
    kernel: &mut dyn Kernel,
    general: &mut General,
    facts: &[Lit],
    meter: &mut Meter,
    harvest: &mut Harvest,
) -> Result<(), Cut> {
    let mut turn = FIRST_TURN;
    loop {
        meter.pause_after(if harvest.found == 0 { turn } else { u64::MAX });
        match kernel.resume(meter, harvest) {
            Err(Cut::Paused) if harvest.found > 0 => continue,
            Err(Cut::Paused) => {}
            outcome => return outcome,
        }
        match run_general(general, facts, turn / TURN_SHARE, meter, harvest) {
            Err(Cut::Paused) => harvest.found = 0,
            outcome => return outcome,
        }
        turn = turn.saturating_mul(4);
    }
}
