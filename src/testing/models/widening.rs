//! Wide domains for small problems. Engines choose how to store a variable by its domain, and have code for each way.

use super::{Case, linear};
use crate::model::{Constraint, IntSet, Mode, Model, Origin, Relation, Var};
use crate::testing::Dice;
use std::sync::Arc;

/// Variables with larger values are left alone.
const MODEST: i64 = 1 << 20;

impl Case {
    /// The same solutions, where some domains have more values on either side, and sums rule those out.
    pub fn widened(&self, dice: &mut Dice) -> Self {
        let mut model = Model::clone(&self.model);
        let mut vars = dice.shuffled(0..model.variables.len() as Var);
        vars.retain(|&var| !model.domain(var).is_empty());
        vars.retain(|&var| -MODEST < model.domain(var).min() && model.domain(var).max() < MODEST);
        vars.sort_by_key(|&var| model.domain(var).len() == 1);
        for var in vars.into_iter().take(dice.size(1, 6)) {
            let domain = model.domain(var).clone();
            let (gap, more) = dice.pick(&[(1, 40), (2, 70), (1, 5000), (2, 5000), (1, MODEST), (900, 1)]);
            let below = IntSet::range(domain.min() - gap - dice.pick(&[0, more]), domain.min() - gap);
            let above = IntSet::range(domain.max() + gap, domain.max() + gap + more);
            model.variables[var as usize].domain = domain.union(&below).union(&above);
            for (sign, bound) in [(-1, domain.min()), (1, domain.max())] {
                let shape = linear(vec![(sign, var)], Relation::AtMost, sign * bound);
                model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
            }
        }
        Self { model: Arc::new(model), ..self.clone() }
    }
}
