//! The comparison operators.

use super::equality::equal;
use super::{Failure, Kind, Outcome, Value, contains};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

/// The operands hold no unknowns. Comparisons that are surely slips are mistakes, not `false`.
#[inline]
pub fn compare(comparison: Comparison, a: &Value, b: &Value) -> Outcome<bool> {
    Ok(match comparison {
        Comparison::Equal => checked_equal(a, b)?,
        Comparison::NotEqual => !checked_equal(a, b)?,
        Comparison::Less => order(a, b)?.is_lt(),
        Comparison::LessOrEqual => order(a, b)?.is_le(),
        Comparison::Greater => order(a, b)?.is_gt(),
        Comparison::GreaterOrEqual => order(a, b)?.is_ge(),
        Comparison::In => checked_in(a, b)?,
        Comparison::NotIn => !checked_in(a, b)?,
    })
}

/// The language's `<`, for which unlike kinds are a mistake.
#[inline]
pub fn order(a: &Value, b: &Value) -> Outcome<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        _ => order_alike(a, b),
    }
}

fn order_alike(a: &Value, b: &Value) -> Outcome<Ordering> {
    if a.kind() != b.kind() || a.kind() > Kind::Sequence {
        let failure = Failure::mistake(format!("cannot order {} and {}", a.described(), b.described()));
        return Err(failure.help(if a.kind() == Kind::Blank || b.kind() == Kind::Blank {
            "test for `blank` first, or leave blanks out with `filled(m)`"
        } else {
            "only values of one kind have an order: two numbers, two texts, two sequences or members of one enum"
        }));
    }
    if a.kind() != Kind::Sequence {
        return Ok(a.cmp(b));
    }
    if matches!((a, b), (Value::Collection(a), Value::Collection(b)) if a.is(b)) {
        return Ok(Ordering::Equal);
    }
    let both_ranges = matches!((a, b), (Value::Range(_), Value::Range(_)));
    for (x, y) in a.iter().zip(b.iter()).take(if both_ranges { 2 } else { usize::MAX }) {
        let ordering = order(&x, &y)?;
        if ordering.is_ne() {
            return Ok(ordering);
        }
    }
    Ok(if both_ranges { a.cmp(b) } else { a.len().cmp(&b.len()) })
}

#[inline]
fn checked_equal(a: &Value, b: &Value) -> Outcome<bool> {
    if let (Value::Int(a), Value::Int(b)) = (a, b) {
        return Ok(a == b);
    }
    match (a, b) {
        (Value::Text(_), list) | (list, Value::Text(_)) if super::gathers(list) => {
            Err(never_equal(a, b).help("`join(xs)` makes a text of a sequence, and `list(s)` a list of a text"))
        }
        (Value::Function(_), _) | (_, Value::Function(_)) if a.kind() != b.kind() && a.min(b).kind() != Kind::Blank => {
            Err(never_equal(a, b).help("call the function, with its arguments in round brackets"))
        }
        _ => Ok(equal(a, b)),
    }
}

#[cold]
fn never_equal(a: &Value, b: &Value) -> Failure {
    Failure::mistake(format!("{} is never equal to {}", a.described(), b.described()))
}

fn checked_in(item: &Value, container: &Value) -> Outcome<bool> {
    if contains(container.sequence()?, item) {
        return Ok(true);
    }
    if let (Value::Tuple(_), Value::Map(map)) = (item, container)
        && map.board().is_some()
        && !map.values().iter().any(|value| value.kind() == Kind::Sequence)
    {
        let failure = Failure::mistake("`in` looks among a map's values, and this map holds no tuples");
        return Err(failure.help("to test for a cell, write `cell in keys(m)`"));
    }
    Ok(false)
}
