//! Powers, roots and logarithms.

use super::number::division_by_zero;
use super::{Failure, Outcome, Value, check_bits, negate};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// `base ^ exponent`, exact when it can be.
pub fn power(base: &Value, exponent: &Value) -> Outcome {
    match (base, exponent) {
        (Value::Real(base), Value::Int(small)) if small.unsigned_abs() < 1 << 53 => {
            return Value::real(base.powf(*small as f64));
        }
        (Value::Real(base), Value::Fraction(_)) if *base >= 0.0 => return Value::real(base.powf(exponent.to_f64()?)),
        (_, Value::Real(_)) => return real_power(base, exponent),
        _ => {}
    }
    let (exact_base, exact_exponent) = (base.rational()?, exponent.rational()?);
    let (times, degree) = (exact_exponent.numer(), exact_exponent.denom());
    if exact_base.is_negative() {
        if degree.is_even() {
            return Err(Failure::undefined("a negative number has no even root"));
        }
        let magnitude = power(&negate(base)?, exponent)?;
        return if times.is_odd() { negate(&magnitude) } else { Ok(magnitude) };
    }
    if !matches!(base, Value::Real(_))
        && let Some(numerator) = exact_root(exact_base.numer(), degree)
        && let Some(denominator) = exact_root(exact_base.denom(), degree)
    {
        if numerator.is_zero() && times.is_negative() {
            return Err(division_by_zero());
        }
        let (p, q) = (whole_power(&numerator, times)?, whole_power(&denominator, times)?);
        return Ok(if times.is_negative() { BigRational::new_raw(q, p) } else { BigRational::new_raw(p, q) }.into());
    }
    real_power(base, exponent)
}

/// The natural logarithm, even of a number beyond the range of the reals. It is not finite below or at 0.
pub fn logarithm(number: &Value) -> Outcome<f64> {
    let nearest = number.to_f64()?;
    if nearest.is_normal() {
        return Ok(nearest.ln());
    }
    let exact = number.rational()?;
    Ok(big_logarithm(exact.numer()) - big_logarithm(exact.denom()))
}

fn big_logarithm(integer: &BigInt) -> f64 {
    let dropped = integer.bits().saturating_sub(64);
    (integer >> dropped).to_f64().map_or(f64::NAN, f64::ln) + dropped as f64 * std::f64::consts::LN_2
}

fn real_power(base: &Value, exponent: &Value) -> Outcome {
    let (nearest, exponent) = (base.to_f64()?, exponent.to_f64()?);
    if nearest.is_normal() || base.equal_i64() == Some(0) {
        Value::real(nearest.powf(exponent))
    } else {
        Value::real((logarithm(base)? * exponent).exp())
    }
}

/// Of a positive integer, by Newton's method from the root of its leading bits.
pub fn floor_root(integer: &BigInt, degree: u32) -> BigInt {
    let dropped = integer.bits() / u64::from(degree) / 2;
    let mut root = if dropped <= 16 {
        BigInt::from((big_logarithm(integer) / f64::from(degree)).exp() as u64 + 2)
    } else {
        (floor_root(&(integer >> (dropped * u64::from(degree))), degree) + 1) << dropped
    };
    loop {
        let next = (&root * (degree - 1) + integer / root.pow(degree - 1)) / degree;
        if next >= root {
            return root;
        }
        root = next;
    }
}

/// Of an integer that is not negative.
fn exact_root(integer: &BigInt, degree: &BigInt) -> Option<BigInt> {
    if degree.is_one() || integer.bits() <= 1 {
        return Some(integer.clone());
    }
    let degree = degree.to_u32().filter(|&degree| u64::from(degree) < integer.bits())?;
    Some(floor_root(integer, degree)).filter(|root| root.pow(degree) == *integer)
}

/// Raises an integer that is not negative to the magnitude of `times`.
fn whole_power(base: &BigInt, times: &BigInt) -> Outcome<BigInt> {
    if times.is_zero() {
        return Ok(BigInt::one());
    }
    if base.bits() <= 1 {
        return Ok(base.clone());
    }
    let times = times.magnitude().to_u32().unwrap_or(u32::MAX);
    check_bits((big_logarithm(base) / std::f64::consts::LN_2 * f64::from(times)) as u64)?;
    let result = base.pow(times);
    check_bits(result.bits())?;
    Ok(result)
}
