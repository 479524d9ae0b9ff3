//! Chosen nodes that hang together. Nodes out of reach are dropped, and cut nodes and bridges between chosen nodes
//! are chosen (Tarjan's low links).

use super::{Outcome, Propagator, Scratch, Status, Store, Watch, watch_lits};
use crate::engine::search::general::store::{Conflict, Pruned};
use crate::model::{Graph, Lit};
use std::sync::Arc;

pub struct Connected {
    pub graph: Arc<Graph>,
    pub nodes: Option<Vec<Lit>>,
    pub edges: Option<Vec<Lit>>,
}

fn truth(lits: Option<&Vec<Lit>>, at: usize, store: &Store) -> Option<bool> {
    lits.map_or(Some(true), |lits| store.truth(lits[at]))
}

fn choose(lits: Option<&Vec<Lit>>, at: usize, store: &mut Store) -> Pruned {
    lits.map_or(Ok(()), |lits| store.impose(lits[at]))
}

impl Propagator for Connected {
    fn watch(&self, watch: &mut Watch) {
        watch_lits(self.nodes.iter().chain(&self.edges).flatten(), watch);
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let (nodes, edges, links) = (self.nodes.as_ref(), self.edges.as_ref(), &self.graph.links);
        let Some(root) = (0..links.len()).find(|&node| truth(nodes, node, store) == Some(true)) else {
            return Ok(Status::Stable);
        };
        // `rank` counts from 1 in the order of discovery, and `needed` says if a chosen node is at or below a node.
        let [rank, low, parent, tried, needed] = scratch.arrays(links.len());
        let (mut node, mut ranked) = (root, 1);
        (rank[root], low[root]) = (1, 1);
        loop {
            if let Some(&(next, edge)) = links[node].get(tried[node] as usize) {
                tried[node] += 1;
                let next = next as usize;
                let (member, is_parent) = (truth(nodes, next, store), node != root && next == parent[node] as usize);
                if is_parent || member == Some(false) || truth(edges, edge as usize, store) == Some(false) {
                    continue;
                } else if rank[next] > 0 {
                    low[node] = low[node].min(rank[next]);
                    continue;
                }
                ranked += 1;
                (rank[next], low[next], parent[next]) = (ranked, ranked, node as u32);
                needed[next] = u32::from(member.is_some());
                node = next;
            } else if node == root {
                break;
            } else {
                let child = node;
                node = parent[child] as usize;
                low[node] = low[node].min(low[child]);
                needed[node] |= needed[child];
                if needed[child] == 1 && low[child] >= rank[node] {
                    choose(nodes, node, store)?;
                    if low[child] > rank[node] {
                        choose(edges, links[node][tried[node] as usize - 1].1 as usize, store)?;
                    }
                }
            }
        }
        for node in (0..links.len()).filter(|&node| rank[node] == 0) {
            store.impose(!nodes.ok_or(Conflict)?[node])?;
        }
        Ok(Status::Open)
    }

    fn steps(&self, _: usize) -> usize {
        2 * self.graph.links.len() + 4 * self.graph.edges.len()
    }
}
