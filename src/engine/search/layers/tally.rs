//! Constraints that cap a sum of costs, where each variable's cost is any function of its value: long clauses,
//! counts of values, covers. Many tallies are packed into one lane and kept up by one addition.

use crate::engine::core::Store;
use crate::model::{Cover, Linear, Lit, Relation, Shape, Var};
use std::collections::BTreeMap;

/// The greatest cap, and the widest span of a variable's values.
const CAP: i64 = 1 << 20;
const SPAN: i64 = 64;

pub struct Tally {
    /// Each variable's costs, from its least value up. None is negative or more than `cap + 1`.
    pub costs: Vec<(Var, Vec<i64>)>,
    pub cap: i64,
}

impl Tally {
    /// The bits that it takes: those of the cap, and one that is set when the cap is passed.
    pub fn bits(&self) -> u32 {
        self.cap.checked_ilog2().map_or(1, |top| top + 2)
    }
}

/// `None` for other shapes, and where numbers are too large.
pub fn tallies(shape: &Shape, store: &Store) -> Option<Vec<Tally>> {
    match shape {
        Shape::Clause(lits) => {
            let mut misses = Costs::new(store);
            for var in shape.scope() {
                misses
                    .add(var, |value| i64::from(!lits.iter().any(|lit: &Lit| lit.var == var && lit.admits(value))))?;
            }
            misses.between(None, Some(misses.by_variable.len() as i64 - 1))
        }
        Shape::Linear(sum) if sum.relation != Relation::NotEqual => of_sum(sum, store),
        Shape::Cover(cover) => of_cover(cover, store),
        _ => None,
    }
}

fn of_sum(sum: &Linear, store: &Store) -> Option<Vec<Tally>> {
    let mut costs = Costs::new(store);
    sum.terms.iter().try_for_each(|&(weight, var)| costs.add(var, |value| weight * value))?;
    sum.lits.iter().try_for_each(|&(weight, lit)| costs.add(lit.var, |value| weight * i64::from(lit.admits(value))))?;
    costs.between((sum.relation == Relation::Equal).then_some(sum.total), Some(sum.total))
}

/// Propagation has left only the values that the cover lists.
fn of_cover(cover: &Cover, store: &Store) -> Option<Vec<Tally>> {
    let mut tallies = vec![];
    for (item, &(min, max)) in (0..).zip(Some(&cover.counts).filter(|counts| counts.len() <= SPAN as usize)?) {
        let mut copies = Costs::new(store);
        for (var, options) in &cover.parts {
            let items = |value| options.binary_search_by_key(&value, |option| option.0).map(|place| &options[place].1);
            copies
                .add(*var, |value| items(value).into_iter().flatten().filter(|&&other| other == item).count() as i64)?;
        }
        tallies.extend(copies.between(Some(min.into()), Some(max.into()))?);
    }
    Some(tallies)
}

struct Costs<'a> {
    store: &'a Store,
    by_variable: BTreeMap<Var, Vec<i64>>,
}

impl<'a> Costs<'a> {
    fn new(store: &'a Store) -> Self {
        Self { store, by_variable: BTreeMap::new() }
    }

    /// A gap in the domain costs what the least value does, so that it moves neither extreme.
    fn add(&mut self, var: Var, cost: impl Fn(i64) -> i64) -> Option<()> {
        let min = self.store.min(var);
        let span = Some(self.store.max(var) - min + 1).filter(|&span| span <= SPAN)?;
        for (value, total) in (min..).zip(self.by_variable.entry(var).or_insert_with(|| vec![0; span as usize])) {
            *total += cost(if self.store.contains(var, value) { value } else { min });
        }
        Some(())
    }

    /// A lower bound is a cap on the negated costs. A bound that cannot be passed needs no tally.
    fn between(&self, min: Option<i64>, max: Option<i64>) -> Option<Vec<Tally>> {
        let mut tallies = vec![];
        for (sign, bound) in [(-1, min), (1, max)].into_iter().filter_map(|(sign, bound)| Some((sign, bound?))) {
            let (mut cap, mut dearest, mut costs) = (sign * bound, 0, vec![]);
            for (&var, own) in &self.by_variable {
                let least = own.iter().map(|cost| sign * cost).min()?;
                let own: Vec<i64> = own.iter().map(|cost| sign * cost - least).collect();
                (cap, dearest) = (cap - least, dearest + own.iter().max()?);
                costs.extend(own.iter().any(|&cost| cost > 0).then_some((var, own)));
            }
            if cap < dearest {
                costs.iter_mut().flat_map(|own| &mut own.1).for_each(|cost| *cost = (*cost).min(cap + 1));
                tallies.push(Tally { costs, cap: Some(cap).filter(|cap| (0..=CAP).contains(cap))? });
            }
        }
        Some(tallies)
    }
}
