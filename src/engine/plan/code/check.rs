//! A predicate on packed states.

use super::EVALUATION_TICKS;
use super::emit::Emitter;
use super::machine::{Bank, EVERY_LANE, Lane, Program, Stretch};
use crate::diagnostic::Halt;
use crate::engine::plan::packing::Layout;
use crate::engine::plan::space::Space;
use crate::model::moves::{Formulas, Judge, Predicate};

pub struct Check {
    /// For each word, the fields that have only one allowed value, and those values.
    pins: Vec<(u64, u64)>,
    program: Program,
    routine: Stretch,
    evaluated: Vec<u32>,
}

impl Check {
    pub fn new(predicate: &Predicate, formulas: &Formulas, layout: &Layout) -> Self {
        let (mut pins, mut emitter) = (vec![(0, 0); layout.words], Emitter::new(formulas, layout));
        for (variable, values) in predicate.conditions.iter() {
            if let (&[value], field) = (values, layout.fields[variable]) {
                let (mask, bits) = &mut pins[field.word as usize];
                (*mask, *bits) = (*mask | field.mask << field.shift, *bits | value << field.shift);
            } else {
                emitter.require_among(variable, values);
            }
        }
        predicate.tests.iter().for_each(|&test| emitter.require(test));
        let routine = emitter.end_routine();
        Check { pins, program: emitter.finish(), routine, evaluated: predicate.evaluated.clone() }
    }

    pub fn bank(&self, lanes: usize) -> Bank {
        self.program.bank(lanes)
    }

    /// About what it takes for a state.
    pub fn ticks(&self) -> u64 {
        6 + u64::from(self.routine.length / 4) + (self.evaluated.len() as f64 * EVALUATION_TICKS) as u64
    }

    pub fn holds(&self, state: &[u64], bank: &mut Bank, space: &Space) -> Result<bool, Halt> {
        let mut holds = false;
        self.select(&[state], bank, space, &mut |_| holds = true).map(|()| holds)
    }

    /// Gives the position of each of some states in which it holds.
    pub fn select(
        &self,
        states: &[&[u64]],
        bank: &mut Bank,
        space: &Space,
        found: &mut dyn FnMut(usize),
    ) -> Result<(), Halt> {
        for (first, states) in (0..).step_by(bank.lanes).zip(states.chunks(bank.lanes)) {
            let (mut lanes, mut count) = (EVERY_LANE, 0);
            for (lane, state) in states.iter().enumerate() {
                if state.iter().zip(&self.pins).all(|(word, &(mask, bits))| word & mask == bits) {
                    bank.load(lane, &state[..self.pins.len()]);
                    (lanes[count], count) = (lane as Lane, count + 1);
                }
            }
            for lane in self.program.run(self.routine, &mut lanes[..count], bank).iter().map(|&lane| usize::from(lane))
            {
                if passes(&self.evaluated, states[lane], space)? {
                    found(first + lane);
                }
            }
        }
        Ok(())
    }
}

/// Asks the evaluator some tests about a state.
#[inline]
pub fn passes(tests: &[u32], state: &[u64], space: &Space) -> Result<bool, Halt> {
    let mut holds = true;
    if !tests.is_empty() {
        space.consult(state, &mut |judge| all_hold(tests, judge).map(|verdict| holds = verdict))?;
    }
    Ok(holds)
}

pub fn all_hold(tests: &[u32], judge: &mut dyn Judge) -> Result<bool, Halt> {
    for &test in tests {
        if !judge.holds(test)? {
            return Ok(false);
        }
    }
    Ok(true)
}
