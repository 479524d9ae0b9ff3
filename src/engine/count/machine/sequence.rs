//! Automata and blocks, whose items may be read out of turn.

use super::{Letter, Machine, Reading, State, seen_through};
use crate::model::{Automaton, Lit, Var};
use std::sync::Arc;

/// The state is the automaton's, and then the items read that wait for earlier ones, from last to first.
pub struct Sequence {
    automaton: Arc<Automaton>,
    /// For each place, where in the state each item read there goes, and its literal.
    inserts: Vec<Vec<(usize, Option<Lit>)>>,
    /// For each place, how many items have their turn after it.
    ready: Vec<usize>,
}

impl Sequence {
    pub fn of_automaton(vars: &[Var], automaton: &Arc<Automaton>, reading: &Reading) -> Self {
        Self::new(vars.iter().map(|&var| (var, None)), automaton.clone(), reading)
    }

    pub fn of_blocks(lits: &[Lit], lengths: &[u32], reading: &Reading) -> Self {
        // A state for each gap, which it may stay in, and one for each cell of a block. No block is longer than this.
        let longest = lits.len() as u32 + 1;
        let mut transitions = vec![];
        for &length in lengths {
            let gap = transitions.len() as u32;
            let end = gap + length.min(longest);
            transitions.push(vec![(0, gap), (1, gap + 1)]);
            transitions.extend((gap + 1..end).map(|state| vec![(1, state + 1)]));
            transitions.push(vec![(0, end + 1)]);
        }
        transitions.push(vec![(0, transitions.len() as u32)]);
        let accepting = (0..transitions.len()).map(|state| state + 2 >= transitions.len()).collect();
        Self::new(lits.iter().map(|&lit| (lit.var, Some(lit))), Arc::new(Automaton { transitions, accepting }), reading)
    }

    fn new(items: impl Iterator<Item = (Var, Option<Lit>)>, automaton: Arc<Automaton>, reading: &Reading) -> Self {
        let (mut inserts, mut ready, mut waiting, mut turn) = (vec![], vec![], vec![], 0);
        for read in reading.by_place(items.enumerate().map(|(item, (var, lit))| (var, (item, lit)))) {
            let insert = |(item, lit)| {
                let at = waiting.partition_point(|&other| other > item);
                waiting.insert(at, item);
                (at + 1, lit)
            };
            inserts.push(read.into_iter().map(insert).collect());
            let first = turn;
            while waiting.pop_if(|item| *item == turn).is_some() {
                turn += 1;
            }
            ready.push(turn - first);
        }
        Self { automaton, inserts, ready }
    }
}

impl Machine for Sequence {
    fn start(&self) -> State {
        vec![0]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        for &(at, lit) in &self.inserts[place] {
            state.insert(at, seen_through(lit, value));
        }
        for _ in 0..self.ready[place] {
            let (row, item) = (&self.automaton.transitions[state[0] as usize], state.pop());
            let Ok(found) = row.binary_search_by_key(&item, |entry| Some(entry.0)) else { return false };
            state[0] = row[found].1.into();
        }
        place + 1 < self.ready.len() || self.automaton.accepting[state[0] as usize]
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        self.inserts[place].iter().map(|insert| seen_through(insert.1, value)).collect()
    }
}
