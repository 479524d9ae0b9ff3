//! Helpers that an equation works out from other variables.

use crate::model::{Constraint, Linear, Lit, Mode, Model, Relation, Role, Shape, Var};

/// `helper` is the terms and the literals of `body`, less its total.
#[derive(Clone)]
pub struct Definition {
    /// That of the equation, in the model.
    pub position: usize,
    pub helper: Var,
    pub body: Linear,
}

impl Definition {
    /// An equation defines its last variable, if that is a helper with a weight of 1 or -1.
    pub fn at(model: &Model, position: usize) -> Option<Self> {
        let Constraint { shape: Shape::Linear(sum), mode: Mode::Always, .. } = &model.constraints[position] else {
            return None;
        };
        let &(sign, helper) = sum.terms.last()?;
        let is_helper = model.variables[helper as usize].role == Role::Helper;
        (is_helper && sum.relation == Relation::Equal && sign.abs() == 1).then(|| {
            let terms = sum.terms.iter().filter(|term| term.1 != helper).map(|&(weight, var)| (-sign * weight, var));
            let lits = sum.lits.iter().map(|&(weight, lit)| (-sign * weight, lit)).collect();
            Self { position, helper, body: Linear { terms: terms.collect(), lits, total: -sign * sum.total, ..*sum } }
        })
    }

    pub fn value(&self, values: &[i64]) -> i64 {
        let terms = self.body.terms.iter().map(|&(weight, var)| weight * values[var as usize]);
        let held = self.body.lits.iter().filter(|term| Lit::holds(term.1, values)).map(|term| term.0);
        terms.chain(held).sum::<i64>() - self.body.total
    }
}
