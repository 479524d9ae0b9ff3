//! The cheapest plans and their number, by a sweep from the start and perhaps another from the goal.
//!
//! Let `f` and `b` be the two horizons. A plan that costs at most `f + b` leaves the expanded part of the forward
//! sweep exactly once, at a state whose cost and paths are final in the backward sweep. Those states give the count.

use super::packing::Packed;
use super::shard::Node;
use super::space::Space;
use super::stepper::Stepper;
use super::sweep::{Sweep, too_costly};
use super::{Context, Method, Reach};
use crate::diagnostic::Halt;
use crate::stop::Stopped;
use num_bigint::BigUint;

/// May rule out reaching a state from the start at some cost, if no cheapest plan does that.
pub type Viable<'a, S> = dyn Fn(&S, u64) -> bool + Sync + 'a;

/// A search in progress.
pub struct Layered<S> {
    ahead: Sweep<S>,
    /// Without it, the goal is tested on each layer.
    behind: Option<(Stepper<S>, Sweep<S>)>,
    /// The cheapest plan seen.
    upper: Option<u64>,
}

/// The end of a layered search.
pub enum Verdict {
    NoPlan,
    Best { cost: u64, plans: BigUint },
}

impl<S: Packed> Layered<S> {
    pub fn forward(space: &Space<S>) -> Result<Self, Stopped> {
        Ok(Layered { ahead: Sweep::new([(space.orbits.representative(&space.start), 1)])?, behind: None, upper: None })
    }

    /// `goals` includes every goal state that can be reached.
    pub fn from_both_ends(space: &Space<S>, backward: Stepper<S>, goals: &[Vec<u64>]) -> Result<Self, Stopped> {
        let mut goals: Vec<S> =
            goals.iter().map(|goal| space.orbits.representative(&space.layout.pack(goal))).collect();
        goals.sort_unstable();
        goals.dedup();
        let behind = Sweep::new(goals.iter().map(|goal| (goal.clone(), space.orbits.size(goal))))?;
        Ok(Layered { behind: Some((backward, behind)), ..Layered::forward(space)? })
    }

    pub fn method(&self) -> Method {
        if self.behind.is_some() { Method::BothEnds } else { Method::Forward }
    }

    fn sweeps(&self) -> impl Iterator<Item = &Sweep<S>> {
        [&self.ahead].into_iter().chain(self.behind.as_ref().map(|(_, sweep)| sweep))
    }

    pub fn reach(&self) -> Reach {
        let depth = self.sweeps().filter_map(Sweep::horizon).fold(0, |sum: u64, (cost, _)| sum.saturating_add(cost));
        Reach {
            depth: depth.min(self.upper.unwrap_or(u64::MAX)),
            cheapest: self.upper,
            states: self.sweeps().map(Sweep::states).sum(),
            bytes: self.sweeps().map(Sweep::bytes).sum(),
        }
    }

    /// Searches on, unless that would take it past about `states` states.
    pub fn advance(
        &mut self,
        space: &Space<S>,
        states: u64,
        context: &Context,
        viable: Option<&Viable<S>>,
    ) -> Result<Option<Verdict>, Halt> {
        loop {
            let Some(sizes) = self.sweeps().map(|sweep| Some(sweep.horizon()?.1)).collect::<Option<Vec<_>>>() else {
                return Ok(Some(Verdict::NoPlan));
            };
            let go_back = sizes.get(1).is_some_and(|&behind| behind < sizes[0]);
            let size = sizes[usize::from(go_back)] as u64;
            context.report(self.reach());
            if self.reach().states + size > states {
                return Ok(None);
            }
            let meetings = self.meetings(space, go_back, 1, context)?;
            self.upper = meetings.iter().map(|meeting| meeting.0).chain(self.upper).min();
            if self.upper == Some(self.reach().depth) {
                return self.conclude(space, context).map(Some);
            }
            let representative = |state: S| space.orbits.representative(&state);
            match &mut self.behind {
                Some((backward, behind)) if go_back => {
                    behind.expand(backward, context, |state, _| Some(representative(state)))?;
                }
                _ => {
                    let admit =
                        |state, cost| viable.is_none_or(|viable| viable(&state, cost)).then(|| representative(state));
                    self.ahead.expand(&space.forward, context, admit)?;
                }
            }
        }
    }

    /// The cost and number of the plans through each state in one sweep's first open layers that the other has seen.
    fn meetings(
        &self,
        space: &Space<S>,
        back: bool,
        layers: usize,
        context: &Context,
    ) -> Result<Vec<(u64, BigUint)>, Halt> {
        let Some((_, behind)) = &self.behind else {
            let finish = |node: &Node<S>| Ok(space.is_goal(&node.state)?.then(|| (node.cost, node.paths.exact())));
            return self.ahead.scan(1, context, finish);
        };
        let (near, far) = if back { (behind, &self.ahead) } else { (&self.ahead, behind) };
        near.scan(layers, context, |node| {
            let Some(other) = far.find(&node.state) else { return Ok(None) };
            let cost = node.cost.checked_add(other.cost).ok_or_else(too_costly)?;
            // Both counts are totals over the orbit, and every state in it has as many ways on to the goal.
            Ok(Some((cost, node.paths.exact() * other.paths.exact() / space.orbits.size(&node.state))))
        })
    }

    fn conclude(&mut self, space: &Space<S>, context: &Context) -> Result<Verdict, Halt> {
        let meetings = self.meetings(space, false, usize::MAX, context)?;
        self.upper = meetings.iter().map(|meeting| meeting.0).min();
        let Some(cost) = self.upper else { return Ok(Verdict::NoPlan) };
        let plans = meetings.into_iter().filter(|meeting| meeting.0 == cost).map(|meeting| meeting.1).sum();
        context.report(Reach { depth: cost, ..self.reach() });
        Ok(Verdict::Best { cost, plans })
    }

    /// After the verdict: whether a cheapest plan may reach this representative at this cost.
    pub fn may_pass(&self, space: &Space<S>, state: &S, cost: u64) -> bool {
        let beyond = self.ahead.horizon().is_some_and(|(horizon, _)| cost >= horizon);
        match &self.behind {
            Some((_, behind)) if beyond => {
                behind.find(state).is_some_and(|node| node.cost.checked_add(cost) == self.upper)
            }
            None if Some(cost) >= self.upper => Some(cost) == self.upper && space.is_goal(state).unwrap_or(false),
            _ => self.ahead.find(state).is_some_and(|node| node.cost == cost),
        }
    }
}
