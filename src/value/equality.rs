//! Equality as the language sees it.

use super::{Kind, Value};

/// The language's `==` as it works inside sequences, where nothing is a slip.
#[inline]
pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        _ if a.kind() == Kind::Sequence && b.kind() == Kind::Sequence => equal_sequences(a, b),
        _ => a == b,
    }
}

fn equal_sequences(a: &Value, b: &Value) -> bool {
    if let (Value::Collection(a), Value::Collection(b)) = (a, b)
        && a.is(b)
    {
        return true;
    }
    if a.len() != b.len() {
        return false;
    }
    match (a, b) {
        (Value::Range(_), Value::Range(_)) => a == b,
        (Value::Map(a), Value::Map(b)) if !a.keys().is(b.keys()) => {
            a.keys().ascending().eq(b.keys().ascending())
                && a.values_by_key().zip(b.values_by_key()).all(|(x, y)| equal(x, y))
        }
        _ => match (a.as_slice(), b.as_slice()) {
            (Some(xs), Some(ys)) => xs.iter().zip(ys).all(|(x, y)| equal(x, y)),
            _ => a.iter().zip(b.iter()).all(|(x, y)| equal(&x, &y)),
        },
    }
}
