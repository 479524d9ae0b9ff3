//! The states one move away from a state, forward or backward.

use super::analysis::Retreat;
use super::check::Check;
use super::packing::{ChunkTable, Field, Layout, Packed};
use super::transition::{Builder, Extras, Transition};
use crate::diagnostic::Halt;
use crate::model::moves::{Conditions, Judge, MoveModel, Oracle, Var};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// A bit for each of a block of transitions.
type Candidates = [u64; 2];
const BLOCK: usize = 8 * size_of::<Candidates>();

/// About how many compiled moves take as long as one question to the evaluator.
const EVALUATION_WORK: usize = 16;

pub struct Stepper<S> {
    layout: Layout,
    blocks: Vec<Block<S>>,
    oracle: Arc<dyn Oracle>,
    /// Whether some transition has a question about the state that it starts from.
    consults: bool,
    /// Going backward reaches states that play may never reach, where a mistake in the spec is only a dead end.
    backward: bool,
    /// A rough bound on the work for one state, in compiled moves.
    pub work: usize,
}

struct Block<S> {
    all: Candidates,
    /// The transitions whose conditions on small variables a state meets.
    candidates: ChunkTable<Candidates>,
    transitions: Vec<Transition<S>>,
}

#[inline(always)]
fn common(a: Candidates, b: &Candidates) -> Candidates {
    [a[0] & b[0], a[1] & b[1]]
}

impl<S> Block<S> {
    fn new(conditions: &[&Conditions], transitions: Vec<Transition<S>>, layout: &Layout) -> Self {
        let those = |chosen: &dyn Fn(&Conditions) -> bool| {
            let mut set = Candidates::default();
            for (member, conditions) in conditions.iter().enumerate() {
                set[member / 64] |= u64::from(chosen(conditions)) << (member % 64);
            }
            set
        };
        let all = those(&|_| true);
        let tested: FxHashSet<Var> =
            conditions.iter().flat_map(|conditions| conditions.iter()).map(|(variable, _)| variable).collect();
        let allowing = |variable, value| {
            if tested.contains(&variable) { those(&|conditions| conditions.allows(variable, value)) } else { all }
        };
        Block { all, candidates: layout.tabulate(&all, allowing, |a, b| common(*a, b)), transitions }
    }
}

impl<S: Packed> Stepper<S> {
    pub fn forward(model: &MoveModel, layout: &Layout) -> Self {
        let mut builder = Builder::new(model, layout);
        let transitions = model.actions.iter().map(|action| (&action.guard.conditions, builder.forward(action)));
        let questions = model.actions.iter().filter(|action| !action.is_compiled()).count();
        Stepper { consults: questions > 0, ..Stepper::new(model, layout, transitions.collect(), questions) }
    }

    pub fn backward(model: &MoveModel, retreats: &[Retreat], layout: &Layout) -> Self {
        let mut builder = Builder::new(model, layout);
        let transitions = retreats.iter().map(|retreat| (&retreat.conditions, builder.backward(retreat)));
        let questions = retreats.iter().filter(|retreat| !retreat.guard.evaluated.is_empty()).count();
        Stepper { backward: true, ..Stepper::new(model, layout, transitions.collect(), questions) }
    }

    fn new(
        model: &MoveModel,
        layout: &Layout,
        transitions: Vec<(&Conditions, Transition<S>)>,
        questions: usize,
    ) -> Self {
        let questions = questions + transitions.len() * model.rules.evaluated.len();
        let work = 1 + transitions.len() + questions * EVALUATION_WORK;
        let (mut transitions, mut blocks) = (transitions.into_iter().peekable(), vec![]);
        while transitions.peek().is_some() {
            let (conditions, block): (Vec<_>, _) = transitions.by_ref().take(BLOCK).unzip();
            blocks.push(Block::new(&conditions, block, layout));
        }
        Stepper { layout: layout.clone(), blocks, oracle: model.oracle.clone(), consults: false, backward: false, work }
    }

    /// Visits each move from a state that keeps the rules, in order, with its cost.
    #[inline(always)]
    pub fn step(&self, state: &S, mut visit: impl FnMut(S, u64)) -> Result<(), Halt> {
        if self.consults { self.step_with_judge(state, &mut visit) } else { self.step_with(state, None, &mut visit) }
    }

    fn step_with_judge(&self, state: &S, mut visit: &mut dyn FnMut(S, u64)) -> Result<(), Halt> {
        self.oracle.consult(&self.layout.unpack(state), &mut |judge| self.step_with(state, Some(judge), &mut visit))
    }

    #[inline(always)]
    fn step_with(
        &self,
        state: &S,
        mut judge: Option<&mut dyn Judge>,
        visit: &mut impl FnMut(S, u64),
    ) -> Result<(), Halt> {
        for block in &self.blocks {
            for (word, mut bits) in block.candidates.fold(state, block.all, common).into_iter().enumerate() {
                while bits != 0 {
                    let transition = &block.transitions[word * 64 + bits.trailing_zeros() as usize];
                    bits &= bits - 1;
                    if let Some(extras) = &transition.extras {
                        self.step_with_extras(state, transition, extras, &mut judge, visit)?;
                    } else {
                        let next = transition.apply(state);
                        if transition.rules.is_none() || self.passes(transition.rules.as_deref(), &next)? {
                            visit(next, transition.cost);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn step_with_extras(
        &self,
        state: &S,
        transition: &Transition<S>,
        extras: &Extras<S>,
        judge: &mut Option<&mut dyn Judge>,
        visit: &mut dyn FnMut(S, u64),
    ) -> Result<(), Halt> {
        if let Some(check) = &extras.before {
            let compiled = check.compiled_part_holds(state, &self.layout);
            if !compiled || !judge.as_mut().map_or(Ok(true), |judge| check.evaluated_part_holds(*judge))? {
                return Ok(());
            }
        }
        let mut offer = |next: S, cost| {
            if self.passes(extras.after.as_ref(), &next)? && self.passes(transition.rules.as_deref(), &next)? {
                visit(next, cost);
            }
            Ok(())
        };
        match (extras.evaluated, judge) {
            (Some(outcome), Some(judge)) => judge.moves(outcome, &mut |next, cost| offer(self.layout.pack(next), cost)),
            _ => fill(transition.apply(state), &extras.free, &mut |next| offer(next, transition.cost)),
        }
    }

    fn passes(&self, check: Option<&Check<S>>, state: &S) -> Result<bool, Halt> {
        match check.map_or(Ok(true), |check| check.holds(state, &self.layout, &*self.oracle)) {
            Err(Halt::Mistake(_)) if self.backward => Ok(false),
            verdict => verdict,
        }
    }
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
