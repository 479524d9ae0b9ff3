//! One loop, one path or a circuit: the state pairs up the loose ends on the frontier.

use super::slots::Slots;
use super::{Letter, Machine, Reading, State};
use crate::model::{Graph, Lit, Var, circuit_exits};

// A slot holds one of these, or the slot at the other end of the piece of line that ends in it.
const UNUSED: i64 = -1;
const PASSED: i64 = -2;

/// The state has a slot for each node on the frontier, and then whether the loop is closed.
pub struct Loop {
    edges: Vec<Vec<Edge>>,
    slots: Slots,
    /// The ends of a path, which is a loop less one edge between them.
    ends: Option<(u32, u32)>,
    visits_all: bool,
}

struct Edge {
    lit: Lit,
    from: u32,
    to: u32,
    /// The node that it leads to has yet to choose its own way out.
    needs_room: bool,
}

impl Loop {
    pub fn of_edges(graph: &Graph, lits: &[Lit], ends: Option<(u32, u32)>, reading: &Reading) -> Self {
        let edges = graph.edges.iter().zip(lits).map(|(&(from, to), &lit)| Edge { lit, from, to, needs_room: false });
        Self::new(graph.links.len(), edges, ends, false, reading)
    }

    /// Each node chooses one edge out, so a loop through all of them runs one way.
    pub fn of_circuit(next: &[Var], codes: &[i64], reading: &Reading) -> Self {
        let mut edges = vec![];
        let exits = circuit_exits(next, codes, |var| &reading.domains[reading.place(var)]);
        for ((from, &var), exits) in (0..).zip(next).zip(exits) {
            for to in exits {
                let needs_room = reading.place(next[to as usize]) > reading.place(var);
                edges.push(Edge { lit: Lit::is(var, codes[to as usize]), from, to, needs_room });
            }
        }
        Self::new(next.len(), edges.into_iter(), None, true, reading)
    }

    fn new(
        nodes: usize,
        edges: impl Iterator<Item = Edge>,
        ends: Option<(u32, u32)>,
        visits_all: bool,
        reading: &Reading,
    ) -> Self {
        let edges = reading.by_place(edges.map(|edge| (edge.lit.var, edge)));
        let touches =
            (0..).zip(&edges).flat_map(|(at, here)| here.iter().flat_map(move |e| [(e.from, at), (e.to, at)]));
        let slots = Slots::new(nodes, reading.len(), touches.chain(ends.iter().flat_map(|&(a, b)| [(a, 0), (b, 0)])));
        Self { edges, slots, ends, visits_all }
    }

    fn join(&self, from: u32, to: u32, state: &mut State) -> bool {
        let (a, b, closed) = (self.slots.of_node[from as usize], self.slots.of_node[to as usize], self.slots.count);
        if state[closed] == 1 || state[a] == PASSED || state[b] == PASSED {
            return false;
        }
        let [far_a, far_b] = [a, b].map(|slot| if state[slot] == UNUSED { slot } else { state[slot] as usize });
        (state[a], state[b]) = (PASSED, PASSED);
        if far_a == b {
            state[closed] = 1;
            return state[..closed].iter().all(|&slot| slot < 0);
        }
        (state[far_a], state[far_b]) = (far_b as i64, far_a as i64);
        true
    }
}

impl Machine for Loop {
    fn start(&self) -> State {
        let mut state = vec![UNUSED; self.slots.count];
        state.push(0);
        if let Some((a, b)) = self.ends {
            self.join(a, b, &mut state);
        }
        state
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        for edge in self.edges[place].iter().filter(|edge| edge.lit.admits(value)) {
            let is_full = edge.needs_room && state[self.slots.of_node[edge.to as usize]] != UNUSED;
            if is_full || !self.join(edge.from, edge.to, state) {
                return false;
            }
        }
        for &slot in &self.slots.leaving[place] {
            let left = std::mem::replace(&mut state[slot], UNUSED);
            if left >= 0 || (left == UNUSED && self.visits_all) {
                return false;
            }
        }
        place + 1 < self.edges.len() || state[self.slots.count] == 1
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        (0..).zip(&self.edges[place]).filter(|edge| edge.1.lit.admits(value)).map(|edge| edge.0).collect()
    }
}
