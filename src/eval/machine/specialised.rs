//! Code that is compiled for one setting of its local names, on a machine that nothing else uses.
//!
//! The work that such a machine counts depends only on the calls that it has had, as the scheduler requires.

use super::code::Address;
use super::lower::{Lowering, Task};
use super::{Exit, Machine};
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Puzzle};

#[derive(Clone, Copy)]
pub struct Specialised(Address);

pub struct Specialiser(Machine);

impl Default for Specialiser {
    fn default() -> Self {
        Self(Machine { is_specialised: true, ..Machine::default() })
    }
}

impl Specialiser {
    /// The names that the frame has bound become constants.
    pub fn compile(&mut self, puzzle: &Puzzle, task: Task, frame: &Frame) -> Specialised {
        let mut lowering = Lowering::new(puzzle, &mut self.0.code, &mut self.0.heap, None);
        lowering.specialise(task, frame);
        Specialised(lowering.task(task, &[]))
    }

    /// With `None`, it is left to the walker. After so many ticks it stops, for lack of budget.
    #[inline]
    pub fn run(&mut self, code: Specialised, evaluator: &mut Evaluator, most_ticks: u64) -> Option<Evaluated> {
        let (ticks, machine) = (self.0.ticks(), &mut self.0);
        machine.reset(0);
        let ran = machine.enter(code.0, 0, false).and_then(|()| machine.finish(evaluator, ticks + most_ticks));
        let result = ran.and_then(|word| machine.result(word));
        machine.tidy(ticks);
        match result {
            Ok(value) => Some(Ok(value)),
            Err(Exit::Needs(unknown)) => Some(Err(Fault::Needs(unknown))),
            Err(Exit::Stopped(reason)) => Some(Err(reason.into())),
            Err(Exit::Bail) => None,
        }
    }

    /// The work so far. A tick takes a few nanoseconds.
    pub fn ticks(&self) -> u64 {
        self.0.ticks()
    }
}
