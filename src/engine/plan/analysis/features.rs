//! Simplified puzzles for pattern databases.
//!
//! A *feature* is the place of a token that occurs once, or the value of a variable outside such a pool. A pattern
//! follows a few features and forgets the rest, along with every test that mentions what it has forgotten.

use super::Tokens;
use crate::model::moves::{Action, Change, Conditions, MoveModel, Predicate, Source, Var};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const ACTIONS: usize = 1 << 15;
const FEATURES: usize = 1 << 8;

enum Feature {
    Token { places: Vec<Var>, value: u64 },
    Variable(Var),
}

pub struct Features {
    features: Vec<Feature>,
    /// How many values each feature has.
    sizes: Vec<u64>,
    /// The features that every action changes, such as the gap among sliding tiles. Every pattern follows them.
    shared: Vec<usize>,
    /// The actions, split by the value that they move if they move only one, each with the features it may change.
    actions: Vec<(Action, Vec<usize>)>,
}

/// A simplified puzzle. It has the model's variables, and one value stands for all that it does not tell apart.
pub struct Pattern {
    pub model: MoveModel,
    /// The weights of a state's values, simplified or not, add up to its entry in a table.
    pub weights: Vec<Vec<u32>>,
    pub entries: u64,
    images: Vec<Vec<u64>>,
}

impl Feature {
    /// Whether an effect changes this feature: None if that depends on the state.
    fn is_changed_by(&self, (target, source): &(Var, Source)) -> Option<bool> {
        match (self, source) {
            (Feature::Variable(variable), _) => Some(variable == target),
            (Feature::Token { places, .. }, _) if !places.contains(target) => Some(false),
            (Feature::Token { value, .. }, Source::Constant(constant)) => Some(value == constant),
            (Feature::Token { .. }, _) => None,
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
        let (mut shared, mut actions): (Vec<usize>, _) = ((0..features.len()).collect(), vec![]);
        for action in &model.actions {
            for case in cases(model, tokens, action)? {
                let effects = &case.change()?.effects;
                let verdicts = |feature: usize| {
                    effects.iter().map(|effect| features[feature].is_changed_by(effect)).collect::<Vec<_>>()
                };
                shared.retain(|&feature| verdicts(feature).contains(&Some(true)));
                let changed = (0..features.len())
                    .filter(|&feature| verdicts(feature).iter().any(|&verdict| verdict != Some(false)));
                let changed = changed.collect();
                actions.push((case, changed));
            }
            if actions.len() > ACTIONS {
                return None;
            }
        }
        shared.truncate(2);
        (features.len() > shared.len()).then_some(Features { features, sizes, shared, actions })
    }

    /// Divides the features that are not shared into the largest groups whose tables have `entries` between them.
    pub fn groups(&self, entries: u64) -> Vec<Vec<usize>> {
        let own: Vec<usize> = (0..self.features.len()).filter(|feature| !self.shared.contains(feature)).collect();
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
        self.actions.iter().all(|(_, changed)| groups.iter().filter(|group| overlap(group, changed)).count() <= 1)
    }

    /// In an `additive` pattern, an action is free unless it changes the group's own features. None if an effect on
    /// what the pattern follows depends on what it forgets.
    pub fn pattern(&self, model: &MoveModel, group: &[usize], additive: bool) -> Option<Pattern> {
        let mut weights: Vec<Vec<u32>> =
            model.variables.iter().map(|variable| vec![0; variable.top as usize + 1]).collect();
        let mut followed: Vec<BTreeSet<u64>> = vec![BTreeSet::new(); weights.len()];
        let mut stride = 1;
        for &feature in self.shared.iter().chain(group) {
            let facts: Vec<(Var, u64)> = match &self.features[feature] {
                Feature::Token { places, value } => places.iter().map(|&place| (place, *value)).collect(),
                Feature::Variable(variable) => (0..self.sizes[feature]).map(|value| (*variable, value)).collect(),
            };
            for (digit, (variable, value)) in (0..).zip(facts) {
                weights[variable][value as usize] = digit * stride;
                followed[variable].insert(value);
            }
            stride *= self.sizes[feature] as u32;
        }
        let image = |(followed, weights): (&BTreeSet<u64>, &Vec<u32>)| {
            let values = 0..weights.len() as u64;
            let other = values.clone().find(|value| !followed.contains(value)).unwrap_or(0);
            values.map(|value| if followed.contains(&value) { value } else { other }).collect()
        };
        let images = followed.iter().zip(&weights).map(image).collect();
        let model = MoveModel { actions: vec![], rules: Predicate::default(), ..model.clone() };
        let mut pattern = Pattern { model, weights, entries: u64::from(stride), images };
        let mut seen = FxHashSet::default();
        for (action, changed) in &self.actions {
            let action = pattern.simplify_action(action, !additive || overlap(group, changed))?;
            if !action.change()?.effects.is_empty() && seen.insert(action.clone()) {
                pattern.model.actions.push(action);
            }
        }
        Some(pattern)
    }
}

fn overlap(group: &[usize], changed: &[usize]) -> bool {
    group.iter().any(|feature| changed.contains(feature))
}

/// An action for each value of the one variable that this one reads, or itself if it reads none or several.
fn cases(model: &MoveModel, tokens: &Tokens, action: &Action) -> Option<Vec<Action>> {
    let sources: BTreeSet<Var> = action.change()?.effects.iter().filter_map(|effect| effect.1.variable()).collect();
    let (Some(&source), 1) = (sources.first(), sources.len()) else { return Some(vec![action.clone()]) };
    let values = tokens.possible(model, &action.guard.conditions, source);
    Some(values.into_iter().filter_map(|value| action.restricted(source, &[value])).collect())
}

impl Pattern {
    pub fn simplify(&self, state: &[u64]) -> Vec<u64> {
        state.iter().zip(&self.images).map(|(&value, images)| images[value as usize]).collect()
    }

    fn forgets(&self, variable: Var) -> bool {
        self.images[variable].iter().all(|&image| image == 0)
    }

    fn simplify_action(&self, action: &Action, is_paid: bool) -> Option<Action> {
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
