//! Tests for equality that only the rounding of reals decides.

use super::{Comparison, Failure, Outcome, Value};

/// Reals that are this close are taken to differ by rounding alone: a few dozen units in the last place, or what is
/// left when such reals are subtracted.
const RELATIVE: f64 = 1e-14;
const ABSOLUTE: f64 = 1e-12;

/// How far from a number another may be and still differ from it by rounding alone.
pub fn rounding_margin(number: f64) -> f64 {
    ABSOLUTE.max(RELATIVE * number.abs())
}

/// Whether two numbers, of which one is a real, are unequal but too close for that to be trusted.
pub fn differ_by_rounding(a: &Value, b: &Value) -> bool {
    if !(is_real(a) && b.is_number() || is_real(b) && a.is_number()) || a == b {
        return false;
    }
    let (Ok(x), Ok(y)) = (a.to_f64(), b.to_f64()) else { return false };
    (x - y).abs() <= rounding_margin(x.abs().min(y.abs()))
}

/// Refuses `==`, `!=` or `in` where it finds no equal, but would find one but for rounding.
#[inline]
pub fn check_rounding(comparison: Comparison, a: &Value, b: &Value) -> Outcome<()> {
    if is_real(a) || is_real(b) { check_reals(comparison, a, b) } else { Ok(()) }
}

fn check_reals(comparison: Comparison, a: &Value, b: &Value) -> Outcome<()> {
    let rival = match (comparison, a, b) {
        (Comparison::Equal | Comparison::NotEqual, ..) => Some(b.clone()).filter(|b| differ_by_rounding(a, b)),
        (Comparison::In | Comparison::NotIn, Value::Real(real), _) if !super::contains(b, a) => match b {
            Value::Range(range) => {
                let whole = Value::Real(real.round());
                range.offset_of(&whole).and_then(|at| range.item_at(&at)).filter(|item| differ_by_rounding(a, item))
            }
            _ => b.as_slice().unwrap_or_default().iter().find(|item| differ_by_rounding(a, item)).cloned(),
        },
        _ => None,
    };
    let Some(rival) = rival else { return Ok(()) };
    let failure =
        Failure::mistake(format!("{a} and {rival} are so close that rounding decides whether they are equal"));
    Err(failure.help("write `close(a, b)` to allow for rounding, or `close(a, b, 0)` to compare the reals as they are"))
}

#[inline]
fn is_real(value: &Value) -> bool {
    matches!(value, Value::Real(_))
}
