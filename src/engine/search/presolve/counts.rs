//! Equations that count each value among the same variables, as in a self-describing sequence. The counts add up to
//! the number of variables, and each times its value to their total.

use crate::model::{Constraint, IntSet, Linear, Mode, Model, Origin, Relation, Shape, Test, Var};
use std::collections::BTreeMap;

/// Figures beyond this are left alone, so that no total can overflow.
const FIGURE: u64 = 1 << 12;

pub fn add_totals(model: &mut Model) {
    let is_small = |figure: i64| figure.unsigned_abs() <= FIGURE;
    let is_narrow = |var: Var| is_small(model.domain(var).min()) && is_small(model.domain(var).max());
    // By the variables that are counted, and then by value: the equation, and the weight of its literals.
    let mut families = BTreeMap::<Vec<Var>, BTreeMap<i64, (&Linear, i64)>>::new();
    for constraint in model.constraints.iter().filter(|it| it.mode == Mode::Always) {
        let Shape::Linear(sum @ Linear { relation: Relation::Equal, .. }) = &constraint.shape else { continue };
        let Some(&(sign @ (1 | -1), first)) = sum.lits.first() else { continue };
        if sum
            .lits
            .iter()
            .all(|&(weight, lit)| (weight, lit.test, lit.value) == (sign, Test::Is, first.value) && is_narrow(lit.var))
            && sum.terms.iter().all(|term| is_small(term.0) && is_narrow(term.1))
            && is_small(sum.total)
            && is_small(first.value)
        {
            let mut counted: Vec<Var> = sum.lits.iter().map(|term| term.1.var).collect();
            counted.sort_unstable();
            families.entry(counted).or_default().insert(first.value, (sum, sign));
        }
    }
    let mut implied = vec![];
    for (counted, counts) in
        families.iter().filter(|it| it.1.values().filter(|count| !count.0.terms.is_empty()).count() > 1)
    {
        let values = IntSet::from_runs(counted.iter().flat_map(|&var| model.domain(var).runs()).copied().collect());
        let uncounted = values.without(&counts.keys().copied().collect());
        let relation = if uncounted.is_empty() { Relation::Equal } else { Relation::AtMost };
        implied.push(weighted(counts, |_| 1, BTreeMap::new(), relation, counted.len() as i64));
        // One value may go uncounted, if the others are measured from it.
        if let Some(origin) = if uncounted.is_empty() { Some(0) } else { uncounted.only() } {
            let mut terms = BTreeMap::new();
            for &var in counted {
                *terms.entry(var).or_default() -= 1;
            }
            implied.push(weighted(
                counts,
                |value| value - origin,
                terms,
                Relation::Equal,
                -origin * counted.len() as i64,
            ));
        }
    }
    let constraint = |sum| Constraint { shape: Shape::Linear(sum), mode: Mode::Always, origin: Origin::Implied };
    model.constraints.extend(implied.into_iter().map(constraint));
}

/// Adds to some terms each count times a factor, and compares them with the total.
fn weighted(
    counts: &BTreeMap<i64, (&Linear, i64)>,
    factor: impl Fn(i64) -> i64,
    mut terms: BTreeMap<Var, i64>,
    relation: Relation,
    mut total: i64,
) -> Linear {
    for (&value, &(sum, sign)) in counts {
        total -= factor(value) * sign * sum.total;
        sum.terms.iter().for_each(|&(weight, var)| *terms.entry(var).or_default() -= factor(value) * sign * weight);
    }
    let terms = terms.into_iter().filter(|term| term.1 != 0).map(|(var, weight)| (weight, var)).collect();
    Linear { terms, lits: vec![], relation, total }
}
