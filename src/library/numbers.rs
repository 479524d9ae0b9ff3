//! Exact numbers.

use super::arguments::{Given, reading, sign, size};
use super::entry::{Arity, Entry, Topic, outline, whole};
use super::host::Host;
use super::roots::{is_cube, is_square, is_triangular, isqrt, word_is_cube, word_is_square, word_root};
use super::{Fold, Kernel, primes, word_primes};
use crate::value::{self, Failure, Kind, Operator, Outcome, Value, big_gcd, check_bits, logarithm, negate, operate};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use std::f64::consts::{E, LN_2};
use std::ops::Range;

const T: Topic = Topic("numbers");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("abs", &[whole("x")], |_, a| abs(a.at(0)))
        .kernel(Kernel::Integer(i64::checked_abs))
        .doc("The number without its sign.")
        .example("abs(-3) == 3"),
    T.function("sign", &[whole("x")], |_, a| sign(a.at(0)).map(Value::Int))
        .kernel(Kernel::Integer(|n| Some(n.signum())))
        .doc("-1 for a negative number, 0 for zero and 1 for a positive one.")
        .example("sign(-2 / 3) == -1"),
    T.function("floor", &[whole("x")], |_, a| rounded(a.at(0), BigRational::floor))
        .kernel(Kernel::Integer(Some))
        .doc("The greatest integer that is not above `x`.")
        .example("floor(-7 / 2) == -4"),
    T.function("ceil", &[whole("x")], |_, a| rounded(a.at(0), BigRational::ceil))
        .kernel(Kernel::Integer(Some))
        .doc("The least integer that is not below `x`.")
        .example("ceil(7 / 2) == 4"),
    T.function("round", &[whole("x")], |_, a| rounded(a.at(0), BigRational::round))
        .kernel(Kernel::Integer(Some))
        .doc("The nearest integer. Halves go away from 0.")
        .example("round(2.5) == 3"),
    T.function("isqrt", &[whole("n")], |_, a| isqrt(a.at(0)))
        .kernel(Kernel::Integer(word_root))
        .doc("The square root of an integer, rounded down.")
        .example("isqrt(24) == 4"),
    T.function("factorial", &[whole("n")], |host, a| factorial(host, a.at(0)))
        .kernel(Kernel::Integer(word_factorial))
        .doc("The product of the integers from 1 to `n`.")
        .example("factorial(5) == 120"),
    T.function("numerator", &[whole("x")], |_, a| part(a.at(0), BigRational::numer))
        .doc("The top of a fraction in its lowest terms, with its sign.")
        .example("numerator(6 / -4) == -3"),
    T.function("denominator", &[whole("x")], |_, a| part(a.at(0), BigRational::denom))
        .doc("The bottom of a fraction in its lowest terms. It is 1 for an integer.")
        .example("denominator(0.75) == 4"),
    T.function("gcd", &[outline("ns")], |host, a| reading(host, a.at(0))?.try_fold(Value::Int(0), |d, n| gcd(&d, &n?)))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Fold(Fold::From(0, word_gcd)))
        .doc("The greatest common divisor.")
        .example("gcd(12, 18) == 6"),
    T.function("lcm", &[outline("ns")], |host, a| reading(host, a.at(0))?.try_fold(Value::Int(1), |m, n| lcm(&m, &n?)))
        .arity(Arity::ItemsOrList)
        .kernel(Kernel::Fold(Fold::From(1, word_lcm)))
        .doc("The least common multiple.")
        .example("lcm(1..10) == 2520"),
    T.function("choose", &[whole("n"), whole("k")], |host, a| choose(host, a.at(0), a.at(1)))
        .doc("The number of ways to pick `k` things from `n`. It is 0 if `k` is outside `0..n`.")
        .example("choose(5, 2) == 10"),
    T.test("coprime", &[whole("a"), whole("b")], |_, a| Ok((gcd(a.at(0), a.at(1))? == Value::Int(1)).into()))
        .kernel(Kernel::Relation(|a, b| word_gcd(a, b) == Some(1)))
        .doc("Whether two integers share no divisor but 1.")
        .example("coprime(8, 9)"),
    T.test("divides", &[whole("d"), whole("n")], |_, a| divides(a.at(0), a.at(1)).map(Value::Bool))
        .kernel(Kernel::Relation(word_divides))
        .doc("Whether `n` is a multiple of `d`.")
        .example("divides(3, 12)"),
    T.function("primes", &[whole("max")], |host, a| primes::up_to(host, a.at(0)))
        .doc("The primes up to `max`, ascending.")
        .example("primes(11) == [2, 3, 5, 7, 11]"),
    T.function("divisors", &[whole("n")], |host, a| primes::divisors(host, a.at(0)))
        .kernel(Kernel::Expand { append: word_primes::divisors, takes_lists: false })
        .doc("The positive divisors of a positive integer, ascending.")
        .example("divisors(12) == [1, 2, 3, 4, 6, 12]"),
    T.function("factors", &[whole("n")], |host, a| primes::factors(host, a.at(0)).map(Value::from))
        .kernel(Kernel::Expand { append: word_primes::factors, takes_lists: false })
        .doc("The prime factors of a positive integer, ascending, with repeats.")
        .example("factors(60) == [2, 2, 3, 5]"),
    T.test("is_even", &[whole("n")], |_, a| integer_test(a.at(0), |n| divides(&Value::Int(2), n)))
        .kernel(Kernel::Test(|n| word_divides(2, n)))
        .doc("Whether `n` is an even integer.")
        .example("is_even(-4)"),
    T.test("is_odd", &[whole("n")], |_, a| integer_test(a.at(0), |n| Ok(!divides(&Value::Int(2), n)?)))
        .kernel(Kernel::Test(|n| !word_divides(2, n)))
        .doc("Whether `n` is an odd integer.")
        .example("is_odd(7) and not is_odd(1 / 2)"),
    T.test("is_prime", &[whole("n")], |host, a| integer_test(a.at(0), |n| primes::is_prime(host, n)))
        .kernel(Kernel::Test(word_primes::is_prime))
        .doc("Whether `n` is a prime. Above 10^24 this is the Baillie-PSW test, which has no known exception.")
        .example("is_prime(2^61 - 1)"),
    T.test("is_square", &[whole("n")], |_, a| integer_test(a.at(0), is_square))
        .kernel(Kernel::Test(word_is_square))
        .doc("Whether `n` is the square of an integer.")
        .example("is_square(49)"),
    T.test("is_cube", &[whole("n")], |_, a| integer_test(a.at(0), is_cube))
        .kernel(Kernel::Test(word_is_cube))
        .doc("Whether `n` is the cube of an integer.")
        .example("is_cube(27) and is_cube(-8)"),
    T.test("is_triangular", &[whole("n")], |_, a| integer_test(a.at(0), is_triangular))
        .doc("Whether `n` is one of 0, 1, 1 + 2, 1 + 2 + 3 and so on.")
        .example("is_triangular(10)"),
    T.test("is_integer", &[outline("v")], |_, a| Ok(matches!(a.at(0), Value::Int(_) | Value::Big(_)).into()))
        .kernel(Kernel::Test(|_| true))
        .doc("Whether a value of any kind is an integer.")
        .example("is_integer(6 / 3) and not is_integer(\"2\")"),
];

pub(super) fn abs(x: &Value) -> Outcome {
    if sign(x)? < 0 { negate(x) } else { operate(Operator::Add, x, &Value::Int(0)) }
}

fn rounded(x: &Value, round: fn(&BigRational) -> BigRational) -> Outcome {
    match x.equal_i64() {
        Some(integer) => Ok(Value::Int(integer)),
        None => Ok(round(&*x.rational()?).into()),
    }
}

fn part(x: &Value, part: fn(&BigRational) -> &BigInt) -> Outcome {
    if matches!(x, Value::Real(_)) {
        return Err(Failure::expected("an integer or a fraction", x));
    }
    Ok(part(&*x.rational()?).clone().into())
}

fn word_factorial(n: i64) -> Option<i64> {
    (1..=n).try_fold(1, i64::checked_mul).filter(|_| n >= 0)
}

fn factorial(host: &mut dyn Host, n: &Value) -> Outcome {
    let n = size(n, 0)?;
    check_bits((n as f64 * (n as f64 / E).log2()) as u64)?;
    Value::big(balanced_product(host, 0..n, &|at| BigInt::from(at + 1))?)
}

/// The product of the factors at some positions. Halving them keeps the two sides of each product alike in size.
fn balanced_product(host: &mut dyn Host, positions: Range<usize>, factor: &dyn Fn(usize) -> BigInt) -> Outcome<BigInt> {
    const FEW: usize = 16;
    if positions.len() <= FEW {
        return Ok(positions.map(factor).product());
    }
    let middle = positions.start.midpoint(positions.end);
    let low = balanced_product(host, positions.start..middle, factor)?;
    let high = balanced_product(host, middle..positions.end, factor)?;
    host.poll()?;
    Ok(low * high)
}

/// Cancels `k!` against the `k` factors of the numerator, one prime at a time, so that nothing large is divided.
fn choose(host: &mut dyn Host, n: &Value, k: &Value) -> Outcome {
    let (n, k) = (n.integer()?, k.integer()?);
    if k.is_negative() || k > n {
        return Ok(Value::Int(0));
    }
    let k = size(&(&*n - &*k).min(k.into_owned()).into(), 0)?;
    // The result is at least (n / k)^k.
    let ratio_bits = (logarithm(&n.as_ref().clone().into())? - (k as f64).ln()) / LN_2;
    check_bits((k as f64 * ratio_bits.max(1.0)) as u64)?;
    let first = &*n - k + 1u8;
    let mut factors: Vec<BigInt> = (0..k).map(|at| &first + at).collect();
    for prime in primes::sieve(host, k)? {
        host.poll()?;
        // Each power of the prime divides `k / power` of the numbers up to `k`, and at least as many of the factors.
        for power in
            std::iter::successors(Some(prime), |power| power.checked_mul(prime)).take_while(|&power| power <= k)
        {
            let offset = (-&first).mod_floor(&power.into()).to_usize().expect("it is less than the power");
            factors[offset..].iter_mut().step_by(power).take(k / power).for_each(|factor| *factor /= prime);
        }
    }
    Value::big(balanced_product(host, 0..k, &|at| factors[at].clone())?)
}

fn gcd(a: &Value, b: &Value) -> Outcome {
    match a.as_i64().zip(b.as_i64()).and_then(|(a, b)| word_gcd(a, b)) {
        Some(divisor) => Ok(Value::Int(divisor)),
        None => Ok(big_gcd(&*a.integer()?, &*b.integer()?)?.into()),
    }
}

fn word_gcd(a: i64, b: i64) -> Option<i64> {
    value::word_gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok()
}

fn word_lcm(a: i64, b: i64) -> Option<i64> {
    a.checked_div(word_gcd(a, b)?)?.checked_mul(b)?.checked_abs()
}

fn word_divides(d: i64, n: i64) -> bool {
    n.unsigned_abs().is_multiple_of(d.unsigned_abs())
}

fn lcm(a: &Value, b: &Value) -> Outcome {
    match gcd(a, b)? {
        zero @ Value::Int(0) => Ok(zero),
        divisor => abs(&operate(Operator::Multiply, &operate(Operator::FloorDivide, a, &divisor)?, b)?),
    }
}

fn divides(d: &Value, n: &Value) -> Outcome<bool> {
    if let (Some(d), Some(n)) = (d.as_i64(), n.as_i64()) {
        return Ok(word_divides(d, n));
    }
    let (d, n) = (d.integer()?, n.integer()?);
    Ok(n.is_zero() || (!d.is_zero() && n.is_multiple_of(&d)))
}

/// False for any single value that is no integer. A sequence here is surely a slip.
fn integer_test(n: &Value, test: impl FnOnce(&Value) -> Outcome<bool>) -> Outcome {
    match n {
        Value::Bool(_) | Value::Int(_) | Value::Big(_) => test(n).map(Value::Bool),
        _ if n.kind() < Kind::Sequence => Ok(Value::Bool(false)),
        _ => Err(Failure::expected("a number", n).help("to test each item, write `all(is_even(x) for x in xs)`")),
    }
}
