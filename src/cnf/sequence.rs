//! Shapes that read along a line: automata and blocks.

use super::table::{Step, Supports};
use super::{Bit, Encoder, Ladder};
use crate::model::{Automaton, Var};
use std::collections::{BTreeMap, BTreeSet};

impl Encoder {
    /// The steps at each position that lie on some accepting run.
    fn unroll(&self, vars: &[Var], automaton: &Automaton) -> Vec<Vec<Step>> {
        let mut states = BTreeSet::from([0]);
        let mut layers: Vec<Vec<Step>> = vec![];
        for &var in vars {
            let leaving = |&from: &u32| automaton.transitions[from as usize].iter().map(move |to| (from, to.0, to.1));
            let allowed = |step: &Step| self.domains[var as usize].contains(step.1);
            let steps: Vec<Step> = states.iter().flat_map(leaving).filter(allowed).collect();
            states = steps.iter().map(|step| step.2).collect();
            layers.push(steps);
        }
        states.retain(|&state| automaton.accepting[state as usize]);
        for steps in layers.iter_mut().rev() {
            steps.retain(|step| states.contains(&step.2));
            states = steps.iter().map(|step| step.0).collect();
        }
        layers
    }

    /// Whether the automaton accepts. When the guard holds it must, and each value must lie on an accepting run.
    pub(super) fn automaton(&mut self, guard: Bit, vars: &[Var], automaton: &Automaton) -> Bit {
        let arrives = self.follow(guard, vars, &self.unroll(vars, automaton));
        let accepts = if vars.is_empty() { Bit::constant(automaton.accepting[0]) } else { arrives };
        self.formula.implies(guard, accepts);
        accepts
    }

    /// Whether the values lead from state 0 through all the layers, as they must when the guard holds. The steps from
    /// one state are side by side, and every step lies on a way through.
    pub(super) fn follow(&mut self, guard: Bit, vars: &[Var], layers: &[Vec<Step>]) -> Bit {
        let mut states = BTreeMap::from([(0, Bit::TRUE)]);
        for (&var, steps) in vars.iter().zip(layers) {
            let mut supports = Supports::new();
            let mut entries: BTreeMap<u32, Vec<Bit>> = BTreeMap::new();
            for leaving in steps.chunk_by(|a, b| a.0 == b.0) {
                let here = states[&leaving[0].0];
                let mut exits = vec![!here];
                for &(_, value, to) in leaving {
                    let read = self.is(var, value);
                    let taken = self.formula.and([here, read]);
                    exits.push(taken);
                    entries.entry(to).or_default().push(taken);
                    supports.entry(value).or_default().push(taken);
                }
                self.formula.some(guard, exits);
            }
            self.support(guard, var, &supports);
            states = entries.into_iter().map(|(state, steps)| (state, self.formula.or(steps))).collect();
        }
        self.formula.or(states.into_values())
    }

    /// Each block's start is a number in the order encoding, and a cell holds when some block lies over it.
    pub(super) fn blocks(&mut self, guard: Bit, cells: &[Bit], lengths: &[u32]) {
        let packed = lengths.iter().map(|&length| i64::from(length) + 1).sum::<i64>() - 1;
        let slack = cells.len() as i64 - packed;
        if slack < 0 {
            return self.formula.clause([!guard]);
        }
        let mut covers = vec![vec![]; cells.len()];
        let mut before: Option<Ladder> = None;
        let mut earliest = 0;
        for length in lengths.iter().map(|&length| i64::from(length)) {
            let rung = |shift| (earliest + shift, if shift == 0 { Bit::TRUE } else { self.formula.fresh_under(guard) });
            let start = Ladder { rungs: (0..=slack).map(rung).collect() };
            for pair in start.rungs.windows(2) {
                self.formula.implies(pair[1].1, pair[0].1);
            }
            for (pushing, pushed) in before.iter().flat_map(|before| &before.rungs).zip(&start.rungs) {
                self.formula.implies(pushing.1, pushed.1);
            }
            for at in earliest..earliest + slack + length {
                let over = self.formula.and([start.at_least(at - length + 1), start.at_most(at)]);
                self.formula.clause([!guard, !over, cells[at as usize]]);
                covers[at as usize].push(over);
            }
            earliest += length + 1;
            before = Some(start);
        }
        for (&cell, covers) in cells.iter().zip(covers) {
            self.formula.some(guard, covers.into_iter().chain([!cell]));
        }
    }
}
