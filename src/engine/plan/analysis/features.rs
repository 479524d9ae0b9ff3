//! Choosing simplified puzzles for pattern databases.
//!
//! A *feature* is the place of a token that occurs once, or the value of a variable outside such a pool. A pattern
//! follows a few features and forgets the rest, along with every test that mentions what it has forgotten.

use super::{Pattern, Tokens};
use crate::model::moves::{Action, MoveModel, Source, Var};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The most cases, of all the actions together, for which patterns are tried.
const CASES: usize = 1 << 15;
/// The most shared features. Each multiplies the size of every table.
const SHARED: usize = 2;
/// The most variables for which patterns are tried.
const FEATURES: usize = 1 << 8;

enum Feature {
    Token { places: Vec<Var>, value: u64 },
    Variable(Var),
}

pub struct Features {
    all: Vec<Feature>,
    /// How many values each feature has.
    sizes: Vec<u64>,
    /// The features that every action changes, such as the gap among sliding tiles. Every pattern follows them.
    shared: Vec<usize>,
    /// The cases of each action.
    actions: Vec<Cases>,
}

/// An action, and the features that it may change. If it reads only one variable, that is told for each value.
struct Cases {
    action: Action,
    source: Option<Var>,
    changes: Vec<(u64, Vec<usize>)>,
}

impl Feature {
    /// Whether setting a variable changes this feature. None if that depends on a value that is not known.
    fn is_changed_by(&self, target: Var, result: Option<u64>) -> Option<bool> {
        match self {
            Feature::Variable(variable) => Some(*variable == target),
            Feature::Token { places, .. } if places.binary_search(&target).is_err() => Some(false),
            Feature::Token { value, .. } => Some(result? == *value),
        }
    }
}

impl Features {
    /// Features that are close together in `goal` share patterns. None if the model does not lend itself to any.
    pub fn of(model: &MoveModel, tokens: &Tokens, goal: &[u64]) -> Option<Self> {
        model.first_facts().filter(|_| model.variables.len() <= FEATURES)?;
        let (mut features, mut sizes) = (vec![], vec![]);
        for (variable, &value) in goal.iter().enumerate() {
            match tokens.pools.iter().find(|pool| pool.contains(variable) && pool.census.contains(&1)) {
                Some(pool) if pool.census[value as usize] > 1 => {}
                Some(pool) => {
                    features.push(Feature::Token { places: pool.variables.clone(), value });
                    sizes.push(pool.variables.len() as u64);
                }
                None => {
                    features.push(Feature::Variable(variable));
                    sizes.push(model.variables[variable].top + 1);
                }
            }
        }
        let (mut shared, mut actions, mut cases): (Vec<usize>, _, _) = ((0..features.len()).collect(), vec![], 0);
        for action in &model.actions {
            let effects = &action.change()?.effects;
            let sources: BTreeSet<Var> = effects.iter().filter_map(|effect| effect.1.variable()).collect();
            let source = sources.first().copied().filter(|_| sources.len() == 1);
            let values = source.map_or(vec![0], |source| tokens.possible(model, &action.guard.conditions, source));
            cases = Some(cases + values.len()).filter(|&cases| cases <= CASES)?;
            let changes = values.into_iter().map(|value| {
                let result = |from: &Source| (from.variable().is_none() || source.is_some()).then(|| from.given(value));
                let changes = |feature: usize, if_unknown: bool| {
                    effects.iter().any(|(target, from)| {
                        features[feature].is_changed_by(*target, result(from)).unwrap_or(if_unknown)
                    })
                };
                shared.retain(|&feature| changes(feature, false));
                (value, (0..features.len()).filter(|&feature| changes(feature, true)).collect())
            });
            actions.push(Cases { action: action.clone(), source, changes: changes.collect() });
        }
        shared.truncate(SHARED);
        (features.len() > shared.len()).then_some(Features { all: features, sizes, shared, actions })
    }

    /// Divides the features that are not shared into the largest groups whose tables have `entries` between them.
    pub fn groups(&self, entries: u64) -> Vec<Vec<usize>> {
        let own: Vec<usize> = (0..self.all.len()).filter(|feature| !self.shared.contains(feature)).collect();
        let fits = |groups: &Vec<Vec<usize>>| {
            groups.iter().fold(0, |sum: u64, group| sum.saturating_add(self.entries(group))) <= entries
        };
        let divided = |size: usize| own.chunks(size).map(<[usize]>::to_vec).collect();
        (1..=own.len()).rev().map(divided).find(fits).unwrap_or_default()
    }

    fn entries(&self, group: &[usize]) -> u64 {
        group.iter().chain(&self.shared).fold(1, |product, &feature| product.saturating_mul(self.sizes[feature]))
    }

    /// Whether no action changes features of two groups.
    pub fn are_additive(&self, groups: &[Vec<usize>]) -> bool {
        self.actions
            .iter()
            .flat_map(|cases| &cases.changes)
            .all(|(_, changed)| groups.iter().filter(|group| overlap(group, changed)).count() <= 1)
    }

    /// In an `additive` pattern, an action is free unless it changes the group's own features. None if an effect on
    /// what the pattern follows depends on several things that it forgets.
    pub fn pattern(&self, model: &MoveModel, group: &[usize], additive: bool) -> Option<Pattern> {
        let mut weights: Vec<Vec<u32>> =
            model.variables.iter().map(|variable| vec![0; variable.top as usize + 1]).collect();
        let mut followed: Vec<BTreeSet<u64>> = vec![BTreeSet::new(); weights.len()];
        let mut stride = 1;
        for &feature in self.shared.iter().chain(group) {
            let facts: Vec<(Var, u64)> = match &self.all[feature] {
                Feature::Token { places, value } => places.iter().map(|&place| (place, *value)).collect(),
                Feature::Variable(variable) => (0..self.sizes[feature]).map(|value| (*variable, value)).collect(),
            };
            for (digit, (variable, value)) in (0..).zip(facts) {
                weights[variable][value as usize] = digit * stride;
                followed[variable].insert(value);
            }
            stride *= self.sizes[feature] as u32;
        }
        let mut pattern = Pattern::new(model, &followed, weights, stride.into());
        let mut seen = FxHashSet::default();
        for (Cases { action, source, changes }, is_paid) in
            self.actions.iter().flat_map(|cases| [(cases, false), (cases, true)])
        {
            let alike = changes.iter().filter(|(_, changed)| is_paid == (!additive || overlap(group, changed)));
            let values: Vec<u64> = alike.map(|case| case.0).collect();
            let simplified = |values: &[u64]| match source {
                Some(source) => pattern.simplify_action(&action.restricted(*source, values)?, is_paid),
                None => pattern.simplify_action(action, is_paid),
            };
            let together = (!values.is_empty()).then(|| simplified(&values)).flatten();
            let actions: Vec<Action> =
                together.map_or_else(|| values.chunks(1).map(simplified).collect(), |one| Some(vec![one]))?;
            let is_new = |action: &Action| {
                action.change().is_some_and(|change| !change.effects.is_empty()) && seen.insert(action.clone())
            };
            pattern.model.actions.extend(actions.into_iter().filter(is_new));
        }
        Some(pattern)
    }
}

fn overlap(group: &[usize], changed: &[usize]) -> bool {
    group.iter().any(|feature| changed.contains(feature))
}
