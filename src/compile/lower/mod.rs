//! From terms to a model's variables and constraints.

mod define;
mod implied;
mod post;
mod predicate;
mod table;

use super::term::{Id, Node, Sort, Terms};
use crate::int_set::IntSet;
use crate::model::{Constraint, Linear, Lit, Mode, Model, Origin, Relation, Role, Rows, Shape, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A sum that must miss at most this many values within its bounds gets a disequality for each.
const MOST_HOLES: u64 = 2;

pub struct Lowering {
    pub terms: Terms,
    pub model: Model,
    /// Whether no rule may be combined with another, so that each can be dropped alone.
    apart: bool,
    vars: FxHashMap<Id, Var>,
    lits: FxHashMap<Id, Lit>,
    constants: FxHashMap<i64, Var>,
    rows: FxHashSet<Arc<Rows>>,
    cells: FxHashMap<u32, Arc<[Var]>>,
    /// The combinations tried so far in making tables.
    tried: u64,
    notes: implied::Notes,
}

impl Lowering {
    /// The model holds the unknowns, with the domains that the terms assume.
    pub fn new(terms: Terms, model: Model, apart: bool) -> Self {
        Self {
            terms,
            model,
            apart,
            vars: FxHashMap::default(),
            lits: FxHashMap::default(),
            constants: FxHashMap::default(),
            rows: FxHashSet::default(),
            cells: FxHashMap::default(),
            tried: 0,
            notes: implied::Notes::default(),
        }
    }

    pub fn add(&mut self, shape: Shape, mode: Mode, origin: Origin) {
        self.model.constraints.push(Constraint { shape, mode, origin });
    }

    fn define(&mut self, shape: Shape) {
        self.add(shape, Mode::Always, Origin::Definition);
    }

    fn helper(&mut self, domain: IntSet) -> Var {
        self.model.add_variable(domain, Role::Helper)
    }

    fn constant(&mut self, value: i64) -> Var {
        *self.constants.entry(value).or_insert_with(|| self.model.add_variable(IntSet::single(value), Role::Helper))
    }

    /// Equal tables share their rows.
    pub fn shared_rows(&mut self, rows: Rows) -> Arc<Rows> {
        self.rows.get(&rows).cloned().unwrap_or_else(|| {
            let rows = Arc::new(rows);
            self.rows.insert(rows.clone());
            rows
        })
    }

    /// The literal that says a term is in a set, where `var` holds the term, if there is one.
    fn as_lit(&self, id: Id, var: Var, set: &IntSet) -> Option<Lit> {
        let range = &self.terms[id].range;
        let (inside, outside) = (range.intersection(set), range.without(set));
        match (inside.only(), outside.only()) {
            (Some(value), _) => Some(Lit::is(var, value)),
            (_, Some(value)) => Some(!Lit::is(var, value)),
            _ if inside.is_empty() || outside.is_empty() => None,
            _ if inside.max() < outside.min() => Some(Lit::at_most(var, inside.max())),
            _ if outside.max() < inside.min() => Some(!Lit::at_most(var, outside.max())),
            _ => None,
        }
    }

    /// The relations, each with a sign and a total, that together keep a sum in a set.
    fn relations(&self, sum: Id, set: &IntSet) -> Option<Vec<(i64, Relation, i64)>> {
        let (Node::Sum(..), range) = (&self.terms[sum].node, &self.terms[sum].range) else { return None };
        if let Some(total) = set.only() {
            return Some(vec![(1, Relation::Equal, total)]);
        }
        let holes = IntSet::range(set.min(), set.max()).without(set);
        let upper = (set.max() < range.max()).then_some((1, Relation::AtMost, set.max()));
        let lower = (set.min() > range.min()).then_some((-1, Relation::AtMost, -set.min()));
        let misses = holes.iter().map(|hole| (1, Relation::NotEqual, hole));
        (holes.len() <= MOST_HOLES).then(|| upper.into_iter().chain(lower).chain(misses).collect())
    }

    /// `Σ weight * term`, compared with `total`.
    fn linear(&mut self, parts: &[(i64, Id)], relation: Relation, mut total: i64) -> Linear {
        let (mut terms, mut lits, mut pending) = (BTreeMap::<Var, i64>::new(), vec![], parts.to_vec());
        while let Some((weight, id)) = pending.pop() {
            match (&self.terms[id].node, self.terms.fixed(id)) {
                (_, Some(value)) => total -= weight * value,
                (Node::Sum(inner, constant), _) => {
                    total -= weight * constant;
                    pending.extend(inner.iter().rev().map(|term| (weight * term.0, term.1)));
                }
                _ if self.terms[id].sort == Sort::Truth => lits.push((weight, self.lit(id))),
                _ => *terms.entry(self.var(id)).or_default() += weight,
            }
        }
        let terms = terms.into_iter().filter(|term| term.1 != 0).map(|(var, weight)| (weight, var)).collect();
        Linear { terms, lits, relation, total }
    }
}
