//! Integer roots, and the tests for squares, cubes and triangular numbers.

use super::arguments::sign;
use crate::value::{Failure, Operator, Outcome, Value, floor_root, operate};
use num_traits::Signed;

pub(super) fn isqrt(n: &Value) -> Outcome {
    if n.clamped_integer()? < 0 {
        return Err(Failure::undefined("a negative number has no square root"));
    }
    match n.as_i64().and_then(word_root) {
        Some(root) => Ok(Value::Int(root)),
        None => Ok(floor_root(&*n.integer()?, 2).into()),
    }
}

pub(super) fn word_root(n: i64) -> Option<i64> {
    // Below this, rounding cannot carry the root of a real up to the next integer.
    const EXACT: i64 = 1 << 52;
    if (0..EXACT).contains(&n) { Some((n as f64).sqrt() as i64) } else { n.checked_isqrt() }
}

pub(super) fn exact_word_root(n: i64) -> Option<i64> {
    word_root(n).filter(|root| root * root == n)
}

pub(super) fn is_square(n: &Value) -> Outcome<bool> {
    match n.as_i64() {
        Some(n) => Ok(word_is_square(n)),
        None => Ok(sign(n)? >= 0 && operate(Operator::Power, &isqrt(n)?, &Value::Int(2))? == *n),
    }
}

pub(super) fn word_is_square(n: i64) -> bool {
    exact_word_root(n).is_some()
}

pub(super) fn is_cube(n: &Value) -> Outcome<bool> {
    match n.as_i64() {
        Some(n) => Ok(word_is_cube(n)),
        None => n.integer().map(|n| floor_root(&n.abs(), 3).pow(3) == n.abs()),
    }
}

pub(super) fn word_is_cube(n: i64) -> bool {
    ((n as f64).cbrt().round() as i64).checked_pow(3) == Some(n)
}

pub(super) fn is_triangular(n: &Value) -> Outcome<bool> {
    is_square(&operate(Operator::Add, &operate(Operator::Multiply, n, &Value::Int(8))?, &Value::Int(1))?)
}
