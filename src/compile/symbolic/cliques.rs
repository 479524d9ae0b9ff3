//! Finds the `distinct` in rules that keep every two of some values apart, such as `p != q for p, q in pairs(gaps)`.

use super::Symbolic;
use super::pigeonhole::Replacements;
use crate::compile::term::{Exact, Id, Node};
use crate::value::{Comparison, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Disequalities beyond this many are not looked into.
const MOST_EDGES: usize = 1 << 14;
const SMALLEST_CLIQUE: usize = 4;

/// Each truth says that two values differ.
#[derive(Default)]
pub struct Disequalities {
    /// Those that hold in every solution come first.
    all: Vec<(Id, [Value; 2])>,
    certain: usize,
    /// The truth of the latest `==` or `!=`, whether it was `==`, and its sides.
    latest: Option<(Id, bool, [Value; 2])>,
}

/// The left and the right sides of the operands of `and` or `or` so far, unless one of them is of another kind.
pub type Sides = Option<(Vec<Value>, Vec<Value>)>;

impl Disequalities {
    pub fn note(&mut self, truth: Id, a: &Value, b: &Value) {
        self.all.extend((self.all.len() < MOST_EDGES).then(|| (truth, [a.clone(), b.clone()])));
    }

    pub fn note_comparison(&mut self, comparison: Comparison, truth: Id, sides: &[Value; 2]) {
        if comparison == Comparison::NotEqual {
            self.note(truth, &sides[0], &sides[1]);
        }
        let is_equal = comparison == Comparison::Equal;
        self.latest = (is_equal || comparison == Comparison::NotEqual).then(|| (truth, is_equal, sides.clone()));
    }

    /// Takes an operand that has just been made, which should be an `==` or else a `!=`.
    pub fn note_operand(&mut self, sides: &mut Sides, operand: Id, wants_equal: bool) {
        match (self.latest.take(), sides.as_mut()) {
            (Some((truth, is_equal, [a, b])), Some(sides)) if (truth, is_equal) == (operand, wants_equal) => {
                sides.extend([(a, b)]);
            }
            _ => *sides = None,
        }
    }

    /// Of those noted since the last call, keeps the ones among some truths that must hold.
    pub fn confirm(&mut self, truths: &[Id]) {
        if self.all.len() > self.certain {
            let (truths, mut fresh): (FxHashSet<&Id>, _) = (truths.iter().collect(), self.all.split_off(self.certain));
            fresh.retain(|edge| edge.0 == Id::TRUE || truths.contains(&edge.0));
            self.all.extend(fresh);
            self.certain = self.all.len();
        }
    }
}

impl Symbolic<'_> {
    /// `a != c or b != d`, like the denial of `a == c and b == d`, says that `(a, b) != (c, d)`.
    pub(super) fn note_sides(&mut self, sides: Sides, truth: Id, are_equal: bool) {
        if let Some((left, right)) = sides {
            let differ = if are_equal { self.terms.not(truth) } else { truth };
            self.disequalities.note(differ, &Value::tuple(left), &Value::tuple(right));
        }
    }

    /// Cliques are grown greedily. Those of bare unknowns stay as they are, as pairs of them need no helper.
    pub(super) fn gather_cliques(&mut self, replacements: &mut Replacements) {
        let Disequalities { mut all, certain, .. } = std::mem::take(&mut self.disequalities);
        all.truncate(certain);
        if all.iter().flat_map(|edge| &edge.1).all(|value| self.is_bare(value)) {
            return;
        }
        let (mut values, mut numbers, mut edges) = (vec![], FxHashMap::default(), FxHashMap::default());
        let mut neighbours: Vec<BTreeSet<usize>> = vec![];
        for (truth, ends) in all {
            let [a, b] = ends.map(|value| {
                *numbers.entry(Exact(value)).or_insert_with_key(|value| {
                    values.push(value.0.clone());
                    neighbours.push(BTreeSet::new());
                    values.len() - 1
                })
            });
            edges.insert((a.min(b), a.max(b)), truth);
            neighbours[a].insert(b);
            neighbours[b].insert(a);
        }
        for (a, own) in neighbours.iter().enumerate() {
            for &b in own.range(a + 1..) {
                if !edges.contains_key(&(a, b)) || self.may_go_on().is_none() {
                    continue;
                }
                let mut clique = vec![a, b];
                for &c in own.intersection(&neighbours[b]) {
                    let joins = clique.iter().all(|&member| member != c && neighbours[c].contains(&member));
                    clique.extend(joins.then_some(c));
                }
                clique.sort_unstable();
                let pairs = clique.iter().enumerate().flat_map(|(at, &y)| clique[..at].iter().map(move |&x| (x, y)));
                let truths: Vec<Id> = pairs.filter_map(|pair| edges.remove(&pair)).collect();
                let items: Vec<_> = clique.iter().map(|&member| (Id::TRUE, values[member].clone())).collect();
                let is_mostly_new = 4 * truths.len() > items.len() * (items.len() - 1);
                if items.len() >= SMALLEST_CLIQUE
                    && is_mostly_new
                    && !items.iter().all(|item| self.is_bare(&item.1))
                    && let Some(distinct) = self.distinct(&items)
                {
                    replacements.push((truths, self.terms.conjuncts(distinct)));
                }
            }
        }
    }

    /// Whether it is a constant, or an unknown and a constant.
    fn is_bare(&self, value: &Value) -> bool {
        let is_unknown = |id: Id| matches!(self.terms[id].node, Node::Unknown(_));
        self.symbol(value).map_or(!value.has_unknowns(), |id| match &self.terms[id].node {
            Node::Sum(terms, _) => matches!(terms[..], [(_, only)] if is_unknown(only)),
            _ => is_unknown(id),
        })
    }
}
