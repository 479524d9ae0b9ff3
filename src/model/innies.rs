//! Innies and outies. A house that uses every value has a known total, and so has a region made of such houses. Taking
//! away the sums that lie mostly inside it leaves an equation on the few variables that stick in or out.

use super::{Linear, Relation, Var};
use crate::bits;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// The most open variables in an equation that is added.
const LONGEST: usize = 6;
/// The steps of work after which no more regions are tried.
const MOST_STEPS: usize = 400_000;
/// Those for each variable of a region.
const STEPS: usize = 4;

/// Open variables, ascending, and what they add up to.
pub type Cage = (Vec<Var>, i64);

/// The short equations that regions leave, the shortest first. Regions grow by a house at a time, best first.
pub fn remainders(houses: &[Cage], cages: &[Cage], work: &mut usize) -> Vec<Linear> {
    let variables =
        houses.iter().chain(cages).filter_map(|cage| cage.0.last()).max().map_or(0, |&var| var as usize + 1);
    let mut index = CageIndex { cages, homes: vec![vec![]; variables], weights: vec![0; variables] };
    for (at, cage) in cages.iter().enumerate() {
        cage.0.iter().for_each(|&var| index.homes[var as usize].push(at));
    }
    let (mut found, mut tried, limit) = (vec![], FxHashSet::default(), *work + MOST_STEPS);
    // Each region has the length of its equation, its variables and their total.
    let mut regions = BinaryHeap::from([Reverse((0, vec![], 0))]);
    while let Some(Reverse((_, region, total))) = regions.pop().filter(|_| *work < limit) {
        *work += STEPS * houses.len();
        for house in houses.iter().filter(|house| house.0.iter().all(|var| region.binary_search(var).is_err())) {
            let mut grown = [&region[..], &house.0].concat();
            #[expect(clippy::stable_sort_primitive, reason = "it merges the two runs")]
            grown.sort();
            *work += STEPS * grown.len();
            if *work < limit && tried.insert(grown.clone()) {
                let mut equation = index.remainder(&grown, total + house.1);
                let length = equation.terms.len();
                if (1..=LONGEST).contains(&length) && equation.terms.iter().map(|term| term.1).ne(grown.iter().copied())
                {
                    equation.terms.sort_unstable();
                    found.push(equation);
                }
                regions.push(Reverse((length, grown, total + house.1)));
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

struct CageIndex<'a> {
    cages: &'a [Cage],
    /// By variable, its cages, and its weight, which is 0 between calls.
    homes: Vec<Vec<usize>>,
    weights: Vec<i64>,
}

impl CageIndex<'_> {
    /// A region's equation, less each cage that makes it shorter.
    fn remainder(&mut self, region: &[Var], mut total: i64) -> Linear {
        let Self { cages, homes, weights } = self;
        let (mut touched, mut near) = (region.to_vec(), vec![0; cages.len().div_ceil(64)]);
        for &var in region {
            weights[var as usize] = 1;
            homes[var as usize].iter().for_each(|&at| bits::insert(&mut near, at));
        }
        for (vars, sum) in bits::members(&near).map(|at| &cages[at]) {
            if 2 * vars.iter().filter(|&&var| weights[var as usize] == 1).count() > vars.len() {
                for &var in vars {
                    weights[var as usize] -= 1;
                }
                touched.extend(vars);
                total -= sum;
            }
        }
        let terms = touched.into_iter().map(|var| (std::mem::take(&mut weights[var as usize]), var));
        Linear { terms: terms.filter(|term| term.0 != 0).collect(), lits: vec![], relation: Relation::Equal, total }
    }
}
