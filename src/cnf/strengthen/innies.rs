//! Innies and outies. A house that uses every value has a known total, and so has a region made of such houses. Taking
//! away the sums that lie mostly inside it leaves an equation on the few variables that stick in or out.

use super::houses::House;
use crate::cnf::{Bit, Encoder, is_modest};
use crate::model::{Linear, Mode, Model, Relation, Shape, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// The most open variables in an equation that is added.
const LONGEST: usize = 6;
/// The steps of work after which no more regions are tried.
const MOST_STEPS: usize = 2_000_000;

/// Open variables, ascending, and what they add up to.
type Cage = (Vec<Var>, i64);

impl Encoder {
    /// An equation within one house is a cage, which is added to the houses.
    pub(super) fn add_innies(&mut self, model: &Model, houses: &mut Vec<House>, work: &mut usize) {
        let full = houses.iter().filter(|house| house.items.iter().all(|item| item.1 == 0));
        let full: Vec<Cage> = full.filter_map(|it| self.cage(it.items.iter().map(|item| item.0), it.total?)).collect();
        let stated = model.constraints.iter().filter(|it| it.mode == Mode::Always).filter_map(|it| match &it.shape {
            Shape::Linear(Linear { terms, lits, relation: Relation::Equal, total }) if lits.is_empty() => {
                let weight = terms.first()?.0;
                let is_plain = weight.abs() == 1 && terms.iter().all(|term| term.0 == weight);
                self.cage(terms.iter().map(|term| term.1), weight.signum() * total).filter(|_| is_plain)
            }
            _ => None,
        });
        let cages: Vec<Cage> = stated.collect();
        if cages.is_empty() {
            return;
        }
        for equation in remainders(&full, &cages, work) {
            self.linear(&equation, Bit::TRUE, Bit::FALSE);
            let sign = equation.terms[0].0;
            let items: Vec<_> = equation.terms.iter().map(|term| (term.1, 0)).collect();
            let is_home = |house: &House| items.iter().all(|item| house.items.binary_search(item).is_ok());
            if equation.terms.iter().all(|term| term.0 == sign) && houses.iter().any(is_home) {
                let vars: Vec<Var> = items.iter().map(|item| item.0).collect();
                self.distinct_sum(Bit::TRUE, &vars, sign * equation.total);
                houses.push(House { items, total: None });
            }
        }
    }

    fn cage(&self, vars: impl Iterator<Item = Var>, mut total: i64) -> Option<Cage> {
        let mut open = vec![];
        for var in vars {
            let domain = &self.domains[var as usize];
            if !self.is_listed(var) || !is_modest([domain.min(), domain.max(), total]) {
                return None;
            }
            match domain.only() {
                Some(value) => total -= value,
                None => open.push(var),
            }
        }
        open.sort_unstable();
        (!open.is_empty()).then_some((open, total))
    }
}

/// The short equations that regions leave, the shortest first. Regions grow by a house at a time, best first.
fn remainders(houses: &[Cage], cages: &[Cage], work: &mut usize) -> Vec<Linear> {
    let mut homes = FxHashMap::<Var, Vec<usize>>::default();
    for (at, cage) in cages.iter().enumerate() {
        cage.0.iter().for_each(|&var| homes.entry(var).or_default().push(at));
    }
    let (mut found, mut tried, limit) = (vec![], FxHashSet::default(), *work + MOST_STEPS);
    // Each region has the length of its equation, its variables and their total.
    let mut regions = BinaryHeap::from([Reverse((0, vec![], 0))]);
    while let Some(Reverse((_, region, total))) = regions.pop().filter(|_| *work < limit) {
        *work += 20 * houses.len();
        for house in houses.iter().filter(|house| house.0.iter().all(|var| region.binary_search(var).is_err())) {
            let mut grown = [&region[..], &house.0].concat();
            grown.sort_unstable();
            *work += 20 * grown.len();
            if *work < limit && tried.insert(grown.clone()) {
                let equation = remainder(&grown, total + house.1, cages, &homes);
                regions.push(Reverse((equation.terms.len(), grown.clone(), total + house.1)));
                if (1..=LONGEST).contains(&equation.terms.len()) && equation.terms.iter().map(|term| term.1).ne(grown) {
                    found.push(equation);
                }
            }
        }
    }
    found.sort_by_cached_key(Linear::length);
    let mut echelon = vec![];
    found.retain(|equation| is_independent(equation, &mut echelon, work));
    found
}

/// Whether an equation is no sum of those before, going by its variables alone (Gaussian elimination modulo 2).
fn is_independent(equation: &Linear, echelon: &mut Vec<BTreeSet<Var>>, work: &mut usize) -> bool {
    let mut vars: BTreeSet<Var> = equation.terms.iter().map(|term| term.1).collect();
    for row in echelon.iter() {
        *work += 10;
        if row.first().is_some_and(|pivot| vars.contains(pivot)) {
            vars = &vars ^ row;
        }
    }
    let is_new = !vars.is_empty();
    echelon.extend(is_new.then_some(vars));
    is_new
}

/// A region's equation, less each cage that makes it shorter.
fn remainder(region: &[Var], mut total: i64, cages: &[Cage], homes: &FxHashMap<Var, Vec<usize>>) -> Linear {
    let mut weights: BTreeMap<Var, i64> = region.iter().map(|&var| (var, 1)).collect();
    let mut near: Vec<usize> = region.iter().filter_map(|var| homes.get(var)).flatten().copied().collect();
    near.sort_unstable();
    near.dedup();
    for (vars, sum) in near.iter().map(|&at| &cages[at]) {
        if 2 * vars.iter().filter(|var| weights.get(var) == Some(&1)).count() > vars.len() {
            for &var in vars {
                *weights.entry(var).or_default() -= 1;
            }
            total -= sum;
        }
    }
    let mut terms: Vec<_> = weights.into_iter().filter(|term| term.1 != 0).map(|(var, weight)| (weight, var)).collect();
    terms.sort_by_cached_key(|term| term.0);
    Linear { terms, lits: vec![], relation: Relation::Equal, total }
}
