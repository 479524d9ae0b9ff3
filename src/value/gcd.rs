//! Greatest common divisors.
//!
//! `num-bigint` has only the binary method, which takes a pass over both numbers for every bit.

use super::{Failure, Outcome};
use crate::limits;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// Few enough that the sums in [`quotient_steps`] fit an `i128`.
const LEADING_BITS: u64 = 125;

/// Lehmer's method: works out many of Euclid's steps from the leading bits alone, and then takes them all at once.
pub fn big_gcd(a: &BigInt, b: &BigInt) -> Outcome<BigInt> {
    let (mut large, mut small) = if a.magnitude() >= b.magnitude() { (a.abs(), b.abs()) } else { (b.abs(), a.abs()) };
    if small.bits() > limits::GCD_BITS {
        (large, small) = (small.clone(), large % small);
        if small.bits() > limits::GCD_BITS {
            return Err(Failure::mistake(format!(
                "these numbers are too large to search for a common divisor: the limit is {} bits",
                limits::GCD_BITS
            )));
        }
    }
    while !small.is_zero() {
        let dropped = large.bits().saturating_sub(LEADING_BITS);
        let [x, y] = [&large, &small].map(|number| (number >> dropped).to_i128().expect("only the leading bits"));
        if dropped == 0 {
            return Ok(x.gcd(&y).into());
        }
        (large, small) = match quotient_steps(x, y) {
            [_, 0, _, _] => (small.clone(), large % small),
            [p, q, r, s] => (&large * p + &small * q, large * r + small * s),
        };
    }
    Ok(large)
}

/// The matrix of the steps whose quotients do not depend on the bits that were dropped.
fn quotient_steps(mut x: i128, mut y: i128) -> [i128; 4] {
    let [mut p, mut q, mut r, mut s] = [1, 0, 0, 1];
    while y + r != 0 && y + s != 0 && (x + p) / (y + r) == (x + q) / (y + s) {
        let quotient = (x + p) / (y + r);
        [p, q, r, s] = [r, s, p - quotient * r, q - quotient * s];
        (x, y) = (y, x - quotient * y);
    }
    [p, q, r, s]
}

/// The odd numbers below this have a table of their gcds.
const TABLED: u64 = 256;
const ODD: usize = TABLED as usize / 2;

/// By the halves of the two. An entry is that of the lesser and half their difference, made odd.
static ODD_GCDS: [[u8; ODD]; ODD] = {
    let (mut table, mut at) = ([[0; ODD]; ODD], 0);
    while at < ODD * ODD {
        let (large, small) = (at / ODD, at % ODD);
        if small == large {
            table[large][small] = 2 * small as u8 + 1;
        } else if small < large {
            let gcd = table[small][(large - small) >> (large - small).trailing_zeros() >> 1];
            (table[large][small], table[small][large]) = (gcd, gcd);
        }
        at += 1;
    }
    table
};

/// One of Euclid's steps, which settles operands of unlike sizes, and then the binary method down to the table.
#[inline]
pub fn word_gcd(a: u64, b: u64) -> u64 {
    let (small, large) = (a.min(b), a.max(b));
    let rest = match large.checked_rem(small) {
        None => return large,
        Some(0) => return small,
        Some(rest) => rest,
    };
    let (mut x, mut y) = (small >> small.trailing_zeros(), rest >> rest.trailing_zeros());
    while x | y >= TABLED {
        if x == y {
            return x << (small | rest).trailing_zeros();
        }
        (x, y) = (x.min(y), x.abs_diff(y) >> (x ^ y).trailing_zeros());
    }
    u64::from(ODD_GCDS[x as usize / 2][y as usize / 2]) << (small | rest).trailing_zeros()
}
