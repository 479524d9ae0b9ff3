//! Exact numbers whose parts fit a word, which need no allocation to work with.

use super::{Operator, Value, word_gcd};
use num_rational::BigRational;
use num_traits::ToPrimitive;
use std::cmp::Ordering;
use std::sync::Arc;

/// In its lowest terms, with a positive denominator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ratio {
    pub numerator: i64,
    pub denominator: i64,
}

impl Ratio {
    /// `None` if the result is undefined or its parts might not fit, and for `^` and `++`.
    #[inline]
    pub fn operate(self, operator: Operator, other: Self) -> Option<Self> {
        let (Self { numerator: p, denominator: q }, Self { numerator: r, denominator: s }) = (self, other);
        let across = || p.checked_mul(s).zip(r.checked_mul(q));
        let (over, under) = match operator {
            Operator::Add => (across().and_then(|(a, b)| a.checked_add(b))?, q.checked_mul(s)?),
            Operator::Subtract => (across().and_then(|(a, b)| a.checked_sub(b))?, q.checked_mul(s)?),
            Operator::Multiply => (p.checked_mul(r)?, q.checked_mul(s)?),
            Operator::Divide if r < 0 => (across()?.0.checked_neg()?, across()?.1.checked_neg()?),
            Operator::Divide if r > 0 => across()?,
            Operator::FloorDivide if r > 0 => (across().map(|(a, b)| a.div_euclid(b))?, 1),
            Operator::Remainder if r > 0 => (across().map(|(a, b)| a.rem_euclid(b))?, q.checked_mul(s)?),
            _ => return None,
        };
        // Halves and quarters are common, and need no division.
        if under & (under - 1) == 0 {
            let shift = (over | under).trailing_zeros();
            return Some(Self { numerator: over >> shift, denominator: under >> shift });
        }
        let divisor = word_gcd(over.unsigned_abs(), under.unsigned_abs()) as i64;
        Some(Self { numerator: over / divisor, denominator: under / divisor })
    }

    #[inline]
    pub fn order(self, other: Self) -> Ordering {
        let scaled = |one: Self, other: Self| i128::from(one.numerator) * i128::from(other.denominator);
        scaled(self, other).cmp(&scaled(other, self))
    }

    /// The nearest real, if one division gives it.
    #[inline]
    pub fn to_f64(self) -> Option<f64> {
        let is_exact = |part: i64| part.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
        (is_exact(self.numerator) && is_exact(self.denominator))
            .then(|| self.numerator as f64 / self.denominator as f64)
    }
}

impl Value {
    /// Truths count.
    #[inline]
    pub fn ratio(&self) -> Option<Ratio> {
        Some(match self {
            Self::Fraction(it) => Ratio { numerator: it.numer().to_i64()?, denominator: it.denom().to_i64()? },
            _ => Ratio { numerator: self.as_i64()?, denominator: 1 },
        })
    }
}

impl From<Ratio> for Value {
    fn from(Ratio { numerator, denominator }: Ratio) -> Self {
        if denominator == 1 {
            return Self::Int(numerator);
        }
        Self::Fraction(Arc::new(BigRational::new_raw(numerator.into(), denominator.into())))
    }
}
