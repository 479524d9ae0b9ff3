//! Connectedness and forests: the state says which nodes on the frontier are joined so far.

use super::slots::Slots;
use super::{Letter, Machine, Reading, State};
use crate::model::{Graph, Lit};

/// In a slot, no node that counts.
pub const OFF: i64 = -1;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    OneArea,
    NoLoop,
}

/// The state has, for each slot, the first slot of its area; and then whether an area has left the frontier.
pub struct Areas {
    goal: Goal,
    /// For each node, what makes it count. Empty if all do.
    nodes: Vec<Lit>,
    /// For each place, the edges that are decided there.
    edges: Vec<Vec<(u32, u32, Option<Lit>)>>,
    pub slots: Slots,
}

impl Areas {
    pub fn of_nodes(graph: &Graph, nodes: &[Lit], reading: &Reading) -> Self {
        let place = |node: u32| reading.place(nodes[node as usize].var);
        let decided = |&(a, b): &(u32, u32)| (reading.vars[place(a).max(place(b))], (a, b, None));
        let own = (0..nodes.len() as u32).map(|node| (node, place(node)));
        Self::new(Goal::OneArea, graph, nodes, reading.by_place(graph.edges.iter().map(decided)), own)
    }

    pub fn of_edges(graph: &Graph, lits: &[Lit], goal: Goal, reading: &Reading) -> Self {
        let edges = reading.by_place(graph.edges.iter().zip(lits).map(|(&(a, b), &lit)| (lit.var, (a, b, Some(lit)))));
        Self::new(goal, graph, &[], edges, std::iter::empty())
    }

    fn new(
        goal: Goal,
        graph: &Graph,
        nodes: &[Lit],
        edges: Vec<Vec<(u32, u32, Option<Lit>)>>,
        own_places: impl Iterator<Item = (u32, usize)>,
    ) -> Self {
        let touches = (0..).zip(&edges).flat_map(|(at, here)| here.iter().flat_map(move |e| [(e.0, at), (e.1, at)]));
        let slots = Slots::new(graph.links.len(), edges.len(), touches.chain(own_places));
        Self { goal, nodes: nodes.to_vec(), edges, slots }
    }

    pub fn counts(&self, node: usize, value: i64) -> bool {
        self.nodes.get(node).is_none_or(|lit| lit.admits(value))
    }
}

fn rename(areas: &mut [i64], old: i64, new: i64) {
    for area in areas.iter_mut().filter(|area| **area == old) {
        *area = new;
    }
}

impl Machine for Areas {
    fn start(&self) -> State {
        let mut state = vec![OFF; self.slots.count];
        state.push(0);
        state
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let Some((is_complete, areas)) = state.split_last_mut() else { return false };
        for &node in self.slots.entering[place].iter().filter(|&&node| self.counts(node, value)) {
            if *is_complete == 1 {
                return false;
            }
            areas[self.slots.of_node[node]] = self.slots.of_node[node] as i64;
        }
        for &(from, to, _) in self.edges[place].iter().filter(|edge| edge.2.is_none_or(|lit| lit.admits(value))) {
            let [a, b] = [from, to].map(|node| areas[self.slots.of_node[node as usize]]);
            if a == b && self.goal == Goal::NoLoop {
                return false;
            }
            if a != OFF && b != OFF {
                rename(areas, a.max(b), a.min(b));
            }
        }
        for &slot in &self.slots.leaving[place] {
            if std::mem::replace(&mut areas[slot], OFF) != slot as i64 {
                continue;
            }
            if let Some(heir) = areas.iter().position(|&area| area == slot as i64) {
                rename(areas, slot as i64, heir as i64);
            } else if self.goal == Goal::OneArea {
                *is_complete = 1;
                if areas.iter().any(|&area| area != OFF) {
                    return false;
                }
            }
        }
        true
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        let nodes = self.slots.entering[place].iter().filter_map(|&node| self.nodes.get(node).copied());
        let lits = nodes.chain(self.edges[place].iter().filter_map(|edge| edge.2));
        lits.map(|lit| lit.admits(value).into()).collect()
    }
}
