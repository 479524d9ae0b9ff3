//! No cycle, or one cycle and nothing else. The edges that hold are kept as trees, and an edge within a tree is ruled
//! out. Its reason, the way round through the tree, is only looked for when a conflict needs it.

use super::marks::Marks;
use super::{Journal, Outcome, Propagator, Pruned, Reason, State, Status, Trail};
use crate::cnf::Bit;
use crate::model::Graph;
use std::sync::Arc;

#[derive(Clone)]
pub struct Cycles {
    guard: Bit,
    graph: Arc<Graph>,
    edges: Vec<Bit>,
    one_allowed: bool,
    /// The edges of the trees, oldest first.
    drawn: Vec<u32>,
    is_drawn: Vec<bool>,
    /// Each node's tree, which is named after one of its nodes.
    trees: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// A tree, and the larger one that it joined.
    joins: Journal<(u32, u32)>,
    /// For an edge that would close a loop, an edge that the loop would leave out.
    left_out: Vec<Bit>,
    seen: Marks,
    came_by: Vec<(u32, u32)>,
}

impl Cycles {
    pub fn new(guard: Bit, graph: Arc<Graph>, edges: Vec<Bit>, one_allowed: bool) -> Self {
        let nodes = graph.links.len();
        Self {
            guard,
            one_allowed,
            drawn: vec![],
            is_drawn: vec![false; edges.len()],
            trees: (0..nodes as u32).collect(),
            members: (0..nodes as u32).map(|node| vec![node]).collect(),
            joins: Journal::new(),
            left_out: vec![Bit::TRUE; edges.len()],
            seen: Marks::new(nodes),
            came_by: vec![(0, 0); nodes],
            graph,
            edges,
        }
    }

    fn trees_of(&self, edge: u32) -> (u32, u32) {
        let (a, b) = self.graph.edges[edge as usize];
        (self.trees[a as usize], self.trees[b as usize])
    }

    /// What stands against a cycle in this tree: the oldest edge outside it, or `TRUE` if no cycle is allowed.
    fn objection(&self, tree: u32) -> Option<Bit> {
        if !self.one_allowed {
            return Some(Bit::TRUE);
        }
        if self.members[tree as usize].len() > self.drawn.len() {
            return None;
        }
        self.drawn.iter().find(|&&edge| self.trees_of(edge).0 != tree).map(|&edge| self.edges[edge as usize])
    }

    fn rule_out(&mut self, edge: u32, objection: Bit, trail: &mut Trail) -> Pruned {
        self.left_out[edge as usize] = objection;
        trail.imply(!self.edges[edge as usize], Reason::Noted(edge))
    }

    fn join(&mut self, edge: u32, trail: &mut Trail) -> Pruned {
        let (mut small, mut large) = self.trees_of(edge);
        if self.members[small as usize].len() > self.members[large as usize].len() {
            (small, large) = (large, small);
        }
        self.joins.record(trail, (small, large));
        self.drawn.push(edge);
        self.is_drawn[edge as usize] = true;
        let moved = std::mem::take(&mut self.members[small as usize]);
        let closes = |link: &&(u32, u32)| {
            link.1 != edge && self.trees[link.0 as usize] == large && !trail.fails(self.edges[link.1 as usize])
        };
        let links = moved.iter().flat_map(|&node| &self.graph.links[node as usize]);
        let closing: Vec<u32> = links.filter(closes).map(|link| link.1).collect();
        trail.work += 4 * moved.len() as u64;
        for &node in &moved {
            self.trees[node as usize] = large;
        }
        self.members[large as usize].extend(&moved);
        self.members[small as usize] = moved;
        if !closing.is_empty()
            && let Some(objection) = self.objection(large)
        {
            for edge in closing {
                if !trail.fails(self.edges[edge as usize]) {
                    self.rule_out(edge, objection, trail)?;
                }
            }
        }
        Ok(())
    }

    /// The edge completes the one cycle, so no edge off it may hold.
    fn finish(&mut self, closing: u32, trail: &mut Trail) -> Pruned {
        let mut cycle = self.way_round(closing);
        cycle.push(closing);
        let reason = trail.because(cycle.iter().map(|&edge| self.edges[edge as usize]));
        cycle.sort_unstable();
        trail.work += self.edges.len() as u64;
        let mut others = (0..).zip(&self.edges).filter(|(edge, _)| cycle.binary_search(edge).is_err());
        others.try_for_each(|(_, &bit)| trail.imply(!bit, reason))
    }

    /// The edges of the tree that lead from one end of this edge to the other.
    fn way_round(&mut self, edge: u32) -> Vec<u32> {
        let (start, mut node) = self.graph.edges[edge as usize];
        self.seen.restart(start);
        let mut next = 0;
        while !self.seen.has(node) {
            let from = self.seen.nodes[next];
            next += 1;
            for &(to, edge) in &self.graph.links[from as usize] {
                if self.is_drawn[edge as usize] && self.seen.insert(to) {
                    self.came_by[to as usize] = (from, edge);
                }
            }
        }
        let mut way = vec![];
        while node != start {
            way.push(self.came_by[node as usize].1);
            node = self.came_by[node as usize].0;
        }
        way
    }
}

impl Propagator for Cycles {
    fn guard(&self) -> Bit {
        self.guard
    }

    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.edges.clone())
    }

    fn propagate(&mut self, State { trail, events, .. }: &mut State) -> Outcome {
        for &edge in &*events {
            let (a, b) = self.trees_of(edge);
            if a != b {
                self.join(edge, trail)?;
            } else if let Some(objection) = self.objection(a) {
                self.rule_out(edge, objection, trail)?;
            } else {
                self.finish(edge, trail)?;
            }
        }
        Ok(Status::Open)
    }

    fn undo(&mut self, level: usize) {
        while let Some((small, large)) = self.joins.pop_above(level) {
            let moved = &self.members[small as usize];
            for &node in moved {
                self.trees[node as usize] = small;
            }
            let kept = self.members[large as usize].len() - moved.len();
            self.members[large as usize].truncate(kept);
            if let Some(edge) = self.drawn.pop() {
                self.is_drawn[edge as usize] = false;
            }
        }
    }

    fn explain(&mut self, edge: u32, _: Bit, _: usize, _: &Trail, reason: &mut Vec<Bit>) {
        reason.push(self.left_out[edge as usize]);
        reason.extend(self.way_round(edge).into_iter().map(|edge| self.edges[edge as usize]));
    }
}
