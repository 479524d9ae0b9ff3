//! The cheapest plans and their number, by a sweep from the start and perhaps another from the goal.
//!
//! Let `f` and `b` be the two horizons. A plan that costs at most `f + b` leaves the expanded part of the forward
//! sweep exactly once, at a state whose cost and paths are final in the backward sweep. Those states give the count.
//!
//! A layer is looked through for meetings before it is expanded. If all moves cost the same, that is done as its states
//! are found, and the first meeting is then on a cheapest plan.

use super::code::{Bank, LANES, Stepper};
use super::estimate::Estimator;
use super::orbits::{Group, Orbits};
use super::packing::Packed;
use super::paths::{Paths, Place};
use super::planner::{Ends, Finding, Planner, Sweeper};
use super::shard::Node;
use super::space::Space;
use super::spares::Spares;
use super::sweep::{Graph, Sweep, too_costly};
use super::turn::Turn;
use super::{Context, Method, Reach, Step, Visitor, walk};
use crate::diagnostic::Halt;
use crate::engine::workers;
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What it takes to look for a state in the other sweep, and to go on to another layer.
const FINDING_TICKS: u64 = 16;
const LAYER_TICKS: u64 = 200;
/// The nodes that one thread looks at for each state of the context's patience.
const SCANNED_TOGETHER: usize = 16;

pub struct Layered<S> {
    space: Arc<Space>,
    orbits: Orbits<S>,
    /// Lower bounds, and the cost of the cheapest plans.
    within: Option<(Estimator, u64)>,
    ahead: Sweep<S>,
    /// Without it, the goal is tested on each layer.
    behind: Option<(Arc<Stepper>, Sweep<S>)>,
    /// The cheapest plans seen.
    best: Option<Meeting<S>>,
    goal_banks: Spares<Bank>,
    ticks: u64,
    /// The depth and the ticks at which they had last grown fourfold, and the time before.
    milestones: [(u64, u64); 2],
}

/// The plans of one cost through some states, and one of those.
struct Meeting<S> {
    cost: u64,
    /// `None` if they are [uncounted](Paths::Uncounted).
    plans: Option<BigUint>,
    state: S,
}

impl<S> Meeting<S> {
    fn join(self, best: &mut Option<Self>) {
        match best {
            Some(best) if best.cost == self.cost => best.plans = best.plans.take().zip(self.plans).map(|(a, b)| a + b),
            Some(best) if best.cost < self.cost => {}
            _ => *best = Some(self),
        }
    }
}

impl<S: Packed> Layered<S> {
    pub fn new(space: &Arc<Space>, group: &Group, within: Option<(Estimator, u64)>) -> Result<Self, Halt> {
        let (orbits, mut ahead) = (Orbits::new(group, &space.layout), Sweep::new());
        ahead.add_source(orbits.representative(&space.start()), Paths::Few(Place::NOWHERE, 1))?;
        let (space, goal_banks, milestones) = (space.clone(), Spares::new(), [(0, 1); 2]);
        Ok(Layered { space, orbits, within, ahead, behind: None, best: None, goal_banks, ticks: 0, milestones })
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep<S>> {
        [&self.ahead].into_iter().chain(self.behind.as_ref().map(|(_, sweep)| sweep))
    }

    fn upper(&self) -> Option<u64> {
        self.best.as_ref().map(|best| best.cost)
    }

    fn depth(&self) -> u64 {
        let depth = self.sweeps().filter_map(Sweep::horizon).fold(0, |sum: u64, (cost, _)| sum.saturating_add(cost));
        depth.min(self.upper().unwrap_or(u64::MAX))
    }

    /// Goes on with the layer that is begun, or else with the smaller of the two next ones.
    fn advance(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        let mut go_back = self.behind.as_ref().is_some_and(|(_, behind)| behind.is_amid_a_layer());
        if !go_back && !self.ahead.is_amid_a_layer() {
            let behind = self.behind.as_ref().map_or(Some((0, usize::MAX)), |(_, behind)| behind.horizon());
            let Some((ahead, behind)) = self.ahead.horizon().zip(behind) else {
                return Ok(Some(Finding::NoPlan(self.method())));
            };
            go_back = behind.1 < ahead.1;
            turn.spend(LAYER_TICKS);
            self.look_for_meetings(go_back, turn)?;
            if self.upper() == Some(self.depth()) {
                return self.conclude(turn).map(Some);
            } else if self.ticks / 4 >= self.milestones[0].1 {
                self.milestones = [(self.depth(), self.ticks), self.milestones[0]];
            }
        }
        let (space, orbits, within) = (&*self.space, &self.orbits, self.within.as_ref().map(|it| (&it.0, it.1)));
        let (stepper, sweep) = match &mut self.behind {
            Some((backward, behind)) if go_back => (&**backward, behind),
            _ => (&space.forward, &mut self.ahead),
        };
        sweep.expand(&Graph { space, stepper, orbits, within, counts: turn.needs_all }, turn)?;
        if space.one_cost.is_some() {
            self.look_for_meetings(go_back, turn)?;
            if self.best.is_some() && !turn.needs_all && self.is_large(turn.context) {
                return Ok(self.one(turn.context)?.map(|plan| Finding::Plan(plan, self.method(), None)));
            }
        }
        Ok(None)
    }

    fn is_large(&self, context: &Context) -> bool {
        self.ahead.states() > context.tuning.patience
    }

    /// Looks at what is new in one sweep's next layer.
    fn look_for_meetings(&mut self, back: bool, turn: &mut Turn) -> Result<(), Halt> {
        let sweep = self.behind.as_mut().filter(|_| back).map_or(&mut self.ahead, |behind| &mut behind.1);
        let (seen, mut best) = (sweep.see_next_layer(), self.best.take());
        let sweep = self.behind.as_ref().filter(|_| back).map_or(&self.ahead, |behind| &behind.1);
        let layer = sweep.layers().next().map(|(cost, layer)| (cost, &layer[seen..]));
        let outcome = layer.map_or(Ok(()), |layer| self.meetings(back, layer, &mut best, turn));
        self.best = best;
        outcome
    }

    fn conclude(&mut self, turn: &mut Turn) -> Result<Finding, Halt> {
        let mut best = None;
        for layer in self.ahead.layers().take(if self.behind.is_some() { usize::MAX } else { 1 }) {
            self.meetings(false, layer, &mut best, turn)?;
        }
        self.best = best;
        Ok(self
            .best
            .as_ref()
            .map_or(Finding::NoPlan(self.method()), |best| Finding::Swept(best.cost, best.plans.clone())))
    }

    /// Adds the plans through some nodes of one cost that are goals, or that the other sweep has seen.
    fn meetings(
        &self,
        back: bool,
        (cost, places): (u64, &[Place]),
        best: &mut Option<Meeting<S>>,
        turn: &mut Turn,
    ) -> Result<(), Halt> {
        let (context, behind) = (turn.context, self.behind.as_ref().map(|(_, sweep)| sweep));
        let (near, far) = behind.filter(|_| back).map_or((&self.ahead, behind), |behind| (behind, Some(&self.ahead)));
        let scan = |places: &[Place]| {
            let mut best = None;
            for places in places.chunks(LANES) {
                context.stop.check()?;
                let nodes: Vec<&Node<S>> = near.nodes(places, cost).map(|(_, node)| node).collect();
                match far {
                    Some(far) => self.add_meetings(&nodes, far, &mut best)?,
                    None => self.add_goals(&nodes, &mut best)?,
                }
            }
            Ok::<_, Halt>(best)
        };
        turn.spend(places.len() as u64 * far.map_or(self.space.goal.ticks(), |_| FINDING_TICKS));
        let pieces = places.chunks((context.tuning.patience as usize * SCANNED_TOGETHER).max(1));
        for found in workers::map(context.threads, pieces, scan) {
            found?.into_iter().for_each(|meeting| meeting.join(best));
        }
        Ok(())
    }

    fn add_meetings(&self, nodes: &[&Node<S>], far: &Sweep<S>, best: &mut Option<Meeting<S>>) -> Result<(), Halt> {
        for (node, other) in nodes.iter().filter_map(|node| Some((node, far.find(&node.state)?))) {
            // Both counts are totals over the orbit, and every state in it has as many ways on to the goal.
            let plans = node.paths.exact().zip(other.paths.exact()).map(|(a, b)| a * b / self.orbits.size(&node.state));
            let cost = node.cost.checked_add(other.cost).ok_or_else(too_costly)?;
            Meeting { cost, plans, state: node.state.clone() }.join(best);
        }
        Ok(())
    }

    fn add_goals(&self, nodes: &[&Node<S>], best: &mut Option<Meeting<S>>) -> Result<(), Halt> {
        let (goal, states) = (&self.space.goal, nodes.iter().map(|node| node.state.as_ref()).collect::<Vec<_>>());
        let mut add = |at: usize| {
            Meeting { cost: nodes[at].cost, plans: nodes[at].paths.exact(), state: nodes[at].state.clone() }.join(best);
        };
        self.goal_banks.with(|| goal.bank(LANES), |bank| goal.select(&states, bank, &self.space, &mut add))
    }

    /// Visits the cheapest plans in order. With a trail of nodes back to the start, only those that follow it.
    fn visit(&self, trail: Option<&[&Node<S>]>, context: &Context, visit: &mut Visitor) -> Result<(), Halt> {
        let (Some(best), Some((horizon, _))) = (&self.best, self.ahead.horizon()) else { return Ok(()) };
        let mut bank = self.space.goal.bank(1);
        let mut may_pass = |state: &S, cost: u64| match (&self.behind, trail) {
            (_, Some(trail)) if cost <= trail[0].cost => {
                trail.binary_search_by(|node| cost.cmp(&node.cost)).is_ok_and(|at| trail[at].state == *state)
            }
            (Some((_, behind)), _) if cost >= horizon || trail.is_some() => {
                behind.find(state).is_some_and(|node| node.cost.checked_add(cost) == Some(best.cost))
            }
            (None, _) if cost >= best.cost => {
                cost == best.cost && self.space.goal.holds(state.as_ref(), &mut bank, &self.space).unwrap_or(false)
            }
            _ => self.ahead.find(state).is_some_and(|node| node.cost == cost),
        };
        let mut admit = |state: &S, cost| Some(self.orbits.representative(state)).filter(|key| may_pass(key, cost));
        walk::plans(&self.space, best.cost, &mut admit, &context.stop, visit)
    }
}

impl<S: Packed> Planner for Layered<S> {
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        loop {
            let (before, finding) = (turn.spent, self.advance(turn)?);
            self.ticks += turn.spent - before;
            if finding.is_some() || turn.left() == 0 {
                return Ok(finding);
            }
        }
    }

    fn reach(&self) -> Reach {
        let (states, bytes) = (self.sweeps().map(Sweep::states).sum(), self.sweeps().map(Sweep::bytes).sum());
        Reach { depth: self.depth(), cheapest: self.upper(), states, bytes }
    }
}

impl<S: Packed> Sweeper for Layered<S> {
    fn turn_back(&mut self, Ends { goals, backward }: &Ends) -> Result<(), Halt> {
        let mut behind = Sweep::new();
        for goal in goals.iter().map(|goal| self.orbits.representative(&self.space.layout.pack(goal))) {
            if behind.find(&goal).is_none() {
                let paths = Paths::from_nowhere(self.orbits.size(&goal));
                behind.add_source(goal, paths)?;
            }
        }
        self.behind = Some((backward.clone(), behind));
        Ok(())
    }

    fn method(&self) -> Method {
        match (&self.within, &self.behind) {
            (Some(_), _) => Method::Bounded,
            (None, Some(_)) => Method::BothEnds,
            (None, None) => Method::Forward,
        }
    }

    /// The work is taken to grow with the depth as it lately has.
    fn ticks_to_reach(&self, cost: u64) -> f64 {
        let (depth, (earlier_depth, earlier_ticks)) = (self.depth(), self.milestones[1]);
        let spans = (cost.saturating_sub(depth) as f64 / depth.saturating_sub(earlier_depth).max(1) as f64).min(8.0);
        let growth = (self.ticks as f64 / earlier_ticks as f64).max(1.0);
        (0..spans as u32).fold(self.ticks as f64, |ticks, _| ticks * growth) * (1.0 + spans.fract() * (growth - 1.0))
    }

    /// Finding the first plan in order may mean going through the whole sweep again.
    fn one(&self, context: &Context) -> Result<Option<Vec<Step>>, Halt> {
        let last = self.best.as_ref().filter(|_| self.is_large(context)).and_then(|best| self.ahead.find(&best.state));
        let earlier =
            |node: &&Node<S>| Some(node.paths.from()).filter(|&it| it != Place::NOWHERE).map(|it| self.ahead.node(it));
        let (trail, mut found): (Vec<_>, _) = (std::iter::successors(last, earlier).collect(), None);
        self.visit(last.map(|_| &trail[..]), context, &mut |plan| {
            found = Some(plan.to_vec());
            Ok(ControlFlow::Break(()))
        })?;
        Ok(found)
    }

    fn list(&self, context: &Context, visit: &mut Visitor) -> Result<(), Halt> {
        self.visit(None, context, visit)
    }
}
