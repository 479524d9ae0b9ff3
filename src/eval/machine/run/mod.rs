//! Running code. [`spin`] does the instructions that need only words, and leaves the rest to [`step`].

mod builtins;
mod calls;
mod kept;
mod kernels;
mod loops;
mod operators;
mod sequences;
mod spin;
mod step;
mod undefined;

pub use calls::Awaited;

use super::code::{FINISH, Op, Register, WINDOW};
use super::word::{HAS_UNKNOWNS, Unpacked, Word};
use super::{Exit, Machine, Ran};
use crate::eval::{Evaluator, weight};
use crate::limits;
use crate::stop::Stopped;
use crate::value::Value;

/// The ticks between polls.
const TANK: i64 = 1 << 10;

/// The work of making or going through a value. A poll follows any that is large.
#[inline]
fn ticks_for(value: &Value) -> i64 {
    2 + (weight(value).max(value.items_within() as usize) / 2) as i64
}

/// Reads an unknown if it has a value, and that is a truth or an integer that fits a word.
#[inline(always)]
fn read_plain(unknown: u32, evaluator: &mut Evaluator) -> Option<Word> {
    evaluator.read_truth(unknown).map(Word::truth).or_else(|| Word::integer(evaluator.read_integer(unknown)?))
}

impl Machine {
    #[inline]
    pub(super) fn ticks(&self) -> u64 {
        self.issued.wrapping_add_signed(-self.fuel)
    }

    /// Prepares for a run beneath so many calls of the walker's.
    #[inline]
    pub(super) fn reset(&mut self, depth: usize) {
        (self.pc, self.base, self.most_returns) = (FINISH as usize, 0, limits::RECURSION - depth);
        if self.stack.len() < WINDOW {
            self.stack.resize(WINDOW, Word::ZERO);
        }
        self.run = self.run.wrapping_add(1);
        if self.run == 0 {
            self.run = 1;
            self.memo.clear();
            self.code.routines.iter_mut().for_each(|routine| routine.run = 0);
        }
    }

    /// Ends a run that began at these ticks. A long one gives back its memory.
    #[inline]
    pub(super) fn tidy(&mut self, ticks: u64) {
        if !self.returns.is_empty() {
            self.returns.clear();
            self.awaited.clear();
            self.heap.pile.clear();
            self.memo.forget_key((0, 0));
        }
        if self.ticks() - ticks > 64 * TANK as u64 || self.heap.is_due_for_collection() {
            self.stack.clear();
            self.heap.collect(&mut []);
            self.heap.pile.shrink_to(WINDOW);
        }
    }

    /// Runs until the first routine returns. It stops for lack of budget once the ticks pass `until`.
    #[inline]
    pub(super) fn finish(&mut self, evaluator: &mut Evaluator, until: u64) -> Ran<Word> {
        loop {
            let op = self.spin(evaluator);
            if let Op::Finish = op {
                return Ok(self.stack[0]);
            } else if self.fuel < 0 {
                self.pc -= 1;
                self.poll(evaluator, until)?;
            } else {
                self.fuel -= 1;
                match self.step(op, evaluator) {
                    Err(Exit::Undefined) => self.catch(evaluator)?,
                    done => done?,
                }
            }
        }
    }

    /// Between instructions, every word in use is in the stack or the heap's roots.
    #[cold]
    fn poll(&mut self, evaluator: &Evaluator, until: u64) -> Ran {
        (self.issued, self.fuel) = (self.ticks() + TANK as u64, TANK);
        evaluator.puzzle.stop.check()?;
        if self.ticks() > until {
            return Err(Stopped::Budget.into());
        } else if self.heap.pile.len() > 4 * limits::LIST_LENGTH {
            return Err(Exit::Bail);
        }
        if self.heap.is_due_for_collection() {
            self.stack.truncate(self.base + WINDOW);
            self.heap.collect(&mut self.stack);
        }
        Ok(())
    }

    /// The word for a value that has just been made.
    #[inline]
    fn made(&mut self, value: Value) -> Word {
        Word::immediate(&value).unwrap_or_else(|| {
            self.fuel -= ticks_for(&value);
            self.heap.adopt(value)
        })
    }

    #[inline]
    fn get(&self, register: Register) -> Word {
        self.stack[self.base + usize::from(register)]
    }

    #[inline]
    fn set(&mut self, register: Register, word: Word) {
        self.stack[self.base + usize::from(register)] = word;
    }

    /// The value itself read, but not its items.
    #[inline]
    fn outline(&mut self, word: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        if word.is_unknown() { self.read_outline(word.place() as u32, evaluator) } else { Ok(word) }
    }

    fn read_outline(&mut self, unknown: u32, evaluator: &mut Evaluator) -> Ran<Word> {
        if evaluator.puzzle.composite(unknown).is_none() {
            return self.read(unknown, evaluator);
        }
        Ok(self.heap.import(&evaluator.read_outline(crate::value::Value::Unknown(unknown))?))
    }

    fn read(&mut self, unknown: u32, evaluator: &mut Evaluator) -> Ran<Word> {
        match read_plain(unknown, evaluator) {
            Some(word) => Ok(word),
            None => Ok(self.heap.import(&evaluator.read_unknown(unknown)?)),
        }
    }

    /// The value with every unknown in it read.
    #[inline]
    fn whole(&mut self, word: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        if word.is_integer() { Ok(word) } else { self.whole_of_any(word, evaluator) }
    }

    fn whole_of_any(&mut self, word: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        match word.unpacked() {
            Unpacked::Unknown(unknown) => self.read(unknown, evaluator),
            Unpacked::Sequence if word.flags() & HAS_UNKNOWNS != 0 => {
                let mark = self.heap.pile.len();
                for position in 0..word.length() {
                    let item = self.whole(self.heap.items[word.place() + position], evaluator)?;
                    self.heap.pile.push(item);
                }
                Ok(self.heap.seal(mark, word.is_tuple())?)
            }
            Unpacked::Boxed(place) if self.heap.boxes[place].has_unknowns() => {
                let value = evaluator.read(&self.heap.boxes[place])?;
                Ok(self.made(value))
            }
            _ => Ok(word),
        }
    }
}
