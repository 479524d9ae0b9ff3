//! Formulas: integer functions of a state. They are simplified as they are made, and equal ones are one formula.
//!
//! Whatever depends on a single input with few values becomes a table of that input, however it was written.

use super::node::{Bounds, Formula, Node, position};
use super::{TABLE_VALUES, Var, Variable};
use crate::int_set::IntSet;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;
use std::ops::ControlFlow::{self, Break, Continue};

#[derive(Clone)]
pub struct Entry {
    pub node: Node,
    pub bounds: Bounds,
    pub depth: u32,
    /// Its operations, counting a shared one each time that it is used. It saturates.
    pub weight: u32,
}

#[derive(Clone)]
pub struct Formulas {
    all: Vec<Entry>,
    known: HashTable<(u64, Formula)>,
}

impl std::ops::Index<Formula> for Formulas {
    type Output = Entry;

    #[inline]
    fn index(&self, formula: Formula) -> &Entry {
        &self.all[formula.index()]
    }
}

impl Default for Formulas {
    fn default() -> Self {
        let mut formulas = Formulas { all: vec![], known: HashTable::new() };
        for truth in [0, 1] {
            formulas.intern(Node::Constant(truth), (truth, truth));
        }
        formulas
    }
}

impl Formulas {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn constant(&mut self, value: i64) -> Formula {
        if let 0 | 1 = value { Formula(value as u32) } else { self.intern(Node::Constant(value), (value, value)) }
    }

    /// A value above `i64::MAX` wraps.
    pub fn value_of(&mut self, index: Var, variable: Variable) -> Formula {
        match i64::try_from(variable.top) {
            Ok(0) => Formula::FALSE,
            Ok(top) => self.intern(Node::Value(index), (0, top)),
            Err(_) => self.intern(Node::Value(index), (i64::MIN, i64::MAX)),
        }
    }

    pub fn is(&mut self, formula: Formula, value: i64) -> Formula {
        self.make(Node::In(formula, IntSet::single(value)))
    }

    pub fn sum(&mut self, terms: &[(i64, Formula)], constant: i64) -> Formula {
        self.make(Node::Sum(terms.into(), constant))
    }

    /// The node must not be a [`Node::Value`].
    pub fn make(&mut self, node: Node) -> Formula {
        let node = match self.tidied(node).map_continue(|node| self.tabulated(node)) {
            Continue(Continue(node)) => node,
            Break(formula) | Continue(Break(formula)) => return formula,
        };
        match node.bounds(&|input| self[input].bounds) {
            (min, max) if min == max => self.constant(min),
            bounds => self.intern(node, bounds),
        }
    }

    /// The value of a constant.
    #[inline]
    pub fn fixed(&self, formula: Formula) -> Option<i64> {
        let (min, max) = self[formula].bounds;
        (min == max).then_some(min)
    }

    /// Whether it has few enough values to index a table.
    pub fn is_small(&self, formula: Formula) -> bool {
        self[formula].bounds.1.abs_diff(self[formula].bounds.0) < TABLE_VALUES
    }

    /// The input of a small table, and otherwise the formula itself.
    pub fn base(&self, formula: Formula) -> Formula {
        match self[formula].node {
            Node::Table(input, ..) if self.is_small(input) => input,
            _ => formula,
        }
    }

    /// The formula's value when its [base](Self::base) has this one.
    pub fn given(&self, formula: Formula, base: i64) -> i64 {
        match &self[formula].node {
            Node::Constant(value) => *value,
            Node::Table(input, first, entries) if self.is_small(*input) => {
                entries[position(base, *first, entries.len())]
            }
            _ => base,
        }
    }

    /// The small variable that alone decides a formula, which is then its base.
    pub fn sole_variable(&self, formula: Formula) -> Option<Var> {
        let base = self.base(formula);
        if let (Node::Value(variable), true) = (&self[base].node, self.is_small(base)) { Some(*variable) } else { None }
    }

    /// Some formulas and all that they are made of, each after its inputs.
    pub fn parts(&self, roots: impl IntoIterator<Item = Formula>) -> Vec<Formula> {
        let (mut pending, mut seen, mut parts) = (Vec::from_iter(roots), FxHashSet::default(), vec![]);
        while let Some(formula) = pending.pop() {
            if seen.insert(formula) {
                parts.push(formula);
                pending.extend(self[formula].node.inputs());
            }
        }
        parts.sort_unstable();
        parts
    }

    /// The variables that a formula reads.
    pub fn variables(&self, formula: Formula) -> Vec<Var> {
        let variable = |part: Formula| if let Node::Value(variable) = self[part].node { Some(variable) } else { None };
        self.parts([formula]).into_iter().filter_map(variable).collect()
    }

    /// A simpler node, or else the formula that it comes to.
    fn tidied(&mut self, node: Node) -> ControlFlow<Formula, Node> {
        let as_set = |mut items: Vec<Formula>| {
            items.sort_unstable();
            items.dedup();
            if let [only] = items[..] { Break(only) } else { Continue(items.into()) }
        };
        Continue(match node {
            Node::Sum(terms, constant) => return self.tidied_sum(terms.into(), constant),
            Node::In(input, set) => return self.tidied_test(input, &set),
            Node::All(truths) => {
                let mut parts = vec![];
                for &truth in truths.iter().filter(|&&truth| truth != Formula::TRUE) {
                    if let Node::All(inner) = &self[truth].node { parts.extend(inner) } else { parts.push(truth) }
                }
                Node::All(as_set(parts)?)
            }
            Node::Extreme { largest, items } => Node::Extreme { largest, items: as_set(items.into())? },
            Node::Element(index, items) => match self.fixed(index) {
                Some(index) => return Break(items[position(index, 0, items.len())]),
                None if items.iter().all(|&item| item == items[0]) => return Break(items[0]),
                None => Node::Element(index, items),
            },
            Node::First(truths) => Node::First(truths.into_iter().take_while(|&it| it != Formula::TRUE).collect()),
            node => node,
        })
    }

    fn tidied_sum(&self, mut terms: Vec<(i64, Formula)>, mut constant: i64) -> ControlFlow<Formula, Node> {
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|next, kept| {
            kept.0 = kept.0.wrapping_add(if next.1 == kept.1 { next.0 } else { 0 });
            next.1 == kept.1
        });
        terms.retain(|&(weight, term)| {
            constant = constant.wrapping_add(weight.wrapping_mul(self.fixed(term).unwrap_or(0)));
            weight != 0 && self.fixed(term).is_none()
        });
        if let ([(1, only)], 0) = (&terms[..], constant) {
            Break(*only)
        } else {
            Continue(Node::Sum(terms.into(), constant))
        }
    }

    fn tidied_test(&self, input: Formula, set: &IntSet) -> ControlFlow<Formula, Node> {
        let (min, max) = self[input].bounds;
        let set = set.intersection(&IntSet::range(min, max));
        match (&self[input].node, set.only()) {
            (_, Some(1)) if (min, max) == (0, 1) => Break(input),
            (Node::In(inner, allowed), Some(0)) => self.tidied_test(*inner, &allowed.complement()),
            // The sum does not wrap, as its bounds show.
            (Node::Sum(terms, shift), _) if matches!(terms[..], [(1, _)]) && (min, max) != (i64::MIN, i64::MAX) => {
                let runs = set.runs().iter().map(|run| (run.0 - shift, run.1 - shift));
                self.tidied_test(terms[0].1, &IntSet::from_runs(runs.collect()))
            }
            _ => Continue(Node::In(input, set)),
        }
    }

    /// The node as a table, if its inputs have one small base. A test of anything but a variable stays a test.
    fn tabulated(&self, node: Node) -> ControlFlow<Formula, Node> {
        let inputs = node.inputs();
        let mut bases = inputs.iter().filter(|&&input| self.fixed(input).is_none()).map(|&input| self.base(input));
        let Some(base) = bases.next().filter(|&base| self.is_small(base) && bases.all(|other| other == base)) else {
            return Continue(node);
        };
        if matches!(node, Node::In(input, _) if input == base && !matches!(self[base].node, Node::Value(_))) {
            return Continue(node);
        }
        let (min, max) = self[base].bounds;
        let entry = |value: i64| node.value(&|input| self.given(input, value));
        let entries: std::sync::Arc<[i64]> = (min..=max).map(entry).collect();
        if entries.iter().copied().eq(min..=max) { Break(base) } else { Continue(Node::Table(base, min, entries)) }
    }

    fn intern(&mut self, node: Node, bounds: Bounds) -> Formula {
        let hash = FxBuildHasher.hash_one(&node);
        if let Some(known) = self.known.find(hash, |known| known.0 == hash && self[known.1].node == node) {
            return known.1;
        }
        let (formula, inputs) = (Formula(self.all.len() as u32), node.inputs());
        let depth = inputs.iter().map(|&input| self[input].depth + 1).max().unwrap_or(0);
        let own = u32::from(bounds.0 != bounds.1);
        let weight = inputs.iter().fold(own, |weight, &input| weight.saturating_add(self[input].weight));
        self.all.push(Entry { node, bounds, depth, weight });
        self.known.insert_unique(hash, (hash, formula), |known| known.0);
        formula
    }
}
