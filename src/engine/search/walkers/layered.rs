//! Layers, where samples say that they beat the usual method. They are planned roughly at first, and with care once
//! the search has proved long.

use super::{LAYERS_RATE, pieces};
use crate::engine::method::Goal;
use crate::engine::search::layers::{HOPELESS_STEPS, Plan};
use crate::engine::search::prepared::{Choice, LEAST_ORDERS, PLANNING_STEPS, ROUGH_PLANNING};
use crate::engine::search::run::{Cut, Estimate, Harvest, Kernel, Meter};
use crate::engine::search::searcher::{Piece, Setting, Walker};
use crate::model::Lit;
use crate::stop::Stopped;
use std::sync::Arc;

/// A search with this much left is worth planning with care.
const LONG: f64 = 16.0 * ROUGH_PLANNING as f64;
/// Care brings little unless so many orders can be tried.
const CAREFUL_ORDERS: u64 = 32;
/// A listing that takes fewer steps than this for each solution is held up by its reader, who gains from the usual
/// method's order: there, one solution differs little from the last.
const STEPS_PER_LISTED: f64 = 64.0;

#[derive(Default)]
pub struct Layered {
    plan: Option<Arc<Plan>>,
    /// A plan that was made under the facts has taken them in. One that was made before must be told them.
    untold: Vec<Lit>,
    kernel: Option<Box<dyn Kernel>>,
    /// The effort of the next plan, if there is to be one.
    next_effort: Option<u64>,
    least_steps: u64,
    whole: Option<Estimate>,
    steps: u64,
}

impl Layered {
    /// The plan, unless the usual method has other things in its favour.
    fn worth_running(choice: Choice, on: Setting) -> Option<Arc<Plan>> {
        let is_dense = |usual: Estimate| usual.steps < STEPS_PER_LISTED * usual.solutions;
        let lists_densely = matches!(on.task.goal, Goal::List(_)) && choice.usual.is_some_and(is_dense);
        // Of a long search often only the first solutions are wanted, and options reach those sooner.
        let is_hasty = on.task.goal != Goal::Count(None) && on.prepared.suits_options();
        let is_lost = |plan: &Plan| plan.estimate.solutions == 0.0 && plan.estimate.steps > HOPELESS_STEPS;
        choice.plan.filter(|plan| !(lists_densely || is_hasty && plan.estimate.is_long() || is_lost(plan)))
    }

    fn take_up(&mut self, on: Setting, meter: &mut Meter) -> Result<(), Cut> {
        let Setting { prepared, task, .. } = on;
        let least_steps = LEAST_ORDERS / 2 * prepared.order_steps.ok_or(Cut::Unsuited)?;
        *self = Self { next_effort: Some(ROUGH_PLANNING), least_steps, ..Self::default() };
        if !task.facts.is_empty()
            && let Some(whole) = prepared.choice_of_whole(&task.facts, meter.stop())?
        {
            *self = Self { plan: Self::worth_running(whole, on), untold: task.facts.clone(), ..Self::default() };
            let kernel = self.kernel(on)?;
            let whole = kernel.estimate(meter)?;
            kernel.start(&task.facts);
            self.whole = Some(whole);
        }
        Ok(())
    }

    /// The steps before a careful plan. Where solutions are scarce, other methods may well finish first.
    fn patience(&self) -> u64 {
        if self.whole.is_some_and(|whole| whole.solutions > 0.0) { 2 * ROUGH_PLANNING } else { PLANNING_STEPS }
    }

    fn kernel(&mut self, on: Setting) -> Result<&mut Box<dyn Kernel>, Cut> {
        if self.kernel.is_none() {
            let lists = !matches!(on.task.goal, Goal::Count(_));
            self.kernel = self.plan.as_ref().and_then(|plan| plan.kernel(lists, on.prepared.kernels.vectors));
            self.kernel.iter_mut().for_each(|kernel| kernel.start(&self.untold));
        }
        self.kernel.as_mut().ok_or(Cut::Unsuited)
    }

    /// A plan that would be done before the present one.
    fn better_plan(&self, effort: u64, on: Setting, meter: &mut Meter) -> Result<(Option<Arc<Plan>>, bool), Stopped> {
        let choice = on.prepared.choose(&on.task.facts, effort, meter)?;
        let best = choice.plan.as_ref().map(|plan| plan.estimate).or(choice.usual);
        let has_orders = on.prepared.order_steps.is_some_and(|steps| steps < PLANNING_STEPS / CAREFUL_ORDERS);
        let may_improve = has_orders && best.is_some_and(|best| (LONG..HOPELESS_STEPS).contains(&best.steps));
        let left = self.estimate(0).map_or(f64::INFINITY, |left| left.steps);
        Ok((Self::worth_running(choice, on).filter(|plan| plan.estimate.steps < left), may_improve))
    }
}

impl Walker for Layered {
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        if on.task.is_new && !on.task.is_part {
            self.take_up(on, meter)?;
        }
        // A listing that began again would repeat itself.
        let may_restart = harvest.found == 0 || harvest.only_counts();
        let is_due = self.plan.is_none() || may_restart && self.steps >= self.patience();
        if let Some(effort) = self.next_effort.filter(|_| is_due) {
            if meter.pause < self.least_steps {
                return Err(Cut::Paused);
            }
            let (plan, may_improve) = self.better_plan(effort, on, meter)?;
            self.next_effort = (effort < PLANNING_STEPS && may_improve).then_some(PLANNING_STEPS);
            if let Some(plan) = plan {
                (self.whole, self.steps, self.least_steps, harvest.found) = (Some(plan.estimate), 0, 0, 0);
                (self.plan, self.kernel) = (Some(plan), None);
            } else if self.plan.is_none() && self.next_effort.is_some() {
                self.least_steps = 4 * PLANNING_STEPS;
                return Err(Cut::Paused);
            }
        }
        let before = meter.steps;
        let outcome = self.kernel(on)?.resume(meter, harvest);
        self.steps += meter.steps - before;
        outcome
    }

    fn least_steps(&self) -> u64 {
        self.least_steps
    }

    fn free(&mut self) {
        *self = Self::default();
    }

    fn rate(&self) -> u64 {
        LAYERS_RATE
    }

    fn estimate(&self, _: u128) -> Option<Estimate> {
        self.whole.map(|whole| whole.after(self.steps))
    }

    /// By the first levels, so that all the parts run the one program.
    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped> {
        let planning = &mut Meter::unlimited(meter.stop());
        let better = self.next_effort.map(|effort| self.better_plan(effort, on, planning)).transpose()?;
        let (lists, vectors) = (!matches!(on.task.goal, Goal::Count(_)), on.prepared.kernels.vectors);
        (meter.steps, meter.pause) = (planning.steps, meter.pause.saturating_add(planning.steps));
        let better = better.and_then(|better| better.0).filter(|plan| plan.kernel(lists, vectors).is_some());
        let Some(plan) = better.or(self.plan.clone()) else { return Ok(vec![]) };
        let division = on.prepared.split_by(&on.task.facts, parts, (&plan.leading(), true), meter)?;
        Ok(pieces(division, |facts| Self {
            plan: Some(plan.clone()),
            untold: [&self.untold, facts].concat(),
            ..Self::default()
        }))
    }
}
