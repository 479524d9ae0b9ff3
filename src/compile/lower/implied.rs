//! What follows from several rules together, though none of them says it.

use super::table::distinct_vars;
use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node, PredicateKind, Sort, Terms};
use crate::int_set::IntSet;
use crate::model::{Cover, Linear, Lit, Mode, Model, Options, Origin, Relation, Shape, Test, Var};
use crate::stop::Stop;
use crate::value::Kind;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most values of a list-valued unknown that is a part of a cover.
const LARGEST_PART: u64 = 1 << 18;

#[derive(Default)]
pub struct Notes {
    /// For each unknown, the numbers of the `distinct` rules that it is in.
    groups: FxHashMap<Var, Vec<u32>>,
    /// The choices that always hold.
    pub choices: Vec<Choice>,
    counts: Vec<Count>,
}

/// A selector, its literals and its subsets.
type Choice = (Var, Vec<Lit>, Arc<[Vec<u32>]>);

/// How many of some list-valued unknowns are each in a set.
struct Count {
    members: Vec<(Id, IntSet)>,
    bounds: (u32, u32),
    origin: Origin,
}

impl Notes {
    fn all_differ(&self, vars: &[Var]) -> bool {
        let groups_of = |var: &Var| self.groups.get(var).map_or(&[][..], Vec::as_slice);
        let holds_all = |group: &u32| vars.iter().all(|var| groups_of(var).contains(group));
        vars.first().is_some_and(|first| groups_of(first).iter().any(holds_all))
            && distinct_vars(vars).len() == vars.len()
    }

    /// Whether at most one of the truths can hold, because each gives one value to a different unknown of a `distinct`.
    pub fn exclude_each_other(&self, terms: &Terms, truths: &[Id]) -> bool {
        let fact = |&truth: &Id| {
            let Node::In(base, set) = &terms[truth].node else { return None };
            let Node::Unknown(var) = terms[*base].node else { return None };
            Some((var, set.only()?))
        };
        let facts: Option<(Vec<Var>, Vec<i64>)> =
            truths.iter().filter(|truth| **truth != Id::FALSE).map(fact).collect();
        facts.is_some_and(|(vars, values)| values.iter().all(|value| *value == values[0]) && self.all_differ(&vars))
    }
}

impl Lowering {
    /// Takes note of a truth that will be posted, before anything is.
    pub fn foresee(&mut self, truth: Id) {
        let (Node::Predicate(number), false) = (&self.terms[truth].node, self.apart) else { return };
        let predicate = &self.terms.predicates[*number as usize];
        if let PredicateKind::Distinct = predicate.kind {
            for &term in &predicate.terms {
                if let Node::Unknown(var) = self.terms[term].node {
                    self.notes.groups.entry(var).or_default().push(*number);
                }
            }
        }
    }

    /// Keeps a count of list-valued unknowns, such as of the rooms that hold a cell, to be a part of one cover.
    pub(super) fn note_count(&mut self, sum: Id, set: &IntSet, origin: Origin) -> bool {
        let (Node::Sum(terms, _), [(min, max)], false) = (&self.terms[sum].node, set.runs(), self.apart) else {
            return false;
        };
        let member = |&(weight, truth): &(i64, Id)| {
            let Node::In(unknown, values) = &self.terms[truth].node else { return None };
            let term = &self.terms[*unknown];
            let holds_lists = matches!((&term.node, term.sort), (Node::Unknown(_), Sort::Palette(_)))
                && term.range.len() <= LARGEST_PART
                && self.terms.values(*unknown).next()?.kind() == Kind::Sequence;
            (weight == 1 && holds_lists).then(|| (*unknown, values.clone()))
        };
        let Some(members) = terms.iter().map(member).collect() else { return false };
        self.notes.counts.push(Count { members, bounds: (*min as u32, *max as u32), origin });
        true
    }

    /// Adds what waited for all the rules.
    pub fn finish(mut self, stop: &Stop) -> Lowered<Model> {
        self.cover_by_counts(stop)?;
        self.cover_by_choices();
        self.distinct_sums(stop)?;
        if !self.apart {
            self.add_up_loads();
            self.nonzero_distances();
            self.remove_hall_sets(stop)?;
        }
        Ok(self.model)
    }

    /// Loads that have helpers get their total. Those that are only bounded are better off without helpers.
    fn add_up_loads(&mut self) {
        let is_sum = |id: &Id| matches!(self.terms[*id].node, Node::Sum(..));
        let helped: BTreeSet<Id> = self.vars.keys().copied().filter(is_sum).collect();
        for loads in self.terms.loads_among(helped.into_iter()) {
            let mut terms: Vec<_> = loads.sums.values().map(|sum| (1, self.vars[sum])).collect();
            terms.sort_unstable();
            let sum = Linear { terms, lits: vec![], relation: Relation::Equal, total: loads.total() };
            self.add(Shape::Linear(sum), Mode::Always, Origin::Implied);
        }
    }

    /// The distance between two unknowns of a `distinct` is not 0.
    fn nonzero_distances(&mut self) {
        let is_apart = |id: Id| {
            let Node::Abs(difference) = self.terms[id].node else { return false };
            let Node::Sum(terms, 0) = &self.terms[difference].node else { return false };
            matches!(terms[..], [(a, x), (b, y)] if a == -b && self.notes.all_differ(&[x.symbol(), y.symbol()]))
        };
        let distances: BTreeSet<Var> = self.vars.iter().filter(|it| is_apart(*it.0)).map(|it| *it.1).collect();
        for var in distances {
            self.add(Shape::In(var, IntSet::range(1, i64::MAX)), Mode::Always, Origin::Implied);
        }
    }

    fn cover_by_counts(&mut self, stop: &Stop) -> Lowered<()> {
        let counts = std::mem::take(&mut self.notes.counts);
        let mut parts: BTreeMap<Id, Options> = BTreeMap::new();
        for (item, count) in (0..).zip(&counts) {
            for (unknown, values) in &count.members {
                stop.check()?;
                let options = parts
                    .entry(*unknown)
                    .or_insert_with(|| self.terms[*unknown].range.iter().map(|code| (code, vec![])).collect());
                for code in values.iter() {
                    if let Ok(at) = options.binary_search_by_key(&code, |option| option.0) {
                        options[at].1.push(item);
                    }
                }
            }
        }
        if let Some(first) = counts.first() {
            let parts = parts.into_iter().map(|(unknown, options)| (unknown.symbol(), Arc::new(options))).collect();
            self.add(
                Shape::Cover(Cover { parts, counts: counts.iter().map(|count| count.bounds).collect() }),
                Mode::Always,
                first.origin,
            );
        }
        Ok(())
    }

    /// Where choices place different values in the same cells, each cell is taken by at most one of them.
    fn cover_by_choices(&mut self) {
        let mut choices = std::mem::take(&mut self.notes.choices);
        let mut claimed: BTreeMap<Var, Vec<i64>> = BTreeMap::new();
        choices.retain(|(_, lits, _)| {
            let is_new = |lit: &Lit| {
                lit.test == Test::Is && claimed.get(&lit.var).is_none_or(|values| !values.contains(&lit.value))
            };
            let cells: IntSet = lits.iter().map(|lit| lit.var.into()).collect();
            let fits = lits.iter().all(is_new) && cells.len() == lits.len() as u64;
            lits.iter().filter(|_| fits).for_each(|lit| claimed.entry(lit.var).or_default().push(lit.value));
            fits
        });
        if choices.len() < 2 {
            return;
        }
        let cells: Vec<Var> = claimed.keys().copied().collect();
        let must_be_taken = |(&cell, values): (&Var, &Vec<i64>)| {
            self.model.domain(cell).without(&values.iter().copied().collect()).is_empty()
        };
        let counts = claimed.iter().map(|cell| (must_be_taken(cell).into(), 1)).collect();
        let part = |(selector, lits, subsets): Choice| {
            let items = |subset: &Vec<u32>| {
                subset.iter().map(|&at| cells.partition_point(|&cell| cell < lits[at as usize].var) as u32).collect()
            };
            (selector, Arc::new((0..).zip(subsets.iter().map(items)).collect::<Options>()))
        };
        self.add(
            Shape::Cover(Cover { parts: choices.into_iter().map(part).collect(), counts }),
            Mode::Always,
            Origin::Implied,
        );
    }

    fn distinct_sums(&mut self, stop: &Stop) -> Lowered<()> {
        for at in 0..self.model.constraints.len() {
            stop.check()?;
            let constraint = &self.model.constraints[at];
            let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) else { continue };
            if sum.relation == Relation::Equal
                && sum.lits.is_empty()
                && sum.terms.len() > 1
                && sum.terms.iter().all(|term| term.0 == 1)
            {
                let vars: Vec<Var> = sum.terms.iter().map(|term| term.1).collect();
                if self.notes.all_differ(&vars) {
                    self.add(Shape::DistinctSum { vars, total: sum.total }, Mode::Always, Origin::Implied);
                }
            }
        }
        Ok(())
    }
}
