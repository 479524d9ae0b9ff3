//! Small constant integers, worked out in machine words. Most indexes and filters need no more than this.

use super::{Frame, Local, Puzzle};
use crate::program::{Expr, Kind};
use crate::value::{self, Comparison, Operator, Value};

impl Puzzle {
    /// The value of literals, constant names and their items, and of one run of operators on them, if all are such integers.
    #[inline]
    pub fn word(&self, expr: &Expr, frame: &Frame) -> Option<i64> {
        match &expr.kind {
            Kind::Operation(first, rest) => self.operation_on_words(first, rest, frame),
            _ => self.plain_word(expr, frame),
        }
    }

    /// The truth of one comparison between such integers.
    #[inline]
    pub fn word_test(&self, expr: &Expr, frame: &Frame) -> Option<bool> {
        let Kind::Chain(left, rest) = &expr.kind else { return None };
        let [(comparison, right)] = &rest[..] else { return None };
        if matches!(comparison, Comparison::In | Comparison::NotIn) {
            return None;
        }
        let (left, right) = (self.word(left, frame)?, self.word(right, frame)?);
        value::compare(*comparison, &Value::Int(left), &Value::Int(right)).ok()
    }

    #[inline(never)]
    fn operation_on_words(&self, first: &Expr, rest: &[(Operator, Expr)], frame: &Frame) -> Option<i64> {
        let mut result = self.plain_word(first, frame)?;
        for (operator, operand) in rest {
            result = operator.on_words(result, self.plain_word(operand, frame)?)?;
        }
        Some(result)
    }

    #[inline]
    fn plain_word(&self, expr: &Expr, frame: &Frame) -> Option<i64> {
        if let Value::Int(integer) = self.at_hand(expr, frame)? { Some(*integer) } else { None }
    }

    /// The value of a literal, a constant name, or an item of such a list.
    #[inline]
    fn at_hand<'v>(&'v self, expr: &'v Expr, frame: &'v Frame) -> Option<&'v Value> {
        match &expr.kind {
            Kind::Constant(value) => Some(value),
            Kind::Global(global) => self.constant(*global),
            Kind::Local(slot) => match &frame.locals[*slot as usize] {
                Local::Constant(value) => Some(value),
                _ => None,
            },
            Kind::Index(list, keys) => self.item_at_hand(list, keys, frame),
            _ => None,
        }
    }

    #[inline(never)]
    fn item_at_hand<'v>(&'v self, list: &'v Expr, keys: &[Expr], frame: &'v Frame) -> Option<&'v Value> {
        let (Kind::Global(_) | Kind::Local(_), [key]) = (&list.kind, keys) else { return None };
        let (Value::List(items) | Value::Tuple(items)) = self.at_hand(list, frame)? else { return None };
        let position = self.word(key, frame)?;
        items.get(usize::try_from(position.checked_sub(1)?).ok()?)
    }
}
