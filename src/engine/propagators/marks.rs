//! Sets of nodes for walks through a graph.

/// A set that is emptied in constant time, and lists its members in the order in which they came.
#[derive(Clone)]
pub struct Marks {
    stamps: Vec<u64>,
    now: u64,
    pub nodes: Vec<u32>,
}

impl Marks {
    pub fn new(nodes: usize) -> Self {
        Self { stamps: vec![0; nodes], now: 1, nodes: vec![] }
    }

    pub fn clear(&mut self) {
        self.now += 1;
        self.nodes.clear();
    }

    pub fn restart(&mut self, first: u32) {
        self.clear();
        self.insert(first);
    }

    #[inline]
    pub fn has(&self, node: u32) -> bool {
        self.stamps[node as usize] == self.now
    }

    /// Says whether the node is new.
    #[inline]
    pub fn insert(&mut self, node: u32) -> bool {
        let new = !self.has(node);
        if new {
            self.stamps[node as usize] = self.now;
            self.nodes.push(node);
        }
        new
    }
}
