//! The truths that engines have propagators for.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node, Predicate, PredicateKind};
use crate::int_set::IntSet;
use crate::model::{Cover, Linear, Origin, Relation, Shape, Var};
use rustc_hash::FxHashSet;

/// A predicate whose truth is in question is written out in simple parts if they are at most this many.
const MOST_PARTS: usize = 4096;

impl Lowering {
    pub(super) fn post_predicate(&mut self, id: Id, number: u32, excuses: &[Id], origin: Origin) -> Lowered<()> {
        let is_choice = matches!(self.terms.predicates[number as usize].kind, PredicateKind::Choice(_));
        if is_choice && (self.apart || !excuses.is_empty()) {
            let lit = self.lit(id)?;
            return self.require(Shape::Clause(vec![lit]), excuses, origin);
        }
        let shape = self.predicate(number, excuses.is_empty())?;
        self.require(shape, excuses, origin)
    }

    /// The predicate in terms of simpler ones, which prune when it is false as well as when it is true.
    pub(super) fn spelt_out(&mut self, number: u32) -> Lowered<Option<Id>> {
        let Predicate { terms, kind } = self.terms.predicates[number as usize].clone();
        match kind {
            PredicateKind::Distinct if terms.len() * terms.len() <= MOST_PARTS => {
                let pairs = terms.iter().enumerate().flat_map(|(at, a)| terms[..at].iter().map(move |b| (*a, *b)));
                let clashes = pairs.map(|(a, b)| self.terms.equal(a, b)).collect::<Option<_>>();
                let clash = clashes.map(|clashes| self.terms.any(clashes));
                Ok(clash.map(|clash| self.terms.not(clash)))
            }
            PredicateKind::Table(rows) if rows.cells.len() <= MOST_PARTS => {
                self.any_row(&terms, rows.iter().map(<[i64]>::to_vec)).map(Some)
            }
            PredicateKind::Choice(subsets) => {
                let row = |subset: &Vec<u32>| {
                    (0..terms.len() as u32).map(|at| subset.binary_search(&at).is_ok().into()).collect()
                };
                self.any_row(&terms, subsets.iter().map(row)).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn any_row(&mut self, terms: &[Id], rows: impl Iterator<Item = Vec<i64>>) -> Lowered<Id> {
        let is_row = |row: Vec<i64>| {
            self.terms.effort.check()?;
            let parts = terms.iter().zip(row).map(|(&term, code)| self.terms.is(term, code)).collect();
            Ok(self.terms.all(parts))
        };
        let rows = rows.map(is_row).collect::<Lowered<_>>()?;
        Ok(self.terms.any(rows))
    }

    /// `certain` says that the predicate holds in every solution.
    pub(super) fn predicate(&mut self, number: u32, certain: bool) -> Lowered<Shape> {
        let Predicate { terms, kind } = self.terms.predicates[number as usize].clone();
        Ok(match kind {
            PredicateKind::Distinct => {
                Shape::Distinct(terms.iter().map(|&term| self.with_offset(term)).collect::<Lowered<_>>()?)
            }
            PredicateKind::Table(rows) => {
                let vars = self.vars_of(&terms)?;
                self.shape_of_rows(&vars, &rows)
            }
            PredicateKind::Cover { options, counts } => {
                let (mut parts, mut taken) = (vec![], FxHashSet::default());
                for (&term, options) in terms.iter().zip(options) {
                    let var = self.var(term)?;
                    parts.push((if taken.insert(var) { var } else { self.copy_of(var) }, options));
                }
                Shape::Cover(Cover { parts, counts })
            }
            PredicateKind::Choice(subsets) => {
                let (selector, lits) = (self.helper(IntSet::range(0, subsets.len() as i64 - 1)), self.lits_of(&terms)?);
                if certain {
                    self.notes.choices.push((selector, lits.clone(), subsets.clone()));
                }
                Shape::Choice { selector, lits, subsets }
            }
            PredicateKind::Automaton(automaton) => Shape::Automaton(self.vars_of(&terms)?, automaton),
            PredicateKind::Blocks(lengths) => Shape::Blocks(self.lits_of(&terms)?, lengths),
            PredicateKind::Circuit(codes) => Shape::Circuit { next: self.vars_of(&terms)?, codes },
            PredicateKind::ConnectedNodes(graph) => {
                Shape::Connected { graph, nodes: Some(self.lits_of(&terms)?), edges: None }
            }
            PredicateKind::ConnectedEdges(graph) => {
                Shape::Connected { graph, nodes: None, edges: Some(self.lits_of(&terms)?) }
            }
            PredicateKind::Edges(graph, figure) => Shape::Edges { graph, edges: self.lits_of(&terms)?, figure },
        })
    }

    fn with_offset(&mut self, id: Id) -> Lowered<(Var, i64)> {
        Ok(match self.terms[id].node {
            Node::Sum(ref terms, offset) if matches!(terms[..], [(1, _)]) => (self.var(terms[0].1)?, offset),
            _ => (self.valued_var(id)?, 0),
        })
    }

    fn copy_of(&mut self, var: Var) -> Var {
        let copy = self.helper(self.model.domain(var).clone());
        let terms = vec![(1, var), (-1, copy)];
        self.define(Shape::Linear(Linear { terms, lits: vec![], relation: Relation::Equal, total: 0 }));
        copy
    }
}
