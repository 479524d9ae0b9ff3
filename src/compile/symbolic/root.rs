//! Square roots of exact numbers, which are compared by their squares.

use super::form::Form;
use super::{Symbolic, provided};
use crate::compile::comparison::{mirrored, passing};
use crate::compile::term::Id;
use crate::eval::Evaluated;
use crate::value::{Comparison, Operator, Value};

/// The root of a term with at most this many values is tabulated.
const TABULATED_RADICANDS: u64 = 1 << 12;

/// Whether an irrational root of `n / d` is always too far from a number over `q` for rounding to matter. The two differ
/// by about `1 / (2 * d * q^2 * root)` or more, and `value::rounding_margin` is `1e-14 * max(root, 100)`.
fn is_clear_of_rounding(largest_n: i64, d: i64, q: i64) -> bool {
    (largest_n as f64 + 1e4 * d as f64) * (q as f64).powi(2) <= 1e13
}

impl Symbolic<'_> {
    /// `sqrt`.
    pub(super) fn root(&mut self, radicand: &Value) -> Option<Value> {
        let (numerator, denominator) = self.ratio(radicand)?;
        let (range, denominator) = (&self.terms[numerator].range, self.terms.fixed(denominator)?);
        provided(range.len() > TABULATED_RADICANDS && is_clear_of_rounding(range.max(), denominator, 1))?;
        let defined = self.terms.at_least(numerator, 0);
        self.need(defined);
        Some(self.formed(Form::Root(numerator, denominator)))
    }

    /// The value, with a root as a table if it can be.
    pub(super) fn without_root(&mut self, value: Value) -> Evaluated {
        let is_root = matches!(self.form(&value), Some(Form::Root(..)));
        Ok(if is_root { self.as_one_symbol(&value)?.map_or(value, Value::from) } else { value })
    }

    /// Between a root and an exact number.
    pub(super) fn root_comparison(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Option<Id> {
        let (numerator, denominator, comparison, other) = match (self.form(a), self.form(b)) {
            (Some(Form::Root(numerator, denominator)), _) => (numerator, denominator, comparison, b),
            (_, Some(Form::Root(numerator, denominator))) => (numerator, denominator, mirrored(comparison)?, a),
            _ => return None,
        };
        let (signs, (over, under)) = (passing(comparison, 0)?, self.ratio(other)?);
        provided(is_clear_of_rounding(self.terms[numerator].range.max(), denominator, self.terms.fixed(under)?))?;
        let denominator = self.terms.integer(denominator);
        let (radicand, square) =
            (self.quotient(numerator, denominator)?, self.arithmetic(Operator::Power, other, &Value::Int(2))?);
        let [left, right, _] = self.over_one_denominator(&radicand, &square)?;
        let (by_squares, natural) = (self.terms.difference_within(left, right, &signs)?, self.terms.at_least(over, 0));
        Some(self.terms.choose(natural, by_squares, signs.contains(1).into()))
    }
}
