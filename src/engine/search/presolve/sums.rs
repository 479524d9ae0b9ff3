//! What follows from linear equations taken together.

use super::echelon;
use crate::model::{Constraint, IntSet, Linear, Mode, Model, Origin, Relation, Role, Shape, Var};
use num_integer::Integer;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Equations are combined only if they have at most this many variables and rows.
const COMBINED: usize = 128;
/// Values beyond this are left alone, so that no total can overflow.
const VALUE: i64 = 1 << 32;

/// Divides a sum by the common divisor of its weights, which bounds alone would take many steps to feel.
pub fn divide(sum: &mut Linear) {
    let weights = sum.terms.iter().map(|term| term.0).chain(sum.lits.iter().map(|term| term.0));
    let divisor = weights.fold(0, |divisor, weight| if divisor == 1 { 1 } else { weight.gcd(&divisor) });
    if divisor <= 1 {
        return;
    }
    if sum.relation != Relation::AtMost && sum.total % divisor != 0 {
        *sum = Linear { terms: vec![], lits: vec![], relation: sum.relation, total: 1 };
    } else {
        sum.terms.iter_mut().for_each(|term| term.0 /= divisor);
        sum.lits.iter_mut().for_each(|term| term.0 /= divisor);
        sum.total = sum.total.div_euclid(divisor);
    }
}

pub fn equations(model: &Model) -> impl Iterator<Item = &Linear> + Clone {
    model.constraints.iter().filter_map(|constraint| match (&constraint.shape, constraint.mode) {
        (Shape::Linear(sum), Mode::Always) if sum.relation == Relation::Equal && sum.lits.is_empty() => Some(sum),
        _ => None,
    })
}

/// A permutation's values have a known total. It is worth stating where the variables are in long equations.
pub fn add_permutation_totals(model: &mut Model) {
    let mut is_summed = vec![false; model.variables.len()];
    for sum in equations(model) {
        if sum.terms.iter().filter(|term| model.variables[term.1 as usize].role != Role::Helper).count() > 2 {
            sum.terms.iter().for_each(|term| is_summed[term.1 as usize] = true);
        }
    }
    let total_of = |constraint: &Constraint| {
        let (Shape::Distinct(items), Mode::Always) = (&constraint.shape, constraint.mode) else { return None };
        if items.is_empty() || !items.iter().all(|&(var, offset)| is_summed[var as usize] && offset == 0) {
            return None;
        }
        let vars: BTreeSet<Var> = items.iter().map(|item| item.0).collect();
        let domains: FxHashSet<&IntSet> = vars.iter().map(|&var| model.domain(var)).collect();
        let values = IntSet::from_runs(domains.into_iter().flat_map(IntSet::runs).copied().collect());
        let is_tight = values.len() == vars.len() as u64 && -VALUE < values.min() && values.max() < VALUE;
        let terms = vars.iter().map(|&var| (1, var)).collect();
        is_tight.then(|| Linear { terms, lits: vec![], relation: Relation::Equal, total: values.iter().sum() })
    };
    let implied = |sum| Constraint { shape: Shape::Linear(sum), mode: Mode::Always, origin: Origin::Implied };
    let totals: Vec<Constraint> = model.constraints.iter().filter_map(total_of).map(implied).collect();
    model.constraints.extend(totals);
}

/// Fixes the variables that the equations leave one value, such as the common total of a magic figure.
pub fn fix_determined(model: &mut Model) {
    if !(2..=COMBINED).contains(&equations(model).count()) {
        return;
    }
    let vars = equations(model).flat_map(|sum| sum.terms.iter().map(|term| term.1));
    let vars = Vec::from_iter(vars.filter(|&var| model.domain(var).only().is_none()).collect::<BTreeSet<Var>>());
    if vars.len() > COMBINED {
        return;
    }
    let rows = equations(model).map(|sum| {
        let mut row = vec![0; vars.len() + 1];
        row[vars.len()] = sum.total;
        for &(weight, var) in &sum.terms {
            match vars.binary_search(&var) {
                Ok(column) => row[column] = weight,
                Err(_) => row[vars.len()] -= weight * model.domain(var).min(),
            }
        }
        row
    });
    for (pivot, row) in echelon::reduce(rows).unwrap_or_default() {
        if row[..pivot].iter().all(|&weight| weight == 0) {
            let value = (row[pivot] == 1).then_some(row[vars.len()]);
            let domain = &mut model.variables[vars[pivot] as usize].domain;
            *domain = value.into_iter().filter(|&value| domain.contains(value)).collect::<IntSet>();
        }
    }
}
