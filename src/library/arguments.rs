//! Taking arguments apart, and walking sequences within the limits.

use super::entry::Arguments;
use super::host::Host;
use crate::limits;
use crate::value::{Failure, Kind, Outcome, Point, Triple, Value, check_nested_length};
use std::ops::Range;

pub(super) trait Given {
    /// The argument of a parameter that may be left out.
    fn given(&self, parameter: usize) -> Option<&Value>;

    /// The argument of a required parameter.
    #[inline]
    fn at(&self, parameter: usize) -> &Value {
        self.given(parameter).expect("`arrange` gives every required parameter an argument")
    }

    fn flag(&self, parameter: usize, default: bool) -> Outcome<bool> {
        self.given(parameter).map_or(Ok(default), Value::truth)
    }

    /// The argument of a parameter written `v = true`.
    fn or_true(&self, parameter: usize) -> &Value {
        self.given(parameter).unwrap_or(&Value::Bool(true))
    }
}

impl Given for Arguments {
    #[inline]
    fn given(&self, parameter: usize) -> Option<&Value> {
        self[parameter].as_ref()
    }
}

/// An integer that counts something, and is undefined below `least`. It saturates.
pub(super) fn size(value: &Value, least: usize) -> Outcome<usize> {
    match value.clamped_integer()? {
        size if size >= least as i64 => Ok(size.try_into().unwrap_or(usize::MAX)),
        _ => Err(Failure::undefined(format!("expected {least} or more, but found {}", value.brief()))),
    }
}

pub(super) fn sign(x: &Value) -> Outcome<i64> {
    if x.is_number() { Ok(x.cmp(&Value::Int(0)) as i64) } else { Err(Failure::expected("a number", x)) }
}

/// A cell or a step.
pub(super) fn point(value: &Value) -> Outcome<Point> {
    coordinates(value, "a row and a column, such as (1, 2)").map(Point::from)
}

/// A cell or a step of a cuboid.
pub(super) fn triple(value: &Value) -> Outcome<Triple> {
    coordinates(value, "a layer, a row and a column, such as (1, 2, 3)")
}

fn coordinates<const N: usize>(value: &Value, wanted: &str) -> Outcome<[i64; N]> {
    let unsuited = || Failure::expected(wanted, value);
    if value.kind() != Kind::Sequence || value.len() != N {
        return Err(unsuited());
    }
    let mut coordinates = [0; N];
    for (coordinate, part) in coordinates.iter_mut().zip(value.iter()) {
        *coordinate = part.clamped_integer().and_then(|_| part.as_i64().ok_or_else(unsuited))?;
    }
    Ok(coordinates)
}

/// Polls on some of the passes of a loop.
#[inline]
pub(super) fn pace(host: &mut dyn Host, pass: usize) -> Outcome<()> {
    const STRIDE: usize = 256;
    if pass % STRIDE == STRIDE - 1 { host.poll() } else { Ok(()) }
}

/// The value with its unknowns read.
#[inline]
pub(super) fn known(host: &mut dyn Host, value: Value) -> Outcome {
    if value.has_unknowns() { host.read(&value) } else { Ok(value) }
}

/// The positions of what must be a sequence, and one short enough to loop over.
#[inline]
pub(super) fn positions(sequence: &Value) -> Outcome<Range<usize>> {
    let length = sequence.finite_sequence()?.len();
    if length as u64 > limits::LOOP_PASSES {
        return Err(Failure::mistake(format!(
            "this sequence is too long to go through: the limit is {} items",
            limits::LOOP_PASSES
        )));
    }
    Ok(0..length)
}

/// The items of a sequence, each read only when it is reached.
#[inline]
pub(super) fn reading<'a>(host: &'a mut dyn Host, sequence: &'a Value) -> Outcome<impl Iterator<Item = Outcome> + 'a> {
    let stored = sequence.as_slice();
    Ok(positions(sequence)?.map(move |position| {
        pace(host, position)?;
        match stored.map(|items| &items[position]) {
            Some(&Value::Int(integer)) => Ok(Value::Int(integer)),
            Some(item @ &Value::Unknown(unknown)) => match host.read_integer(unknown) {
                Some(integer) => Ok(Value::Int(integer)),
                None => host.read(item),
            },
            // One operation on such a number may take as long as millions on small ones.
            Some(item @ (Value::Big(_) | Value::Fraction(_))) => host.poll().map(|()| item.clone()),
            Some(item) if item.has_unknowns() => host.read(item),
            Some(item) => Ok(item.clone()),
            None => Ok(sequence.item(position).expect("the position is below the length")),
        }
    }))
}

/// Collects a list of groups, each of `group_size` items, that is refused first if `count` of them are too many.
pub(super) fn collect_groups(
    host: &mut dyn Host,
    count: usize,
    group_size: usize,
    groups: impl Iterator<Item = Value>,
) -> Outcome {
    check_nested_length(count, group_size)?;
    let mut list = Vec::with_capacity(count);
    for group in groups {
        pace(host, list.len())?;
        list.push(group);
    }
    Ok(list.into())
}
