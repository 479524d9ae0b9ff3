//! From the integer that a model minimises back to the spec's objective.

use crate::value::{Coding, Value};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub struct Ranking {
    pub(super) maximize: bool,
    /// The costs of the choices at which the objective is defined. A cost is a code, negated if it is to be maximised.
    pub(super) costs: RangeInclusive<i64>,
    /// The objective is the value with that code, divided by this positive number.
    pub(super) denominator: i64,
    pub(super) coding: Coding,
}

impl Ranking {
    /// A value that no solution beats, if none has a cost below `floor`.
    pub fn bound(&self, floor: i64) -> Option<Value> {
        let cost = floor.min(*self.costs.end()).max(*self.costs.start());
        let code = if self.maximize { -cost } else { cost };
        match self.coding {
            Coding::Palette(_) => Some(self.coding.decode(code)),
            Coding::Integer | Coding::Truth => Value::quotient(code.into(), self.denominator.into()).ok(),
        }
    }
}
