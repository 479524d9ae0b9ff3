//! One value from a whole sequence.

use super::arguments::{Given, known, pace, positions, reading};
use super::entry::{Arguments, Arity, Entry, Topic, named, optional, outline};
use super::host::Host;
use super::{Callback, Fold, Kernel};
use crate::value::{Failure, Operator, Outcome, Value, contains, equal, operate, order};
use std::cmp::Ordering;

const T: Topic = Topic("totals");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("sum", &[outline("xs")], |host, a| sum(host, a.at(0)))
        .kernel(Kernel::Fold(Fold::Sum))
        .doc("The items added up; 0 if there are none. A truth counts as 1 or 0, and tuples add item by item.")
        .example("sum(x^2 for x in 1..3) == 14"),
    T.function("product", &[outline("xs")], |host, a| product(host, a.at(0)))
        .kernel(Kernel::Fold(Fold::From(1, i64::checked_mul)))
        .doc("The items multiplied together; 1 if there are none.")
        .example("product(1..5) == 120"),
    T.test("all", &[outline("xs")], |host, a| Ok((!has_truth(host, a.at(0), false)?).into()))
        .doc("Whether every item is true, as it is if there are none.")
        .example("all(x > 0 for x in 1..3)"),
    T.test("any", &[outline("xs")], |host, a| has_truth(host, a.at(0), true).map(Value::Bool))
        .doc("Whether some item is true.")
        .example("any(x > 2 for x in 1..3)"),
    T.function("len", &[outline("xs")], |host, a| a.at(0).exact_len(&mut || host.poll()))
        .kernel(Kernel::Length)
        .doc("The number of items.")
        .example("len(\"four\") == 4"),
    T.function("min", &[outline("xs"), named("key", "the item")], |host, a| extreme(host, a, Ordering::Less))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Fold(Fold::Choice(|a, b| Some(a.min(b)))))
        .callback(Callback::Best(Ordering::Less))
        .doc(
            "The least item, or the one with the least `key(item)`; the first of equals. \
             Undefined if there is none, and an error if they are of unlike kinds.",
        )
        .example("min(3, 1, 2) == 1 and min([\"ccc\", \"a\"], key = len) == \"a\""),
    T.function("max", &[outline("xs"), named("key", "the item")], |host, a| extreme(host, a, Ordering::Greater))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Fold(Fold::Choice(|a, b| Some(a.max(b)))))
        .callback(Callback::Best(Ordering::Greater))
        .doc(
            "The greatest item, or the one with the greatest `key(item)`; the first of equals. \
             Undefined if there is none, and an error if they are of unlike kinds.",
        )
        .example("max([3, -5, 4], key = abs) == -5"),
    T.function("count", &[outline("xs"), optional("v")], count)
        .kernel(Kernel::Count)
        .callback(Callback::Count)
        .doc("How many items are true; or equal `v`; or, if `v` is a function, pass it.")
        .example("count(\"banana\", \"a\") == 3 and count(1..10, is_prime) == 4"),
];

fn sum(host: &mut dyn Host, xs: &Value) -> Outcome {
    if let Value::Range(range) = xs
        && let (Some(first), Some(last), false) = (range.item(0), range.last(), range.is_of_characters())
        && let Some(count) = range.count()
    {
        let twice = operate(Operator::Multiply, &operate(Operator::Add, &first, &last)?, count)?;
        return operate(Operator::FloorDivide, &twice, &Value::Int(2));
    }
    let mut total = Value::Int(0);
    for (position, item) in reading(host, xs)?.enumerate() {
        total = match item? {
            tuple @ Value::Tuple(_) if position == 0 => tuple,
            item if item.is_number() || matches!(total, Value::Tuple(_)) => operate(Operator::Add, &total, &item)?,
            item => return Err(no_number(&item)),
        };
    }
    Ok(total)
}

/// Once the total is a large integer, small ones are first multiplied among themselves, as each product with the total
/// takes a pass over it.
fn product(host: &mut dyn Host, xs: &Value) -> Outcome {
    const BATCH: usize = 256;
    let times = |total: Value, item: Value| operate(Operator::Multiply, &total, &item);
    let settle = |total: Value, batch: &mut Vec<Value>| match batch.drain(..).try_fold(Value::Int(1), times)? {
        Value::Int(1) => Ok(total),
        factor => times(total, factor),
    };
    let (mut total, mut batch) = (Value::Int(1), vec![]);
    for item in reading(host, xs)? {
        match item? {
            small @ Value::Int(_) if matches!(total, Value::Big(_)) && batch.len() < BATCH => batch.push(small),
            item if item.is_number() => total = times(settle(total, &mut batch)?, item)?,
            item => return Err(no_number(&item)),
        }
    }
    settle(total, &mut batch)
}

fn no_number(item: &Value) -> Failure {
    let failure = Failure::expected("each item to be a number", item);
    match item {
        Value::Blank => failure.help("`filled(m)` leaves out the blanks"),
        Value::Text(_) => failure.help("`join(xs)` puts texts together"),
        _ if item.is_sequence() => failure.help("`flatten(xs)` makes one list of several"),
        _ => failure,
    }
}

fn has_truth(host: &mut dyn Host, xs: &Value, wanted: bool) -> Outcome<bool> {
    for item in reading(host, xs)? {
        if item?.truth()? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What `min`, `max` and `sorted` compare an item by.
pub(super) fn rank(host: &mut dyn Host, item: &Value, key: Option<&Value>) -> Outcome {
    let rank = key.map_or_else(|| Ok(item.clone()), |key| host.call(key, std::slice::from_ref(item)))?;
    known(host, rank)
}

fn extreme(host: &mut dyn Host, a: &Arguments, better: Ordering) -> Outcome {
    let (xs, key) = (a.at(0), a.given(1));
    let none = || Failure::undefined("an empty sequence has no least or greatest item");
    if let (Value::Range(range), None) = (xs, key) {
        if xs.is_endless() {
            let unbounded = || Failure::undefined("a range that goes to `infinity` has no greatest item");
            return range.item(0).filter(|_| better.is_lt()).ok_or_else(unbounded);
        }
        let (first, last) = range.item(0).zip(range.last()).ok_or_else(none)?;
        return Ok(if last.cmp(&first) == better { last } else { first });
    }
    let mut best: Option<(Value, Value)> = None;
    for (position, item) in positions(xs)?.zip(xs.iter()) {
        pace(host, position)?;
        let rank = rank(host, &item, key)?;
        if best.as_ref().map_or(Ok(better), |(best_rank, _)| order(&rank, best_rank))? == better {
            best = Some((rank, item));
        }
    }
    best.map(|(rank, item)| if key.is_some() { item } else { rank }).ok_or_else(none)
}

fn count(host: &mut dyn Host, a: &Arguments) -> Outcome {
    let (xs, mut count) = (a.at(0), 0);
    match a.given(1) {
        Some(function @ Value::Function(_)) => {
            for (position, item) in positions(xs)?.zip(xs.iter()) {
                pace(host, position)?;
                count += i64::from(host.test(function, &[item])?);
            }
        }
        Some(wanted) if matches!(xs, Value::Range(_)) => count = contains(xs, wanted).into(),
        wanted => {
            for item in reading(host, xs)? {
                let item = item?;
                count += i64::from(wanted.map_or_else(|| counted_truth(&item), |wanted| Ok(equal(&item, wanted)))?);
            }
        }
    }
    Ok(Value::Int(count))
}

fn counted_truth(item: &Value) -> Outcome<bool> {
    item.truth().map_err(|failure| {
        failure.help("`count(xs)` counts truths; `count(xs, v)` counts one value, and `len(xs)` every item")
    })
}
