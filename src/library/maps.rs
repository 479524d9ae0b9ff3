//! Keys and values. The keys of any other sequence are its positions.

use super::arguments::{Given, collect_groups, pace, reading};
use super::entry::{Arguments, Depth, Entry, Topic, named, outline, whole};
use super::host::Host;
use super::{Callback, Kernel};
use crate::value::{Failure, INFINITY, Keys, Map, Operator, Outcome, Value, check_length, equal, operate, range};
use std::sync::Arc;

const T: Topic = Topic("maps");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("keys", &[outline("m")], |host, a| keys(host, a.at(0)))
        .kernel(Kernel::Keys)
        .doc("A map's keys, as its board if it has one. A list's keys are `1..n`.")
        .example("keys({\"a\": 1, \"b\": 2}) == [\"a\", \"b\"]"),
    T.function("items", &[outline("m")], |host, a| items(host, a.at(0)))
        .kernel(Kernel::Items)
        .doc("Each key with its value, as tuples.")
        .example("items([7, 8]) == [(1, 7), (2, 8)]"),
    T.function("get", &[outline("m"), whole("k"), whole("default").depth(Depth::Nothing)], |_, a| get(a))
        .kernel(Kernel::Get)
        .doc("The value at the key `k`, or `default` if there is no such key.")
        .example("get([7, 8], 3, 0) == 0"),
    T.function("index", &[outline("xs"), whole("v")], |host, a| index(host, a.at(0), a.at(1)))
        .doc("The first key that holds `v`. Undefined if none does.")
        .example("index(\"banana\", \"n\") == 3"),
    T.function("places", &[outline("m"), named("v", "true")], |host, a| places(host, a.at(0), a.or_true(1)))
        .kernel(Kernel::Places)
        .doc("Every key that holds `v`.")
        .example("places(\"banana\", \"a\") == [2, 4, 6]"),
    T.function("filled", &[whole("m")], |_, a| filled(a.at(0)))
        .doc("The map without its blanks, over that part of its board.")
        .example("keys(filled(picture(\"1.\\n.4\"))) == [(1, 1), (2, 2)]"),
    T.function("map", &[outline("xs"), whole("f")], |host, a| map(host, a.at(0), a.at(1)))
        .callback(Callback::Each)
        .doc("`f` of each item. A map keeps its keys and board, and a board gives a map from each cell.")
        .example("map(1..3, x => 2 * x) == [2, 4, 6]"),
];

fn keys(host: &mut dyn Host, m: &Value) -> Outcome {
    match m.sequence()? {
        Value::Map(map) => Ok(map.keys().to_value()),
        _ if m.is_endless() => range(&Value::Int(1), &INFINITY, None),
        _ => range(&Value::Int(1), &m.exact_len(&mut || host.poll())?, None),
    }
}

fn items(host: &mut dyn Host, m: &Value) -> Outcome {
    let pairs = m.iter().enumerate().map(|(position, value)| Value::pair(m.key(position), value));
    collect_groups(host, m.sequence()?.len(), 2, pairs)
}

fn get(a: &Arguments) -> Outcome {
    let (m, key) = (a.at(0).sequence()?, a.at(1));
    key.check_key()?;
    if !matches!(m, Value::Map(_)) && matches!(key, Value::Real(_) | Value::Tuple(_)) {
        return Err(Failure::expected(&format!("a position in {}", m.kind_name()), key));
    }
    Ok(m.get(key).unwrap_or_else(|| a.at(2).clone()))
}

fn index(host: &mut dyn Host, xs: &Value, wanted: &Value) -> Outcome {
    let absent = || Failure::undefined(format!("{} is not in this sequence, so it has no index", wanted.brief()));
    if let Value::Range(range) = xs {
        return operate(Operator::Add, &range.offset_of(wanted).ok_or_else(absent)?, &Value::Int(1));
    }
    for (position, item) in reading(host, xs)?.enumerate() {
        if equal(&item?, wanted) {
            return Ok(xs.key(position));
        }
    }
    Err(absent())
}

fn places(host: &mut dyn Host, m: &Value, wanted: &Value) -> Outcome {
    let mut keys = vec![];
    for (position, item) in reading(host, m)?.enumerate() {
        if equal(&item?, wanted) {
            check_length(keys.len() + 1)?;
            keys.push(m.key(position));
        }
    }
    Ok(keys.into())
}

fn filled(m: &Value) -> Outcome {
    let items = m.items()?;
    restricted(m, (0..items.len()).filter(|&at| !matches!(items[at], Value::Blank)).collect())
}

/// The map of the items at these ascending positions, under the keys that they had.
pub(super) fn restricted(m: &Value, positions: Vec<usize>) -> Outcome {
    let values: Vec<_> = positions.iter().filter_map(|&at| m.item(at)).collect();
    let board = if let Value::Map(map) = m { map.board() } else { None };
    let keys = match board {
        Some(board) => Keys::Board(Arc::new(board.only(positions))),
        None => Keys::listed(positions.into_iter().map(|at| m.key(at)).collect())?,
    };
    Ok(Map::new(keys, values).into())
}

fn map(host: &mut dyn Host, xs: &Value, function: &Value) -> Outcome {
    if !matches!(function, Value::Function(_)) {
        return Err(Failure::expected("a function", function).help("the sequence comes first: `map(xs, x => x + 1)`"));
    }
    check_length(xs.sequence()?.len())?;
    let mut values = Vec::with_capacity(xs.len());
    for item in xs.iter() {
        pace(host, values.len())?;
        values.push(host.call(function, &[item])?);
    }
    match xs {
        Value::Map(_) | Value::Board(_) => Ok(Map::new(Keys::of(xs)?, values).into()),
        _ => Ok(values.into()),
    }
}
