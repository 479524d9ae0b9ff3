//! Iterative-deepening A*, with lower bounds that grow with the effort.

use super::code::{Move, Scratch};
use super::estimate::{Entries, Estimating};
use super::packing::Packed;
use super::planner::{Finding, Planner, Turn};
use super::space::Space;
use super::{Method, Reach};
use crate::diagnostic::Halt;
use crate::limits;
use std::sync::Arc;

/// The most places in the transposition table, which then still fits the processor's cache.
const TRANSPOSITIONS: u64 = 1 << 15;
/// What it takes to enter a state, beside stepping from it.
const ENTERING_TICKS: u64 = 20;
/// It searches for at most this long before it thinks of better bounds again.
const SPELL_TICKS: u64 = 1 << 20;

pub struct Deepening<S> {
    space: Arc<Space>,
    estimating: Box<Estimating>,
    /// No plan is cheaper.
    bound: u64,
    /// The least estimate above the bound that this iteration has met.
    next_bound: Option<u64>,
    path: Vec<Level<S>>,
    /// The pattern databases' entries for each state of the path.
    entries: Vec<Entries>,
    /// The moves that are still to be tried from the states of the path, with the next one last.
    moves: Vec<(S, Move)>,
    /// Some of the states that this iteration has entered, each with its least cost.
    transpositions: Vec<(S, u64)>,
    scratch: Scratch,
    goal_registers: Vec<i64>,
    states: u64,
}

struct Level<S> {
    state: S,
    cost: u64,
    arrival: Option<Move>,
    /// Where its moves start.
    first: usize,
}

impl<S: Packed> Deepening<S> {
    pub fn new(space: &Arc<Space>, estimating: Box<Estimating>) -> Self {
        Deepening {
            scratch: space.forward.scratch(),
            goal_registers: space.goal.registers(),
            space: space.clone(),
            estimating,
            bound: 0,
            next_bound: Some(0),
            path: vec![],
            entries: vec![],
            moves: vec![],
            transpositions: vec![],
            states: 0,
        }
    }

    fn begin_iteration(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        let (start, estimator) = (self.space.start::<S>(), &self.estimating.estimator);
        let unfinished = (!self.path.is_empty()).then_some(0);
        let (Some(least), Some(next)) = (estimator.lower_bound(start.as_ref()), unfinished.or(self.next_bound)) else {
            return Ok(Some(Finding::NoPlan(Method::Deepening)));
        };
        (self.bound, self.next_bound) = (least.max(next).max(turn.floor), None);
        let places = self.states.clamp(1, TRANSPOSITIONS).next_power_of_two();
        self.transpositions.clear();
        self.transpositions.resize(places as usize, (start.clone(), 0));
        turn.spend(places);
        self.path.clear();
        self.moves.clear();
        self.entries.clear();
        estimator.add_entries(start.as_ref(), &mut self.entries);
        self.enter(start, 0, None, turn)
    }

    /// The state's entries must be the last.
    #[inline(never)]
    fn enter(&mut self, state: S, cost: u64, arrival: Option<Move>, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        let (space, estimator, first) = (&*self.space, &self.estimating.estimator, self.moves.len());
        if cost == self.bound && space.goal.holds(state.as_ref(), &mut self.goal_registers, space)? {
            let steps = self.path.iter().map(|level| (&level.state, level.arrival)).chain([(&state, arrival)]);
            let plan = steps.filter_map(|(state, taken)| Some(space.step(state.as_ref(), taken?))).collect();
            return Ok(Some(Finding::Plan(
                plan,
                Method::Deepening,
                Some(std::mem::take(&mut self.estimating.estimator)),
            )));
        }
        let entries = &self.entries[self.entries.len() - estimator.blocks()..];
        let (previous, mut successors) = (self.path.last().map(|level| &level.state), 0);
        space.forward.step(
            &state,
            (space, &mut self.scratch),
            #[inline(always)]
            |next, taken| {
                successors += 1;
                if Some(&next) != previous
                    && let Some(rest) = estimator.after(entries, [state.as_ref(), next.as_ref()], taken.action)
                {
                    let estimate = (cost + taken.cost).saturating_add(rest);
                    if estimate <= self.bound {
                        self.moves.push((next, taken));
                    } else {
                        self.next_bound = Some(self.next_bound.map_or(estimate, |least| least.min(estimate)));
                    }
                }
            },
        )?;
        self.moves[first..].reverse();
        self.path.push(Level { state, cost, arrival, first });
        self.states += 1;
        turn.spend(ENTERING_TICKS + space.forward.ticks + successors * estimator.ticks);
        Ok(None)
    }

    fn search(&mut self, until: u64, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        while turn.spent < until && self.is_in() {
            let estimator = &self.estimating.estimator;
            let finding = match self.path.last().filter(|_| self.bound >= turn.floor) {
                None => self.begin_iteration(turn)?,
                Some(level) if self.moves.len() == level.first => {
                    self.path.pop();
                    self.entries.truncate(self.path.len() * estimator.blocks());
                    None
                }
                Some(level) => {
                    let Some((next, taken)) = self.moves.pop() else { break };
                    let (cost, place) =
                        (level.cost + taken.cost, next.digest() as usize & (self.transpositions.len() - 1));
                    let known = &mut self.transpositions[place];
                    if known.0 == next && known.1 <= cost {
                        continue;
                    }
                    *known = (next.clone(), cost);
                    estimator.add_entries_after(&mut self.entries, [level.state.as_ref(), next.as_ref()], taken.action);
                    turn.context.stop.check()?;
                    self.enter(next, cost, Some(taken), turn)?
                }
            };
            if finding.is_some() {
                return Ok(finding);
            }
        }
        Ok(None)
    }
}

impl<S: Packed> Planner for Deepening<S> {
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        while turn.left() > 0 && self.is_in() {
            if self.estimating.improve(&self.space, turn)? {
                self.entries.clear();
                let estimator = &self.estimating.estimator;
                self.path.iter().for_each(|level| estimator.add_entries(level.state.as_ref(), &mut self.entries));
            }
            let before = turn.spent;
            let finding = self.search(before + turn.left().min(SPELL_TICKS), turn)?;
            self.estimating.searched += turn.spent - before;
            if finding.is_some() {
                return Ok(finding);
            }
        }
        Ok(None)
    }

    /// Beyond this a move might be lost to overflow, which the sweep reports.
    fn is_in(&self) -> bool {
        self.next_bound.filter(|_| self.path.is_empty()).unwrap_or(0).max(self.bound) <= u64::MAX - limits::MOVE_COST
    }

    fn reach(&self) -> Reach {
        Reach { depth: self.bound, cheapest: None, states: self.states, bytes: self.estimating.bytes() }
    }
}
