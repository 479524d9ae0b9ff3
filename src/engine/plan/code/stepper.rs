//! The states one move away from some states, forward or backward.

use super::check::{all_hold, passes};
use super::machine::{Bank, EVERY_LANE, LANES, Lane, Program, Stretch};
use super::sharing::Shared;
use super::sieve::{BLOCK, Sieve};
use super::transition::{Blueprint, Builder, Sequel, Transition};
use crate::diagnostic::Halt;
use crate::engine::plan::analysis::Retreats;
use crate::engine::plan::packing::{Field, Layout, Packed};
use crate::engine::plan::space::Space;
use crate::model::moves::{Action, Judge, MoveModel};
use std::sync::Arc;

pub struct Stepper {
    /// These run on the states that are left, and on those that are reached.
    before: Program,
    after: Program,
    prelude: Stretch,
    /// One for each block of transitions.
    sieves: Vec<Sieve>,
    transitions: Vec<Transition>,
    /// Whether some transition has a question about the state that it starts from.
    consults: bool,
    /// Whether the sieves alone say which moves are legal.
    is_all_sieves: bool,
    /// Going backward reaches states that play may never reach, where a mistake in the spec is only a dead end.
    backward: bool,
    /// About what a state takes, as one of many.
    pub ticks: u64,
}

/// Room for one stepper to work in.
pub struct Scratch<S> {
    before: Bank,
    after: Bank,
    /// By transition, the lanes that have passed its sieve, and the transitions for which there are any.
    waiting: Vec<Vec<Lane>>,
    awaited: Vec<usize>,
    /// Moves whose next states are still to be tested by one routine, each with the lane that it leaves.
    reached: Vec<(usize, S, Move)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub cost: u64,
    /// Going forward, a position among the model's actions.
    pub action: u32,
}

/// Takes the position of the state that is left, the next state and the move.
type Visit<'a, S> = dyn FnMut(usize, S, Move) + 'a;

impl<S> Scratch<S> {
    /// The most states that can be stepped from together.
    pub fn lanes(&self) -> usize {
        self.before.lanes
    }
}

impl Stepper {
    pub fn forward(model: &MoveModel, layout: &Layout) -> Self {
        let actions = model.actions.iter().map(|action| Blueprint::of_action(action, model));
        let blueprints = actions.chain(model.pitfalls.iter().map(Blueprint::of_pitfall)).collect();
        Stepper { consults: !model.actions.iter().all(Action::is_compiled), ..Stepper::new(blueprints, model, layout) }
    }

    pub fn backward(Retreats { all, model }: &Retreats, layout: &Layout) -> Self {
        let blueprints = all.iter().map(|retreat| Blueprint::of_retreat(retreat, model));
        Stepper { backward: true, ..Stepper::new(blueprints.collect(), model, layout) }
    }

    fn new(blueprints: Vec<Blueprint>, model: &MoveModel, layout: &Layout) -> Self {
        let needs: Vec<_> = blueprints.iter().map(|blueprint| blueprint.needs(model)).collect();
        let mut builder = Builder::new(model, layout, Shared::among(&needs, &model.formulas));
        let (prelude, filters) = builder.prelude(&blueprints);
        let guards: Vec<_> = blueprints.iter().map(|blueprint| blueprint.conditions).zip(filters).collect();
        let sieves: Vec<Sieve> =
            guards.chunks(BLOCK).map(|block| Sieve::new(block, &model.variables, layout)).collect();
        let transitions: Vec<_> = blueprints.into_iter().map(|blueprint| builder.transition(blueprint)).collect();
        let ticks = builder.ticks as u64 + sieves.iter().map(|sieve| 2 + sieve.lookups()).sum::<u64>();
        let (before, after) = (builder.before.finish(), builder.after.finish());
        let is_all_sieves = before.ops.is_empty() && transitions.iter().all(|it| it.extras.is_none());
        Stepper { before, after, prelude, sieves, transitions, is_all_sieves, consults: false, backward: false, ticks }
    }

    /// For one state at a time, or for as many as can be taken together. A judge is of one state.
    pub fn scratch<S>(&self, for_many: bool) -> Scratch<S> {
        let lanes = if for_many && !self.consults { LANES } else { 1 };
        let waiting = vec![vec![]; if lanes > 1 { self.transitions.len() } else { 0 }];
        let (before, after) = (self.before.bank(lanes), self.after.bank(lanes));
        Scratch { before, after, waiting, awaited: vec![], reached: vec![] }
    }

    /// Visits each move from some states that keep the rules. Those from a single state come in order.
    #[inline(always)]
    pub fn step<S: Packed>(
        &self,
        states: &[S],
        (space, scratch): (&Space, &mut Scratch<S>),
        mut visit: impl FnMut(usize, S, Move),
    ) -> Result<(), Halt> {
        if self.consults {
            return states.first().map_or(Ok(()), |state| self.step_slowly(state, (space, scratch), &mut visit));
        }
        self.step_with(states, (space, scratch), None, &mut visit)
    }

    /// The number of moves from a state.
    pub fn count_moves<S: Packed>(&self, state: &S, (space, scratch): (&Space, &mut Scratch<S>)) -> Result<u32, Halt> {
        if self.is_all_sieves {
            return Ok(self.sieves.iter().map(|sieve| sieve.candidates(state, &scratch.before, 0).count_ones()).sum());
        }
        let mut moves = 0;
        self.step_slowly(state, (space, scratch), &mut |_, _, _| moves += 1).map(|()| moves)
    }

    /// The same as [`Self::step`] for one state, in one copy for all callers.
    #[inline(never)]
    pub fn step_slowly<S: Packed>(
        &self,
        state: &S,
        (space, scratch): (&Space, &mut Scratch<S>),
        mut visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        let step: &mut dyn FnMut(Option<&mut dyn Judge>) -> _ =
            &mut |judge| self.step_with(std::slice::from_ref(state), (space, scratch), judge, &mut visit);
        if self.consults { space.consult(state.as_ref(), &mut |judge| step(Some(judge))) } else { step(None) }
    }

    #[inline(always)]
    fn step_with<S: Packed>(
        &self,
        states: &[S],
        (space, scratch): (&Space, &mut Scratch<S>),
        mut judge: Option<&mut dyn Judge>,
        visit: &mut impl FnMut(usize, S, Move),
    ) -> Result<(), Halt> {
        if !self.before.ops.is_empty() {
            self.begin(states, space, &mut scratch.before);
        }
        for (lane, state) in states.iter().enumerate() {
            for (block, sieve) in self.sieves.iter().enumerate() {
                let candidates = sieve.candidates(state, &scratch.before, lane);
                for (half, mut bits) in [candidates as u64, (candidates >> u64::BITS) as u64].into_iter().enumerate() {
                    while bits != 0 {
                        let action = block * BLOCK + half * u64::BITS as usize + bits.trailing_zeros() as usize;
                        bits &= bits - 1;
                        let transition = &self.transitions[action];
                        if transition.extras.is_none() {
                            visit(lane, transition.apply(state), Move { cost: transition.cost, action: action as u32 });
                        } else if states.len() == 1 {
                            self.finish((states, &mut [0]), action, (space, scratch), &mut judge, visit)?;
                            self.test(&mut scratch.reached, (space, &mut scratch.after), visit)?;
                        } else {
                            scratch.awaited.extend(scratch.waiting[action].is_empty().then_some(action));
                            scratch.waiting[action].push(lane as Lane);
                        }
                    }
                }
            }
        }
        while let Some(action) = scratch.awaited.pop() {
            space.stop.check()?;
            let mut lanes = std::mem::take(&mut scratch.waiting[action]);
            self.finish((states, &mut lanes), action, (space, scratch), &mut judge, visit)?;
            lanes.clear();
            scratch.waiting[action] = lanes;
        }
        self.test(&mut scratch.reached, (space, &mut scratch.after), visit)
    }

    #[inline(never)]
    fn begin<S: Packed>(&self, states: &[S], space: &Space, bank: &mut Bank) {
        states.iter().enumerate().for_each(|(lane, state)| bank.load(lane, &state.as_ref()[..space.layout.words]));
        self.before.run(self.prelude, &mut { EVERY_LANE }[..states.len()], bank);
    }

    /// Takes a transition that is more than a plain change, from the states that have passed its sieve. It may leave some
    /// that it has reached to be tested.
    #[inline(never)]
    fn finish<S: Packed>(
        &self,
        (states, lanes): (&[S], &mut [Lane]),
        action: usize,
        (space, Scratch { before, after, reached, .. }): (&Space, &mut Scratch<S>),
        judge: &mut Option<&mut dyn Judge>,
        visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        let transition = &self.transitions[action];
        let Some(extras) = transition.extras.as_deref() else { return Ok(()) };
        let is_final = extras.after.length == 0 && extras.questions_after.is_empty();
        if !is_final && reached.first().is_some_and(|earlier| self.tests_of(earlier.2).0 != extras.after) {
            self.test(reached, (space, after), visit)?;
        }
        for lane in self.before.run(extras.before, lanes, before).iter().map(|&lane| usize::from(lane)) {
            if let Sequel::Pitfall(outcome) = extras.sequel {
                look_into(&extras.questions, outcome, states[lane].as_ref(), space)?;
                continue;
            } else if !judge.as_mut().map_or(Ok(true), |judge| all_hold(&extras.questions, *judge))? {
                continue;
            }
            let mut next = transition.apply(&states[lane]);
            extras.stores.iter().for_each(|&(field, value)| next.set(field, before.get(value, lane) as u64));
            let cost = extras.cost.map_or(transition.cost, |cost| before.get(cost, lane) as u64);
            let mut offer = |next: S, cost| {
                if is_final {
                    visit(lane, next, Move { cost, action: action as u32 });
                    return Ok(());
                }
                reached.push((lane, next, Move { cost, action: action as u32 }));
                if reached.len() < after.lanes { Ok(()) } else { self.test(reached, (space, after), visit) }
            };
            match (&extras.sequel, &mut *judge) {
                (Sequel::Evaluated(outcome), Some(judge)) => {
                    judge.moves(*outcome, &mut |changes, cost| {
                        let mut next = states[lane].clone();
                        changes.for_each(|(variable, value)| next.set(space.layout.fields[variable], value));
                        offer(next, cost)
                    })?;
                }
                (Sequel::Free(free), _) => {
                    space.stop.check()?;
                    fill(next, free, &mut |next| offer(next, cost))?;
                }
                _ => offer(next, cost)?,
            }
        }
        Ok(())
    }

    /// The routine and the questions that test the state after a move.
    fn tests_of(&self, taken: Move) -> (Stretch, &[u32]) {
        let extras = self.transitions[taken.action as usize].extras.as_deref();
        extras.map_or_else(Default::default, |extras| (extras.after, &extras.questions_after[..]))
    }

    /// Visits those of the states reached that pass their tests, and drops them all.
    #[inline(always)]
    fn test<S: Packed>(
        &self,
        reached: &mut Vec<(usize, S, Move)>,
        room: (&Space, &mut Bank),
        visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        if reached.is_empty() { Ok(()) } else { self.test_some(reached, room, visit) }
    }

    #[inline(never)]
    fn test_some<S: Packed>(
        &self,
        reached: &mut Vec<(usize, S, Move)>,
        (space, bank): (&Space, &mut Bank),
        visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        space.stop.check()?;
        reached.iter().enumerate().for_each(|(lane, it)| bank.load(lane, &it.1.as_ref()[..space.layout.words]));
        for &lane in self.after.run(self.tests_of(reached[0].2).0, &mut { EVERY_LANE }[..reached.len()], bank) {
            let (from, next, taken) = &reached[usize::from(lane)];
            match passes(self.tests_of(*taken).1, next.as_ref(), space) {
                Ok(true) => visit(*from, next.clone(), *taken),
                Err(Halt::Mistake(_)) if self.backward => {}
                verdict => verdict.map(drop)?,
            }
        }
        reached.clear();
        Ok(())
    }
}

/// Fails with the evaluator's account of the mistake, if there is one.
#[cold]
fn look_into(questions: &[u32], outcome: u32, state: &[u64], space: &Space) -> Result<(), Halt> {
    space.consult(state, &mut |judge| {
        if all_hold(questions, judge)? { judge.moves(outcome, &mut |_, _| Ok(())) } else { Ok(()) }
    })
}

/// Visits a state with each choice of values for some fields that are 0 in it.
fn fill<S: Packed>(
    state: S,
    free: &[(Field, Arc<[u64]>)],
    visit: &mut dyn FnMut(S) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let Some(((field, values), rest)) = free.split_first() else { return visit(state) };
    values.iter().try_for_each(|&value| {
        let mut filled = state.clone();
        filled.flip(*field, value);
        fill(filled, rest, visit)
    })
}
