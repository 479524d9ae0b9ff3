//! What it costs to keep a value.

use crate::value::Value;

/// Roughly the words or items that a value holds. Its first item is taken to be like the rest.
#[inline]
pub fn weight(value: &Value) -> usize {
    match value {
        Value::Big(integer) => integer.bits() as usize / 64,
        Value::Fraction(fraction) => (fraction.numer().bits() + fraction.denom().bits()) as usize / 64,
        Value::Text(text) => text.as_bytes().len() / size_of::<Value>(),
        Value::Board(board) => board.len(),
        _ => match value.as_slice() {
            Some(items @ [first, ..]) => items.len() * (1 + first.as_slice().map_or(0, <[Value]>::len)),
            _ => 0,
        },
    }
}
