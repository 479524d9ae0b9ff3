//! Edges that draw a loop, a path or a forest.

use super::{Builder, Conflict, Outcome, Propagator, Scratch, Status, Store, Watch, clause, watch_lits};
use crate::engine::search::general::store::Pruned;
use crate::model::{Figure, Graph, Linear, Lit, Relation};
use crate::union_find::root;
use std::sync::Arc;

pub fn post(graph: &Arc<Graph>, edges: &[Lit], figure: Figure, builder: &mut Builder) {
    if figure != Figure::Forest {
        clause::post(edges, builder);
        for (node, links) in (0..).zip(&graph.links) {
            let lits = links.iter().map(|link| edges[link.1 as usize]);
            if matches!(figure, Figure::Path(a, b) if node == a || node == b) {
                let lits = lits.map(|lit| (1, lit)).collect();
                builder.add(Linear { terms: vec![], lits, relation: Relation::Equal, total: 1 });
            } else {
                builder.add(Passage(lits.collect()));
            }
        }
    }
    builder.add(Pieces { graph: graph.clone(), edges: edges.to_vec(), figure });
}

/// The edges at one node: none or two of them.
struct Passage(Vec<Lit>);

impl Propagator for Passage {
    fn watch(&self, watch: &mut Watch) {
        watch_lits(&self.0, watch);
    }

    fn propagate(&self, store: &mut Store, _: &mut Scratch) -> Outcome {
        let count = |truth| self.0.iter().filter(|&&lit| store.truth(lit) == truth).count();
        let drawn = match (count(Some(true)), count(None)) {
            (0 | 2, 0) => return Ok(Status::Entailed),
            (1, 0) | (3.., _) => return Err(Conflict),
            (1, 1) => true,
            (2, _) | (0, 1) => false,
            _ => return Ok(Status::Stable),
        };
        for &lit in &self.0 {
            if store.truth(lit).is_none() {
                store.impose(if drawn { lit } else { !lit })?;
            }
        }
        Ok(Status::Open)
    }
}

/// Forbids cycles, but for one that takes in every drawn edge of a loop, and keeps a loop or a path in one piece.
struct Pieces {
    graph: Arc<Graph>,
    edges: Vec<Lit>,
    figure: Figure,
}

impl Pieces {
    fn iter(&self) -> impl Iterator<Item = (Lit, (u32, u32))> {
        self.edges.iter().copied().zip(self.graph.edges.iter().copied())
    }

    /// Erases the edges that cannot be joined to `start`.
    fn erase_beyond(&self, start: u32, leaders: &mut [u32], store: &mut Store) -> Pruned {
        for (_, (a, b)) in self.iter().filter(|edge| store.truth(edge.0).is_none()) {
            let a = root(leaders, a);
            leaders[a as usize] = root(leaders, b);
        }
        let home = root(leaders, start);
        self.iter().filter(|edge| root(leaders, edge.1.0) != home).try_for_each(|edge| store.impose(!edge.0))
    }
}

impl Propagator for Pieces {
    fn watch(&self, watch: &mut Watch) {
        watch_lits(&self.edges, watch);
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let [leaders, lengths] = scratch.arrays(self.graph.links.len());
        leaders.iter_mut().zip(0..).for_each(|(leader, node)| *leader = node);
        let (mut drawn, mut start, mut closed) = (0, None, None);
        for (_, (a, b)) in self.iter().filter(|edge| store.truth(edge.0) == Some(true)) {
            let (a, b) = (root(leaders, a), root(leaders, b));
            (drawn, start) = (drawn + 1, Some(a));
            lengths[b as usize] += 1;
            if a == b {
                closed = Some(a);
            } else {
                leaders[a as usize] = b;
                lengths[b as usize] += lengths[a as usize];
            }
        }
        let is_whole_loop = |leader: u32| self.figure == Figure::Loop && lengths[leader as usize] == drawn;
        if closed.is_some_and(|node| !is_whole_loop(root(leaders, node))) {
            return Err(Conflict);
        }
        // Erasing an edge may draw another of the same variable, which `leaders` would not know of.
        let events = store.events.len();
        for (lit, (a, b)) in self.iter() {
            let leader = root(leaders, a);
            if store.truth(lit).is_none() && (closed.is_some() || leader == root(leaders, b) && !is_whole_loop(leader))
            {
                store.impose(!lit)?;
            }
        }
        if let Some(start) = start.filter(|_| self.figure != Figure::Forest && store.events.len() == events) {
            self.erase_beyond(start, leaders, store)?;
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        8 * watched + self.graph.links.len()
    }
}
