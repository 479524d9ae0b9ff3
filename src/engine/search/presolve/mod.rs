//! Rewrites a model into one with the same variables and solutions that is quicker to search.

mod cliques;
mod counts;
mod differences;
pub mod echelon;
mod sparse;
mod sums;

use crate::model::{Constraint, IntSet, Mode, Model, Shape, Var};
use crate::stop::{Stop, Stopped};

/// A domain with more values than this is worth narrowing to the values that a table has for it.
const WIDE_DOMAIN: u64 = 1 << 12;

pub fn simplify(model: &Model, stop: &Stop) -> Result<Model, Stopped> {
    let (cliques, gathered) = cliques::gather(model, stop)?;
    let others = model.constraints.iter().zip(gathered).filter(|(_, gathered)| !gathered);
    let constraints = others.map(|(other, _)| other.clone()).chain(cliques);
    let mut model = Model { variables: model.variables.clone(), constraints: vec![], ..*model };
    for mut constraint in constraints {
        stop.check()?;
        if let Shape::Linear(sum) = &mut constraint.shape {
            sums::divide(sum);
        }
        if !narrow_domains(&constraint, &mut model) {
            model.constraints.push(constraint);
        }
    }
    if model.variables.iter().all(|variable| !variable.domain.is_empty()) {
        sums::add_permutation_totals(&mut model);
        counts::add_totals(&mut model);
        sums::fix_determined(&mut model);
        sparse::eliminate_dense(&mut model);
        stop.check()?;
        differences::bound(&mut model);
    }
    Ok(model)
}

/// Narrows wide domains before their storage is chosen. Returns whether they now say all that the constraint does.
fn narrow_domains(constraint: &Constraint, model: &mut Model) -> bool {
    let mut narrow = |var: Var, always: bool, values: &dyn Fn() -> IntSet| {
        let domain = &mut model.variables[var as usize].domain;
        if always || domain.len() > WIDE_DOMAIN {
            *domain = domain.intersection(&values());
        }
    };
    match &constraint.shape {
        _ if constraint.mode != Mode::Always => {}
        Shape::In(var, set) => {
            narrow(*var, true, &|| set.clone());
            return true;
        }
        Shape::Table(vars, rows) => {
            for (column, &var) in vars.iter().enumerate() {
                narrow(var, false, &|| rows.iter().map(|row| row[column]).collect());
            }
        }
        Shape::Cover(cover) => {
            for (var, options) in &cover.parts {
                narrow(*var, false, &|| options.iter().map(|option| option.0).collect());
            }
        }
        Shape::Choice { selector, subsets, .. } => {
            narrow(*selector, false, &|| IntSet::range(0, subsets.len() as i64 - 1));
        }
        Shape::Element { index, items, .. } => narrow(*index, false, &|| items.iter().map(|item| item.0).collect()),
        _ => {}
    }
    false
}
