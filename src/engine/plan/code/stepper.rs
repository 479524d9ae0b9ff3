//! The states one move away from a state, forward or backward.

use super::check::{all_hold, passes};
use super::machine::{Program, Stretch};
use super::sharing::Shared;
use super::sieve::{BLOCK, Sieve};
use super::transition::{Blueprint, Builder, Extras, Sequel, Transition};
use crate::diagnostic::Halt;
use crate::engine::plan::analysis::Retreat;
use crate::engine::plan::packing::{Field, Layout, Packed};
use crate::engine::plan::space::Space;
use crate::model::moves::{Action, Judge, MoveModel};
use std::sync::Arc;

pub struct Stepper {
    /// Runs on the state that is left, and on each that is reached.
    programs: [Program; 2],
    prelude: Stretch,
    /// One for each block of transitions.
    sieves: Vec<Sieve>,
    transitions: Vec<Transition>,
    /// Whether some transition has a question about the state that it starts from.
    consults: bool,
    /// Going backward reaches states that play may never reach, where a mistake in the spec is only a dead end.
    backward: bool,
    /// About what a state takes.
    pub ticks: u64,
}

/// The registers of one stepper's programs.
pub struct Scratch([Vec<i64>; 2]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub cost: u64,
    /// Going forward, a position among the model's actions.
    pub action: u32,
}

type Visit<'a, S> = dyn FnMut(S, Move) + 'a;

impl Stepper {
    pub fn forward(model: &MoveModel, layout: &Layout) -> Self {
        let actions = model.actions.iter().map(|action| Blueprint::of_action(action, model));
        let stepper =
            Stepper::new(actions.chain(model.pitfalls.iter().map(Blueprint::of_pitfall)).collect(), model, layout);
        Stepper { consults: !model.actions.iter().all(Action::is_compiled), ..stepper }
    }

    pub fn backward(retreats: &[Retreat], model: &MoveModel, layout: &Layout) -> Self {
        let blueprints = retreats.iter().map(|retreat| Blueprint::of_retreat(retreat, model));
        Stepper { backward: true, ..Stepper::new(blueprints.collect(), model, layout) }
    }

    fn new(blueprints: Vec<Blueprint>, model: &MoveModel, layout: &Layout) -> Self {
        let needs: Vec<_> = blueprints.iter().map(|blueprint| blueprint.needs(model)).collect();
        let mut builder = Builder::new(model, layout, Shared::among(&needs, &model.formulas));
        let (prelude, filters) = builder.prelude(&blueprints);
        let guards: Vec<_> = blueprints.iter().map(|blueprint| blueprint.conditions).zip(filters).collect();
        let sieves: Vec<Sieve> =
            guards.chunks(BLOCK).map(|block| Sieve::new(block, &model.variables, layout)).collect();
        let transitions = blueprints.into_iter().map(|blueprint| builder.transition(blueprint)).collect();
        let ticks = builder.ticks as u64 + sieves.iter().map(|sieve| 2 + sieve.lookups()).sum::<u64>();
        let programs = [builder.before.finish(), builder.after.finish()];
        Stepper { programs, prelude, sieves, transitions, consults: false, backward: false, ticks }
    }

    pub fn scratch(&self) -> Scratch {
        Scratch(self.programs.each_ref().map(|program| program.registers.clone()))
    }

    /// Visits each move from a state that keeps the rules, in order.
    #[inline(always)]
    pub fn step<S: Packed>(
        &self,
        state: &S,
        (space, scratch): (&Space, &mut Scratch),
        mut visit: impl FnMut(S, Move),
    ) -> Result<(), Halt> {
        if self.consults {
            return self.step_slowly(state, (space, scratch), &mut visit);
        }
        self.step_with(state, (space, scratch), None, &mut visit)
    }

    /// The same, in one copy for all callers.
    #[inline(never)]
    pub fn step_slowly<S: Packed>(
        &self,
        state: &S,
        (space, scratch): (&Space, &mut Scratch),
        mut visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        let mut step = |judge: Option<&mut dyn Judge>| self.step_with(state, (space, scratch), judge, &mut visit);
        if self.consults { space.consult(state.as_ref(), &mut |judge| step(Some(judge))) } else { step(None) }
    }

    #[inline(always)]
    fn step_with<S: Packed>(
        &self,
        state: &S,
        (space, scratch): (&Space, &mut Scratch),
        mut judge: Option<&mut dyn Judge>,
        visit: &mut impl FnMut(S, Move),
    ) -> Result<(), Halt> {
        self.programs[0].run(self.prelude, state.as_ref(), &mut [], &mut scratch.0[0]);
        for (block, sieve) in self.sieves.iter().enumerate() {
            let candidates = sieve.candidates(state, &scratch.0[0]);
            for (half, mut bits) in [candidates as u64, (candidates >> u64::BITS) as u64].into_iter().enumerate() {
                while bits != 0 {
                    let action = block * BLOCK + half * u64::BITS as usize + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let transition = &self.transitions[action];
                    let (mut next, taken) =
                        (transition.apply(state), Move { cost: transition.cost, action: action as u32 });
                    match transition.extras.as_deref() {
                        None => visit(next, taken),
                        Some(extras) => {
                            if self.programs[0].run(extras.before, state.as_ref(), next.as_mut(), &mut scratch.0[0]) {
                                self.finish(
                                    [state.clone(), next],
                                    (extras, taken),
                                    (space, scratch),
                                    &mut judge,
                                    visit,
                                )?;
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Goes on with a transition whose compiled guard holds.
    #[inline(never)]
    fn finish<S: Packed>(
        &self,
        [state, next]: [S; 2],
        (extras, mut taken): (&Extras, Move),
        (space, Scratch([before, after])): (&Space, &mut Scratch),
        judge: &mut Option<&mut dyn Judge>,
        visit: &mut Visit<S>,
    ) -> Result<(), Halt> {
        if let Sequel::Pitfall(outcome) = extras.sequel {
            return look_into(&extras.questions, outcome, state.as_ref(), space);
        }
        if !judge.as_mut().map_or(Ok(true), |judge| all_hold(&extras.questions, *judge))? {
            return Ok(());
        }
        taken.cost = extras.cost.map_or(taken.cost, |cost| before[cost as usize] as u64);
        let mut offer = |next: S, cost| {
            if self.programs[1].run(extras.after, next.as_ref(), &mut [], after) {
                match passes(&extras.questions_after, next.as_ref(), space) {
                    Ok(true) => visit(next, Move { cost, ..taken }),
                    Err(Halt::Mistake(_)) if self.backward => {}
                    verdict => return verdict.map(drop),
                }
            }
            Ok(())
        };
        match (&extras.sequel, judge) {
            (Sequel::Evaluated(outcome), Some(judge)) => {
                judge.moves(*outcome, &mut |next, cost| offer(space.layout.pack(next), cost))
            }
            (Sequel::Free(free), _) => fill(next, free, &mut |next| offer(next, taken.cost)),
            _ => offer(next, taken.cost),
        }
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
