//! Picks the variables that the core knows by their bounds, with no bits of their own.

use super::definition::Definition;
use super::domains::LISTED_SIZES;
use crate::model::{IntSet, Lit, Mode, Model, Origin, Relation, Role, Shape, Test, Var};

/// A variable with more values than this does without a bit for each, if it is only added and compared.
const COMPARED_VALUES: u64 = if cfg!(test) { 4 } else { 256 };
/// Round a cycle of inequalities bounds creep a step at a time, so beyond this span variables need binary digits.
const CREEPING_SPAN: u64 = 1 << 17;

/// By variable, whether learning is to know it by its bounds. `domains` also says which would be listed, and `is_view`
/// tells the wide ones that are well off as they are. `None` if no variable gains, or some wide one needs binary digits.
pub fn bounded(model: &Model, domains: &[(IntSet, bool)], is_view: impl Fn(Var) -> bool) -> Option<Vec<bool>> {
    let mut is_bounded: Vec<bool> = domains.iter().map(|domain| domain.0.len() > COMPARED_VALUES).collect();
    // A solution is excluded by bits for the visible values, which bounds do not have.
    if !is_bounded.contains(&true) || model.variables.iter().any(|variable| variable.role == Role::Hidden) {
        return None;
    }
    for (position, constraint) in model.constraints.iter().enumerate() {
        let by_value = |lit: &Lit| matches!(lit.test, Test::Is | Test::IsNot).then_some(lit.var);
        let spelt_out: Vec<Var> = match &constraint.shape {
            Shape::Clause(lits) => lits.iter().filter_map(by_value).collect(),
            Shape::Linear(_) if hides_remainders(model, position, domains) => return None,
            Shape::Linear(sum) if sum.relation == Relation::AtMost || definition(model, position).is_some() => {
                sum.lits.iter().filter_map(|term| by_value(&term.1)).collect()
            }
            Shape::Extreme { .. } => vec![],
            Shape::In(..) if constraint.mode == Mode::Always => vec![],
            shape => shape.scope(),
        };
        for var in spelt_out {
            is_bounded[var as usize] = false;
        }
    }
    let suits = |((domain, is_listed), &is_bounded): (&(IntSet, bool), &bool)| {
        if is_bounded { domain.max().abs_diff(domain.min()) <= CREEPING_SPAN } else { *is_listed }
    };
    let gains = |at: usize| {
        if domains[at].1 { is_bounded[at] && model.variables[at].role != Role::Helper } else { !is_view(at as Var) }
    };
    (domains.iter().zip(&is_bounded).all(suits) && (0..domains.len()).any(gains)).then_some(is_bounded)
}

fn definition(model: &Model, position: usize) -> Option<Definition> {
    Definition::at(model, position).filter(|_| model.constraints[position].origin == Origin::Definition)
}

/// Whether a sum of several wide variables may fail for its remainders alone, as `x + y == 2 * z` does when `x - y` is
/// odd. Digits show that at once, and bounds only after every value.
fn hides_remainders(model: &Model, position: usize, domains: &[(IntSet, bool)]) -> bool {
    let Shape::Linear(sum) = &model.constraints[position].shape else { return false };
    let mut wide = sum.terms.iter().filter(|term| !domains[term.1 as usize].1);
    let is_objective = || definition(model, position).is_some_and(|it| model.objective == Some(it.helper));
    wide.clone().count() > 1 && wide.any(|term| term.0.abs() > 1) && !is_objective()
}

/// What [`bounded`] is likely to say, without the work of narrowing.
pub fn likely_bounded(model: &Model) -> Option<Vec<bool>> {
    model.variables.iter().find(|it| it.role != Role::Helper && it.domain.len() > COMPARED_VALUES)?;
    let is_listed = |domain: &IntSet| domain.len() <= LISTED_SIZES[0];
    let domains: Vec<_> = model.variables.iter().map(|it| (it.domain.clone(), is_listed(&it.domain))).collect();
    bounded(model, &domains, |var| model.variables[var as usize].role == Role::Helper)
}

/// By variable, whether backtracking is to know it by its bounds. It lists those of rules on graphs, if it can.
pub fn beside_graphs(model: &Model, domains: &[(IntSet, bool)]) -> Vec<bool> {
    let mut bounded = vec![true; domains.len()];
    for constraint in model.constraints.iter().filter(|it| it.shape.is_about_graph()) {
        constraint.scope().into_iter().for_each(|var| bounded[var as usize] = !domains[var as usize].1);
    }
    bounded
}
