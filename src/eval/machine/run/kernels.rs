//! Calls of built-ins by their kernels, which build no values.

use super::operators::{equal, has_no_boxes};
use crate::eval::Evaluator;
use crate::eval::machine::code::Place;
use crate::eval::machine::word::{HAS_BOXES, HAS_NON_INTEGERS, HAS_UNKNOWNS, MOST_ITEMS, Word};
use crate::eval::machine::{Machine, Ran};
use crate::library::Kernel;
use crate::value::Value;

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
            Kernel::Test(kernel) => a.as_integer().map(kernel).map(Word::truth),
            Kernel::Relation(kernel) => {
                let b = self.outline(b, evaluator)?;
                a.as_integer().zip(b.as_integer()).map(|(a, b)| Word::truth(kernel(a, b)))
            }
            Kernel::Fold(fold) => {
                self.gather(a, Some(evaluator)).and_then(|()| Word::integer(fold.of(&self.integers)?))
            }
            Kernel::Total(kernel) => {
                self.gather(a, Some(evaluator)).and_then(|()| Word::integer(kernel(&self.integers)?))
            }
            // A pattern reads no further than it must.
            Kernel::Pattern(kernel) => self.gather(a, None).map(|()| Word::truth(kernel(&self.integers))),
            Kernel::Rearrange(kernel) => self.gather(a, Some(evaluator)).and_then(|()| {
                kernel(&mut self.integers);
                self.scatter()
            }),
            Kernel::Expand { append, takes_lists } => self.expand(a, append, takes_lists.then_some(evaluator)),
            Kernel::Get if !b.is_boxed() => {
                let key = self.whole(b, evaluator)?;
                self.position(a, key).map(|position| position.map_or(words[2], |position| self.item_of(a, position)))
            }
            Kernel::Count if a.is_sequence_without(HAS_BOXES | HAS_UNKNOWNS) && b != Word::UNSET => {
                let wanted = self.whole(b, evaluator)?;
                let matches = self.heap.items_of(a).iter().filter(|&&item| equal(item, wanted, &self.heap));
                has_no_boxes(wanted).then(|| Word::count(matches.count()))
            }
            _ => self.by_layout(kernel, a),
        })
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

    fn expand(
        &mut self,
        a: Word,
        append: fn(i64, &mut Vec<i64>) -> Option<()>,
        for_lists: Option<&mut Evaluator>,
    ) -> Option<Word> {
        if let Some(integer) = a.as_integer() {
            self.integers.clear();
            append(integer, &mut self.integers)?;
        } else {
            self.gather(a, Some(for_lists?))?;
            let count = self.integers.len();
            (0..count).try_for_each(|at| append(self.integers[at], &mut self.integers))?;
            self.integers.drain(..count);
        }
        self.scatter()
    }

    /// Puts the items of a short sequence of integers in `integers`. Unknowns are read if there is an evaluator.
    #[inline]
    fn gather(&mut self, sequence: Word, mut evaluator: Option<&mut Evaluator>) -> Option<()> {
        self.integers.clear();
        let mut read = |unknown: u32| evaluator.as_mut()?.read_integer(unknown);
        if sequence.is_sequence_without(HAS_NON_INTEGERS) {
            self.integers.extend(self.heap.items_of(sequence).iter().map(|item| item.0 >> 1));
        } else if sequence.is_sequence() {
            for item in self.heap.items_of(sequence) {
                self.integers.push(if item.is_unknown() { read(item.place() as u32) } else { item.as_integer() }?);
            }
        } else {
            for item in self.heap.unboxed(sequence)?.as_slice().filter(|items| items.len() <= MOST_ITEMS)? {
                self.integers.push(match item {
                    Value::Int(integer) => *integer,
                    Value::Unknown(unknown) => read(*unknown)?,
                    _ => return None,
                });
            }
        }
        self.fuel -= 1 + self.integers.len() as i64 / 4;
        Some(())
    }

    /// The list of `integers`, if it is short.
    #[inline]
    fn scatter(&mut self) -> Option<Word> {
        let (place, length) = (self.heap.items.len(), self.integers.len());
        let fits = length <= MOST_ITEMS && self.integers.iter().all(|&integer| Word::integer(integer).is_some());
        self.fuel -= 1 + length as i64 / 2;
        fits.then(|| {
            self.heap.items.extend(self.integers.iter().map(|integer| Word(integer << 1)));
            Word::sequence(false, 0, length, length, place)
        })
    }
}
