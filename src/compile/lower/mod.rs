//! From terms to a model's variables and constraints.

mod columns;
mod define;
mod hall;
mod implied;
mod joint;
mod post;
mod predicate;
mod regions;
mod running;
mod sharing;
mod table;

use super::effort::{block, set_bytes};
use super::term::{Id, Node, Sort, Terms};
use crate::int_set::IntSet;
use crate::model::{Constraint, Linear, Lit, Mode, Model, Origin, Relation, Role, Rows, Shape, Var, Variable};
use crate::stop::Stopped;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// A sum that must miss at most this many values within its bounds gets a disequality for each.
const MOST_HOLES: usize = 2;

/// Lowering ends early only when it is stopped, or has spent what compiling may take.
type Lowered<T> = Result<T, Stopped>;

/// A sign, a relation and a total, each for one linear constraint on a sum.
type Relations = SmallVec<[(i64, Relation, i64); 4]>;

pub struct Lowering {
    pub terms: Terms,
    pub model: Model,
    /// Whether no rule may be combined with another, so that each can be dropped alone.
    apart: bool,
    vars: FxHashMap<Id, Var>,
    lits: FxHashMap<Id, Lit>,
    constants: FxHashMap<i64, Var>,
    rows: FxHashSet<Arc<Rows>>,
    table_rows: FxHashMap<table::Use, Arc<Rows>>,
    regions: regions::Shared,
    /// The sums that are tested for so many values that they get a helper.
    shared: FxHashSet<Id>,
    /// For each running total, the one before it and the term that it adds.
    running: FxHashMap<Id, (Id, (i64, Id))>,
    /// For each unknown that is in a joint, the joint.
    joints: FxHashMap<Var, Id>,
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
            table_rows: FxHashMap::default(),
            regions: regions::Shared::default(),
            shared: FxHashSet::default(),
            running: FxHashMap::default(),
            joints: FxHashMap::default(),
            tried: 0,
            notes: implied::Notes::default(),
        }
    }

    pub fn add(&mut self, shape: Shape, mode: Mode, origin: Origin) {
        self.terms.effort.spend_bytes(size_of::<Constraint>() + bytes(&shape));
        self.model.constraints.push(Constraint { shape, mode, origin });
    }

    fn define(&mut self, shape: Shape) {
        self.add(shape, Mode::Always, Origin::Definition);
    }

    fn helper(&mut self, domain: IntSet) -> Var {
        self.terms.effort.spend_bytes(size_of::<Variable>() + set_bytes(&domain));
        self.model.add_variable(domain, Role::Helper)
    }

    fn constant(&mut self, value: i64) -> Var {
        *self.constants.entry(value).or_insert_with(|| self.model.add_variable(IntSet::single(value), Role::Helper))
    }

    /// Equal tables share their rows.
    pub fn shared_rows(&mut self, rows: Rows) -> Arc<Rows> {
        self.rows.get(&rows).cloned().unwrap_or_else(|| {
            self.terms.effort.spend_bytes(block(&rows.cells));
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

    /// Whether a sum has a helper, or is due one.
    fn has_helper(&self, sum: Id) -> bool {
        self.vars.contains_key(&sum) || self.shared.contains(&sum)
    }

    /// The relations that together keep a sum in a set. There are none if its helper is to be tested instead.
    fn relations(&self, sum: Id, set: &IntSet) -> Option<Relations> {
        let (Node::Sum(..), range) = (&self.terms[sum].node, &self.terms[sum].range) else { return None };
        if self.has_helper(sum) {
            return None;
        }
        if let Some(total) = set.only() {
            return Some(smallvec![(1, Relation::Equal, total)]);
        }
        let upper = (set.max() < range.max()).then_some((1, Relation::AtMost, set.max()));
        let lower = (set.min() > range.min()).then_some((-1, Relation::AtMost, -set.min()));
        let holes = set.runs().windows(2).flat_map(|pair| pair[0].1 + 1..pair[1].0);
        let misses = holes.clone().map(|hole| (1, Relation::NotEqual, hole));
        holes.into_iter().nth(MOST_HOLES).is_none().then(|| upper.into_iter().chain(lower).chain(misses).collect())
    }

    /// `Σ weight * term`, compared with `total`.
    fn linear(&mut self, parts: &[(i64, Id)], relation: Relation, mut total: i64) -> Lowered<Linear> {
        let (mut terms, mut lits) = (SmallVec::<[(i64, Var); 4]>::new(), vec![]);
        let mut pending = SmallVec::<[(i64, Id); 4]>::from_slice(parts);
        while let Some((weight, id)) = pending.pop() {
            match (&self.terms[id].node, self.terms.fixed(id)) {
                (_, Some(value)) => total -= weight * value,
                (Node::Sum(inner, constant), _) => {
                    total -= weight * constant;
                    pending.extend(inner.iter().rev().map(|term| (weight * term.0, term.1)));
                }
                _ if self.terms[id].sort == Sort::Truth => lits.push((weight, self.lit(id)?)),
                _ => terms.push((weight, self.var(id)?)),
            }
        }
        // A literal and its negation, as in a sum over those chosen less one over the rest, are one part.
        let mut places = FxHashMap::default();
        for at in 0..lits.len() {
            let (weight, lit) = lits[at];
            if let Some(&first) = places.get(&!lit) {
                let kept: &mut (i64, Lit) = &mut lits[first];
                (kept.0, total) = (kept.0 - weight, total - weight);
                lits[at].0 = 0;
            } else {
                places.insert(lit, at);
            }
        }
        lits.retain(|term| term.0 != 0);
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        terms.retain(|term| term.0 != 0);
        Ok(Linear { terms: terms.to_vec(), lits, relation, total })
    }
}

/// What a shape holds beyond itself, and shares with no term or other shape.
fn bytes(shape: &Shape) -> usize {
    match shape {
        Shape::Clause(lits)
        | Shape::Choice { lits, .. }
        | Shape::Blocks(lits, _)
        | Shape::Edges { edges: lits, .. } => block(lits),
        Shape::DistinctSum { vars, .. }
        | Shape::Table(vars, _)
        | Shape::Extreme { items: vars, .. }
        | Shape::Automaton(vars, _)
        | Shape::Circuit { next: vars, .. } => block(vars),
        Shape::In(_, set) => set_bytes(set),
        Shape::Linear(sum) => block(&sum.terms) + block(&sum.lits),
        Shape::Distinct(items) => block(items),
        Shape::Element { items, .. } => block(items),
        Shape::Connected { nodes, edges, .. } => nodes.iter().chain(edges).map(|lits| block(lits)).sum(),
        _ => 0,
    }
}
