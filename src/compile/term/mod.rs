//! Terms: integer functions of the unknowns, between the language and the model.
//!
//! Every term has a value for every choice of the unknowns. Where the language's operation is undefined that value is
//! arbitrary, and another term says when. Terms are simplified as they are made, and equal ones are one term.

mod arithmetic;
mod choice;
mod frequencies;
mod ladder;
mod loads;
mod logic;
mod node;
mod probe;
mod regions;
mod remainder;
mod required;
mod sort;
mod spread;
mod support;

pub use node::{Node, Predicate, PredicateKind, Table};
pub use probe::{Probe, each_combination};
pub use regions::RegionMap;
pub use sort::{Exact, Sort};

use super::effort::{Effort, set_bytes};
use crate::eval::Puzzle;
use crate::int_set::IntSet;
use crate::limits;
use crate::model::{MAGNITUDE, Var};
use crate::value::Value;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

/// A term's inputs all have smaller ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// Any value that only the evaluator can work out.
    pub const OPAQUE: Self = Self(2);
    /// The integer 1, which is the denominator of most numbers.
    const ONE: Self = Self(3);
    const FIRST_UNKNOWN: u32 = 4;

    /// The term that a [`Value::Unknown`] stands for. Numbers beyond the spec's unknowns are other terms.
    pub fn of_symbol(symbol: u32) -> Self {
        Self(symbol.wrapping_add(Self::FIRST_UNKNOWN))
    }

    pub fn symbol(self) -> u32 {
        self.0.wrapping_sub(Self::FIRST_UNKNOWN)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_truth_constant(self) -> bool {
        self <= Self::TRUE
    }
}

impl From<bool> for Id {
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl From<Id> for Value {
    fn from(id: Id) -> Self {
        Self::Unknown(id.symbol())
    }
}

pub struct Term {
    pub node: Node,
    pub sort: Sort,
    /// Every value that it can take, and maybe more. Never empty.
    pub range: IntSet,
    support: support::Place,
    /// Whether it is [`Id::OPAQUE`] or a conjunction with that.
    pub opaque: bool,
}

pub struct Terms {
    all: Vec<Term>,
    /// Each term with part of its hash, so that the table can grow without going back to the terms.
    known: HashTable<(u32, Id)>,
    /// The supports of the terms, end to end.
    supports: Vec<Var>,
    palettes: sort::Palettes,
    pub tables: Vec<Table>,
    known_tables: HashTable<(u64, u32)>,
    pub predicates: Vec<Predicate>,
    pub maps: Vec<RegionMap>,
    pub weights: Vec<Arc<[Id]>>,
    known_weights: FxHashMap<Arc<[Id]>, u32>,
    /// For a truth in a ladder, the one before it.
    rungs_below: FxHashMap<Id, Id>,
    last_reduced: Option<remainder::Reduced>,
    /// How often a term has been narrowed to one value.
    fixings: u64,
    pub effort: Effort,
}

impl std::ops::Index<Id> for Terms {
    type Output = Term;

    fn index(&self, id: Id) -> &Term {
        &self.all[id.index()]
    }
}

impl Terms {
    /// `domains` holds the codes still open to each unknown. An empty one is taken to be 0, and finds no solution later.
    pub fn new(puzzle: &Puzzle, domains: &[IntSet]) -> Self {
        let constant = |sort, code| Term {
            node: Node::Constant(code),
            sort,
            range: IntSet::single(code),
            support: support::Place::EMPTY,
            opaque: false,
        };
        let (range, support) = (IntSet::range(0, 1), support::Place::NONE);
        let opaque = Term { node: Node::Opaque, sort: Sort::Truth, range, support, opaque: true };
        let mut all = vec![constant(Sort::Truth, 0), constant(Sort::Truth, 1), opaque, constant(Sort::Integer, 1)];
        let mut palettes = sort::Palettes::default();
        all.extend((0..).zip(puzzle.unknowns.iter().zip(domains)).map(|(var, (unknown, domain))| {
            let (sort, range) = if domain.is_empty() {
                (Sort::Integer, IntSet::single(0))
            } else {
                (palettes.sort_of(&unknown.domain.coding), domain.clone())
            };
            Term { node: Node::Unknown(var), sort, range, support: support::Place::of_unknown(var), opaque: false }
        }));
        Self {
            all,
            known: HashTable::new(),
            supports: (0..domains.len() as Var).collect(),
            palettes,
            tables: vec![],
            known_tables: HashTable::new(),
            predicates: vec![],
            maps: vec![],
            weights: vec![],
            known_weights: FxHashMap::default(),
            rungs_below: FxHashMap::default(),
            last_reduced: None,
            fixings: 0,
            effort: Effort::new(puzzle.stop.clone(), limits::COMPILER_STEPS, limits::COMPILED_BYTES),
        }
    }

    /// Makes an unknown that no term has used stand for an entry in the symbolic evaluator's forms.
    pub fn reform(&mut self, unknown: Id, form: u32) {
        let (node, range, support) = (Node::Form(form), IntSet::range(0, 1), support::Place::NONE);
        self.all[unknown.index()] = Term { node, sort: Sort::Integer, range, support, opaque: false };
    }

    /// Every term, each after its inputs.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + use<> {
        (0..self.all.len() as u32).map(Id)
    }

    /// The value of a term that can take only one.
    pub fn fixed(&self, id: Id) -> Option<i64> {
        self[id].range.only()
    }

    /// Whether the term may stand in any constraint of a model.
    pub fn is_narrow(&self, id: Id) -> bool {
        let range = &self[id].range;
        -MAGNITUDE <= range.min() && range.max() <= MAGNITUDE
    }

    /// Records that a term takes no value outside `set`, which must leave it some.
    pub fn narrow(&mut self, id: Id, set: &IntSet) {
        let term = &mut self.all[id.index()];
        let range = term.range.intersection(set);
        self.fixings += u64::from(range.only().is_some() && term.range.only().is_none());
        self.effort.spend_bytes(set_bytes(&range).saturating_sub(set_bytes(&term.range)));
        term.range = range;
    }

    /// Changes whenever a term that had several values is left with one.
    pub fn fixings(&self) -> u64 {
        self.fixings
    }

    pub fn constant(&mut self, sort: Sort, code: i64) -> Id {
        match (sort, code) {
            (Sort::Truth, _) => (code != 0).into(),
            (Sort::Integer, 1) => Id::ONE,
            _ => self.intern(Node::Constant(code), sort, IntSet::single(code)),
        }
    }

    pub fn integer(&mut self, value: i64) -> Id {
        self.constant(Sort::Integer, value)
    }

    /// The term for a node, or a constant if its range has one value.
    pub fn make(&mut self, node: Node, sort: Sort, range: IntSet) -> Id {
        match range.only() {
            Some(code) => self.constant(sort, code),
            None => self.intern(node, sort, range),
        }
    }

    pub fn make_truth(&mut self, node: Node) -> Id {
        self.intern(node, Sort::Truth, IntSet::range(0, 1))
    }

    pub fn predicate(&mut self, terms: Vec<Id>, kind: PredicateKind) -> Id {
        let predicate = Predicate { terms, kind };
        self.effort.spend_bytes(predicate.bytes());
        self.predicates.push(predicate);
        self.make_truth(Node::Predicate(self.predicates.len() as u32 - 1))
    }

    /// The term for a node if it has been made, and otherwise its hash.
    fn find(&self, node: &Node, sort: Sort) -> Result<Id, u32> {
        let hash = FxBuildHasher.hash_one((node, sort)) as u32;
        let is_it = |&(own, id): &(u32, Id)| own == hash && self[id].sort == sort && self[id].node == *node;
        self.known.find(spread(hash), is_it).map(|known| known.1).ok_or(hash)
    }

    /// The last digit of a term, if that has been asked for.
    pub fn last_digit(&self, of: Id, base: i64) -> Option<Id> {
        self.find(&Node::Digit { of, base, place: 0 }, Sort::Integer).ok()
    }

    fn intern(&mut self, node: Node, sort: Sort, range: IntSet) -> Id {
        let hash = match self.find(&node, sort) {
            Ok(id) => return id,
            Err(hash) => hash,
        };
        let id = Id(self.all.len() as u32);
        let opaque = matches!(&node, Node::All(parts) if parts.contains(&Id::OPAQUE));
        let shares_range = matches!(node, Node::Table(..));
        let range_bytes = if shares_range { 0 } else { set_bytes(&range) };
        self.effort.spend_bytes(size_of::<Term>() + 2 * size_of::<(u32, Id)>() + node.bytes() + range_bytes);
        let support = self.place_support(&node);
        self.all.push(Term { node, sort, range, support, opaque });
        self.known.insert_unique(spread(hash), (hash, id), |known| spread(known.0));
        id
    }

    /// How many ways there are to give each term a value in its range.
    pub fn combinations(&self, ids: impl IntoIterator<Item = Id>) -> u64 {
        ids.into_iter().fold(1, |count, id| count.saturating_mul(self[id].range.len()))
    }
}

/// The table of terms looks at both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}
