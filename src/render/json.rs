//! JSON text. It is written directly, because a `serde_json::Value` cannot hold an integer of any size.

use super::groups::{decoder, filled, visible};
use super::layout::nesting;
use crate::eval::{Puzzle, deeper};
use crate::limits;
use crate::solve::Solution;
use crate::solve::plan::Plan;
use crate::value::{Map, Value};
use rustc_hash::FxHashSet;
use std::fmt::{Display, Write};

/// An unknown that is called `best` keeps that key, as it shadows the figure in a spec.
pub fn solution(puzzle: &Puzzle, solution: &Solution) -> String {
    let mut fields = match solution.answer {
        Some(answer) => vec![("answer", value(answer))],
        None => named(puzzle, &decoder(puzzle, solution.codes)),
    };
    let best = solution.best.filter(|_| fields.iter().all(|field| field.0 != "best"));
    fields.extend(best.map(|best| ("best", value(best))));
    object(fields)
}

/// An object keyed by the visible names, with any value in place of each unknown.
pub fn unknowns(puzzle: &Puzzle, value_of: &dyn Fn(u32) -> Value) -> String {
    object(named(puzzle, value_of))
}

fn named<'a>(puzzle: &'a Puzzle, value_of: &dyn Fn(u32) -> Value) -> Vec<(&'a str, String)> {
    visible(puzzle).map(|group| (group.name.as_str(), value(&filled(group, value_of)))).collect()
}

pub fn plan(plan: &Plan) -> String {
    object([("cost", plan.cost.to_string()), ("moves", array(plan.labels.iter().map(value)))])
}

pub fn value(value: &Value) -> String {
    let mut out = String::new();
    write_value(value, &mut out);
    out
}

/// JSON would allow the control characters from U+007F up to stand as they are, but a terminal obeys them.
pub fn string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    if !quoted.contains(char::is_control) {
        return quoted;
    }
    quoted.chars().map(|c| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

/// Takes items that are already JSON.
pub fn array(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut out = String::new();
    write_between("[", items, "]", &mut out, |item, out| _ = write!(out, "{item}"));
    out
}

/// Takes names, and values that are already JSON.
pub fn object(fields: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>) -> String {
    let mut out = String::new();
    write_between("{", fields, "}", &mut out, |(name, item), out| _ = write!(out, "{}: {item}", string(name.as_ref())));
    out
}

fn write_value(value: &Value, out: &mut String) {
    match value {
        Value::Blank => out.push_str("null"),
        Value::Bool(_) | Value::Int(_) | Value::Big(_) | Value::Real(_) => _ = write!(out, "{value}"),
        Value::Map(map) => deeper(|| write_map(map, out)),
        Value::Picture(layers) => write_array(layers, out),
        Value::Tuple(_) | Value::List(_) | Value::Range(_) | Value::Board(_) if value.len() <= limits::LIST_LENGTH => {
            deeper(|| write_between("[", value.iter(), "]", out, |item, out| write_value(&item, out)));
        }
        Value::Collection(collection) if collection.check_listable().is_ok() => {
            deeper(|| write_between("[", collection.members(), "]", out, |item, out| write_value(&item, out)));
        }
        // A range or a collection too long for a list is one of these.
        _ => out.push_str(&string(&value.to_string())),
    }
}

fn write_array(items: &[Value], out: &mut String) {
    write_between("[", items, "]", out, write_value);
}

/// `within` has the length of each item, then of each of its items, and so on.
fn write_nested(values: &[Value], within: &[usize], out: &mut String) {
    let [_, rest @ ..] = within else { return write_array(values, out) };
    write_between("[", values.chunks(within.iter().product()), "]", out, |part, out| write_nested(part, rest, out));
}

fn write_map(map: &Map, out: &mut String) {
    if let Some(lengths) = nesting(map) {
        write_nested(map.values(), &lengths[1..], out);
    } else if are_names(map.keys().as_slice()) {
        write_between("{", map.iter(), "}", out, |(key, item), out| {
            write_value(key, out);
            out.push_str(": ");
            write_value(item, out);
        });
    } else {
        write_between("[", map.iter(), "]", out, |(key, item), out| write_array(&[key.clone(), item.clone()], out));
    }
}

/// Whether the keys are texts or members, no two spelt alike.
fn are_names(keys: &[Value]) -> bool {
    let mut seen = FxHashSet::default();
    keys.iter().all(|key| match key {
        Value::Text(text) => seen.insert(text.as_str()),
        Value::Member(member) => seen.insert(member.name()),
        _ => false,
    })
}

fn write_between<T>(
    open: &str,
    items: impl IntoIterator<Item = T>,
    close: &str,
    out: &mut String,
    write: impl Fn(T, &mut String),
) {
    out.push_str(open);
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push_str(", ");
        }
        write(item, out);
    }
    out.push_str(close);
}
