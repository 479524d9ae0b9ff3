//! A puzzle with most of its state forgotten.

use crate::model::moves::{Action, Change, Conditions, MoveModel, Predicate, Source, Var, Variable};
use std::collections::BTreeSet;

/// It has the model's variables, and one value stands for all that it does not tell apart.
pub struct Pattern {
    pub model: MoveModel,
    /// The weights of a state's values, simplified or not, add up to its entry in a table.
    pub weights: Vec<Vec<u32>>,
    pub entries: u64,
    images: Vec<Vec<u64>>,
}

impl Pattern {
    /// A pattern with no actions yet. It tells apart the values of each variable that are `followed`.
    pub(super) fn new(model: &MoveModel, followed: &[BTreeSet<u64>], weights: Vec<Vec<u32>>, entries: u64) -> Self {
        let image = |(followed, variable): (&BTreeSet<u64>, &Variable)| {
            let other = (0..=variable.top).find(|value| !followed.contains(value)).unwrap_or(0);
            (0..=variable.top).map(|value| if followed.contains(&value) { value } else { other }).collect()
        };
        let images = followed.iter().zip(&model.variables).map(image).collect();
        Pattern {
            model: MoveModel { actions: vec![], rules: Predicate::default(), ..model.clone() },
            weights,
            entries,
            images,
        }
    }

    pub fn simplify(&self, state: &[u64]) -> Vec<u64> {
        state.iter().zip(&self.images).map(|(&value, images)| images[value as usize]).collect()
    }

    fn forgets(&self, variable: Var) -> bool {
        self.images[variable].iter().all(|&image| image == 0)
    }

    /// None if what the action does to the pattern depends on something forgotten.
    pub(super) fn simplify_action(&self, action: &Action, is_paid: bool) -> Option<Action> {
        let (before, change) = (&action.guard.conditions, action.change()?);
        let mut conditions = Conditions::default();
        let targets = change.effects.iter().map(|effect| effect.0);
        for variable in
            before.iter().map(|(variable, _)| variable).chain(targets).filter(|&variable| !self.forgets(variable))
        {
            let images = self.model.allowed(before, variable).map(|value| self.images[variable][value as usize]);
            conditions.narrow(variable, &images.collect::<Vec<_>>());
        }
        let mut effects = vec![];
        for (target, source) in change.effects.iter().filter(|effect| !self.forgets(effect.0)) {
            effects.push((*target, self.simplify_source(*target, source, before)?));
        }
        effects.sort_by_key(|effect| effect.0);
        let change = Change { effects, cost: if is_paid { change.cost } else { 0 } };
        Some(Action::new(Predicate { conditions, ..Predicate::default() }, change))
    }

    fn simplify_source(&self, target: Var, source: &Source, before: &Conditions) -> Option<Source> {
        let result = |value| self.images[target][source.given(value) as usize];
        let Some(from) = source.variable() else { return Some(Source::Constant(result(0))) };
        if matches!(source, Source::Copy(_)) && self.images[from] == self.images[target] {
            return Some(source.clone());
        }
        let mut table = vec![None; self.images[from].len()];
        for value in self.model.allowed(before, from) {
            let entry = table[self.images[from][value as usize] as usize].get_or_insert(result(value));
            (*entry == result(value)).then_some(())?;
        }
        Some(if self.forgets(from) {
            Source::Constant(table[0]?)
        } else {
            Source::Table(from, table.into_iter().map(Option::unwrap_or_default).collect())
        })
    }
}
