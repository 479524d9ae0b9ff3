//! What clauses of a reasonable size cannot say. The core has a propagator for each.

use super::{Bit, Ladder};
use crate::model::Graph;
use std::sync::Arc;

/// Each holds when its guard does.
#[derive(Clone)]
pub enum Global {
    /// The terms add up to at most the limit.
    Sum {
        guard: Bit,
        terms: Vec<Ladder>,
        limit: i64,
    },
    /// The nodes that hold are joined, through each other, by edges that hold.
    Connected {
        guard: Bit,
        network: Network,
    },
    /// The edges that hold have no cycle, unless one is allowed and they are nothing but that cycle. The latter
    /// only speeds up a loop, whose clauses and `Connected` already say as much.
    Cycles {
        guard: Bit,
        graph: Arc<Graph>,
        edges: Vec<Bit>,
        one_allowed: bool,
    },
    /// The arcs that hold make no cycle short of all the nodes. Clauses give each node one arc in and one out.
    Tour {
        guard: Bit,
        arcs: Vec<Vec<(u32, Bit)>>,
    },
    Areas(Areas),
    Hitting(Hitting),
    Resource(Resource),
    /// For each value, the items that may take it, each with its bit. Every item takes a value of its own, as clauses
    /// already say.
    Matching(Vec<Vec<(u32, Bit)>>),
    /// The constraint that this came from holds. It is propagated on its variables' domains.
    Whole,
}

/// A graph with a bit for each node and each edge.
#[derive(Clone)]
pub struct Network {
    pub graph: Arc<Graph>,
    pub nodes: Vec<Bit>,
    pub edges: Vec<Bit>,
}

/// The nodes whose bits hold fall into connected areas, whose weights are claimed.
#[derive(Clone)]
pub struct Areas {
    pub graph: Arc<Graph>,
    pub members: Vec<Bit>,
    pub weights: Arc<[u32]>,
    pub claims: Vec<Claim>,
}

/// When `active` holds, the anchor is a member, and `total` must be the weight of its area.
#[derive(Clone)]
pub struct Claim {
    pub active: Bit,
    pub anchor: u32,
    pub total: Arc<Ladder>,
}

/// At no time do the tasks that are under way use more than the capacity. Clauses already say as much.
#[derive(Clone)]
pub struct Resource {
    pub tasks: Vec<Task>,
    pub capacity: i64,
    /// So little is to spare that some is in use at every time.
    pub is_tight: bool,
}

#[derive(Clone)]
pub struct Task {
    pub start: Arc<Ladder>,
    pub length: i64,
    pub usage: i64,
}

impl Task {
    pub fn energy(&self) -> i64 {
        self.length * self.usage
    }
}

/// At most `most` of the bits hold, and one from each set of positions does. Clauses already say as much.
#[derive(Clone)]
pub struct Hitting {
    pub bits: Vec<Bit>,
    pub sets: Vec<Vec<u32>>,
    pub most: Ladder,
}
