//! The cheapest plans and their number, by a sweep from the start and perhaps another from the goal.
//!
//! Let `f` and `b` be the two horizons. A plan that costs at most `f + b` leaves the expanded part of the forward
//! sweep exactly once, at a state whose cost and paths are final in the backward sweep. Those states give the count.

use super::code::Stepper;
use super::estimate::Estimator;
use super::orbits::{Group, Orbits};
use super::packing::Packed;
use super::paths::{Paths, Place};
use super::planner::{Ends, Finding, Planner, Sweeper, Turn};
use super::space::Space;
use super::sweep::{Graph, Sweep, too_costly};
use super::{Context, Method, Reach, Visitor, walk};
use crate::diagnostic::Halt;
use crate::engine::workers;
use num_bigint::BigUint;
use std::sync::Arc;

/// What it takes to look for a state in the other sweep, and to go on to another layer.
const FINDING_TICKS: u64 = 16;
const LAYER_TICKS: u64 = 200;
/// The nodes that one thread looks at for each state of the context's patience.
const SCANNED_TOGETHER: usize = 8;

pub struct Layered<S> {
    space: Arc<Space>,
    orbits: Orbits<S>,
    /// Lower bounds, and the cost of the cheapest plans.
    within: Option<(Estimator, u64)>,
    ahead: Sweep<S>,
    /// Without it, the goal is tested on each layer.
    behind: Option<(Arc<Stepper>, Sweep<S>)>,
    /// The cheapest plans seen.
    best: Option<Meeting>,
    ticks: u64,
    /// The depth and the ticks at which they had last grown fourfold, and the time before.
    milestones: [(u64, u64); 2],
}

/// The plans of one cost through some nodes, and the place of one of those in its sweep.
struct Meeting {
    cost: u64,
    plans: BigUint,
    place: Place,
}

fn cheaper(best: Option<Meeting>, other: Meeting) -> Option<Meeting> {
    Some(match best {
        Some(best) if best.cost == other.cost => Meeting { plans: best.plans + other.plans, ..best },
        Some(best) if best.cost < other.cost => best,
        _ => other,
    })
}

impl<S: Packed> Layered<S> {
    pub fn new(space: &Arc<Space>, group: &Group, within: Option<(Estimator, u64)>) -> Result<Self, Halt> {
        let (orbits, mut ahead) = (Orbits::new(group, &space.layout), Sweep::new());
        ahead.add_source(orbits.representative(&space.start()), Paths::Few(Place::NOWHERE, 1))?;
        let (space, milestones) = (space.clone(), [(0, 1); 2]);
        Ok(Layered { space, orbits, within, ahead, behind: None, best: None, ticks: 0, milestones })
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
            self.best = self.meetings(go_back, 1, turn)?.into_iter().fold(self.best.take(), cheaper);
            let depth = self.depth();
            if self.upper() == Some(depth) {
                self.best = self.meetings(false, usize::MAX, turn)?;
                let swept = |best: &Meeting| Finding::Swept(best.cost, best.plans.clone());
                return Ok(Some(self.best.as_ref().map_or(Finding::NoPlan(self.method()), swept)));
            }
            if self.ticks / 4 >= self.milestones[0].1 {
                self.milestones = [(depth, self.ticks), self.milestones[0]];
            }
        }
        let (space, orbits, within) = (&*self.space, &self.orbits, self.within.as_ref().map(|it| (&it.0, it.1)));
        let (stepper, sweep) = match &mut self.behind {
            Some((backward, behind)) if go_back => (&**backward, behind),
            _ => (&space.forward, &mut self.ahead),
        };
        sweep.expand(&Graph { space, stepper, orbits, within }, turn).map(|()| None)
    }

    /// The cheapest plans through the states in one sweep's first open layers that the other has seen.
    fn meetings(&self, back: bool, layers: usize, turn: &mut Turn) -> Result<Option<Meeting>, Halt> {
        let (space, context, behind) = (&*self.space, turn.context, self.behind.as_ref().map(|(_, sweep)| sweep));
        let (near, far, layers) = match behind {
            Some(behind) if back => (behind, Some(&self.ahead), layers),
            _ => (&self.ahead, behind, if behind.is_some() { layers } else { 1 }),
        };
        let scan = |(cost, places): (u64, &[Place])| {
            context.stop.check()?;
            let (mut best, mut registers) = (None, if far.is_some() { vec![] } else { space.goal.registers() });
            for (place, node) in near.nodes(places, cost) {
                if let Some(other) = far.and_then(|far| far.find(&node.state)) {
                    // Both counts are totals over the orbit, and every state in it has as many ways on to the goal.
                    let plans = node.paths.exact() * other.paths.exact() / self.orbits.size(&node.state);
                    best = cheaper(
                        best,
                        Meeting { cost: cost.checked_add(other.cost).ok_or_else(too_costly)?, plans, place },
                    );
                } else if far.is_none() && space.goal.holds(node.state.as_ref(), &mut registers, space)? {
                    best = cheaper(best, Meeting { cost, plans: node.paths.exact(), place });
                }
            }
            Ok::<_, Halt>(best)
        };
        let (mut best, size) = (None, (context.tuning.patience as usize * SCANNED_TOGETHER).max(1));
        for (cost, layer) in near.layers().take(layers) {
            turn.spend(LAYER_TICKS + layer.len() as u64 * far.map_or(space.goal.ticks(), |_| FINDING_TICKS));
            for found in workers::map(context.threads, layer.chunks(size).map(|places| (cost, places)), scan) {
                best = found?.into_iter().fold(best, cheaper);
            }
        }
        Ok(best)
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
        let spans = cost.saturating_sub(depth) as f64 / depth.saturating_sub(earlier_depth).max(1) as f64;
        let growth = (self.ticks as f64 / earlier_ticks as f64).max(1.0);
        self.ticks as f64
            * ((0..spans.ceil().min(64.0) as u32).fold(1.0, |total, _| total * growth) - 1.0)
            * spans.min(1.0)
    }

    fn visit(&self, all: bool, context: &Context, visit: &mut Visitor) -> Result<(), Halt> {
        let (Some(best), Some((horizon, _))) = (&self.best, self.ahead.horizon()) else { return Ok(()) };
        // Finding the first plan in order may mean going through the whole sweep again.
        let trail = (!all && self.ahead.states() > context.tuning.patience).then(|| {
            let earlier = |&place: &Place| Some(self.ahead.node(place).paths.from()).filter(|&it| it != Place::NOWHERE);
            std::iter::successors(Some(best.place), earlier).map(|place| self.ahead.node(place)).collect::<Vec<_>>()
        });
        let mut registers = self.space.goal.registers();
        let mut may_pass = |state: &S, cost: u64| match (&self.behind, &trail) {
            (Some((_, behind)), _) if cost >= horizon => {
                behind.find(state).is_some_and(|node| node.cost.checked_add(cost) == Some(best.cost))
            }
            (None, _) if cost >= best.cost => {
                cost == best.cost && self.space.goal.holds(state.as_ref(), &mut registers, &self.space).unwrap_or(false)
            }
            (_, Some(trail)) => {
                trail.binary_search_by(|node| cost.cmp(&node.cost)).is_ok_and(|at| trail[at].state == *state)
            }
            (_, None) => self.ahead.find(state).is_some_and(|node| node.cost == cost),
        };
        let mut admit = |state: &S, cost| Some(self.orbits.representative(state)).filter(|key| may_pass(key, cost));
        walk::plans(&self.space, best.cost, &mut admit, &context.stop, visit)
    }
}
