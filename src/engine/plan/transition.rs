//! One action or retreat, compiled to masks and look-ups.

use super::analysis::Retreat;
use super::check::Check;
use super::packing::{Field, Layout, Packed};
use crate::model::moves::{Action, Change, MoveModel, Outcome, Predicate, Source, Var};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The next state is `state & keep ^ flip`, with the looked-up fields filled in.
pub struct Transition<S> {
    keep: S,
    flip: S,
    lookups: Vec<Lookup>,
    pub cost: u64,
    /// The rules that it might break.
    pub rules: Option<Arc<Check<S>>>,
    pub extras: Option<Box<Extras<S>>>,
}

struct Lookup {
    from: Field,
    to: Field,
    table: Option<Arc<[u64]>>,
}

/// What few transitions need.
pub struct Extras<S> {
    /// The guard, apart from its conditions on small variables.
    pub before: Option<Check<S>>,
    pub evaluated: Option<u32>,
    /// Fields that take each of some values in turn.
    pub free: Vec<(Field, Arc<[u64]>)>,
    pub after: Option<Check<S>>,
}

impl<S: Packed> Transition<S> {
    #[inline(always)]
    pub fn apply(&self, state: &S) -> S {
        let mut next = state.clone();
        next.combine(&self.keep, |word, keep| word & keep);
        next.combine(&self.flip, |word, flip| word ^ flip);
        for lookup in &self.lookups {
            let value = state.get(lookup.from);
            next.flip(lookup.to, lookup.table.as_ref().map_or(value, |table| table[value as usize]));
        }
        next
    }

    fn add_effect(&mut self, target: Var, source: &Source, fields: &[Field]) {
        let to = fields[target];
        match source {
            Source::Table(from, table) if *from == target && **table == [1, 0] => return self.flip.flip(to, 1),
            Source::Constant(value) => self.flip.flip(to, *value),
            Source::Copy(from) => self.lookups.push(Lookup { from: fields[*from], to, table: None }),
            Source::Table(from, table) => {
                self.lookups.push(Lookup { from: fields[*from], to, table: Some(table.clone()) });
            }
        }
        self.keep.flip(to, to.mask);
    }
}

pub struct Builder<'a, S> {
    model: &'a MoveModel,
    layout: &'a Layout,
    rules: Option<Arc<Check<S>>>,
    rules_by_targets: FxHashMap<Vec<Var>, Arc<Check<S>>>,
}

impl<'a, S: Packed> Builder<'a, S> {
    pub fn new(model: &'a MoveModel, layout: &'a Layout) -> Self {
        let rules = Check::unless_empty(&model.rules, layout).map(Arc::new);
        Builder { model, layout, rules, rules_by_targets: FxHashMap::default() }
    }

    pub fn forward(&mut self, Action { guard, outcome }: &Action) -> Transition<S> {
        let extras = Extras { before: self.beyond_tables(guard.clone()), evaluated: None, free: vec![], after: None };
        match outcome {
            Outcome::Change(change) => self.transition(change, &[], extras),
            Outcome::Evaluated(outcome) => {
                let (nothing, extras) =
                    (Change { effects: vec![], cost: 0 }, Extras { evaluated: Some(*outcome), ..extras });
                Transition { rules: self.rules.clone(), ..self.transition(&nothing, &[], extras) }
            }
        }
    }

    pub fn backward(&mut self, Retreat { conditions, change, free, guard }: &Retreat) -> Transition<S> {
        let extras = Extras {
            before: self.beyond_tables(Predicate { conditions: conditions.clone(), ..Predicate::default() }),
            evaluated: None,
            free: free.iter().map(|(variable, values)| (self.layout.fields[*variable], values.clone())).collect(),
            after: Check::unless_empty(guard, self.layout),
        };
        self.transition(change, &free.iter().map(|free| free.0).collect::<Vec<_>>(), extras)
    }

    fn beyond_tables(&self, mut guard: Predicate) -> Option<Check<S>> {
        guard.conditions.retain(|variable, _| !self.model.variables[variable].is_small());
        Check::unless_empty(&guard, self.layout)
    }

    fn transition(&mut self, change: &Change, free: &[Var], extras: Extras<S>) -> Transition<S> {
        let rules = self.rules.as_ref().map(|rules| {
            let targets = change.effects.iter().map(|effect| effect.0).chain(free.iter().copied()).collect();
            self.rules_by_targets
                .entry(targets)
                .or_insert_with_key(|targets| Arc::new(rules.after_changes_to(targets)))
                .clone()
        });
        let needed =
            extras.before.is_some() || extras.evaluated.is_some() || !free.is_empty() || extras.after.is_some();
        let (zero, extras) = (S::zero(self.layout.words), needed.then(|| Box::new(extras)));
        let mut transition =
            Transition { keep: zero.clone(), flip: zero, lookups: vec![], cost: change.cost, rules, extras };
        transition.keep.as_mut().fill(u64::MAX);
        for (target, source) in &change.effects {
            transition.add_effect(*target, source, &self.layout.fields);
        }
        for &variable in free {
            transition.add_effect(variable, &Source::Constant(0), &self.layout.fields);
        }
        transition
    }
}
