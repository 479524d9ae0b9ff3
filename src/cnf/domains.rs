//! Narrows domains before any bits are spent on them, and picks the variables that get a bit for each value.

use crate::model::{IntSet, Lit, Mode, Model, Relation, Role, Shape, Test, Var};
use crate::stop::{Stop, Stopped};

/// The largest domains that are listed, in order of preference.
const LISTED_SIZES: [u64; 4] = [4096, 512, 64, 16];
/// The most values listed in all, unless the smallest size already gives more.
const LISTED_VALUES: u64 = 2_000_000;
/// How often taken values are removed from all groups. A longer chain is left to the clauses, which follow it faster.
const MOST_ROUNDS: usize = 32;

/// A variable with more values than this does without a bit for each, if it is only added and compared.
const COMPARED_VALUES: u64 = if cfg!(test) { 4 } else { 256 };
/// Round a cycle of inequalities bounds creep a step at a time, so beyond this span variables need binary digits.
const CREEPING_SPAN: u64 = 1 << 17;

/// Each variable's domain, and whether to list it.
pub fn narrow(model: &Model, stop: &Stop) -> Result<Vec<(IntSet, bool)>, Stopped> {
    let mut domains = model.domains_under(&[]);
    let mut keyed = vec![false; domains.len()];
    let mut groups: Vec<&[(Var, i64)]> = vec![];
    for constraint in model.constraints.iter().filter(|constraint| constraint.mode == Mode::Always) {
        stop.check()?;
        for (var, keys) in keys(&constraint.shape, &domains) {
            domains[var as usize] = domains[var as usize].intersection(&keys);
            keyed[var as usize] = true;
        }
        if let Some((var, values)) = constraint.as_filter() {
            domains[var as usize] = domains[var as usize].intersection(&values);
        } else if let Shape::Distinct(items) = &constraint.shape {
            groups.push(items);
        }
    }
    for _ in 0..MOST_ROUNDS {
        stop.check()?;
        if groups.iter().filter(|items| remove_taken(items, &mut domains)).count() == 0 {
            break;
        }
    }
    let affordable =
        |most: &u64| domains.iter().map(IntSet::len).filter(|size| size <= most).sum::<u64>() <= LISTED_VALUES;
    let most = LISTED_SIZES.into_iter().find(affordable).unwrap_or(LISTED_SIZES[3]);
    let listed = |(domain, keyed): (IntSet, bool)| (domain.clone(), keyed || domain.len() <= most);
    Ok(domains.into_iter().zip(keyed).map(listed).collect())
}

/// By variable, whether learning is to know it by its bounds. `None` if no variable gains by that, or some wide one
/// cannot be. `is_view` tells the wide ones that are well off as they are.
pub fn bounded(model: &Model, domains: &[(IntSet, bool)], is_view: impl Fn(Var) -> bool) -> Option<Vec<bool>> {
    let mut is_compared: Vec<bool> = domains.iter().map(|domain| domain.0.len() > COMPARED_VALUES).collect();
    // A solution is excluded by bits for the visible values, which bounds do not have.
    let has_hidden = model.variables.iter().any(|variable| variable.role == Role::Hidden);
    if has_hidden || !is_compared.contains(&true) && domains.iter().all(|domain| domain.1) {
        return None;
    }
    for constraint in &model.constraints {
        let by_value = |lit: &Lit| matches!(lit.test, Test::Is | Test::IsNot).then_some(lit.var);
        let spelt_out: Vec<Var> = match &constraint.shape {
            Shape::Clause(lits) => lits.iter().filter_map(by_value).collect(),
            Shape::Linear(sum) if sum.relation != Relation::NotEqual => {
                sum.lits.iter().filter_map(|term| by_value(&term.1)).collect()
            }
            Shape::Extreme { .. } => vec![],
            Shape::In(..) if constraint.mode == Mode::Always => vec![],
            shape => shape.scope(),
        };
        for var in spelt_out {
            is_compared[var as usize] = false;
        }
    }
    let gains = |at: usize| {
        if domains[at].1 { is_compared[at] && model.variables[at].role != Role::Helper } else { !is_view(at as Var) }
    };
    let bounded: Vec<bool> =
        domains.iter().zip(&is_compared).map(|(domain, &is_compared)| is_compared || !domain.1).collect();
    let creeps = domains
        .iter()
        .zip(&bounded)
        .any(|((domain, _), &is)| is && domain.max().abs_diff(domain.min()) > CREEPING_SPAN);
    (!creeps && (0..domains.len()).any(gains)).then_some(bounded)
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

/// The variables whose values the shape spells out one by one, with those values.
fn keys(shape: &Shape, domains: &[IntSet]) -> Vec<(Var, IntSet)> {
    match shape {
        Shape::Table(vars, rows) => {
            let possible =
                |row: &&[i64]| vars.iter().zip(*row).all(|(&var, &value)| domains[var as usize].contains(value));
            let live: Vec<&[i64]> = rows.iter().filter(possible).collect();
            vars.iter().enumerate().map(|(column, &var)| (var, live.iter().map(|row| row[column]).collect())).collect()
        }
        Shape::Cover(cover) => {
            cover.parts.iter().map(|(var, options)| (*var, options.iter().map(|option| option.0).collect())).collect()
        }
        Shape::Choice { selector, subsets, .. } => vec![(*selector, IntSet::range(0, subsets.len() as i64 - 1))],
        Shape::Element { index, items, .. } => vec![(*index, items.iter().map(|item| item.0).collect())],
        _ => vec![],
    }
}

/// Removes the values of fixed items from the others, and says whether that fixed any more.
fn remove_taken(items: &[(Var, i64)], domains: &mut [IntSet]) -> bool {
    let taken: IntSet =
        items.iter().filter_map(|&(var, offset)| Some(domains[var as usize].only()? + offset)).collect();
    let mut fixed_more = false;
    for &(var, offset) in items {
        let domain = &mut domains[var as usize];
        if !taken.is_empty() && domain.len() > 1 {
            let runs = taken.runs().iter().map(|run| (run.0 - offset, run.1 - offset));
            *domain = domain.without(&IntSet::from_runs(runs.collect()));
            fixed_more |= domain.len() == 1;
        }
    }
    fixed_more
}
