//! Loops over any sequence, and the totals that they add to.

use super::operators::as_number;
use crate::eval::Evaluator;
use crate::eval::machine::code::{Place, Register};
use crate::eval::machine::word::{MOST_ITEMS, Word};
use crate::eval::machine::{Exit, Machine, Ran};
use crate::library::{Kernel, Picks};
use crate::limits;
use crate::value::{Value, check_length};
use std::cmp::Ordering;

/// In place of a total: the items are not all integers, and wait on the pile for the built-in itself.
const PILED: Word = Word::BLANK;
const MOST_PILED: usize = 256;

impl Machine {
    pub(super) fn start_loop(
        &mut self,
        state: Register,
        sequence: Word,
        may_count: bool,
        evaluator: &mut Evaluator,
    ) -> Ran {
        let sequence = self.outline(sequence, evaluator)?;
        let length = self.length_of(sequence)?;
        if length as u64 > limits::LOOP_PASSES {
            return Err(Exit::Bail);
        } else if !may_count {
            check_length(length)?;
        }
        let counting = |[first, step, count]: [i64; 3]| {
            let before = first.checked_sub(step)?;
            let last = before.checked_add(step.checked_mul(count)?)?;
            Some([Word::integer(before)?, Word::integer(last)?, Word::integer(step)?])
        };
        let registers = match self.heap.unboxed(sequence) {
            Some(Value::Range(range)) if may_count => range.words().and_then(counting),
            _ => None,
        };
        for (register, word) in (state..).zip(registers.unwrap_or([Word::ZERO, sequence, Word::ZERO])) {
            self.set(register, word);
        }
        Ok(())
    }

    /// Starts a loop that may stop early, if its sequence is one whose length does not matter then.
    pub(super) fn start_open_ended(&mut self, state: Register) -> bool {
        let sequence = self.get(state + 1);
        let Some(value) = self.heap.unboxed(sequence).filter(|value| value.is_open_ended()) else { return false };
        // No loop lives to count from so low a start to the largest word.
        let small = |value: &Value| value.as_i64().and_then(|it| i32::try_from(it).ok()).map(i64::from);
        let counting = match value {
            Value::Range(range) if small(range.step()) == Some(1) => range.item(0).as_ref().and_then(small),
            _ => None,
        };
        let counting =
            counting.and_then(|first| Some([Word::integer(first - 1)?, Word::integer(i64::MAX / 2)?, Word::ONE]));
        for (register, word) in (state..).zip(counting.unwrap_or([Word::ZERO, sequence, Word::ZERO])) {
            self.set(register, word);
        }
        true
    }

    /// For a loop that does not count.
    pub(super) fn next(&mut self, state: Register) -> bool {
        let (sequence, position) = (self.get(state + 1), self.get(state + 2).as_count());
        if let Some(Value::Collection(collection)) = self.heap.unboxed(sequence) {
            let Some(member) = collection.member_at(position) else { return false };
            let member = self.made(member);
            self.set(state, member);
            self.set(state + 2, Word::count(position + 1));
            return true;
        }
        let goes_on = self.length_of(sequence).is_ok_and(|length| position < length);
        if goes_on {
            let item = self.item_of(sequence, position);
            self.set(state, item);
            self.set(state + 2, Word::count(position + 1));
        }
        goes_on
    }

    pub(super) fn key(&mut self, state: Register) -> Word {
        self.key_at(self.get(state + 1), self.get(state + 2).as_count() - 1)
    }

    /// The key of the item at a position from 0.
    pub(super) fn key_at(&mut self, sequence: Word, position: usize) -> Word {
        match self.heap.unboxed(sequence) {
            Some(map @ Value::Map(_)) => self.heap.import(&map.key(position)),
            _ => Word::count(position + 1),
        }
    }

    pub(super) fn start_picks(&mut self, state: Register, call: u32, evaluator: &mut Evaluator) -> Ran {
        let call = &self.code.builtins[call as usize];
        let Kernel::Arrange(arrangement) = call.entry.kernel else { return Err(Exit::Bail) };
        let size =
            if let Some(&Some(Place::Register(size))) = call.arguments.get(1) { Some(self.get(size)) } else { None };
        let sequence = self.outline(self.get(state + 1), evaluator)?;
        let size = size.map(|size| self.whole(size, evaluator)).transpose()?.map(|size| self.heap.export(size));
        let picks = Picks::new(arrangement, self.length_of(sequence)?, size.as_ref())?;
        if picks.left() as u64 > limits::LOOP_PASSES {
            return Err(Exit::Bail);
        }
        let sequence = self.unboxed_if_short(sequence)?;
        self.set(state + 1, sequence);
        let place = self.base + usize::from(state);
        while self.picks.pop_if(|stale| stale.0 >= place).is_some() {}
        self.picks.push((place, picks));
        Ok(())
    }

    /// The same items, where they are quick to fetch again and again.
    fn unboxed_if_short(&mut self, sequence: Word) -> Ran<Word> {
        let (length, mark) = (self.length_of(sequence)?, self.heap.pile.len());
        if !sequence.is_boxed() || length > MOST_ITEMS {
            return Ok(sequence);
        }
        for position in 0..length {
            let item = self.item_of(sequence, position);
            self.heap.pile.push(item);
        }
        let sealed = self.heap.try_seal(mark, false);
        self.heap.pile.truncate(mark);
        Ok(sealed.unwrap_or(sequence))
    }

    pub(super) fn next_pick(&mut self, state: Register) -> Ran<bool> {
        let (place, sequence, mark) = (self.base + usize::from(state), self.get(state + 1), self.heap.pile.len());
        while self.picks.pop_if(|stale| stale.0 > place).is_some() {}
        let (_, picks) = self.picks.last_mut().ok_or(Exit::Bail)?;
        let is_tuple = picks.makes_tuples();
        let Some(positions) = picks.advance() else { return Ok(false) };
        self.heap.pile.extend(positions.iter().map(|&position| Word::count(position)));
        self.fuel -= positions.len() as i64 / 2;
        for at in mark..self.heap.pile.len() {
            self.heap.pile[at] = self.item_of(sequence, self.heap.pile[at].as_count());
        }
        let group = self.heap.seal(mark, is_tuple)?;
        self.set(state, group);
        Ok(true)
    }

    pub(super) fn fold(&mut self, state: Register, item: Word, call: u32, evaluator: &mut Evaluator) -> Ran {
        let Kernel::Fold(fold) = self.code.builtins[call as usize].entry.kernel else { return Err(Exit::Bail) };
        let (total, item) = (self.get(state), self.whole(item, evaluator)?);
        let number = as_number(item);
        let quick = match (total.as_integer(), number.as_integer()) {
            (Some(total), Some(number)) => fold.step()(total, number).and_then(Word::integer),
            (None, Some(_)) if total == Word::UNSET => Some(number),
            _ => None,
        };
        self.set(state, quick.unwrap_or(PILED));
        if quick.is_some() {
            return Ok(());
        } else if total != PILED {
            self.set(state + 1, Word::count(self.heap.pile.len()));
            self.heap.pile.extend((total != Word::UNSET).then_some(total));
        }
        self.heap.pile.push(item);
        if self.heap.pile.len() - self.get(state + 1).as_count() >= MOST_PILED {
            let total = self.end_fold(state, call, evaluator)?;
            self.heap.pile.push(total);
        }
        Ok(())
    }

    /// For a fold that has no items, or has some on the pile.
    pub(super) fn end_fold(&mut self, state: Register, call: u32, evaluator: &mut Evaluator) -> Ran<Word> {
        let entry = self.code.builtins[call as usize].entry;
        if let (Word::UNSET, Kernel::Fold(fold)) = (self.get(state), entry.kernel) {
            return fold.of(&[]).and_then(Word::integer).ok_or(Exit::Bail);
        }
        let items = Value::from(self.heap.unpile(self.get(state + 1).as_count()));
        self.run_entry(entry, &mut [Some(items), None][..entry.parameters.len()], vec![], evaluator)
    }

    pub(super) fn best(
        &mut self,
        state: Register,
        item: Word,
        rank: Word,
        better: Ordering,
        evaluator: &mut Evaluator,
    ) -> Ran {
        let rank = self.whole(rank, evaluator)?;
        if self.get(state) == Word::UNSET || self.order(rank, self.get(state + 1))? == better {
            self.set(state, item);
            self.set(state + 1, rank);
        }
        Ok(())
    }
}
