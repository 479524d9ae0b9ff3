//! Iterative-deepening A*, with lower bounds that grow with the effort.
//!
//! The last iteration is by far the longest, and need not be run if a plan with its bound is known. So each iteration
//! *looks ahead*: near the goal, where that costs little, it also enters the states that only the next would.

use super::code::{Bank, Move, Scratch};
use super::estimate::{Entries, Estimating};
use super::packing::Packed;
use super::planner::{Finding, Planner};
use super::space::Space;
use super::turn::Turn;
use super::{Method, Reach, Step};
use crate::diagnostic::Halt;
use crate::limits;
use std::sync::Arc;

/// The most places in the transposition table, which then still fits the processor's cache.
const TRANSPOSITIONS: u64 = 1 << 14;
/// What it takes to enter a state, beside stepping from it, and to find that it has been entered.
const ENTERING_TICKS: u64 = 50;
const REPEAT_TICKS: u64 = 10;
/// It searches for at most this long before it thinks again of better bounds, and of how far to look ahead.
const SPELL_TICKS: u64 = 1 << 17;
/// One state in so many should be entered by looking ahead.
const LOOKAHEAD_SHARE: i64 = 4;
/// How near the goal that is done changes by one part in so many of the bound.
const SIGHT_STEPS: u64 = 64;

pub struct Deepening<S> {
    space: Arc<Space>,
    estimating: Box<Estimating>,
    /// No plan is cheaper.
    bound: u64,
    /// The least estimate above the bound that this iteration has met.
    next_bound: Option<u64>,
    /// How near the goal it looks ahead, and how many more states it could have entered so.
    sight: u64,
    lookahead_credit: i64,
    /// The cheapest plan that it has found so, with its cost.
    incumbent: Option<(u64, Vec<Step>)>,
    path: Vec<Level<S>>,
    /// The pattern databases' entries for each state of the path.
    entries: Vec<Entries>,
    /// The moves that are still to be tried from the states of the path, with the next one last.
    moves: Vec<(S, Move)>,
    /// Some of the states that this iteration has entered, each with its least cost.
    transpositions: Vec<(S, u64)>,
    scratch: Scratch<S>,
    goal_bank: Bank,
    /// The states that it has entered, and those that it has come to again.
    states: u64,
    repeats: u64,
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
            scratch: space.forward.scratch(false),
            goal_bank: space.goal.bank(1),
            space: space.clone(),
            estimating,
            bound: 0,
            next_bound: Some(0),
            sight: 0,
            lookahead_credit: 0,
            incumbent: None,
            path: vec![],
            entries: vec![],
            moves: vec![],
            transpositions: vec![],
            states: 0,
            repeats: 0,
        }
    }

    /// Whether it is over: it has a plan at its bound, or has looked everywhere.
    fn is_settled(&self) -> bool {
        self.incumbent.as_ref().is_some_and(|plan| plan.0 <= self.bound)
            || self.path.is_empty() && self.next_bound.is_none()
    }

    fn begin_iteration(&mut self, turn: &mut Turn) -> Result<(), Halt> {
        let (start, estimator) = (self.space.start::<S>(), &self.estimating.estimator);
        let next = self.next_bound.take().filter(|_| self.path.is_empty()).unwrap_or(0);
        self.path.clear();
        let Some(least) = estimator.lower_bound(start.as_ref()) else { return Ok(()) };
        self.bound = least.max(next).max(turn.floor);
        let places = self.states.clamp(1, TRANSPOSITIONS).next_power_of_two();
        self.transpositions.clear();
        self.transpositions.resize(places as usize, (start.clone(), 0));
        turn.spend(places);
        self.moves.clear();
        self.entries.clear();
        estimator.add_entries(start.as_ref(), &mut self.entries);
        self.enter(start, 0, None, turn)
    }

    /// The state's entries must be the last.
    #[inline(never)]
    fn enter(&mut self, state: S, cost: u64, arrival: Option<Move>, turn: &mut Turn) -> Result<(), Halt> {
        let (space, estimator, first) = (&*self.space, &self.estimating.estimator, self.moves.len());
        let entries = &self.entries[self.entries.len() - estimator.blocks()..];
        let (previous, mut successors) = (self.path.last().map(|level| &level.state), 0);
        if cost >= self.bound && space.goal.holds(state.as_ref(), &mut self.goal_bank, space)? {
            let steps = self.path.iter().map(|level| (&level.state, level.arrival)).chain([(&state, arrival)]);
            let plan = steps.filter_map(|(state, taken)| Some(space.step(state.as_ref(), taken?))).collect();
            self.incumbent = self.incumbent.take().filter(|known| known.0 <= cost).or(Some((cost, plan)));
        } else {
            let mut next_bound = self.next_bound.unwrap_or(u64::MAX);
            space.forward.step(
                std::slice::from_ref(&state),
                (space, &mut self.scratch),
                #[inline(always)]
                |_, next, taken| {
                    successors += 1;
                    if Some(&next) == previous {
                        return;
                    }
                    let Some(rest) = estimator.after(entries, [state.as_ref(), next.as_ref()], taken.action) else {
                        return;
                    };
                    let estimate = cost.saturating_add(taken.cost).saturating_add(rest);
                    if estimate > self.bound {
                        next_bound = next_bound.min(estimate).min(u64::MAX - 1);
                        if rest >= self.sight
                            || estimate > next_bound
                            || self.incumbent.as_ref().is_some_and(|it| it.0 <= estimate)
                        {
                            return;
                        }
                        self.lookahead_credit -= LOOKAHEAD_SHARE;
                    }
                    self.moves.push((next, taken));
                },
            )?;
            self.next_bound = Some(next_bound).filter(|&bound| bound < u64::MAX);
        }
        self.moves[first..].reverse();
        self.path.push(Level { state, cost, arrival, first });
        (self.states, self.lookahead_credit) = (self.states + 1, self.lookahead_credit + 1);
        turn.spend(ENTERING_TICKS + space.forward.ticks + successors * estimator.ticks);
        Ok(())
    }

    fn search(&mut self, until: u64, turn: &mut Turn) -> Result<(), Halt> {
        while turn.spent < until && !self.is_settled() {
            let estimator = &self.estimating.estimator;
            match self.path.last().filter(|_| self.bound >= turn.floor) {
                None if self.is_in() => self.begin_iteration(turn)?,
                None => break,
                Some(level) if self.moves.len() == level.first => {
                    self.path.pop();
                    self.entries.truncate(self.path.len() * estimator.blocks());
                }
                Some(level) => {
                    let Some((next, taken)) = self.moves.pop() else { break };
                    let (cost, place) =
                        (level.cost + taken.cost, next.digest() as usize & (self.transpositions.len() - 1));
                    let known = &mut self.transpositions[place];
                    if known.0 != next || known.1 > cost {
                        *known = (next.clone(), cost);
                        estimator.add_entries_after(
                            &mut self.entries,
                            [level.state.as_ref(), next.as_ref()],
                            taken.action,
                        );
                        self.enter(next, cost, Some(taken), turn)?;
                    } else {
                        self.repeats += 1;
                        turn.spend(REPEAT_TICKS);
                    }
                }
            }
        }
        Ok(())
    }

    /// Beyond the cheapest plans there may be mistakes that play never meets, so it looks ahead only if there are none.
    fn adjust_sight(&mut self) {
        let (step, credit) = (self.bound / SIGHT_STEPS + 1, std::mem::take(&mut self.lookahead_credit));
        if !self.space.may_fail && credit != 0 {
            self.sight =
                if credit > 0 { (self.sight + step).min(self.bound / 2) } else { self.sight.saturating_sub(step) };
        }
    }
}

impl<S: Packed> Planner for Deepening<S> {
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt> {
        while turn.left() > 0 && self.is_in() {
            turn.context.stop.check()?;
            if self.estimating.improve(&self.space, turn)? {
                self.entries.clear();
                let estimator = &self.estimating.estimator;
                self.path.iter().for_each(|level| estimator.add_entries(level.state.as_ref(), &mut self.entries));
            }
            let before = turn.spent;
            self.search(before + turn.left().min(SPELL_TICKS), turn)?;
            self.estimating.searched += turn.spent - before;
            self.adjust_sight();
            if self.is_settled() {
                let estimator = Some(std::mem::take(&mut self.estimating.estimator));
                let found = self.incumbent.take().map(|(_, plan)| Finding::Plan(plan, Method::Deepening, estimator));
                return Ok(found.or(Some(Finding::NoPlan(Method::Deepening))));
            }
        }
        Ok(None)
    }

    /// Beyond this a move might be lost to overflow, which the sweep reports.
    fn is_in(&self) -> bool {
        self.next_bound.filter(|_| self.path.is_empty()).unwrap_or(0).max(self.bound) <= u64::MAX - limits::MOVE_COST
    }

    fn is_wasteful(&self) -> bool {
        self.repeats > 2 * self.states
    }

    fn reach(&self) -> Reach {
        let cheapest = self.incumbent.as_ref().map(|plan| plan.0);
        Reach { depth: self.bound, cheapest, states: self.states, bytes: self.estimating.bytes() }
    }
}
