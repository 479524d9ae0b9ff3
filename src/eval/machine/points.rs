//! Arithmetic on tuples of integers, and `in`, where they need only the heap. With `None`, the operator itself is asked.

use super::heap::Heap;
use super::word::{HAS_NON_INTEGERS, Word};
use crate::value::{Operator, Value};

/// A longer boxed list is searched by an index.
const MOST_SCANNED: usize = 32;

#[inline(always)]
fn is_point(word: Word) -> bool {
    word.is_tuple() && word.flags() == 0
}

impl Heap {
    /// The sum or difference of two tuples, or a multiple of one.
    #[inline(never)]
    pub fn pointwise(&mut self, operator: Operator, a: Word, b: Word) -> Option<Word> {
        let (a, b) = if operator == Operator::Multiply && a.is_integer() { (b, a) } else { (a, b) };
        let suits = match operator {
            Operator::Add | Operator::Subtract => is_point(b) && a.length() == b.length(),
            _ => operator == Operator::Multiply && b.is_integer(),
        };
        (suits && is_point(a)).then_some(())?;
        let place = self.items.len();
        for at in 0..a.length() {
            let x = self.items[a.place() + at].0;
            let part = match operator {
                Operator::Add => x.checked_add(self.items[b.place() + at].0),
                Operator::Subtract => x.checked_sub(self.items[b.place() + at].0),
                _ => x.checked_mul(b.0 >> 1),
            };
            self.items.push(Word(part?));
        }
        Some(a.at(place))
    }

    /// `item in container`, for an integer or a sequence of them.
    #[inline]
    pub fn holds(&self, container: Word, item: Word) -> Option<bool> {
        if item.is_integer() && container.is_sequence_without(HAS_NON_INTEGERS) {
            // With no early exit there is no branch to mispredict.
            return Some(self.items_of(container).iter().filter(|&&own| own == item).count() > 0);
        }
        self.holds_otherwise(container, item)
    }

    #[inline(never)]
    fn holds_otherwise(&self, container: Word, item: Word) -> Option<bool> {
        let parts = item.is_sequence_without(HAS_NON_INTEGERS).then(|| self.items_of(item));
        match (self.unboxed(container), parts) {
            (None, Some(parts)) if container.is_sequence() => {
                let is_equal = |&own: &Word| {
                    let same = || self.items_of(own).iter().eq(parts);
                    own.is_sequence_without(HAS_NON_INTEGERS).then(same)
                };
                self.items_of(container).iter().try_fold(false, |found, own| Some(found | is_equal(own)?))
            }
            (Some(Value::List(items)), None) if items.len() <= MOST_SCANNED => {
                let sought = item.as_integer()?;
                let is_equal = |own: &Value| if let Value::Int(own) = own { Some(*own == sought) } else { None };
                items.iter().try_fold(false, |found, own| Some(found | is_equal(own)?))
            }
            (Some(Value::Range(range)), None) => Some(range.offset_of(&Value::Int(item.as_integer()?)).is_some()),
            (Some(Value::Board(board)), Some(&[row, column])) if item.is_tuple() && board.edges_of().is_none() => {
                Some(board.position_of_pair(&Value::Int(row.0 >> 1), &Value::Int(column.0 >> 1)).is_some())
            }
            _ => None,
        }
    }
}
