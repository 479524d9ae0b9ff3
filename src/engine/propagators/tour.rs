//! One cycle through all the nodes: a chain of arcs may not be closed while it leaves a node out.

use super::{Journal, Outcome, Propagator, Reason, State, Status, Trail};
use crate::cnf::Bit;

/// A chain as seen from one end: the other end, and the number of nodes.
type Chain = (u32, usize);

#[derive(Clone)]
pub struct Tour {
    guard: Bit,
    /// Each from a node to a node, in ascending order.
    arcs: Vec<(u32, u32, Bit)>,
    /// For each node, the arc out of it that holds.
    taken: Vec<Option<(u32, Bit)>>,
    /// Up to date only at the ends.
    chains: Vec<Chain>,
    /// The node that was left, and the ends that were changed, as they were before.
    joins: Journal<(u32, [(u32, Chain); 2])>,
}

impl Tour {
    pub fn new(guard: Bit, exits: &[Vec<(u32, Bit)>]) -> Self {
        let arcs = (0..).zip(exits).flat_map(|(from, exits)| exits.iter().map(move |&(to, bit)| (from, to, bit)));
        Self {
            guard,
            arcs: arcs.collect(),
            taken: vec![None; exits.len()],
            chains: (0..exits.len() as u32).map(|node| (node, 1)).collect(),
            joins: Journal::new(),
        }
    }
}

impl Propagator for Tour {
    fn guard(&self) -> Bit {
        self.guard
    }

    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.arcs.iter().map(|arc| arc.2).collect())
    }

    fn propagate(&mut self, State { trail, events, .. }: &mut State) -> Outcome {
        for (from, to, bit) in events.iter().map(|&event| self.arcs[event as usize]) {
            let ((first, before), (last, after)) = (self.chains[from as usize], self.chains[to as usize]);
            if first == to {
                // Only the full chain was left free to close.
                continue;
            }
            self.joins.record(trail, (from, [first, last].map(|end| (end, self.chains[end as usize]))));
            self.taken[from as usize] = Some((to, bit));
            self.chains[first as usize] = (last, before + after);
            self.chains[last as usize] = (first, before + after);
            if before + after < self.taken.len()
                && let Ok(closing) = self.arcs.binary_search_by_key(&(last, first), |arc| (arc.0, arc.1))
            {
                trail.imply(!self.arcs[closing].2, Reason::Noted(closing as u32))?;
            }
        }
        Ok(Status::Open)
    }

    fn undo(&mut self, level: usize) {
        while let Some((from, ends)) = self.joins.pop_above(level) {
            self.taken[from as usize] = None;
            for (end, chain) in ends {
                self.chains[end as usize] = chain;
            }
        }
    }

    fn explain(&mut self, note: u32, _: Bit, _: usize, _: &Trail, reason: &mut Vec<Bit>) {
        let (last, first, _) = self.arcs[note as usize];
        let mut node = first;
        while let Some((next, bit)) = self.taken[node as usize].filter(|_| node != last) {
            reason.push(bit);
            node = next;
        }
    }
}
