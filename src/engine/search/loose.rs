//! Visible variables that nothing constrains. A count fixes them, and multiplies by the values that they had.

use super::general::General;
use crate::engine::product;
use crate::model::{IntSet, Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;

/// Ascending, each with its values.
#[derive(Default)]
pub struct Loose(Vec<(Var, IntSet)>);

impl Loose {
    pub fn new(model: &Model, general: &General) -> Self {
        let visible = (0..).zip(&model.variables).filter(|(_, variable)| variable.role == Role::Visible);
        let loose = visible.filter(|&(var, _)| general.is_loose(var));
        Self(loose.map(|(var, _)| (var, general.store().to_set(var))).collect())
    }

    /// Adds facts that fix each variable, and gives the number of ways in which that could have been done, if there is any such variable.
    pub fn fix(&self, facts: &mut Vec<Lit>, stop: &Stop) -> Result<Option<BigUint>, Stopped> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let mut left = self.0.clone();
        for fact in facts.iter() {
            if let Ok(place) = left.binary_search_by_key(&fact.var, |loose| loose.0) {
                left[place].1 = left[place].1.intersection(&fact.values());
            }
        }
        for (var, values) in &left {
            facts.push(Lit::is(*var, values.min()));
        }
        product(&left.iter().map(|loose| loose.1.exact_len()).collect::<Vec<_>>(), stop).map(Some)
    }
}
