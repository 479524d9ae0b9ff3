//! Finding and proving the symmetries of a model.
//!
//! A symmetry permutes the facts, so it may move variables, rename values, or both. It has to map the actions, the
//! rules and the goal to themselves, but not the start.

use super::drawing::{Points, automorphisms};
use super::held::values_held;
use crate::engine::automorphisms::Permutation;
use crate::model::moves::{MoveModel, Var};
use crate::stop::{Stop, Stopped};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every symmetry costs time at every state, so a larger group is cut down to a subgroup.
pub const GROUP_SIZE: usize = 64;

pub struct Symmetry {
    facts: Permutation,
    firsts: Arc<[usize]>,
}

impl Symmetry {
    pub fn image(&self, variable: Var, value: u64) -> (Var, u64) {
        let fact = self.facts[self.firsts[variable] + value as usize];
        let variable = self.firsts.partition_point(|&first| first <= fact) - 1;
        (variable, (fact - self.firsts[variable]) as u64)
    }
}

/// A group of symmetries, without its identity, and the edges followed to find it.
pub fn symmetries(model: &MoveModel, stop: &Stop) -> Result<(Vec<Symmetry>, u64), Stopped> {
    let (Some(firsts), Some(held)) = (model.first_facts(), values_held(model)) else { return Ok((vec![], 0)) };
    let identity: Permutation = (0..firsts[model.variables.len()]).collect();
    let found = automorphisms(model, Points::Facts { firsts: &firsts, held: &held }, stop)?;
    let changing = (0..held.len()).filter(|&variable| held[variable].len() > 1);
    let changing: Vec<usize> = changing.flat_map(|variable| firsts[variable]..firsts[variable + 1]).collect();
    let (mut generators, mut group) = (vec![], BTreeSet::from([identity.clone()]));
    for generator in found.generators {
        if changing.iter().all(|&fact| generator[fact] == fact) {
            continue;
        }
        generators.push(generator);
        match generated(&identity, &generators) {
            Some(larger) => group = larger,
            None => drop(generators.pop()),
        }
    }
    group.remove(&identity);
    let firsts: Arc<[usize]> = firsts.into();
    Ok((group.into_iter().map(|facts| Symmetry { facts, firsts: firsts.clone() }).collect(), found.work))
}

/// None if the group is too large.
fn generated(identity: &Permutation, generators: &[Permutation]) -> Option<BTreeSet<Permutation>> {
    let (mut group, mut pending) = (BTreeSet::from([identity.clone()]), vec![identity.clone()]);
    while let Some(member) = pending.pop() {
        for generator in generators {
            let product: Permutation = member.iter().map(|&fact| generator[fact]).collect();
            if group.insert(product.clone()) {
                pending.push(product);
            }
        }
        if group.len() > GROUP_SIZE {
            return None;
        }
    }
    Some(group)
}
