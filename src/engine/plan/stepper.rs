//! Moves on packed states, forward or backward.

use super::analysis::Retreat;
use super::check::Check;
use super::packing::{ChunkTable, Field, Layout, Packed};
use crate::diagnostic::Halt;
use crate::model::moves::{Action, Change, Conditions, Judge, MoveModel, Oracle, Outcome, Predicate, Source};
use std::sync::Arc;

/// A bit for each of a block of steps.
type Candidates = [u64; 2];
const BLOCK: usize = 8 * size_of::<Candidates>();

/// About how many compiled moves take as long as one question to the evaluator.
const EVALUATION_WORK: usize = 16;

/// Gives the states one move away from a state.
pub struct Stepper<S> {
    layout: Layout,
    blocks: Vec<Block<S>>,
    rules: Option<Check<S>>,
    oracle: Arc<dyn Oracle>,
    /// Whether some step has a question about the state that it starts from.
    consults: bool,
    /// Going backward reaches states that play may never reach, where a mistake in the spec is only a dead end.
    backward: bool,
    /// A rough bound on the work for one state, in compiled moves.
    pub work: usize,
}

struct Block<S> {
    all: Candidates,
    /// The steps whose conditions on small variables a state meets.
    candidates: ChunkTable<Candidates>,
    steps: Vec<Step<S>>,
}

/// The next state is `state & keep ^ flip`, with the looked-up fields filled in.
struct Step<S> {
    keep: S,
    flip: S,
    lookups: Vec<Lookup>,
    cost: u64,
    extras: Option<Box<Extras<S>>>,
}

struct Lookup {
    from: Field,
    to: Field,
    table: Option<Arc<[u64]>>,
}

/// What few steps need.
struct Extras<S> {
    before: Option<Check<S>>,
    evaluated: Option<u32>,
    /// Fields that take each of some values in turn.
    free: Vec<(Field, Arc<[u64]>)>,
    after: Option<Check<S>>,
}

impl<S: Packed> Step<S> {
    fn new(effects: &[(usize, Source)], cost: u64, layout: &Layout) -> Self {
        let mut step =
            Step { keep: S::zero(layout.words), flip: S::zero(layout.words), lookups: vec![], cost, extras: None };
        step.keep.as_mut().fill(u64::MAX);
        for (target, source) in effects {
            let to = layout.fields[*target];
            match source {
                Source::Table(from, table) if from == target && **table == [1, 0] => {
                    step.flip.flip(to, 1);
                    continue;
                }
                Source::Constant(value) => step.flip.flip(to, *value),
                Source::Copy(from) => step.lookups.push(Lookup { from: layout.fields[*from], to, table: None }),
                Source::Table(from, table) => {
                    step.lookups.push(Lookup { from: layout.fields[*from], to, table: Some(table.clone()) });
                }
            }
            step.keep.flip(to, to.mask);
        }
        step
    }

    fn with(mut self, extras: Extras<S>) -> Self {
        for &(field, _) in &extras.free {
            self.keep.flip(field, field.mask);
        }
        let needed =
            extras.before.is_some() || extras.evaluated.is_some() || !extras.free.is_empty() || extras.after.is_some();
        self.extras = needed.then(|| Box::new(extras));
        self
    }

    #[inline(always)]
    fn apply(&self, state: &S) -> S {
        let mut next = state.clone();
        next.combine(&self.keep, |word, keep| word & keep);
        next.combine(&self.flip, |word, flip| word ^ flip);
        for lookup in &self.lookups {
            let value = state.get(lookup.from);
            next.flip(lookup.to, lookup.table.as_ref().map_or(value, |table| table[value as usize]));
        }
        next
    }
}

impl<S: Packed> Stepper<S> {
    pub fn forward(model: &MoveModel, layout: &Layout) -> Self {
        let steps = model.actions.iter().map(|Action { guard, outcome }| {
            let (step, evaluated) = match outcome {
                Outcome::Change(Change { effects, cost }) => (Step::new(effects, *cost, layout), None),
                Outcome::Evaluated(outcome) => (Step::new(&[], 0, layout), Some(*outcome)),
            };
            let before = Check::unless_empty(&beyond_tables(model, guard.clone()), layout);
            (&guard.conditions, step.with(Extras { before, evaluated, free: vec![], after: None }))
        });
        let questions = model.actions.iter().filter(|action| !action.is_compiled()).count();
        let work = model.actions.len() + questions * EVALUATION_WORK;
        Stepper { consults: questions > 0, work, ..Stepper::new(model, layout, steps.collect()) }
    }

    pub fn backward(model: &MoveModel, retreats: &[Retreat], layout: &Layout) -> Self {
        let steps = retreats.iter().map(|retreat| {
            let conditions = Predicate { conditions: retreat.conditions.clone(), ..Predicate::default() };
            let extras = Extras {
                before: Check::unless_empty(&beyond_tables(model, conditions), layout),
                evaluated: None,
                free: retreat
                    .free
                    .iter()
                    .map(|(variable, values)| (layout.fields[*variable], values.clone()))
                    .collect(),
                after: Check::unless_empty(&retreat.guard, layout),
            };
            (&retreat.conditions, Step::new(&retreat.change.effects, retreat.change.cost, layout).with(extras))
        });
        let questions = retreats.iter().filter(|retreat| !retreat.guard.evaluated.is_empty()).count();
        let work = retreats.len() + questions * EVALUATION_WORK;
        Stepper { backward: true, work, ..Stepper::new(model, layout, steps.collect()) }
    }

    fn new(model: &MoveModel, layout: &Layout, steps: Vec<(&Conditions, Step<S>)>) -> Self {
        let (mut steps, mut blocks) = (steps.into_iter().peekable(), vec![]);
        while steps.peek().is_some() {
            let (conditions, steps): (Vec<_>, Vec<_>) = steps.by_ref().take(BLOCK).unzip();
            let all = set_of(0..steps.len());
            let allowing =
                |variable, value| set_of((0..steps.len()).filter(|&i| conditions[i].allows(variable, value)));
            let candidates = layout.tabulate(&all, allowing, |a, b| [a[0] & b[0], a[1] & b[1]]);
            blocks.push(Block { all, candidates, steps });
        }
        let rules = Check::unless_empty(&model.rules, layout);
        let oracle = model.oracle.clone();
        Stepper { layout: layout.clone(), blocks, rules, oracle, consults: false, backward: false, work: 0 }
    }

    pub fn keeps_rules(&self, state: &S) -> Result<bool, Halt> {
        self.passes(self.rules.as_ref(), state)
    }

    /// Visits each move from a state, in order, with its cost.
    #[inline(always)]
    pub fn step(&self, state: &S, mut visit: impl FnMut(S, u64)) -> Result<(), Halt> {
        if self.consults {
            let mut ask = |judge: &mut dyn Judge| self.step_with(state, Some(judge), &mut visit);
            self.oracle.consult(&self.layout.unpack(state), &mut ask)
        } else {
            self.step_with(state, None, &mut visit)
        }
    }

    #[inline(always)]
    fn step_with(
        &self,
        state: &S,
        mut judge: Option<&mut dyn Judge>,
        visit: &mut impl FnMut(S, u64),
    ) -> Result<(), Halt> {
        for block in &self.blocks {
            let candidates = block.candidates.rows(state).fold(block.all, |a, b| [a[0] & b[0], a[1] & b[1]]);
            for (word, mut bits) in candidates.into_iter().enumerate() {
                while bits != 0 {
                    let step = &block.steps[word * 64 + bits.trailing_zeros() as usize];
                    bits &= bits - 1;
                    if let Some(extras) = &step.extras {
                        self.step_with_extras(state, step, extras, &mut judge, visit)?;
                    } else {
                        let next = step.apply(state);
                        if self.rules.is_none() || self.keeps_rules(&next)? {
                            visit(next, step.cost);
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
        step: &Step<S>,
        extras: &Extras<S>,
        judge: &mut Option<&mut dyn Judge>,
        visit: &mut dyn FnMut(S, u64),
    ) -> Result<(), Halt> {
        if let Some(check) = &extras.before {
            let evaluated = |judge: &mut &mut dyn Judge| check.evaluated_part_holds(*judge);
            if !check.compiled_part_holds(state, &self.layout) || !judge.as_mut().map_or(Ok(true), evaluated)? {
                return Ok(());
            }
        }
        let mut offer = |next: S, cost| {
            if self.passes(extras.after.as_ref(), &next)? && self.keeps_rules(&next)? {
                visit(next, cost);
            }
            Ok(())
        };
        match (extras.evaluated, judge) {
            (Some(outcome), Some(judge)) => judge.moves(outcome, &mut |next, cost| offer(self.layout.pack(next), cost)),
            _ => fill(step.apply(state), &extras.free, &mut |next| offer(next, step.cost)),
        }
    }

    fn passes(&self, check: Option<&Check<S>>, state: &S) -> Result<bool, Halt> {
        match check.map_or(Ok(true), |check| check.holds(state, &self.layout, &*self.oracle)) {
            Err(Halt::Mistake(_)) if self.backward => Ok(false),
            verdict => verdict,
        }
    }
}

/// The part of a guard that a block's table does not decide.
fn beyond_tables(model: &MoveModel, mut guard: Predicate) -> Predicate {
    guard.conditions.retain(|variable, _| !model.variables[variable].is_small());
    guard
}

fn set_of(members: impl Iterator<Item = usize>) -> Candidates {
    let mut set = Candidates::default();
    for member in members {
        set[member / 64] |= 1 << (member % 64);
    }
    set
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
