//! Finding any one plan, when all have the same cost.
//!
//! A beam search keeps only the most promising states of each layer, and is run again ever wider. What is promising
//! is judged by the number of moves from a state. Some puzzles are won by keeping options open and others by taking
//! the most constrained way first, so it tries both.

use super::code::Move;
use super::orbits::{Group, Orbits};
use super::packing::Packed;
use super::planner::{Finding, Planner};
use super::space::Space;
use super::turn::Turn;
use super::{Method, Reach, Step};
use crate::diagnostic::Halt;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A beam this long in all is not widened further, which leaves the memory to the sweep.
const MOST_KEPT: usize = 1 << 23;
/// What it takes to keep and rank a state, beside stepping from it.
const RANKING_TICKS: u64 = 100;

pub struct Beam<S> {
    space: Arc<Space>,
    orbits: Orbits<S>,
    /// The cost of every plan.
    cost: u64,
    width: usize,
    prefers_many: bool,
    /// Whether the present search has kept every state.
    is_complete: bool,
    is_in: bool,
    kept: Vec<Entry<S>>,
    layers: BTreeMap<u64, Vec<Entry<S>>>,
    states: u64,
}

struct Entry<S> {
    state: S,
    /// The position of the state before it, and the move from there.
    from: Option<(usize, Move)>,
}

impl<S: Packed> Beam<S> {
    pub fn new(space: &Arc<Space>, group: &Group, cost: u64) -> Self {
        Beam {
            orbits: Orbits::new(group, &space.layout),
            layers: Self::first_layer(space),
            space: space.clone(),
            cost,
            width: 1,
            prefers_many: true,
            is_complete: true,
            is_in: true,
            kept: vec![],
            states: 0,
        }
    }

    fn first_layer(space: &Space) -> BTreeMap<u64, Vec<Entry<S>>> {
        BTreeMap::from([(0, vec![Entry { state: space.start(), from: None }])])
    }

    fn begin_again(&mut self) {
        self.prefers_many = !self.prefers_many;
        if self.prefers_many {
            (self.width, self.is_in) = (2 * self.width, self.kept.len() <= MOST_KEPT);
        }
        (self.kept, self.layers, self.is_complete) = (vec![], Self::first_layer(&self.space), true);
    }

    /// Gives a plan if the layer has a goal.
    fn expand(&mut self, cost: u64, layer: &[Entry<S>], turn: &mut Turn) -> Result<Option<Vec<Step>>, Halt> {
        let (space, mut seen, mut ranks) = (&*self.space, FxHashSet::default(), vec![]);
        let (mut scratch, mut bank) = (space.forward.scratch(false), space.goal.bank(1));
        self.states += layer.len() as u64;
        turn.spend(layer.len() as u64 * (RANKING_TICKS + self.orbits.ticks + space.forward.ticks));
        for (at, entry) in layer.iter().enumerate() {
            turn.context.stop.check()?;
            let mut moves = 0_i64;
            if cost == self.cost && space.goal.holds(entry.state.as_ref(), &mut bank, space)? {
                return Ok(Some(self.plan(entry)));
            } else if cost < self.cost && seen.insert(self.orbits.representative(&entry.state)) {
                moves = space.forward.count_moves(&entry.state, (space, &mut scratch))?.into();
            }
            ranks.extend((moves > 0).then_some((
                if self.prefers_many { -moves } else { moves },
                entry.state.digest(),
                at,
            )));
        }
        if ranks.len() > self.width {
            ranks.select_nth_unstable(self.width);
            self.is_complete = false;
        }
        for Entry { state, from } in ranks.iter().take(self.width).map(|rank| &layer[rank.2]) {
            turn.context.stop.check()?;
            space.forward.step_slowly(state, (space, &mut scratch), &mut |_, state, taken| {
                let next = Entry { state, from: Some((self.kept.len(), taken)) };
                self.layers.entry(cost.saturating_add(taken.cost)).or_default().push(next);
            })?;
            self.kept.push(Entry { state: state.clone(), from: *from });
        }
        Ok(None)
    }

    fn plan(&self, last: &Entry<S>) -> Vec<Step> {
        let entries = std::iter::successors(Some(last), |entry| Some(&self.kept[entry.from?.0]));
        let mut steps: Vec<Step> =
            entries.filter_map(|entry| Some(self.space.step(entry.state.as_ref(), entry.from?.1))).collect();
        steps.reverse();
        steps
    }
}

impl<S: Packed> Planner for Beam<S> {
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        while turn.left() > 0 && self.is_in {
            match self.layers.pop_first().filter(|layer| layer.0 <= self.cost) {
                Some((cost, layer)) => {
                    if let Some(plan) = self.expand(cost, &layer, turn)? {
                        return Ok(Some(Finding::Plan(plan, Method::Beam, None)));
                    }
                }
                None if self.is_complete => return Ok(Some(Finding::NoPlan(Method::Beam))),
                None => self.begin_again(),
            }
        }
        Ok(None)
    }

    fn is_in(&self) -> bool {
        self.is_in
    }

    fn reach(&self) -> Reach {
        Reach { depth: self.cost, cheapest: None, states: self.states, bytes: size_of_val(&self.kept[..]) as u64 }
    }
}
