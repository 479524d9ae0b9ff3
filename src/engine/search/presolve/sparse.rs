//! Equations between variables with scattered values, such as sums that must be squares. Those values are far fewer
//! than the values of what is added up, so it pays to eliminate the latter and to search among the former.

use super::echelon;
use super::sums::equations;
use crate::model::{Constraint, Linear, Mode, Model, Origin, Relation, Rows, Shape, Var};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A sparse domain has at least so many runs, spans at least so many integers for each value, and has at most so many.
const FEWEST_RUNS: usize = 32;
const SPAN_PER_VALUE: u64 = 8;
const MOST_VALUES: u64 = 1 << 16;
/// The most equations to combine, three at a time, and the most terms in each.
const MOST_EQUATIONS: usize = 16;
const MOST_TERMS: usize = 4;
/// Weights and values beyond these are left alone, so that no total can overflow.
const WEIGHT: i64 = 1 << 10;
const VALUE: i64 = 1 << 44;

pub fn eliminate_dense(model: &mut Model) {
    let is_sparse = |var: Var| {
        let domain = model.domain(var);
        domain.runs().len() >= FEWEST_RUNS
            && domain.len() <= MOST_VALUES.min(domain.max().abs_diff(domain.min()) / SPAN_PER_VALUE)
    };
    let is_small = |&(_, var): &(i64, Var)| -VALUE < model.domain(var).min() && model.domain(var).max() < VALUE;
    let suits = |sum: &&Linear| {
        sum.terms.len() <= MOST_TERMS
            && sum.terms.iter().filter(|term| is_sparse(term.1)).count() == 1
            && sum.terms.iter().all(is_small)
    };
    let sums: Vec<&Linear> = equations(model).filter(suits).collect();
    if sums.len() > MOST_EQUATIONS {
        return;
    }
    // The dense variables come last, so that they are the pivots.
    let vars = sums.iter().flat_map(|sum| &sum.terms).map(|term| (!is_sparse(term.1), term.1));
    let vars = Vec::from_iter(vars.collect::<BTreeSet<_>>());
    let sparse = vars.partition_point(|var| !var.0);
    let row = |sum: &Linear| {
        let weight = |var: &(bool, Var)| sum.terms.iter().find(|term| term.1 == var.1).map_or(0, |term| term.0);
        vars.iter().map(weight).chain([sum.total]).collect::<echelon::Row>()
    };
    let length = |row: &[i64]| row.iter().filter(|&&weight| weight != 0).count();
    let (mut relations, mut definitions) = (BTreeSet::new(), BTreeMap::<usize, echelon::Row>::new());
    for trio in (0..sums.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c]))) {
        for (pivot, row) in echelon::reduce(trio.map(|at| row(sums[at]))).unwrap_or_default() {
            if row[..vars.len()].iter().any(|weight| weight.abs() > WEIGHT) || row[vars.len()].abs() > VALUE {
                continue;
            }
            if pivot < sparse {
                relations.insert(row);
            } else if length(&row[sparse..pivot]) == 0
                && length(&row[..sparse]) > 1
                && definitions.get(&pivot).is_none_or(|known| length(&row) < length(known))
            {
                definitions.insert(pivot, row);
            }
        }
    }
    let as_sum = |row: &echelon::Row| {
        let terms = row.iter().zip(&vars).filter(|term| *term.0 != 0).map(|(&weight, var)| (weight, var.1)).collect();
        Shape::Linear(Linear { terms, lits: vec![], relation: Relation::Equal, total: row[vars.len()] })
    };
    // The search branches on the variables of a large table, even if they are helpers.
    let as_table = |&(_, var): &(bool, Var)| {
        Shape::Table(vec![var], Arc::new(Rows { width: 1, cells: model.domain(var).iter().collect() }))
    };
    let mut shapes: Vec<Shape> = relations.iter().chain(definitions.values()).map(as_sum).collect();
    if !shapes.is_empty() {
        shapes.extend(vars[..sparse].iter().map(as_table));
    }
    let implied = |shape| Constraint { shape, mode: Mode::Always, origin: Origin::Implied };
    model.constraints.extend(shapes.into_iter().map(implied));
}
