//! Tests on a state.

use super::Var;
use crate::int_set::IntSet;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Holds when all its parts do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub conditions: Conditions,
    pub tallies: Vec<Tally>,
    /// Tests for [`super::Judge::holds`], to be asked in this order once the other parts hold.
    pub evaluated: Vec<u32>,
}

/// The values that some variables may have, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions(BTreeMap<Var, Arc<[u64]>>);

/// Holds when the weights of some small variables' values add up to one of `totals`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tally {
    /// Each variable comes once, with a weight for each of its values.
    pub terms: Vec<(Var, Vec<i64>)>,
    pub totals: IntSet,
}

impl Predicate {
    /// A predicate that no state satisfies.
    pub fn never() -> Self {
        Predicate { tallies: vec![Tally { terms: vec![], totals: IntSet::single(1) }], ..Predicate::default() }
    }

    /// This predicate without its conditions.
    pub fn beyond_conditions(&self) -> Self {
        Predicate { conditions: Conditions::default(), ..self.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.conditions.0.is_empty() && self.tallies.is_empty() && self.evaluated.is_empty()
    }
}

impl Conditions {
    pub fn get(&self, variable: Var) -> Option<&[u64]> {
        self.0.get(&variable).map(|values| &**values)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Var, &[u64])> {
        self.0.iter().map(|(&variable, values)| (variable, &**values))
    }

    pub fn allows(&self, variable: Var, value: u64) -> bool {
        self.get(variable).is_none_or(|values| values.binary_search(&value).is_ok())
    }

    /// The value of a variable that may have only one.
    pub fn pinned(&self, variable: Var) -> Option<u64> {
        self.get(variable).filter(|values| values.len() == 1).map(|values| values[0])
    }

    /// Keeps a variable to those of `values` that it may have already, and tells whether there are any.
    pub fn narrow(&mut self, variable: Var, values: &[u64]) -> bool {
        let mut kept: Vec<u64> = values.iter().copied().filter(|&value| self.allows(variable, value)).collect();
        kept.sort_unstable();
        kept.dedup();
        let possible = !kept.is_empty();
        self.0.insert(variable, kept.into());
        possible
    }

    /// A narrowed copy, unless no value would be left.
    pub fn with(&self, variable: Var, values: &[u64]) -> Option<Self> {
        let mut narrowed = self.clone();
        narrowed.narrow(variable, values).then_some(narrowed)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Var, &[u64]) -> bool) {
        self.0.retain(|&variable, values| keep(variable, values));
    }
}

impl Tally {
    #[inline]
    pub fn total(&self, value: impl Fn(Var) -> u64) -> i64 {
        self.terms.iter().map(|(variable, weights)| weights[value(*variable) as usize]).sum()
    }
}
