//! An objective that is a sum, as a base cost and a price on each of some literals.

use crate::cnf::Definition;
use crate::model::{IntSet, Lit, Model, Var};

/// With more priced literals than this, assuming them all takes too long.
const MOST_PRICES: u64 = 20_000;

pub struct Tariff {
    pub definition: Definition,
    /// The cost if none of the literals holds.
    pub base: i64,
    /// Each is positive.
    pub prices: Vec<(i64, Lit)>,
}

impl Tariff {
    pub fn of(model: &Model) -> Option<Self> {
        let objective = model.objective?;
        let definition = (0..model.constraints.len())
            .filter_map(|position| Definition::at(model, position))
            .find(|definition| definition.helper == objective)?;
        let body = &definition.body;
        let sizes = body.terms.iter().map(|term| model.domain(term.1).len());
        if body.length() < 2 || sizes.fold(body.lits.len() as u64, u64::saturating_add) > MOST_PRICES {
            return None;
        }
        let (mut base, mut prices) = (-body.total, body.lits.clone());
        for &(weight, var) in &body.terms {
            let values: Vec<i64> = model.domain(var).iter().collect();
            base += weight * values.first()?;
            prices.extend(values.windows(2).map(|step| (weight * (step[1] - step[0]), !Lit::at_most(var, step[0]))));
        }
        prices.retain(|price| price.0 != 0);
        for price in prices.iter_mut().filter(|price| price.0 < 0) {
            base += price.0;
            *price = (-price.0, !price.1);
        }
        Some(Self { definition, base, prices })
    }

    /// Takes away the objective, and its equation if no other constraint needs that. Its domain may then be broken.
    pub fn strip(&self, model: &mut Model) {
        let Definition { position, helper, .. } = self.definition;
        model.objective = None;
        if model.constraints.iter().filter(|it| it.scope().contains(&helper)).count() == 1 {
            model.constraints.remove(position);
            model.variables[helper as usize].domain = IntSet::single(0);
        }
    }

    pub fn objective(&self) -> Var {
        self.definition.helper
    }
}
