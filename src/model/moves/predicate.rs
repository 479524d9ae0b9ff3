//! Tests on a state.

use super::{Formula, Var, Variable};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Holds when all its parts do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub conditions: Conditions,
    pub tests: Vec<Formula>,
    /// Tests for [`super::Judge::holds`], to be asked in this order once the other parts hold.
    pub evaluated: Vec<u32>,
}

/// The values that some variables may have, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conditions(BTreeMap<Var, Arc<[u64]>>);

impl Predicate {
    /// A predicate that no state satisfies.
    pub fn never() -> Self {
        Predicate { tests: vec![Formula::FALSE], ..Predicate::default() }
    }

    /// This predicate without its conditions.
    pub fn beyond_conditions(&self) -> Self {
        Predicate { conditions: Conditions::default(), ..self.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.conditions.0.is_empty() && self.tests.is_empty() && self.evaluated.is_empty()
    }
}

impl Conditions {
    pub fn get(&self, variable: Var) -> Option<&[u64]> {
        self.0.get(&variable).map(|values| &**values)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Var, &[u64])> {
        self.0.iter().map(|(&variable, values)| (variable, &**values))
    }

    /// The values of a variable that are allowed.
    pub fn allowed(&self, variable: Var, variables: &[Variable]) -> Box<dyn Iterator<Item = u64> + '_> {
        match self.get(variable) {
            Some(values) => Box::new(values.iter().copied()),
            None => Box::new(0..=variables[variable].top),
        }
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

    pub fn retain(&mut self, mut keep: impl FnMut(Var, &[u64]) -> bool) {
        self.0.retain(|&variable, values| keep(variable, values));
    }
}
