//! Code that is compiled for one setting of its local names, on a machine that nothing else uses.
//!
//! The work that such a machine counts depends only on the calls that it has had, as the scheduler requires.

use super::code::Address;
use super::lower::{Lowering, Task};
use super::memo::Reserve;
use super::word::Word;
use super::{Exit, Machine, Ran};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Evaluated, Evaluator, Fault, Frame, Puzzle};
use crate::stop::Stopped;
use crate::value::Value;
use std::cell::Cell;

#[derive(Clone, Copy)]
pub struct Specialised {
    start: Address,
    /// What a run counts for before it loops or calls.
    ticks: u32,
}

/// What starting a run counts for, and one that is left to the tree walker.
const TICKS_OF_A_START: u32 = 1;
const TICKS_OF_A_WALK: u64 = 100;
const OPS_PER_TICK: u32 = 8;
/// The entries of all the tables of one machine.
const ROOM_FOR_TABLES: usize = 1 << 18;

/// Does a task with the tree walker.
type Walk<'w> = dyn Fn(&mut Evaluator) -> Evaluated + 'w;

pub struct Specialiser {
    machine: Machine,
    /// A run stops, for lack of budget, after so many ticks.
    pub limit: u64,
}

impl Specialiser {
    /// One of many remembers fewer calls.
    pub fn new(is_one_of_many: bool) -> Self {
        let mut machine = Machine::drawing_on((!is_one_of_many).then(Reserve::default));
        machine.code.room_for_tables = ROOM_FOR_TABLES;
        Self { machine, limit: u64::MAX }
    }

    /// The names that the frame has bound become constants.
    pub fn compile(&mut self, puzzle: &Puzzle, task: Task, frame: &Frame) -> Specialised {
        self.machine.issued += TICKS_OF_A_WALK;
        let first = self.machine.code.ops.len();
        let mut lowering = Lowering::new(puzzle, &mut self.machine.code, &mut self.machine.heap, None);
        lowering.specialise(task, frame);
        let start = lowering.task(task, &[]);
        let ops = (self.machine.code.ops.len() - first).min(64) as u32;
        Specialised { start, ticks: TICKS_OF_A_START + ops / OPS_PER_TICK }
    }

    /// If the machine bails, `walk` does the same task. What is undefined may come with no message.
    #[inline]
    pub fn run(&mut self, code: Specialised, evaluator: &mut Evaluator, walk: &Walk) -> Evaluated {
        let (ticks, ran) = (self.machine.ticks(), self.attempt(code, evaluator));
        self.conclude(ran, ticks, evaluator, walk)
    }

    /// The same, but most integers come bare and all else is boxed. Copying a whole result takes as long as a short run.
    #[inline(always)]
    pub fn run_for_integer(
        &mut self,
        code: Specialised,
        evaluator: &mut Evaluator,
        walk: &Walk,
    ) -> Result<i64, Box<Evaluated>> {
        let (ticks, ran) = (self.machine.ticks(), self.attempt(code, evaluator));
        let Some(integer) = ran.ok().and_then(Word::as_integer) else {
            return Err(self.conclude(ran, ticks, evaluator, walk).into());
        };
        self.machine.tidy(ticks);
        Ok(integer)
    }

    /// The result of a run that began at these ticks.
    #[inline]
    fn conclude(&mut self, ran: Ran<Word>, ticks: u64, evaluator: &mut Evaluator, walk: &Walk) -> Evaluated {
        let result = ran.and_then(|word| self.machine.result(word));
        self.machine.tidy(ticks);
        result.or_else(|exit| self.after(exit, ticks, evaluator, walk))
    }

    /// Keeps the codes for which a test is not false, trying each in the cell that the evaluator reads. `doubt` is
    /// shown what keeps one from being true.
    pub fn sift(
        &mut self,
        (code, walk): (Specialised, &Walk),
        evaluator: &mut Evaluator,
        (cell, codes): (&Cell<i64>, &mut Vec<i64>),
        doubt: &mut dyn FnMut(Fault),
    ) -> Result<(), Stopped> {
        let mut kept = 0;
        for at in 0..codes.len() {
            let ticks = self.machine.ticks();
            cell.set(codes[at]);
            let ran = self.attempt(code, evaluator);
            self.machine.tidy(ticks);
            let holds = match ran {
                Ok(word) => word != Word::FALSE,
                Err(exit) => match self.after(exit, ticks, evaluator, walk) {
                    Ok(truth) => !matches!(truth, Value::Bool(false)),
                    Err(Fault::Halt(Halt::Stopped(reason))) => return Err(reason),
                    Err(fault) => {
                        doubt(fault);
                        true
                    }
                },
            };
            evaluator.forget();
            codes[kept] = codes[at];
            kept += usize::from(holds);
        }
        codes.truncate(kept);
        evaluator.puzzle.stop.check()
    }

    #[inline(always)]
    fn attempt(&mut self, code: Specialised, evaluator: &mut Evaluator) -> Ran<Word> {
        let (until, machine) = (self.machine.ticks().saturating_add(self.limit), &mut self.machine);
        machine.issued += u64::from(code.ticks);
        machine.reset(0);
        machine.enter(code.start, 0, false)?;
        machine.finish(evaluator, until)
    }

    /// The outcome of a run that began at these ticks, and gave no value.
    #[inline(never)]
    fn after(&mut self, exit: Exit, ticks: u64, evaluator: &mut Evaluator, walk: &Walk) -> Evaluated {
        match exit {
            Exit::Needs(unknown) => Err(Fault::Needs(unknown)),
            Exit::Stopped(reason) => Err(reason.into()),
            Exit::Undefined => Err(Fault::Undefined(Diagnostic::error("undefined"))),
            Exit::Bail => {
                // The walker goes as far again, and more slowly.
                self.machine.issued += TICKS_OF_A_WALK + 8 * (self.machine.ticks() - ticks);
                walk(evaluator)
            }
        }
    }

    /// The ticks that remembered calls have saved.
    pub fn spared(&self) -> u64 {
        self.machine.memo.spared
    }

    /// The ticks that have gone into tables, and need not be spent again.
    pub fn tabled(&self) -> u64 {
        self.machine.tabled
    }

    /// The work so far. A tick takes about 15 nanoseconds.
    pub fn ticks(&self) -> u64 {
        self.machine.ticks()
    }
}
