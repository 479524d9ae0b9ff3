//! Ruling out goal states by parity.
//!
//! A state is a vector over the field of two elements: a bit for each fact that holds, and for each pool of distinct
//! tokens the sign of their permutation. A state can be reached only if its difference from the start is a sum of
//! the differences that actions make. This finds every colouring argument modulo 2.

use super::Tokens;
use super::tokens::Pool;
use crate::model::moves::{Action, Change, MoveModel, Var};
use num_bigint::BigUint;
use std::collections::{BTreeMap, BTreeSet};

/// A model with more facts or actions than these is not analysed.
const FACTS: usize = 1 << 11;
const ACTIONS: usize = 1 << 13;

pub fn keep_those_of_right_parity(model: &MoveModel, tokens: &Tokens, goals: &mut Vec<Vec<u64>>) {
    let (Some(firsts), Some(changes)) = (model.first_facts(), model.changes()) else { return };
    let facts = firsts[model.variables.len()];
    if facts > FACTS || changes.len() > ACTIONS {
        return;
    }
    let distinct = tokens.pools.iter().filter(|pool| pool.census.iter().all(|&count| count <= 1));
    let vectors = Vectors { model, tokens, firsts, signed: (facts..).zip(distinct).collect() };
    let mut span = Span::default();
    for (action, (_, change)) in model.actions.iter().zip(changes) {
        vectors.differences(action, change).into_iter().for_each(|difference| span.add(difference));
    }
    let start = vectors.of_state(&model.start);
    goals.retain(|goal| span.remainder(vectors.of_state(goal) ^ &start) == BigUint::ZERO);
}

struct Vectors<'a> {
    model: &'a MoveModel,
    tokens: &'a Tokens,
    firsts: Vec<usize>,
    /// The pools that have a sign, each with its bit.
    signed: Vec<(usize, &'a Pool)>,
}

impl Vectors<'_> {
    fn fact(&self, variable: Var, value: u64) -> usize {
        self.firsts[variable] + value as usize
    }

    fn signs(&self, order: impl Fn(&Pool) -> Vec<u64>) -> impl Iterator<Item = usize> {
        self.signed.iter().filter(move |(_, pool)| is_odd(&order(pool))).map(|(bit, _)| *bit)
    }

    fn of_state(&self, state: &[u64]) -> BigUint {
        let facts = state.iter().enumerate().map(|(variable, &value)| self.fact(variable, value));
        sum(facts.chain(self.signs(|pool| pool.variables.iter().map(|&variable| state[variable]).collect())))
    }

    /// Vectors that span the differences that an action can make. Each variable's share depends on its value alone.
    fn differences(&self, action: &Action, change: &Change) -> Vec<BigUint> {
        let gained = |from: Option<Var>, value: u64| {
            let effects = change.effects.iter().filter(move |effect| effect.1.variable() == from);
            effects.map(move |(target, source)| self.fact(*target, source.given(value)))
        };
        let origins =
            |pool: &Pool| pool.origins(action).into_iter().flatten().map(|(_, origin)| origin as u64).collect();
        let mut usual = sum(gained(None, 0).chain(self.signs(origins)));
        let targets: BTreeSet<Var> = change.effects.iter().map(|effect| effect.0).collect();
        let sources: BTreeSet<Var> = change.effects.iter().filter_map(|effect| effect.1.variable()).collect();
        let mut differences = vec![];
        for &variable in targets.union(&sources) {
            let lost = |value| targets.contains(&variable).then(|| self.fact(variable, value));
            let values = self.tokens.possible(self.model, &action.guard.conditions, variable);
            let mut shares = values.into_iter().map(|value| sum(gained(Some(variable), value).chain(lost(value))));
            let first = shares.next().unwrap_or_default();
            differences.extend(shares.map(|share| share ^ &first));
            usual ^= first;
        }
        differences.push(usual);
        differences
    }
}

fn sum(bits: impl Iterator<Item = usize>) -> BigUint {
    bits.fold(BigUint::ZERO, |mut vector, bit| {
        vector.set_bit(bit as u64, !vector.bit(bit as u64));
        vector
    })
}

/// Whether an odd number of pairs are out of order.
fn is_odd(items: &[u64]) -> bool {
    let inversions =
        items.iter().enumerate().map(|(i, item)| items[..i].iter().filter(|&earlier| earlier > item).count());
    inversions.sum::<usize>() % 2 == 1
}

/// A basis in echelon form, by highest bit.
#[derive(Default)]
struct Span(BTreeMap<u64, BigUint>);

impl Span {
    fn remainder(&self, mut vector: BigUint) -> BigUint {
        while let Some(row) = self.0.get(&vector.bits()) {
            vector ^= row;
        }
        vector
    }

    fn add(&mut self, vector: BigUint) {
        let remainder = self.remainder(vector);
        if remainder != BigUint::ZERO {
            self.0.insert(remainder.bits(), remainder);
        }
    }
}
