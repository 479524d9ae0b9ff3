//! The machine for any shape: it remembers every value until the shape can be judged.

use super::{Machine, Reading, State};
use crate::engine::count::problem::Problem;
use crate::model::{Shape, Var, Verdict};
use std::sync::Arc;

/// The state is the values read, or empty once the shape is known to hold.
pub struct Memory {
    problem: Arc<Problem>,
    shape: Shape,
    vars: Vec<Var>,
}

impl Memory {
    pub fn new(problem: &Arc<Problem>, shape: &Shape, reading: &Reading) -> Self {
        Self { problem: problem.clone(), shape: shape.clone(), vars: reading.vars.clone() }
    }
}

impl Machine for Memory {
    fn start(&self) -> State {
        vec![]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        if state.len() < place {
            return true;
        }
        state.push(value);
        let known = self.vars.iter().copied().zip(state.iter().copied());
        let Shape::Evaluate(judge) = &self.shape else {
            return state.len() < self.vars.len() || self.problem.trying(known, |values| self.shape.holds(values));
        };
        let verdict = judge.judge(&|var| known.clone().find(|entry| entry.0 == var).map(|entry| entry.1));
        if verdict == Verdict::Holds {
            state.clear();
        }
        verdict != Verdict::Fails
    }
}
