//! Disjoint sets as a forest, in which each node has a parent and a root is its own.

/// The root of the node's tree. It halves the path there.
#[inline]
pub fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

/// A partition of `0..n`, in which each set is known by its least member.
pub struct DisjointSets {
    parents: Vec<u32>,
    joins: usize,
}

impl DisjointSets {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members as u32).collect(), joins: 0 }
    }

    /// How often two different sets were joined.
    pub fn joins(&self) -> usize {
        self.joins
    }

    pub fn least(&mut self, member: u32) -> u32 {
        root(&mut self.parents, member)
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.least(a), self.least(b));
        self.parents[a.max(b) as usize] = a.min(b);
        self.joins += usize::from(a != b);
    }
}
