//! Code that is compiled for one setting of its local names, on a machine that nothing else uses.
//!
//! The work that such a machine counts depends only on the calls that it has had, as the scheduler requires.

use super::code::Address;
use super::lower::{Lowering, Task};
use super::{Exit, Machine};
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Puzzle};

#[derive(Clone, Copy)]
pub struct Specialised {
    start: Address,
    /// What a run counts for before it loops or calls.
    ticks: u32,
}

/// What starting a run counts for, and one that is left to the tree walker.
const TICKS_OF_A_START: u32 = 3;
const TICKS_OF_A_WALK: u64 = 100;

pub struct Specialiser {
    machine: Machine,
    /// A run stops, for lack of budget, after so many ticks.
    pub limit: u64,
}

impl Default for Specialiser {
    fn default() -> Self {
        Self { machine: Machine { is_specialised: true, ..Machine::default() }, limit: u64::MAX }
    }
}

impl Specialiser {
    /// The names that the frame has bound become constants.
    pub fn compile(&mut self, puzzle: &Puzzle, task: Task, frame: &Frame) -> Specialised {
        self.machine.issued += TICKS_OF_A_WALK;
        let first = self.machine.code.ops.len();
        let mut lowering = Lowering::new(puzzle, &mut self.machine.code, &mut self.machine.heap, None);
        lowering.specialise(task, frame);
        let start = lowering.task(task, &[]);
        Specialised { start, ticks: TICKS_OF_A_START + (self.machine.code.ops.len() - first).min(64) as u32 / 4 }
    }

    /// If the machine bails, `walk` does the same task.
    #[inline]
    pub fn run(
        &mut self,
        code: Specialised,
        evaluator: &mut Evaluator,
        walk: &dyn Fn(&mut Evaluator) -> Evaluated,
    ) -> Evaluated {
        let (ticks, machine) = (self.machine.ticks(), &mut self.machine);
        machine.issued += u64::from(code.ticks);
        machine.reset(0);
        let ran = machine
            .enter(code.start, 0, false)
            .and_then(|()| machine.finish(evaluator, ticks.saturating_add(self.limit)));
        let result = ran.and_then(|word| machine.result(word));
        machine.tidy(ticks);
        match result {
            Ok(value) => Ok(value),
            Err(Exit::Needs(unknown)) => Err(Fault::Needs(unknown)),
            Err(Exit::Stopped(reason)) => Err(reason.into()),
            Err(Exit::Bail) => {
                // The walker goes as far again, and more slowly.
                machine.issued += TICKS_OF_A_WALK + 8 * (machine.ticks() - ticks);
                walk(evaluator)
            }
        }
    }

    /// The ticks that remembered calls have saved.
    pub fn spared(&self) -> u64 {
        self.machine.memo.spared
    }

    /// The work so far. A tick takes about 15 nanoseconds.
    pub fn ticks(&self) -> u64 {
        self.machine.ticks()
    }
}
