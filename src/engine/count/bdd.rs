//! Reduced ordered binary decision diagrams (Bryant), with complement edges.

use super::meter::{Break, Meter, Metered};
use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// What a node takes at most, with its share of the tables while they grow.
const NODE_BYTES: u64 = 80;
/// The ticks for one step of a conjunction.
const APPLY: u64 = 5;
/// The memo stays within the processor's cache until it has this many times fewer entries than there are nodes.
const NODES_PER_MEMO: usize = 4;

/// A function of the bits: twice the number of a node, and one more for its negation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function(u32);

impl Function {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[must_use]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

impl std::ops::Not for Function {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    bit: u32,
    /// For the bit's being false, which is never a negation, and true.
    branches: [Function; 2],
}

pub struct Diagrams {
    bits: u32,
    nodes: Vec<Node>,
    numbers: HashTable<u32>,
    /// Two functions and their conjunction, by hash. A later entry replaces an earlier one.
    memo: Vec<[Function; 3]>,
    most_nodes: usize,
}

impl Diagrams {
    pub fn new(bits: u32, memory: u64) -> Self {
        Self {
            bits,
            nodes: vec![Node { bit: bits, branches: [Function::TRUE; 2] }],
            numbers: HashTable::new(),
            memo: vec![[Function::TRUE; 3]; 1 << 10],
            most_nodes: (memory / NODE_BYTES).min(1 << 24) as usize,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The function that is one of two, by a bit before all of theirs.
    pub fn branch(&mut self, bit: u32, [low, high]: [Function; 2]) -> Function {
        if low == high {
            return low;
        }
        let node = Node { bit, branches: [low, high].map(|branch| branch.negated_if(low.is_negated())) };
        let (nodes, next) = (&self.nodes, self.nodes.len() as u32);
        let rehash = |&known: &u32| FxBuildHasher.hash_one(nodes[known as usize]);
        let entry = self.numbers.entry(FxBuildHasher.hash_one(node), |&known| nodes[known as usize] == node, rehash);
        let number = *entry.or_insert(next).get();
        if number == next {
            self.nodes.push(node);
        }
        Function(2 * number).negated_if(low.is_negated())
    }

    /// Declines when the nodes fill the memory. What was done before a break is mostly remembered.
    pub fn and(&mut self, a: Function, b: Function, meter: &mut Meter) -> Metered<Function> {
        let (a, b) = (a.min(b), a.max(b));
        if a == Function::TRUE || a == b {
            return Ok(b);
        } else if a == Function::FALSE || a == !b {
            return Ok(Function::FALSE);
        }
        let hash = FxBuildHasher.hash_one((a, b)) as usize;
        let [first, second, known] = self.memo[hash & (self.memo.len() - 1)];
        if (first, second) == (a, b) {
            return Ok(known);
        } else if self.nodes.len() > self.most_nodes {
            return Err(Break::Declined);
        } else if self.nodes.len() > NODES_PER_MEMO * self.memo.len() {
            // Each entry is then in both of the places where it may be looked for.
            self.memo.extend_from_within(..);
        }
        meter.spend(APPLY)?;
        let bit = self.node(a).bit.min(self.node(b).bit);
        let (of_a, of_b) = (self.cofactors(a, bit), self.cofactors(b, bit));
        let branches = [self.and(of_a[0], of_b[0], meter)?, self.and(of_a[1], of_b[1], meter)?];
        let (both, place) = (self.branch(bit, branches), hash & (self.memo.len() - 1));
        self.memo[place] = [a, b, both];
        Ok(both)
    }

    pub fn or(&mut self, a: Function, b: Function, meter: &mut Meter) -> Metered<Function> {
        Ok(!self.and(!a, !b, meter)?)
    }

    /// For how many values of all the bits the function holds.
    pub fn count(&self, function: Function) -> BigUint {
        self.count_with(function, &mut FxHashMap::default())
    }

    fn count_with(&self, function: Function, known: &mut FxHashMap<Function, BigUint>) -> BigUint {
        if function <= Function::FALSE {
            return BigUint::from(function == Function::TRUE) << self.bits;
        } else if let Some(count) = known.get(&function) {
            return count.clone();
        }
        let [low, high] = self.cofactors(function, self.node(function).bit).map(|it| self.count_with(it, known));
        known.entry(function).or_insert((low + high) >> 1_u8).clone()
    }

    fn node(&self, function: Function) -> Node {
        self.nodes[function.0 as usize / 2]
    }

    /// The function with a bit false, and true. It has no earlier one.
    fn cofactors(&self, function: Function, bit: u32) -> [Function; 2] {
        let node = self.node(function);
        if node.bit == bit { node.branches.map(|it| it.negated_if(function.is_negated())) } else { [function; 2] }
    }
}
