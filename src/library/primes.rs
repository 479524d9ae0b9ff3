//! Primes and factoring, of integers of any size.

use super::arguments::pace;
use super::host::Host;
use super::roots::is_square;
use super::word_primes::{self, SMALL_PRIMES};
use crate::value::{Failure, Operator, Outcome, Value, check_length, check_nested_length, floor_root, operate};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

trait Natural: Integer + Clone + From<u8> {
    fn times(&self, other: &Self, modulus: &Self) -> Self {
        (self.clone() * other.clone()).mod_floor(modulus)
    }
}

impl<T: Integer + Clone + From<u8>> Natural for T {}

pub(super) fn up_to(host: &mut dyn Host, max: &Value) -> Outcome {
    let max = max.clamped_integer()?.max(1) as f64;
    // There are at least this many, by the prime number theorem.
    check_length((max / max.ln().max(1.0)) as usize)?;
    let primes = sieve(host, max as usize)?;
    check_length(primes.len())?;
    Ok(Value::list(primes.into_iter().map(Value::from)))
}

/// The primes up to `max`, by the sieve of Eratosthenes.
pub(super) fn sieve(host: &mut dyn Host, max: usize) -> Outcome<Vec<usize>> {
    let (mut composite, mut primes) = (vec![false; max + 1], vec![]);
    for n in 2..=max {
        if !composite[n] {
            host.poll()?;
            primes.push(n);
            (n.saturating_mul(n)..=max).step_by(n).for_each(|multiple| composite[multiple] = true);
        }
    }
    Ok(primes)
}

pub(super) fn is_prime(host: &mut dyn Host, n: &Value) -> Outcome<bool> {
    match n.clamped_integer()? {
        i64::MAX => {
            let big = n.integer()?;
            Ok(miller_rabin(host, big.magnitude())? && !is_square(n)? && strong_lucas(host, &big)?)
        }
        word => Ok(word_primes::is_prime(word)),
    }
}

/// What a method for small numbers makes of `n`, if it is one.
fn if_small(n: &Value, append: fn(i64, &mut Vec<i64>) -> Option<()>) -> Option<Vec<Value>> {
    let mut words = Vec::with_capacity(32);
    append(n.as_i64()?, &mut words)?;
    Some(words.into_iter().map(Value::Int).collect())
}

/// Ascending, with repeats.
pub(super) fn factors(host: &mut dyn Host, n: &Value) -> Outcome<Vec<Value>> {
    if n.clamped_integer()? < 1 {
        return Err(Failure::undefined("only a positive integer has factors and divisors"));
    }
    if let Some(primes) = if_small(n, word_primes::factors) {
        return Ok(primes);
    }
    let (mut primes, mut rest) = (vec![], operate(Operator::Add, n, &Value::Int(0))?);
    for prime in SMALL_PRIMES.map(|prime| Value::Int(prime.into())) {
        let times = divide_out(host, &mut rest, &prime)?;
        primes.extend(std::iter::repeat_n(prime, times));
    }
    let mut unsplit = vec![rest];
    while let Some(part) = unsplit.pop() {
        if is_prime(host, &part)? {
            primes.push(part);
        } else if part != Value::Int(1) {
            let divisor = proper_divisor(host, &part)?;
            unsplit.extend([operate(Operator::FloorDivide, &part, &divisor)?, divisor]);
        }
    }
    primes.sort();
    Ok(primes)
}

/// Divides a positive `n` by `divisor` as often as it goes, and says how often. It tries the divisor's square next, so
/// a high power takes few steps.
fn divide_out(host: &mut dyn Host, n: &mut Value, divisor: &Value) -> Outcome<usize> {
    if !divide_once(n, divisor)? {
        return Ok(0);
    }
    host.poll()?;
    let square = if *divisor < *n { operate(Operator::Multiply, divisor, divisor).ok() } else { None };
    let squares = square.map_or(Ok(0), |square| divide_out(host, n, &square))?;
    Ok(1 + 2 * squares + usize::from(divide_once(n, divisor)?))
}

fn divide_once(n: &mut Value, divisor: &Value) -> Outcome<bool> {
    let divides = operate(Operator::Remainder, n, divisor)? == Value::Int(0);
    if divides {
        *n = operate(Operator::FloorDivide, n, divisor)?;
    }
    Ok(divides)
}

pub(super) fn divisors(host: &mut dyn Host, n: &Value) -> Outcome {
    if let Some(divisors) = if_small(n, word_primes::divisors) {
        return Ok(divisors.into());
    }
    let factors = factors(host, n)?;
    let powers = factors.chunk_by(|a, b| a == b);
    let count = powers.clone().fold(1, |count: usize, power| count.saturating_mul(power.len() + 1));
    check_nested_length(count, (n.integer()?.bits() / 64) as usize)?;
    let mut divisors = vec![Value::Int(1)];
    for power in powers {
        for at in 0..divisors.len() * power.len() {
            pace(host, at)?;
            divisors.push(operate(Operator::Multiply, &divisors[at], &power[0])?);
        }
    }
    divisors.sort_unstable();
    Ok(divisors.into())
}

/// Of a composite number.
fn proper_divisor(host: &mut dyn Host, n: &Value) -> Outcome {
    let big = n.integer()?;
    if is_square(n)? {
        return Ok(floor_root(&big, 2).into());
    }
    match big.to_u64() {
        Some(word) => Ok((rho(host, &u128::from(word))? as u64).into()),
        None => Ok(BigInt::from(rho::<BigUint>(host, big.magnitude())?).into()),
    }
}

/// Whether a large `n` is a strong probable prime to each small prime as a base.
fn miller_rabin(host: &mut dyn Host, n: &BigUint) -> Outcome<bool> {
    if SMALL_PRIMES.iter().any(|&prime| (n % prime).is_zero()) {
        return Ok(false);
    }
    let minus_one = n - 1u8;
    let (odd, twos) = split_twos(host, minus_one.clone())?;
    'bases: for base in SMALL_PRIMES {
        let mut x = modular_power(host, BigUint::from(base), odd.clone(), n)?;
        if x.is_one() {
            continue;
        }
        for _ in 0..twos {
            if x == minus_one {
                continue 'bases;
            }
            host.poll()?;
            x = x.times(&x, n);
        }
        return Ok(false);
    }
    Ok(true)
}

/// The odd part of a positive number, and how often 2 divides it.
fn split_twos<T: Natural>(host: &mut dyn Host, mut n: T) -> Outcome<(T, usize)> {
    let mut twos = 0;
    while n.is_even() {
        pace(host, twos)?;
        (n, twos) = (n / T::from(2), twos + 1);
    }
    Ok((n, twos))
}

fn modular_power<T: Natural>(host: &mut dyn Host, mut base: T, mut exponent: T, modulus: &T) -> Outcome<T> {
    let mut result = T::one();
    while !exponent.is_zero() {
        host.poll()?;
        if exponent.is_odd() {
            result = result.times(&base, modulus);
        }
        (base, exponent) = (base.times(&base, modulus), exponent / T::from(2));
    }
    Ok(result)
}

/// The strong Lucas test with Selfridge's parameters, for a large odd `n` that is no square.
fn strong_lucas(host: &mut dyn Host, n: &BigInt) -> Outcome<bool> {
    let mut d: i64 = 5;
    while jacobi(d.into(), n.clone()) != -1 {
        d = -d - 2 * d.signum();
    }
    let q = (1 - d) / 4;
    let halve = |x: BigInt| (if x.is_odd() { x + n } else { x } / 2u8).mod_floor(n);
    let doubled = |v: &BigInt, q_power: &BigInt| ((v * v - q_power * 2u8).mod_floor(n), q_power.times(q_power, n));
    let (odd, twos) = split_twos(host, n + 1u8)?;
    let (mut u, mut v, mut q_power) = (BigInt::zero(), BigInt::from(2), BigInt::one());
    for bit in (0..odd.bits()).rev() {
        host.poll()?;
        u = u.times(&v, n);
        (v, q_power) = doubled(&v, &q_power);
        if odd.bit(bit) {
            (u, v, q_power) = (halve(&u + &v), halve(&u * d + &v), (q_power * q).mod_floor(n));
        }
    }
    for _ in 0..twos {
        if u.is_zero() || v.is_zero() {
            return Ok(true);
        }
        host.poll()?;
        (v, q_power) = doubled(&v, &q_power);
    }
    Ok(false)
}

/// The Jacobi symbol, for a positive odd `n`.
fn jacobi(mut a: BigInt, mut n: BigInt) -> i8 {
    let mut symbol = 1;
    a = a.mod_floor(&n);
    while let Some(twos) = a.trailing_zeros() {
        a >>= twos;
        let is_three_or_five_mod_eight = n.bit(1) != n.bit(2);
        if (twos % 2 == 1 && is_three_or_five_mod_eight) != (a.bit(1) && n.bit(1)) {
            symbol = -symbol;
        }
        (a, n) = (&n % &a, a);
    }
    if n.is_one() { symbol } else { 0 }
}

/// Pollard's rho method: a proper divisor of an odd composite number.
fn rho<T: Natural>(host: &mut dyn Host, n: &T) -> Outcome<T> {
    let (mut increment, mut batch) = (T::one(), 64);
    loop {
        let next = |x: &T| (x.times(x, n) + increment.clone()).mod_floor(n);
        let (mut slow, mut fast, mut divisor) = (T::from(2), T::from(2), T::one());
        while divisor.is_one() {
            host.poll()?;
            let mut product = T::one();
            for _ in 0..batch {
                (slow, fast) = (next(&slow), next(&next(&fast)));
                product = product.times(&(fast.clone() + n.clone() - slow.clone()).mod_floor(n), n);
            }
            divisor = product.gcd(n);
        }
        if divisor != *n {
            return Ok(divisor);
        }
        // Every factor turned up in one batch, so take smaller ones.
        (increment, batch) = (increment + T::one(), (batch / 8).max(1));
    }
}
