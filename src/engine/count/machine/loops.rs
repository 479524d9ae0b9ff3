//! One loop, one path or a circuit: the state pairs up the loose ends on the frontier.

use super::slots::Slots;
use super::{Letter, Machine, Reading, State};
use crate::model::{Graph, Lit, Var, circuit_exits};

// A slot holds one of these, or `END` more than the slot at the other end of the piece of line that ends in it.
const UNUSED: usize = 0;
const PASSED: usize = 1;
const END: usize = 2;

/// The state has a bit field for each node on the frontier, and then one that is `PASSED` once the loop is closed.
pub struct Loop {
    edges: Vec<Vec<Edge>>,
    slots: Slots,
    /// For each slot, its word and shift.
    fields: Vec<(usize, usize)>,
    mask: usize,
    /// The bits of a word that are set only by loose ends.
    end_bits: i64,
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
        let width = (slots.count + END).next_power_of_two().ilog2() as usize;
        let (per_word, mask) = (64 / width, (1 << width) - 1);
        let fields = (0..=slots.count).map(|slot| (slot / per_word, slot % per_word * width)).collect();
        let end_bits = (0..per_word).fold(0, |bits, at| bits | ((mask - PASSED) as i64) << (at * width));
        Self { edges, slots, fields, mask, end_bits, ends, visits_all }
    }

    fn get(&self, state: &[i64], slot: usize) -> usize {
        let (word, shift) = self.fields[slot];
        (state[word] >> shift) as usize & self.mask
    }

    fn set(&self, state: &mut [i64], slot: usize, content: usize) {
        let (word, shift) = self.fields[slot];
        state[word] = state[word] & !((self.mask as i64) << shift) | (content as i64) << shift;
    }

    fn is_closed(&self, state: &[i64]) -> bool {
        self.get(state, self.slots.count) == PASSED
    }

    fn join(&self, from: u32, to: u32, state: &mut [i64]) -> bool {
        let (a, b) = (self.slots.of_node[from as usize], self.slots.of_node[to as usize]);
        let (in_a, in_b) = (self.get(state, a), self.get(state, b));
        if in_a == PASSED || in_b == PASSED || self.is_closed(state) {
            return false;
        }
        let far = |slot, content| if content == UNUSED { slot } else { content - END };
        let (far_a, far_b) = (far(a, in_a), far(b, in_b));
        self.set(state, a, PASSED);
        self.set(state, b, PASSED);
        if far_a == b {
            self.set(state, self.slots.count, PASSED);
            return state.iter().all(|word| word & self.end_bits == 0);
        }
        self.set(state, far_a, far_b + END);
        self.set(state, far_b, far_a + END);
        true
    }
}

impl Machine for Loop {
    fn start(&self) -> State {
        let mut state = vec![0; self.fields[self.slots.count].0 + 1];
        if let Some((a, b)) = self.ends {
            self.join(a, b, &mut state);
        }
        state
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        for edge in self.edges[place].iter().filter(|edge| edge.lit.admits(value)) {
            let is_full = edge.needs_room && self.get(state, self.slots.of_node[edge.to as usize]) != UNUSED;
            if is_full || !self.join(edge.from, edge.to, state) {
                return false;
            }
        }
        for &slot in &self.slots.leaving[place] {
            let left = self.get(state, slot);
            if left >= END || (left == UNUSED && self.visits_all) {
                return false;
            }
            self.set(state, slot, UNUSED);
        }
        place + 1 < self.edges.len() || self.is_closed(state)
    }

    fn is_packed(&self) -> bool {
        true
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        (0..).zip(&self.edges[place]).filter(|edge| edge.1.lit.admits(value)).map(|edge| edge.0).collect()
    }
}
