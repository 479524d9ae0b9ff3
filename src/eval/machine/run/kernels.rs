//! Calls of built-ins by their kernels, which build no values.

use super::operators::{as_number, equal, has_no_boxes};
use crate::eval::Evaluator;
use crate::eval::machine::code::Place;
use crate::eval::machine::heap::Heap;
use crate::eval::machine::word::{HAS_BOXES, HAS_UNKNOWNS, MOST_ITEMS, Word};
use crate::eval::machine::{Machine, Ran};
use crate::library::Kernel;
use crate::value::Value;

/// A longer sequence is left to the built-in, which polls.
const MOST_SEARCHED: usize = 1 << 12;

impl Machine {
    /// With `None`, the call is left to the built-in's own function, which reads at least what this has read.
    pub(super) fn by_kernel(&mut self, call: u32, evaluator: &mut Evaluator) -> Ran<Option<Word>> {
        let call = &self.code.builtins[call as usize];
        let (kernel, mut words) = (call.entry.kernel, [Word::UNSET; 3]);
        if !call.suits_kernel || matches!(kernel, Kernel::None | Kernel::Arrange(_) | Kernel::Keys | Kernel::Items) {
            return Ok(None);
        }
        for (word, place) in words.iter_mut().zip(&call.arguments) {
            match place {
                Some(Place::Register(register)) => *word = self.stack[self.base + usize::from(*register)],
                Some(Place::Constant(value)) => *word = self.heap.import(value),
                None => {}
            }
        }
        let (a, b) = (self.outline(words[0], evaluator)?, words[1]);
        Ok(match kernel {
            Kernel::Integer(kernel) => a.as_integer().and_then(kernel).and_then(Word::integer),
            // Only integers pass these.
            Kernel::Test(_)
                if a.is_fraction() || a.is_real() || matches!(self.heap.unboxed(a), Some(Value::Real(_))) =>
            {
                Some(Word::FALSE)
            }
            Kernel::Test(kernel) => a.as_integer().map(kernel).map(Word::truth),
            Kernel::Relation(kernel) => {
                let b = self.outline(b, evaluator)?;
                a.as_integer().zip(b.as_integer()).map(|(a, b)| Word::truth(kernel(a, b)))
            }
            _ if kernel.is_on_lists() => {
                // A pattern reads no further than it must.
                let reads = !matches!(kernel, Kernel::Pattern(_) | Kernel::Expand { takes_lists: false, .. });
                let result = match self.gather(a, reads.then_some(evaluator)) {
                    Some(()) => self.heap.apply_to_integers(&kernel),
                    None => self.heap.apply(&kernel, a),
                };
                self.fuel -= 1 + self.heap.integers.len() as i64 / 4;
                result
            }
            Kernel::Get if !b.is_boxed() => {
                let key = self.whole(b, evaluator)?;
                self.position(a, key).map(|position| position.map_or(words[2], |position| self.item_of(a, position)))
            }
            Kernel::Count if a.is_sequence_without(HAS_BOXES | HAS_UNKNOWNS) && b != Word::UNSET => {
                let wanted = self.whole(b, evaluator)?;
                let matches = self.heap.items_of(a).iter().filter(|&&item| equal(item, wanted, &self.heap));
                has_no_boxes(wanted).then(|| Word::count(matches.count()))
            }
            Kernel::Places => self.places(a, if b == Word::UNSET { Word::TRUE } else { b }, evaluator),
            _ => self.by_layout(kernel, a),
        })
    }

    /// For a list, a tuple or a map of integers, truths and unknowns that are either.
    fn places(&mut self, sequence: Word, wanted: Word, evaluator: &mut Evaluator) -> Option<Word> {
        let (wanted, Heap { items, boxes, integers, .. }) = (as_number(wanted).as_integer()?, &mut self.heap);
        let length = if sequence.is_boxed() { boxes[sequence.place()].as_slice()?.len() } else { sequence.length() };
        (length <= MOST_SEARCHED && (sequence.is_boxed() || sequence.is_sequence())).then_some(())?;
        let values = sequence.is_boxed().then(|| boxes[sequence.place()].as_slice()).flatten();
        integers.clear();
        for position in 0..length {
            let item =
                values.map_or_else(|| Some(items[sequence.place() + position]), |it| Word::immediate(&it[position]))?;
            let item = if item.is_unknown() { super::read_plain(item.place() as u32, evaluator)? } else { item };
            if as_number(item).as_integer()? == wanted {
                integers.push(position as i64);
            }
        }
        self.fuel -= 1 + length as i64 / 4;
        let mark = self.heap.pile.len();
        for at in 0..self.heap.integers.len() {
            let position = self.heap.integers[at] as usize;
            let key = self.key_at(sequence, position);
            self.heap.pile.push(key);
        }
        self.heap.seal(mark, false).ok()
    }

    fn by_layout(&mut self, kernel: Kernel, a: Word) -> Option<Word> {
        let length = self.length_of(a).ok().filter(|&length| length < i32::MAX as usize)?;
        match kernel {
            Kernel::Length => Some(Word::count(length)),
            Kernel::First if length > 0 => Some(self.item_of(a, 0)),
            Kernel::Last if length > 0 => Some(self.item_of(a, length - 1)),
            _ => None,
        }
    }

    /// Puts the items of a short sequence of integers in `integers`. Unknowns are read if there is an evaluator.
    #[inline]
    fn gather(&mut self, sequence: Word, mut evaluator: Option<&mut Evaluator>) -> Option<()> {
        let Heap { items, boxes, integers, .. } = &mut self.heap;
        let mut read = |unknown: u32| evaluator.as_mut()?.read_integer(unknown);
        integers.clear();
        if sequence.is_sequence() {
            for item in &items[sequence.place()..][..sequence.length()] {
                integers.push(if item.is_unknown() { read(item.place() as u32) } else { item.as_integer() }?);
            }
            return Some(());
        }
        let items = sequence.is_boxed().then(|| boxes[sequence.place()].as_slice())??;
        for item in Some(items).filter(|items| items.len() <= MOST_ITEMS)? {
            integers.push(match item {
                Value::Int(integer) => *integer,
                Value::Unknown(unknown) => read(*unknown)?,
                _ => return None,
            });
        }
        Some(())
    }
}
