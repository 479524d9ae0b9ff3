//! The arithmetic operators, and `++`.

use super::number::division_by_zero;
use super::operator::Operator;
use super::{Failure, Outcome, Value, big_gcd, check_bits, check_length, check_text_bytes, power};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Signed;

/// The operands hold no unknowns, except that `Join` only moves their items.
#[inline]
pub fn operate(operator: Operator, a: &Value, b: &Value) -> Outcome {
    if let (Some(x), Some(y)) = (a.as_i64(), b.as_i64())
        && let Some(result) = operator.on_words(x, y)
    {
        return Ok(Value::Int(result));
    }
    on_anything(operator, a, b)
}

pub fn negate(value: &Value) -> Outcome {
    match value {
        Value::Real(real) => Ok(Value::Real(-real)),
        Value::Tuple(parts) => parts.iter().map(negate).collect::<Outcome<_>>().map(Value::Tuple),
        _ if value.is_number() => operate(Operator::Subtract, &Value::Int(0), value),
        _ => Err(Failure::mistake(format!("`-` needs a number, but found {}", value.described()))),
    }
}

impl Operator {
    /// The common case: the result is defined, and is an integer that fits.
    #[inline]
    pub fn on_words(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Power if b == 2 => a.checked_mul(a),
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            Operator::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
            Operator::Remainder => (b > 0).then(|| a.rem_euclid(b)),
            Operator::Power => a.checked_pow(b.try_into().ok()?),
            Operator::Join => None,
        }
    }

    /// It is not for `^` or `++`. The result is not finite where it is undefined.
    #[inline]
    pub fn on_reals(self, a: f64, b: f64) -> f64 {
        let remainder = || if a % b != 0.0 && (a < 0.0) != (b < 0.0) { a % b + b } else { a % b };
        match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            Operator::FloorDivide => ((a - remainder()) / b).round(),
            Operator::Remainder => remainder(),
            Operator::Power | Operator::Join => unreachable!("handled by the caller"),
        }
    }
}

fn on_anything(operator: Operator, a: &Value, b: &Value) -> Outcome {
    if operator == Operator::Join {
        return join(a, b);
    }
    if !a.is_number() || !b.is_number() {
        return pointwise(operator, a, b);
    }
    if operator == Operator::Power {
        return power(a, b);
    }
    if operator.divides() && b.equal_i64() == Some(0) {
        return Err(division_by_zero());
    }
    if matches!(a, Value::Real(_)) || matches!(b, Value::Real(_)) {
        return Value::real(operator.on_reals(a.to_f64()?, b.to_f64()?));
    }
    if let Some(result) = a.ratio().zip(b.ratio()).and_then(|(a, b)| a.operate(operator, b)) {
        return Ok(result.into());
    }
    if operator != Operator::Divide && !matches!(a, Value::Fraction(_)) && !matches!(b, Value::Fraction(_)) {
        return on_integers(operator, &*a.integer()?, &*b.integer()?);
    }
    on_fractions(operator, &*a.rational()?, &*b.rational()?)
}

fn on_integers(operator: Operator, a: &BigInt, b: &BigInt) -> Outcome {
    Value::big(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => {
            check_bits((a.bits() + b.bits()).saturating_sub(1))?;
            a * b
        }
        Operator::FloorDivide => a.div_floor(b),
        Operator::Remainder => a.mod_floor(b),
        Operator::Divide | Operator::Power | Operator::Join => unreachable!("handled by the caller"),
    })
}

/// Cancels before it multiplies, so that a small operand keeps every gcd cheap.
fn on_fractions(operator: Operator, a: &BigRational, b: &BigRational) -> Outcome {
    let (p, q, r, s) = (a.numer(), a.denom(), b.numer(), b.denom());
    let times = |r: &BigInt, s: &BigInt| {
        let (g, h) = (big_gcd(p, s)?, big_gcd(r, q)?);
        Outcome::Ok((p / &g * (r / &h), q / h * (s / g)))
    };
    let plus = |r: &BigInt| {
        let g = big_gcd(q, s)?;
        let sum = p * (s / &g) + r * (q / &g);
        let h = big_gcd(&sum, &g)?;
        Outcome::Ok((sum / &h, q / g * (s / h)))
    };
    let (numerator, denominator) = match operator {
        Operator::Add => plus(r),
        Operator::Subtract => plus(&-r),
        Operator::Multiply => times(r, s),
        Operator::Divide => times(&(s * r.signum()), &r.abs()),
        Operator::FloorDivide => return Value::big((p * s).div_floor(&(r * q))),
        Operator::Remainder => return Value::quotient((p * s).mod_floor(&(r * q)), q * s),
        Operator::Power | Operator::Join => unreachable!("handled by the caller"),
    }?;
    check_bits(numerator.bits().max(denominator.bits()))?;
    Ok(BigRational::new_raw(numerator, denominator).into())
}

fn pointwise(operator: Operator, a: &Value, b: &Value) -> Outcome {
    let parts: Outcome<_> = match (operator, a, b) {
        (Operator::Add | Operator::Subtract, Value::Tuple(xs), Value::Tuple(ys)) if xs.len() == ys.len() => {
            if let ([x1, x2], [y1, y2]) = (&**xs, &**ys) {
                return Ok(Value::pair(operate(operator, x1, y1)?, operate(operator, x2, y2)?));
            }
            xs.iter().zip(ys.iter()).map(|(x, y)| operate(operator, x, y)).collect()
        }
        (Operator::Multiply, Value::Tuple(xs), factor) | (Operator::Multiply, factor, Value::Tuple(xs))
            if factor.is_number() =>
        {
            xs.iter().map(|x| operate(operator, x, factor)).collect()
        }
        _ => Err(unsuited(operator, a, b)),
    };
    parts.map(Value::Tuple)
}

fn join(a: &Value, b: &Value) -> Outcome {
    if let (Value::Text(a), Value::Text(b)) = (a, b) {
        check_text_bytes(a.as_bytes().len() + b.as_bytes().len())?;
        return Ok([a.as_str(), b.as_str()].concat().into());
    }
    if !a.is_sequence() || !b.is_sequence() {
        return Err(unsuited(Operator::Join, a, b));
    }
    check_length(a.len().saturating_add(b.len()))?;
    Value::list(a.iter().chain(b.iter())).within_limits()
}

#[cold]
fn unsuited(operator: Operator, a: &Value, b: &Value) -> Failure {
    let failure =
        Failure::mistake(format!("`{}` cannot combine {} with {}", operator.symbol(), a.described(), b.described()));
    let either = |test: fn(&Value) -> bool| test(a) || test(b);
    failure.help(match (operator, a, b) {
        (Operator::Add | Operator::Subtract, Value::Tuple(_), Value::Tuple(_)) => {
            "the tuples must have the same length"
        }
        (Operator::Add, ..) if a.is_sequence() && b.is_sequence() => "`++` joins texts and lists",
        (Operator::Add | Operator::Join, ..) if either(|v| matches!(v, Value::Text(_))) => {
            "to put a value into a text, write f\"total: {x}\""
        }
        (Operator::Join, ..) => "`++` joins two sequences: to add one item, write `xs ++ [x]`",
        _ if either(|v| matches!(v, Value::Blank)) => "test for `blank` first, or leave blanks out with `filled(m)`",
        _ if either(|v| matches!(v, Value::Member(_))) => "`ord(x)` is a member's position in its enum",
        _ if either(|v| matches!(v, Value::Function(_))) => "call the function, with its arguments in round brackets",
        _ if either(|v| matches!(v, Value::Tuple(_))) => "tuples take `+` and `-` with a tuple, and `*` with a number",
        _ if either(|v| matches!(v, Value::Text(_))) => "`calculate(s)` is the number that a text spells",
        _ => "arithmetic works on one number at a time: use `sum(xs)`, or `[x + 1 for x in xs]`",
    })
}
