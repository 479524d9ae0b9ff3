//! Where the tree walker hands over to the machine, and when that is not worth trying.

use super::code::{Address, identity};
use super::lower::{Lowering, Task, inputs_of_move};
use super::memo::Reserve;
use super::word::Word;
use super::{Exit, Machine, Ran};
use crate::eval::successors::Part;
use crate::eval::{Argument, Evaluated, Evaluator, Fault, Frame, Local};
use crate::program::{Lambda, Move, Slot};
use crate::value::Value;
use std::sync::Arc;

/// A statement is compiled when it has been walked this often. Loops and functions are compiled at once.
const WALKS_FIRST: u8 = if cfg!(test) { 1 } else { 4 };
/// An entrance is passed over while its doubt is above the most. One that always bails is thus tried one time in 16.
const DOUBT_OF_A_BAIL: u8 = 16;
const MOST_DOUBT: u8 = 64;
/// The ticks that one evaluator may waste in any case, and what a bail counts for at the least.
const FREE_WASTE: u64 = 1 << 20;
const LEAST_WASTE: u64 = 16;

/// The address of an expression, a function or a move, and what is wanted of it.
pub(super) type Key = (usize, usize);

/// What a machine knows of an expression or a function that it has been offered.
#[derive(Default)]
pub(super) struct Entrance {
    code: Option<(Address, Arc<[Slot]>)>,
    /// Its address may come to be another's, so its code cannot be kept.
    is_foreign: bool,
    /// For a move, a bit for each input that varied when it was compiled.
    varying: u64,
    walks: u8,
    doubt: u8,
}

impl Entrance {
    fn is_worth_trying(&mut self) -> bool {
        let is_worth = self.doubt <= MOST_DOUBT;
        self.doubt = self.doubt.saturating_sub(if is_worth { DOUBT_OF_A_BAIL / 8 } else { 1 });
        is_worth
    }
}

/// After a bail the walker offers each part in turn, and those on the way to the fault bail again. This bounds the
/// waste by a few times the longest run.
#[derive(Default)]
pub struct Patience {
    wasted: u64,
    longest: u64,
}

#[cfg(test)]
thread_local! {
    static IS_WALKING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` with the tree walker alone.
#[cfg(test)]
pub fn walking<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_WALKING.replace(true);
    let result = work();
    IS_WALKING.set(before);
    result
}

impl Evaluator<'_> {
    #[inline]
    fn may_compile(&self) -> bool {
        #[cfg(test)]
        if IS_WALKING.get() {
            return false;
        }
        self.mismatches.is_none() && self.patience.wasted <= FREE_WASTE + 4 * self.patience.longest
    }

    /// The result of a task by compiled code. With `None`, it is left to the walker.
    pub(in crate::eval) fn compiled(&mut self, task: Task, frame: &Frame, is_statement: bool) -> Option<Evaluated> {
        let puzzle = self.puzzle;
        let mut machine = self.may_compile().then(|| puzzle.machines.take(self.is_under_a_machine))??;
        let first = task.parts().next()?;
        let purpose = if let Task::Test(clauses, _) = task { 1 + usize::from(!clauses.is_empty()) } else { 0 };
        let key = (identity(first, frame.owner.as_ref()), purpose);
        let entrance = machine.entrances.entry(key).or_default();
        if is_statement && entrance.walks < WALKS_FIRST && entrance.code.is_none() {
            entrance.walks += 1;
            return None;
        } else if entrance.is_foreign || !entrance.is_worth_trying() {
            return None;
        }
        let (start, inputs) = if let Some(code) = &entrance.code {
            code.clone()
        } else {
            entrance.is_foreign = !puzzle.sites.belongs(first, &puzzle.program);
            let code = (!entrance.is_foreign).then(|| machine.compile(self, task, frame))?;
            machine.entrances.entry(key).or_default().code = Some(code.clone());
            code
        };
        self.attempt(
            &mut machine,
            key,
            |machine, _| machine.start(start, &inputs, frame),
            |machine, word| machine.result(word),
        )
    }

    /// The same for an expression that is no part of the program, and is evaluated once.
    pub(in crate::eval) fn compiled_once(&mut self, task: Task, frame: &Frame) -> Option<Evaluated> {
        let mut machine = Machine::drawing_on(Some(Reserve::default()));
        let (start, inputs) = machine.compile(self, task, frame);
        self.attempt(
            &mut machine,
            (0, 0),
            |machine, _| machine.start(start, &inputs, frame),
            |machine, word| machine.result(word),
        )
    }

    /// The same for a call, with one argument for each parameter.
    pub(in crate::eval) fn compiled_call(
        &mut self,
        lambda: &Arc<Lambda>,
        frame: &Frame,
        arguments: &[Option<Argument>],
    ) -> Option<Evaluated> {
        let (puzzle, key) = (self.puzzle, (Arc::as_ptr(lambda).addr(), 3));
        let mut machine = self.may_compile().then(|| puzzle.machines.take(self.is_under_a_machine))??;
        machine.entrances.entry(key).or_default().is_worth_trying().then_some(())?;
        self.attempt(
            &mut machine,
            key,
            |machine, this| machine.start_call(lambda, frame, arguments, this),
            |machine, word| machine.result(word),
        )
    }

    /// The same for a move of the program, from clause `first` on. It adds the parts of its passes to a list.
    pub(in crate::eval) fn compiled_move(
        &mut self,
        of: &Move,
        first: usize,
        frame: &Frame,
        parts: &mut Vec<(Part, Value)>,
    ) -> Option<Evaluated<()>> {
        let (puzzle, key) = (self.puzzle, (std::ptr::from_ref(of).addr(), 4 + first));
        let mut machine = self.may_compile().then(|| puzzle.machines.take(self.is_under_a_machine))??;
        let Machine { entrances, code, heap, .. } = &mut *machine;
        let entrance = entrances.entry(key).or_default();
        let varies = |slot: Slot| u64::from(matches!(frame.locals[slot as usize], Local::Varying(_)));
        let varying = |inputs: &[Slot]| inputs.iter().fold(0, |bits, &slot| bits << 1 | varies(slot));
        let compile = || {
            let inputs = inputs_of_move(of, first);
            entrance.varying = varying(&inputs);
            (Lowering::new(puzzle, code, heap, None).moves((of, first), &inputs, frame), inputs.into())
        };
        let (start, inputs) = entrance.code.get_or_insert_with(compile).clone();
        (varying(&inputs) == entrance.varying && entrance.is_worth_trying()).then_some(())?;
        let take = |machine: &mut Machine, mark: Word| machine.take_parts(mark.as_count(), parts);
        self.attempt(&mut machine, key, |machine, _| machine.start(start, &inputs, frame), take)
    }

    /// Runs the machine from where `start` puts it. `take` makes the result of the word that it returns.
    #[inline]
    fn attempt<T>(
        &mut self,
        machine: &mut Machine,
        key: Key,
        start: impl FnOnce(&mut Machine, &mut Self) -> Ran,
        take: impl FnOnce(&mut Machine, Word) -> Ran<T>,
    ) -> Option<Evaluated<T>> {
        let (ticks, touches) = (machine.ticks(), self.touches);
        machine.reset(self.depth);
        let ran = start(machine, self).and_then(|()| machine.finish(self, u64::MAX));
        let result = ran.and_then(|word| take(machine, word));
        machine.tidy(ticks);
        match result {
            Ok(value) => return Some(Ok(value)),
            Err(Exit::Stopped(reason)) => return Some(Err(reason.into())),
            // Otherwise the walker is being asked whether it needs any unknown, or meets a mistake first.
            Err(Exit::Needs(unknown)) if self.is_partial() => return Some(Err(Fault::Needs(unknown))),
            Err(Exit::Needs(_)) => {}
            Err(Exit::Bail | Exit::Undefined) => machine.entrances.entry(key).or_default().doubt += DOUBT_OF_A_BAIL,
        }
        let wasted = machine.ticks() - ticks + LEAST_WASTE;
        self.patience = Patience { wasted: self.patience.wasted + wasted, longest: self.patience.longest.max(wasted) };
        self.touches = touches;
        None
    }
}

impl Machine {
    /// One whose memo may grow into a reserve.
    pub(super) fn drawing_on(reserve: Option<Reserve>) -> Self {
        let mut machine = Self::default();
        machine.memo.reserve = reserve;
        machine
    }

    fn compile(&mut self, evaluator: &Evaluator, task: Task, frame: &Frame) -> (Address, Arc<[Slot]>) {
        let inputs = task.inputs(frame.owner.as_deref());
        let lowering = Lowering::new(evaluator.puzzle, &mut self.code, &mut self.heap, frame.owner.clone());
        (lowering.task(task, &inputs), inputs.into())
    }

    pub(super) fn start(&mut self, start: Address, inputs: &[Slot], frame: &Frame) -> Ran {
        self.most_returns += 1;
        self.load_inputs(0, inputs, frame)?;
        self.enter(start, 0, false)
    }

    fn start_call(
        &mut self,
        lambda: &Arc<Lambda>,
        frame: &Frame,
        arguments: &[Option<Argument>],
        evaluator: &mut Evaluator,
    ) -> Ran {
        for (place, argument) in arguments.iter().enumerate() {
            let word = argument.as_ref().map_or(Word::UNSET, |argument| self.heap.import(&argument.0));
            *self.stack.get_mut(place).ok_or(Exit::Bail)? = word;
        }
        self.call_closure(lambda, frame, 0, evaluator)
    }

    /// Puts the mask at a place in the stack, and the inputs after it.
    pub(super) fn load_inputs(&mut self, place: usize, inputs: &[Slot], frame: &Frame) -> Ran {
        if inputs.is_empty() {
            return Ok(());
        }
        let end = place + 1 + 2 * inputs.len();
        if self.stack.len() < end {
            self.stack.resize(end, Word::ZERO);
        }
        let mut mask = 0;
        for (bit, &slot) in inputs.iter().enumerate() {
            let local = frame.locals.get(slot as usize).ok_or(Exit::Bail)?;
            mask |= i64::from(matches!(local, Local::Varying(_))).wrapping_shl(bit as u32 + 1);
            self.stack[place + 1 + 2 * bit] = match local.value() {
                Some(value) => self.heap.import(value),
                None if matches!(local, Local::Empty) && frame.deferred(slot).is_some() => Word::UNSET,
                None => return Err(Exit::Bail),
            };
        }
        self.stack[place] = Word(mask & !1);
        Ok(())
    }

    /// Moves the parts above the mark from the pile to a list.
    fn take_parts(&mut self, mark: usize, parts: &mut Vec<(Part, Value)>) -> Ran {
        let pairs = self.heap.pile[mark..].as_chunks().0;
        parts.extend(pairs.iter().map(|&[number, word]| (Part::ALL[number.as_count()], self.heap.export(word))));
        self.heap.pile.truncate(mark);
        if self.has_made_functions && parts.iter().any(|part| part.1.holds_a_function()) {
            Err(Exit::Bail)
        } else {
            Ok(())
        }
    }

    /// A value for the walker.
    #[inline]
    pub(super) fn result(&self, word: Word) -> Ran<Value> {
        let value = self.heap.export(word);
        if self.has_made_functions && value.holds_a_function() { Err(Exit::Bail) } else { Ok(value) }
    }
}
