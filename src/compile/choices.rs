//! The choices of values that a plain loop would go through, as far as the rules so far tell.

use super::term::{Id, Node, PredicateKind, Terms};
use crate::int_set::IntSet;
use crate::model::Var;
use rustc_hash::FxHashMap;

pub struct Choices {
    /// The logarithm of their number.
    log_count: f64,
    /// For each unknown that is in a `distinct`, the first such rule.
    groups: FxHashMap<Var, Id>,
}

impl Choices {
    pub fn new(domains: &[IntSet]) -> Self {
        Self { log_count: domains.iter().map(|domain| (domain.len() as f64).ln()).sum(), groups: FxHashMap::default() }
    }

    /// It saturates.
    pub fn count(&self) -> u64 {
        self.log_count.exp().round() as u64
    }

    pub fn group_of(&self, unknown: Var) -> Option<Id> {
        self.groups.get(&unknown).copied()
    }

    /// Takes a truth that must hold. Unknowns that differ have only their arrangements to choose from.
    pub fn note(&mut self, truth: Id, terms: &Terms) {
        let Node::Predicate(number) = terms[truth].node else { return };
        let predicate = &terms.predicates[number as usize];
        let is_new = |id: &Id| matches!(terms[*id].node, Node::Unknown(var) if !self.groups.contains_key(&var));
        if matches!(predicate.kind, PredicateKind::Distinct) && predicate.terms.iter().all(is_new) {
            let values = terms.joint_range(predicate.terms.iter().copied()).len();
            let ratio = |(taken, &id): (u64, &Id)| {
                values.saturating_sub(taken).max(1) as f64 / terms[id].range.len().max(1) as f64
            };
            self.log_count += (0..).zip(&predicate.terms).map(|it| ratio(it).ln()).sum::<f64>().min(0.0);
            self.groups.extend(predicate.terms.iter().map(|id| (id.symbol(), truth)));
        }
    }
}
