//! A predicate while it is being put together.

use super::{Attempt, Obstacle, Scales};
use crate::int_set::IntSet;
use crate::model::moves::{Conditions, Predicate, Tally, Var};
use std::collections::BTreeMap;

/// The most actions that one guard is divided into to be rid of its exclusions.
const DIVISIONS: usize = 64;

#[derive(Clone, Default)]
pub struct Draft {
    pub conditions: Conditions,
    /// Sets of conditions, on small variables, that must not all hold.
    pub exclusions: Vec<Conditions>,
    pub tallies: Vec<Tally>,
    pub evaluated: Vec<u32>,
}

impl Draft {
    pub fn under(conditions: Conditions) -> Self {
        Draft { conditions, ..Draft::default() }
    }

    /// This draft in one case of its conditions.
    pub fn within(&self, conditions: Conditions) -> Self {
        Draft {
            conditions,
            exclusions: self.exclusions.clone(),
            tallies: self.tallies.clone(),
            evaluated: self.evaluated.clone(),
        }
    }

    pub fn has_only_conditions(&self) -> bool {
        self.exclusions.is_empty() && self.tallies.is_empty() && self.evaluated.is_empty()
    }

    pub fn narrow(&mut self, variable: Var, values: &[u64]) -> Attempt {
        if self.conditions.narrow(variable, values) { Ok(()) } else { Err(Obstacle::Impossible) }
    }

    pub fn include(&mut self, mut other: Draft) -> Attempt {
        self.exclusions.append(&mut other.exclusions);
        self.tallies.append(&mut other.tallies);
        self.evaluated.append(&mut other.evaluated);
        for (variable, values) in other.conditions.iter() {
            if self.conditions.get(variable) != Some(values) {
                self.narrow(variable, values)?;
            }
        }
        Ok(())
    }

    /// Rules out the states that meet all of `case`.
    pub fn exclude(&mut self, case: &Conditions, scales: &Scales) -> Attempt {
        let (mut open, mut last) = (Conditions::default(), None);
        for (variable, values) in
            case.iter().filter(|&(variable, values)| self.conditions.get(variable) != Some(values))
        {
            if !scales.variables[variable].is_small() {
                return Err(Obstacle::Unwieldy);
            }
            let allowed = scales.allowed(&self.conditions, variable);
            let (inside, outside): (Vec<u64>, Vec<u64>) =
                allowed.iter().partition(|value| values.binary_search(value).is_ok());
            if inside.is_empty() {
                return Ok(());
            } else if !outside.is_empty() {
                open.narrow(variable, &inside);
                last = Some((variable, outside));
            }
        }
        let (variable, outside) = last.ok_or(Obstacle::Impossible)?;
        if open.iter().count() == 1 {
            return self.narrow(variable, &outside);
        }
        self.exclusions.push(open);
        Ok(())
    }

    /// An exclusion becomes a tally of the conditions in it that hold.
    pub fn into_predicate(self, scales: &Scales) -> Predicate {
        let Draft { mut conditions, exclusions, mut tallies, evaluated } = self;
        conditions
            .retain(|variable, values| values.len() == 1 || values.len() as u64 <= scales.variables[variable].top);
        for exclusion in exclusions {
            let weights = |variable: Var| {
                (0..=scales.variables[variable].top).map(|value| exclusion.allows(variable, value).into()).collect()
            };
            let terms: Vec<_> = exclusion.iter().map(|(variable, _)| (variable, weights(variable))).collect();
            tallies.push(Tally { totals: IntSet::range(0, terms.len() as i64 - 1), terms });
        }
        Predicate { conditions, tallies, evaluated }
    }

    /// Disjoint predicates that together are this draft. If a few without exclusions will do, it is those.
    pub fn into_guards(self, scales: &Scales) -> Vec<Predicate> {
        let (mut pending, mut settled) = (vec![self.clone()], vec![]);
        for _ in 0..4 * DIVISIONS {
            let Some(mut draft) = pending.pop() else { return settled };
            let exclusions = std::mem::take(&mut draft.exclusions);
            let known = draft.conditions.clone();
            if exclusions.iter().try_for_each(|exclusion| draft.exclude(exclusion, scales)).is_err() {
                continue;
            }
            match draft.most_excluded() {
                None if settled.len() == DIVISIONS => break,
                None => settled.push(draft.into_predicate(scales)),
                Some(_) if draft.conditions != known => pending.push(draft),
                Some((variable, inside)) => {
                    let mut outside = scales.allowed(&known, variable);
                    outside.retain(|value| !inside.contains(value));
                    let halves = [inside, &outside].into_iter().filter_map(|values| known.with(variable, values));
                    pending.extend(halves.map(|conditions| draft.within(conditions)));
                }
            }
        }
        vec![self.into_predicate(scales)]
    }

    /// The variable in the most exclusions, and its values in the first of them.
    fn most_excluded(&self) -> Option<(Var, &[u64])> {
        let mut mentions = BTreeMap::new();
        for (variable, values) in self.exclusions.iter().flat_map(Conditions::iter) {
            mentions.entry(variable).or_insert((0, values)).0 += 1;
        }
        mentions.into_iter().max_by_key(|(_, mention)| mention.0).map(|(variable, (_, values))| (variable, values))
    }
}

/// Fewer cases that cover the same states, by joining those that differ in one variable.
pub fn joined(mut cases: Vec<Conditions>, variables: &[Var]) -> Vec<Conditions> {
    for &variable in variables.iter().rev() {
        let (mut groups, mut positions) = (Vec::<(Conditions, Vec<u64>)>::new(), rustc_hash::FxHashMap::default());
        let (with, without): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.get(variable).is_some());
        for case in with {
            let mut rest = case.clone();
            rest.retain(|other, _| other != variable);
            let position = *positions.entry(rest.clone()).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), || (rest.clone(), vec![]));
            groups[position].1.extend(case.get(variable).into_iter().flatten());
        }
        cases = groups.iter().filter_map(|(rest, values)| rest.with(variable, values)).chain(without).collect();
    }
    cases
}
