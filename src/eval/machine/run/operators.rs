//! Arithmetic and comparison. What is not done on words here is done by the operators on values.

use crate::diagnostic::Span;
use crate::eval::Evaluator;
use crate::eval::machine::heap::Heap;
use crate::eval::machine::word::{HAS_BOXES, HAS_NON_INTEGERS, Word};
use crate::eval::machine::{Exit, Machine, Ran, reals};
use crate::value::{self, Comparison, Operator, Value};
use std::cmp::Ordering;

/// The language's `==` within sequences, for words that have been read and hold no boxes.
#[inline]
pub(super) fn equal(a: Word, b: Word, heap: &Heap) -> bool {
    a == b || !a.are_integers(b) && equal_unlike(a, b, heap)
}

fn equal_unlike(a: Word, b: Word, heap: &Heap) -> bool {
    if a.is_sequence() && b.is_sequence() {
        return a.length() == b.length()
            && heap.items_of(a).iter().zip(heap.items_of(b)).all(|(&x, &y)| equal(x, y, heap));
    }
    as_number(a) == as_number(b)
}

/// A truth as 1 or 0, and anything else as it is.
#[inline]
pub(super) fn as_number(word: Word) -> Word {
    word.as_truth().map_or(word, |truth| Word::count(truth.into()))
}

#[inline]
pub(super) fn has_no_boxes(word: Word) -> bool {
    !word.is_boxed() && !word.is_real() && (!word.is_sequence() || word.flags() & HAS_BOXES == 0)
}

impl Machine {
    pub(super) fn operate(&mut self, operator: Operator, a: Word, b: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        let (a, b) = if operator == Operator::Join {
            (self.outline(a, evaluator)?, self.outline(b, evaluator)?)
        } else {
            (self.whole(a, evaluator)?, self.whole(b, evaluator)?)
        };
        if let Some(word) = self.on_words(operator, a, b) {
            return Ok(word);
        }
        self.charge_for([a, b]);
        let result = value::operate(operator, &self.heap.value(a), &self.heap.value(b))?;
        Ok(self.made(result))
    }

    fn on_words(&mut self, operator: Operator, a: Word, b: Word) -> Option<Word> {
        let on_integers = |a: Word, b: Word| Word::integer(operator.on_words(a.as_integer()?, b.as_integer()?)?);
        if operator == Operator::Join {
            return self.joined(a, b);
        } else if a.is_sequence() || b.is_sequence() {
            return self.heap.pointwise(operator, a, b);
        } else if a.is_real() || b.is_real() {
            return reals::operate(operator, a, b);
        }
        self.fuel -= 1;
        let (a, b) = (as_number(a), as_number(b));
        on_integers(a, b).or_else(|| Word::ratio(a.as_ratio()?.operate(operator, b.as_ratio()?)?))
    }

    fn joined(&mut self, a: Word, b: Word) -> Option<Word> {
        if a.is_text() && b.is_text() {
            return a.joined_text(b);
        }
        let [a, b] = [a, b].map(|side| self.heap.unboxed_if_small(side));
        (a.is_sequence() && b.is_sequence()).then_some(())?;
        let Heap { items, pile, .. } = &mut self.heap;
        let mark = pile.len();
        for side in [a, b] {
            pile.extend_from_slice(&items[side.place()..][..side.length()]);
        }
        let sealed = self.heap.try_seal(mark, false);
        self.heap.pile.truncate(mark);
        sealed
    }

    /// Counts the work of going through the operands that are boxed.
    #[inline]
    pub(super) fn charge_for(&mut self, operands: [Word; 2]) {
        let heap = &self.heap;
        self.fuel -= operands.into_iter().filter_map(|word| heap.unboxed(word)).map(super::ticks_for).sum::<i64>();
    }

    pub(super) fn negate(&mut self, a: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        let a = self.whole(a, evaluator)?;
        let result = value::negate(&self.heap.value(a))?;
        Ok(self.made(result))
    }

    /// It bails wherever the walker might refuse to compare an unknown with a constant of another kind.
    pub(super) fn are_equal(&mut self, a: Word, b: Word, was_read: bool, evaluator: &mut Evaluator) -> Ran<bool> {
        let (x, y) = (self.whole(a, evaluator)?, self.whole(b, evaluator)?);
        if let Some(truth) = x.equals(y).filter(|_| x.is_integer() || !(a.is_unknown() || b.is_unknown()) || x == y) {
            return Ok(truth);
        } else if x.is_sequence_without(HAS_BOXES) && y.is_sequence_without(HAS_BOXES) {
            return Ok(equal(x, y, &self.heap));
        } else if x.as_ratio().and(y.as_ratio()).is_some() {
            return Ok(x == y);
        }
        let was_read = was_read || self.code.reads_arguments;
        if was_read || a.is_unknown() || b.is_unknown() {
            let (left, right) = (self.heap.value(x), self.heap.value(y));
            let is_refused = |side: Word, other: &Value| {
                side.is_unknown() && evaluator.puzzle.check_kind(side.place() as u32, other, Span::default()).is_err()
            };
            let has_blank = x == Word::BLANK || y == Word::BLANK;
            if left.kind() != right.kind() && (was_read && !has_blank || is_refused(a, &right) || is_refused(b, &left))
            {
                return Err(Exit::Bail);
            }
        }
        self.compare_values(Comparison::Equal, x, y)
    }

    /// For `<` and `in`.
    pub(super) fn compare(&mut self, comparison: Comparison, a: Word, b: Word, evaluator: &mut Evaluator) -> Ran<bool> {
        let (a, b) = (self.whole(a, evaluator)?, self.whole(b, evaluator)?);
        if comparison == Comparison::Less {
            return Ok(self.order(a, b)?.is_lt());
        } else if b.is_sequence_without(HAS_BOXES) && has_no_boxes(a) {
            self.fuel -= b.weight() as i64 / 8;
            return Ok(self.heap.items_of(b).iter().any(|&item| equal(item, a, &self.heap)));
        }
        evaluator.puzzle.stop.check()?;
        self.compare_values(comparison, a, b)
    }

    /// The language's `<`, for words that have been read.
    pub(super) fn order(&mut self, a: Word, b: Word) -> Ran<Ordering> {
        if a.are_integers(b) {
            return Ok(a.0.cmp(&b.0));
        } else if let (Some(a), Some(b)) = (a.as_ratio(), b.as_ratio()) {
            return Ok(a.order(b));
        } else if a.is_sequence_without(HAS_NON_INTEGERS) && b.is_sequence_without(HAS_NON_INTEGERS) {
            let bits = |word: Word| self.heap.items_of(word).iter().map(|item| item.0);
            return Ok(bits(a).cmp(bits(b)));
        }
        self.charge_for([a, b]);
        Ok(value::order(&self.heap.value(a), &self.heap.value(b))?)
    }

    pub(super) fn extreme(&mut self, a: Word, b: Word, better: Ordering, evaluator: &mut Evaluator) -> Ran<Word> {
        let (a, b) = (self.whole(a, evaluator)?, self.whole(b, evaluator)?);
        Ok(if a == Word::UNSET || self.order(b, a)? == better { b } else { a })
    }

    fn compare_values(&mut self, comparison: Comparison, a: Word, b: Word) -> Ran<bool> {
        // A long list is searched by an index.
        if comparison == Comparison::In {
            self.fuel -= 8;
        } else {
            self.charge_for([a, b]);
        }
        let (a, b) = (self.heap.value(a), self.heap.value(b));
        value::check_rounding(comparison, &a, &b)?;
        Ok(value::compare(comparison, &a, &b)?)
    }
}
