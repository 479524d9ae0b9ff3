//! Families of variables whose values the actions only rearrange, like tiles in a tray.

use crate::model::moves::{Action, Conditions, MoveModel, Source, Var};
use std::collections::BTreeMap;

/// A family that holds the same values, in some order, in every state that can be reached.
pub struct Pool {
    /// In ascending order.
    pub variables: Vec<Var>,
    /// How many of them hold each value.
    pub census: Vec<usize>,
}

pub struct Tokens {
    pub pools: Vec<Pool>,
}

impl Pool {
    pub fn contains(&self, variable: Var) -> bool {
        self.variables.binary_search(&variable).is_ok()
    }

    /// How many of each value are left for the variables that are not pinned. None if the conditions cannot be met.
    fn spare(&self, conditions: &Conditions) -> Option<Vec<usize>> {
        let mut spare = self.census.clone();
        for (variable, values) in conditions.iter() {
            if let &[value] = values
                && self.contains(variable)
            {
                spare[value as usize] = spare[value as usize].checked_sub(1)?;
            }
        }
        let has_room = |(value, &count): (usize, &usize)| {
            self.variables.iter().filter(|&&variable| conditions.allows(variable, value as u64)).take(count).count()
                == count
        };
        self.census.iter().enumerate().all(has_room).then_some(spare)
    }

    /// For each variable of the pool that an action sets, the one whose value it gets. None unless that is a
    /// permutation.
    pub fn origins(&self, action: &Action) -> Option<BTreeMap<Var, Var>> {
        let change = action.change()?;
        let effects = || change.effects.iter().filter(|effect| self.contains(effect.0));
        let mut unclaimed: Vec<Var> = effects().map(|effect| effect.0).collect();
        let claim = |(target, source): &(Var, Source)| {
            let position = unclaimed.iter().position(|&origin| match source {
                Source::Constant(value) => action.guard.conditions.pinned(origin) == Some(*value),
                Source::Copy(from) => *from == origin,
                Source::Table(..) => false,
            })?;
            Some((*target, unclaimed.swap_remove(position)))
        };
        effects().map(claim).collect()
    }
}

impl Tokens {
    /// By induction: while the census is that of the start, each action either cannot apply or keeps it.
    pub fn of(model: &MoveModel) -> Self {
        let mut families = BTreeMap::<usize, Vec<Var>>::new();
        for (index, variable) in model.variables.iter().enumerate().filter(|(_, variable)| variable.is_small()) {
            families.entry(variable.family).or_default().push(index);
        }
        let pool = |variables: Vec<Var>| {
            let mut census = vec![0; model.variables[variables[0]].top as usize + 1];
            for &variable in &variables {
                census[model.start[variable] as usize] += 1;
            }
            let pool = Pool { variables, census };
            let keeps =
                |action: &Action| pool.origins(action).is_some() || pool.spare(&action.guard.conditions).is_none();
            model.actions.iter().all(keeps).then_some(pool)
        };
        Tokens { pools: families.into_values().filter_map(pool).collect() }
    }

    /// The values that a variable can have in a reachable state that meets some conditions.
    pub fn possible(&self, model: &MoveModel, conditions: &Conditions, variable: Var) -> Vec<u64> {
        let mut values: Vec<u64> = model.allowed(conditions, variable).collect();
        if let Some(pool) = self.pools.iter().find(|pool| pool.contains(variable))
            && conditions.pinned(variable).is_none()
            && let Some(spare) = pool.spare(conditions)
        {
            values.retain(|&value| spare[value as usize] > 0);
        }
        values
    }

    /// Drops the actions that never apply, and the conditions that exclude only values known to be elsewhere.
    pub fn simplify(&self, model: &mut MoveModel) {
        for pool in &self.pools {
            model.pitfalls.retain(|pitfall| pool.spare(&pitfall.guard.conditions).is_some());
            model.actions.retain_mut(|action| {
                let Some(spare) = pool.spare(&action.guard.conditions) else { return false };
                let spare_values = spare.iter().filter(|&&count| count > 0).count();
                action.guard.conditions.retain(|variable, values| {
                    let allowed = || values.iter().filter(|&&value| spare[value as usize] > 0).count();
                    !pool.contains(variable) || values.len() == 1 || allowed() < spare_values
                });
                true
            });
        }
    }
}
