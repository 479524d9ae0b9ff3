//! Calls and returns, and which calls are remembered.

use crate::diagnostic::Span;
use crate::eval::machine::code::{Address, BAIL, Place, Register, Routine, Source, WINDOW};
use crate::eval::machine::heap::Heap;
use crate::eval::machine::lower::Lowering;
use crate::eval::machine::memo::{Memo, Recollection};
use crate::eval::machine::word::Word;
use crate::eval::machine::{Exit, Machine, Ran, Return};
use crate::eval::{Callable, Evaluator, Frame, Local, arrange_values};
use crate::program::Lambda;
use std::sync::Arc;

/// Asking the memo in vain costs about this many ticks, besides those for the length of the key.
const TICKS_OF_A_MISS: i64 = 6;
/// A call is stored if it took this many, not counting the calls within it that were stored.
const FEWEST_STORED: u64 = 8;
/// A `let` is worth passing to the walker if it took this many.
const FEWEST_SHARED: u64 = 64;

/// A call whose result is wanted, and how things stood when it began.
pub struct Awaited {
    routine: u32,
    key: (usize, usize),
    touches: u64,
    ticks: u64,
    spared: u64,
    covered: u64,
    pub(super) may_be_stored: bool,
}

impl Routine {
    /// The result of a call, if its array has that. The words start with the arguments.
    #[inline(never)]
    pub(super) fn recall(&mut self, words: &[Word], heap: &Heap, memo: &mut Memo) -> Option<Word> {
        let result = self.array.get(words, heap)?;
        self.credit.recall(self.array.mean_ticks);
        memo.spared = memo.spared.wrapping_add(self.array.mean_ticks.into());
        Some(result)
    }
}

impl Machine {
    /// Goes to code whose window starts at a register.
    #[inline]
    pub(in crate::eval::machine) fn enter(&mut self, start: Address, first: Register, is_awaited: bool) -> Ran {
        self.returns.push(Return { pc: self.pc as Address, base: self.base as u32, is_awaited });
        (self.pc, self.base) = (start as usize, self.base + usize::from(first));
        if self.stack.len() < self.base + WINDOW {
            self.stack.resize(self.base + 2 * WINDOW, Word::ZERO);
        }
        if self.returns.len() > self.most_returns { Err(Exit::Bail) } else { Ok(()) }
    }

    #[inline]
    fn start_of(&mut self, routine: u32, evaluator: &Evaluator) -> Address {
        self.code.routines[routine as usize].start.unwrap_or_else(|| {
            let start = Lowering::routine(evaluator.puzzle, &mut self.code, &mut self.heap, routine);
            *self.code.routines[routine as usize].start.insert(start)
        })
    }

    #[inline]
    fn enter_awaited(
        &mut self,
        routine: u32,
        start: Address,
        first: Register,
        key: (usize, usize),
        evaluator: &Evaluator,
    ) -> Ran {
        let (ticks, spared, covered) = (self.ticks(), self.memo.spared, self.memo.covered);
        self.awaited.push(Awaited {
            routine,
            key,
            touches: evaluator.touches,
            ticks,
            spared,
            covered,
            may_be_stored: true,
        });
        self.enter(start, first, true)
    }

    fn next_key(&self) -> (usize, usize) {
        (self.memo.key.words.len(), self.memo.key.pinned.len())
    }

    pub(super) fn call(&mut self, number: u32, first: Register, evaluator: &mut Evaluator) -> Ran {
        let (start, key) = (self.start_of(number, evaluator), self.next_key());
        let routine = &mut self.code.routines[number as usize];
        let (Source::Function(lambda, _), false) = (&routine.source, start == BAIL) else { return Err(Exit::Bail) };
        routine.credit.review();
        let arguments =
            self.stack.get(self.base + usize::from(first)..).and_then(|rest| rest.get(..lambda.parameters.len()));
        let arguments = arguments.ok_or(Exit::Bail)?;
        if let Some(result) = routine.recall(arguments, &self.heap, &mut self.memo) {
            self.set(first, result);
            return Ok(());
        }
        if routine.credit.rest > 0
            || !routine.inputs.is_empty()
            || self.memo.key.append(number, arguments, &self.heap).is_none()
        {
            routine.credit.rest = routine.credit.rest.saturating_sub(1);
            self.memo.forget_key(key);
            return self.enter(start, first, false);
        }
        let length = (self.memo.key.words.len() - key.0) as i64;
        self.fuel -= length / 2;
        routine.credit.pay(length);
        let Some(call) = self.memo.recall(key.0, self.run, &mut self.heap) else {
            routine.credit.pay(TICKS_OF_A_MISS);
            return self.enter_awaited(number, start, first, key, evaluator);
        };
        if call.suits_an_array() {
            routine.array.put(arguments, (call.result, call.ticks), &self.heap);
        }
        routine.credit.recall(call.ticks);
        evaluator.touches += u64::from(call.run != 0);
        self.memo.spared = self.memo.spared.wrapping_add(call.ticks.into());
        self.memo.forget_key(key);
        self.set(first, call.result);
        Ok(())
    }

    pub(super) fn let_statement(&mut self, routine: u32, first: Register, evaluator: &mut Evaluator) -> Ran {
        if let Source::Let(global) = &self.code.routines[routine as usize].source
            && let Some(value) = evaluator.lets.get(global)
        {
            let word = self.heap.import(value);
            evaluator.touches += 1;
            self.set(first, word);
            return Ok(());
        }
        let start = self.start_of(routine, evaluator);
        self.enter_awaited(routine, start, first, self.next_key(), evaluator)
    }

    pub(super) fn return_awaited(&mut self, result: Word, evaluator: &mut Evaluator) -> Ran {
        let (Some(back), Some(call)) = (self.returns.pop(), self.awaited.pop()) else { return Err(Exit::Bail) };
        let window = self.base;
        (self.pc, self.base) = (back.pc as usize, back.base as usize);
        let (ticks, varies) = (self.ticks() - call.ticks, evaluator.touches != call.touches);
        let routine = &mut self.code.routines[call.routine as usize];
        if let Source::Let(global) = routine.source {
            (routine.run, self.heap.constants[routine.constant as usize]) = (self.run, result);
            if varies && ticks >= FEWEST_SHARED {
                evaluator.lets.extend(self.result(result).ok().map(|value| (global, value)));
            }
        } else {
            let own = ticks - (self.memo.covered - call.covered);
            if own >= FEWEST_STORED && call.may_be_stored {
                routine.credit.store(own);
                self.memo.covered += own;
                let ticks = ticks.saturating_add(self.memo.spared.wrapping_sub(call.spared));
                let (run, ticks) = (if varies { self.run } else { 0 }, ticks.try_into().unwrap_or(u32::MAX));
                self.store(&call, window, &Recollection { result, run, ticks });
            }
            self.memo.forget_key(call.key);
        }
        self.stack[window] = result;
        Ok(())
    }

    /// The call's window still starts with its arguments, unless defaults have been put there.
    fn store(&mut self, call: &Awaited, window: usize, outcome: &Recollection) {
        let (Routine { source, array, .. }, heap) = (&mut self.code.routines[call.routine as usize], &self.heap);
        if let Source::Function(lambda, _) = source
            && outcome.suits_an_array()
            && lambda.parameters.iter().all(|it| it.1.is_none())
        {
            let (arguments, entry) =
                (&self.stack[window..][..lambda.parameters.len()], (outcome.result, outcome.ticks));
            if array.put(arguments, entry, heap)
                || array.grow(arguments, heap, |bytes| self.memo.grant(bytes)).is_some()
                    && array.put(arguments, entry, heap)
            {
                return;
            }
        }
        self.memo.store(call.key, outcome, heap);
    }

    /// Returns with no result. If that ends the run, it is undefined.
    pub(super) fn abandon_call(&mut self) -> Ran {
        let back = self.returns.pop().ok_or(Exit::Bail)?;
        if let Some(call) = self.awaited.pop_if(|_| back.is_awaited) {
            self.memo.forget_key(call.key);
        }
        (self.pc, self.base) = (back.pc as usize, back.base as usize);
        if self.returns.is_empty() { Err(Exit::Undefined) } else { Ok(()) }
    }

    pub(super) fn call_value(&mut self, function: Word, first: Register, count: u8, evaluator: &mut Evaluator) -> Ran {
        let function = self.heap.unboxed(function).cloned().ok_or(Exit::Bail)?;
        match Callable::within(&function).ok_or(Exit::Bail)? {
            Callable::Builtin(entry) => {
                let arguments = (first..first + count).map(|at| (self.heap.export(self.get(at)), false)).collect();
                let mut arguments =
                    arrange_values(entry, (arguments, vec![]), Span::default()).map_err(|_| Exit::Bail)?;
                let result = self.run_entry(entry, &mut arguments, vec![], evaluator)?;
                self.set(first, result);
                Ok(())
            }
            Callable::Closure(lambda, frame) => {
                let left_out = lambda.parameters.get(count.into()..).ok_or(Exit::Bail)?;
                for (at, (_, default)) in (self.base + usize::from(first + count)..).zip(left_out) {
                    *self.stack.get_mut(at).filter(|_| default.is_some()).ok_or(Exit::Bail)? = Word::UNSET;
                }
                self.call_closure(lambda, frame, first, evaluator)
            }
        }
    }

    /// The arguments are in place, one for each parameter.
    pub(in crate::eval::machine) fn call_closure(
        &mut self,
        lambda: &Arc<Lambda>,
        frame: &Frame,
        first: Register,
        evaluator: &mut Evaluator,
    ) -> Ran {
        let routine = self.code.function(lambda, frame.owner.as_ref());
        let inputs = std::mem::take(&mut self.code.routines[routine as usize].inputs);
        let loaded = self.load_inputs(self.base + usize::from(first) + lambda.parameters.len(), &inputs, frame);
        self.code.routines[routine as usize].inputs = inputs;
        loaded.and_then(|()| self.call(routine, first, evaluator))
    }

    pub(super) fn closure(&mut self, closure: u32) -> Word {
        let closure = &self.code.closures[closure as usize];
        let mut frame = Frame { owner: closure.owner.clone(), ..Frame::new(closure.slots) };
        for (slot, place, bit) in &closure.captured {
            if !matches!(place, &Place::Register(at) if self.get(at) == Word::UNSET) {
                let varies = bit.is_some_and(|(mask, bit)| self.get(mask).0 >> 1 >> bit & 1 == 1);
                frame.locals[*slot as usize] = Local::new(self.value_at(place), varies);
            }
        }
        self.has_made_functions = true;
        self.made(Callable::Closure(closure.lambda.clone(), frame).into())
    }
}
