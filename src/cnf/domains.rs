//! Narrows domains before any bits are spent on them, and picks the variables that get a bit for each value.

use crate::model::{IntSet, Mode, Model, Shape, Var};
use crate::stop::{Stop, Stopped};

/// The largest domains that are listed, in order of preference.
pub const LISTED_SIZES: [u64; 4] = [4096, 512, 64, 16];
/// The most values listed in all, unless the smallest size already gives more.
const LISTED_VALUES: u64 = 2_000_000;
/// How often taken values are removed from all groups. A longer chain is left to the clauses, which follow it faster.
const MOST_ROUNDS: usize = 32;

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
        constraint.absorb_into(&mut domains);
        if let Shape::Distinct(items) = &constraint.shape {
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
