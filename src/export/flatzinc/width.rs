//! What fits in the 32-bit integers of solvers such as Gecode. Whatever does not is written as clauses on its bits.

use crate::model::{Constraint, Linear, Model, Role, Shape, Var};

/// Gecode's largest integer. Its smallest is the negative.
pub const LARGEST: i64 = i32::MAX as i64 - 1;

fn fits(number: impl Into<i128>) -> bool {
    number.into().abs() <= LARGEST.into()
}

pub fn is_wide(model: &Model, var: Var) -> bool {
    let domain = model.domain(var);
    !(domain.is_empty() || fits(domain.min()) && fits(domain.max()))
}

/// A variable that is too wide, and that the solver has to print or minimise, so that bits will not do.
pub fn unwritable(model: &Model) -> Option<Var> {
    let visible = (0..).zip(&model.variables).filter(|(_, variable)| variable.role == Role::Visible);
    visible.map(|(var, _)| var).chain(model.objective).find(|&var| is_wide(model, var))
}

/// Whether a built-in constraint could take its variables and its constants.
pub fn is_narrow(model: &Model, constraint: &Constraint) -> bool {
    let constants_fit = match &constraint.shape {
        Shape::Linear(linear) => sum_fits(model, linear),
        Shape::Distinct(items) => {
            let offsets = || items.iter().map(|item| i128::from(item.1));
            fits(offsets().max().unwrap_or(0) - offsets().min().unwrap_or(0))
        }
        Shape::Table(_, rows) => rows.cells.iter().all(|&cell| fits(cell)),
        Shape::Element { items, .. } => items.iter().all(|item| fits(item.0)),
        _ => true,
    };
    constants_fit && !constraint.scope().into_iter().any(|var| is_wide(model, var))
}

/// Gecode adds integers in 64 bits, but truths in 32.
fn sum_fits(model: &Model, Linear { terms, lits, total, .. }: &Linear) -> bool {
    let size = |var| i128::from(model.domain(var).min()).abs().max(i128::from(model.domain(var).max()).abs());
    let weighted = terms.iter().map(|&(weight, var)| (weight, size(var))).chain(lits.iter().map(|lit| (lit.0, 1)));
    let reach: i128 = weighted.clone().map(|(weight, size)| i128::from(weight).abs() * size).sum();
    let constants_fit = fits(*total) && weighted.map(|term| term.0).all(fits);
    constants_fit && (lits.is_empty() || fits(reach + i128::from(*total).abs()))
}
