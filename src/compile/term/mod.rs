//! Terms: integer functions of the unknowns, between the language and the model.
//!
//! Every term has a value for every choice of the unknowns. Where the language's operation is undefined that value is
//! arbitrary, and another term says when. Terms are simplified as they are made, and equal ones are one term.

mod arithmetic;
mod choice;
mod logic;
mod node;
mod probe;
mod sort;

pub use node::{Node, Predicate, PredicateKind, RegionMap, Table};
pub use probe::{Probe, each_combination};
pub use sort::{Exact, Sort};

use crate::eval::Puzzle;
use crate::int_set::IntSet;
use crate::model::{MAGNITUDE, Var};
use crate::value::Value;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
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
    const FIRST_UNKNOWN: u32 = 3;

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

/// The unknowns that a term depends on, ascending.
pub type Support = SmallVec<[Var; 4]>;

/// A term on more unknowns than this is never tabulated, so its support is not kept.
const LARGEST_SUPPORT: usize = 8;

pub struct Term {
    pub node: Node,
    pub sort: Sort,
    /// Every value that it can take, and maybe more. Never empty.
    pub range: IntSet,
    /// `None` if it is large, or if a [`Probe`] cannot work the term out.
    pub support: Option<Support>,
    /// Whether it is [`Id::OPAQUE`] or a conjunction with that.
    pub opaque: bool,
}

pub struct Terms {
    all: Vec<Term>,
    known: HashTable<Id>,
    palettes: sort::Palettes,
    pub tables: Vec<Table>,
    pub predicates: Vec<Predicate>,
    pub maps: Vec<RegionMap>,
    pub weights: Vec<Arc<[u32]>>,
    known_weights: FxHashMap<Arc<[u32]>, u32>,
    truths: IntSet,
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
        let truths = IntSet::range(0, 1);
        let truth = |node, range, opaque: bool| Term {
            node,
            sort: Sort::Truth,
            range,
            support: (!opaque).then(Support::new),
            opaque,
        };
        let mut all = vec![
            truth(Node::Constant(0), IntSet::single(0), false),
            truth(Node::Constant(1), IntSet::single(1), false),
            truth(Node::Opaque, truths.clone(), true),
        ];
        let mut palettes = sort::Palettes::default();
        for (var, (unknown, domain)) in (0..).zip(puzzle.unknowns.iter().zip(domains)) {
            let (sort, range) = if domain.is_empty() {
                (Sort::Integer, IntSet::single(0))
            } else {
                (palettes.sort_of(&unknown.domain.coding), domain.clone())
            };
            all.push(Term {
                node: Node::Unknown(var),
                sort,
                range,
                support: Some(Support::from_slice(&[var])),
                opaque: false,
            });
        }
        let (tables, predicates, maps, weights) = (vec![], vec![], vec![], vec![]);
        Self {
            all,
            known: HashTable::new(),
            palettes,
            tables,
            predicates,
            maps,
            weights,
            known_weights: FxHashMap::default(),
            truths,
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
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

    /// Records that a term takes no value outside `range`, which must not be empty.
    pub fn narrow(&mut self, id: Id, range: IntSet) {
        self.all[id.index()].range = range;
    }

    pub fn constant(&mut self, sort: Sort, code: i64) -> Id {
        if sort == Sort::Truth {
            (code != 0).into()
        } else {
            self.intern(Node::Constant(code), sort, IntSet::single(code))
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
        self.intern(node, Sort::Truth, self.truths.clone())
    }

    pub fn predicate(&mut self, terms: Vec<Id>, kind: PredicateKind) -> Id {
        self.predicates.push(Predicate { terms, kind });
        self.make_truth(Node::Predicate(self.predicates.len() as u32 - 1))
    }

    /// The sum of the weights over the region of a map's cell.
    pub fn region(&mut self, map: u32, anchor: u32, weights: Arc<[u32]>) -> Id {
        let range =
            IntSet::range(weights[anchor as usize].into(), weights.iter().map(|&weight| i64::from(weight)).sum());
        let weights = *self.known_weights.entry(weights).or_insert_with_key(|weights| {
            self.weights.push(weights.clone());
            self.weights.len() as u32 - 1
        });
        self.make(Node::Region { map, anchor, weights }, Sort::Integer, range)
    }

    pub fn or_zero(&mut self, when: Id, region: Id) -> Id {
        let range = self[region].range.union(&IntSet::single(0));
        self.make(Node::RegionOrZero { when, region }, Sort::Integer, range)
    }

    fn intern(&mut self, node: Node, sort: Sort, range: IntSet) -> Id {
        let hash = |node: &Node, sort: Sort| FxBuildHasher.hash_one((node, sort));
        let code = hash(&node, sort);
        if let Some(&id) = self.known.find(code, |&id| self[id].sort == sort && self[id].node == node) {
            return id;
        }
        let id = Id(self.all.len() as u32);
        let opaque = matches!(&node, Node::All(parts) if parts.contains(&Id::OPAQUE));
        self.all.push(Term { support: self.support_of(&node), node, sort, range, opaque });
        let all = &self.all;
        self.known.insert_unique(code, id, |id| hash(&all[id.index()].node, all[id.index()].sort));
        id
    }

    fn support_of(&self, node: &Node) -> Option<Support> {
        if matches!(
            node,
            Node::Predicate(_)
                | Node::Region { .. }
                | Node::RegionOrZero { .. }
                | Node::Leads { .. }
                | Node::Together { .. }
                | Node::Form(_)
        ) {
            return None;
        }
        self.joint_support(node.inputs())
    }

    pub fn joint_support(&self, ids: impl IntoIterator<Item = Id>) -> Option<Support> {
        let mut support = Support::new();
        for id in ids {
            for var in self[id].support.as_ref()? {
                if let Err(place) = support.binary_search(var) {
                    if support.len() == LARGEST_SUPPORT {
                        return None;
                    }
                    support.insert(place, *var);
                }
            }
        }
        Some(support)
    }

    /// How many ways there are to give each term a value in its range.
    pub fn combinations(&self, ids: impl IntoIterator<Item = Id>) -> u64 {
        ids.into_iter().fold(1, |count, id| count.saturating_mul(self[id].range.len()))
    }
}
