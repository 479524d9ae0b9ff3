//! Reals that fit a word: the zeros, and those with a magnitude between 2^-80 and 2^48, which need 7 bits of exponent.
//!
//! After the tag come the sign, the whole mantissa and the exponent. With `None`, the operator itself is asked.

use super::word::{REAL, Word};
use crate::value::Operator;
use std::cmp::Ordering;

/// The least exponent, in the bits of a real whose sign has been rotated to the bottom.
const LEAST: u64 = (1023 - 80) << 53;
/// The payloads below this are the zeros.
const ZEROS: u64 = 2;

impl Word {
    #[inline]
    pub fn real(real: f64) -> Option<Self> {
        let bits = real.to_bits().rotate_left(1);
        let payload = Some(bits.wrapping_sub(LEAST)).filter(|payload| (ZEROS..1 << 60).contains(payload));
        payload.or((bits < ZEROS).then_some(bits)).map(|payload| Self((payload << 4) as i64 | REAL))
    }

    /// Of a real.
    #[inline]
    pub fn real_value(self) -> f64 {
        let payload = self.0 as u64 >> 4;
        f64::from_bits(if payload < ZEROS { payload } else { payload + LEAST }.rotate_right(1))
    }

    /// The nearest real to any number but a truth.
    #[inline]
    pub fn to_f64(self) -> Option<f64> {
        if self.is_real() {
            Some(self.real_value())
        } else if let Some(integer) = self.as_integer() {
            Some(integer as f64)
        } else {
            self.as_ratio()?.to_f64()
        }
    }
}

/// Of two numbers, of which at least one is a real.
#[inline(always)]
fn nearest(a: Word, b: Word) -> Option<(f64, f64)> {
    (a.is_real() || b.is_real()).then_some(())?;
    Some((a.to_f64()?, b.to_f64()?))
}

/// What is undefined is not finite, and so fits no word.
#[inline(never)]
pub fn operate(operator: Operator, a: Word, b: Word) -> Option<Word> {
    let (x, y) = nearest(a, b)?;
    Word::real(match operator {
        Operator::Power if b.as_integer().is_some_and(|times| i32::try_from(times).is_ok()) => x.powf(y),
        Operator::Power | Operator::Join => return None,
        _ => operator.on_reals(x, y),
    })
}

/// Rounding keeps the order of numbers that it keeps apart.
#[inline(never)]
pub fn order(a: Word, b: Word) -> Option<Ordering> {
    let (x, y) = nearest(a, b)?;
    x.partial_cmp(&y).filter(|order| order.is_ne() || a.is_real() && b.is_real())
}

/// The result of a [`crate::library::Kernel::Real`].
#[inline(never)]
pub fn apply(function: fn(f64) -> f64, takes_exact: bool, a: Word) -> Option<Word> {
    Word::real(function(a.to_f64().filter(|_| takes_exact || a.is_real())?))
}
