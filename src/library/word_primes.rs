//! Primes and factors of integers that fit a machine word.

/// As Miller-Rabin bases, these settle every number below 3 * 10^24.
pub(super) const SMALL_PRIMES: [u8; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
/// The square of the next prime.
const SETTLED_BY_DIVISION: u64 = 43 * 43;
/// Trial division is the quicker way to factor a number up to this.
const LARGEST_TRIED: i64 = 1 << 30;

/// An odd prime divides a number just if that times its inverse is at most this quotient (Granlund and Montgomery).
const INVERSES_AND_QUOTIENTS: [(u64, u64); SMALL_PRIMES.len() - 1] = {
    let (mut table, mut place) = ([(0, 0); SMALL_PRIMES.len() - 1], 0);
    while place < table.len() {
        let prime = SMALL_PRIMES[place + 1] as u64;
        table[place] = (inverse(prime), u64::MAX / prime);
        place += 1;
    }
    table
};

/// Of an odd number, modulo 2^64.
const fn inverse(n: u64) -> u64 {
    // Each of Newton's steps doubles the bits that are right.
    let (mut x, mut bits) = (n.wrapping_mul(3) ^ 2, 5);
    while bits < u64::BITS {
        (x, bits) = (x.wrapping_mul(2u64.wrapping_sub(n.wrapping_mul(x))), 2 * bits);
    }
    x
}

pub(super) fn is_prime(n: i64) -> bool {
    let Ok(n) = u64::try_from(n) else { return false };
    // One branch for all the trials is mispredicted less often than one for each.
    let trial = |any: bool, &(inverse, quotient): &(u64, u64)| any | (n.wrapping_mul(inverse) <= quotient);
    if INVERSES_AND_QUOTIENTS.iter().fold(n % 2 == 0 || n == 1, trial) {
        return u8::try_from(n).is_ok_and(|n| SMALL_PRIMES.contains(&n));
    }
    let bases: &[u8] = match n {
        ..SETTLED_BY_DIVISION => return true,
        SETTLED_BY_DIVISION..1_373_653 => &[2, 3],
        1_373_653..=0xFFFF_FFFF => &[2, 7, 61],
        _ => &SMALL_PRIMES,
    };
    let modulus = Montgomery::new(n);
    bases.iter().all(|&base| modulus.is_strong_probable_prime(base.into()))
}

/// Arithmetic modulo an odd number below 2^63, on residues that are scaled by 2^64.
struct Montgomery {
    n: u64,
    /// Of `n`, modulo 2^64.
    inverse: u64,
    one: u64,
}

impl Montgomery {
    fn new(n: u64) -> Self {
        Self { n, inverse: inverse(n), one: n.wrapping_neg() % n }
    }

    fn times(&self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let multiple = u128::from((product as u64).wrapping_mul(self.inverse)) * u128::from(self.n);
        let (difference, is_negative) = ((product >> 64) as u64).overflowing_sub((multiple >> 64) as u64);
        if is_negative { difference.wrapping_add(self.n) } else { difference }
    }

    fn is_strong_probable_prime(&self, base: u64) -> bool {
        let (twos, minus_one) = ((self.n - 1).trailing_zeros(), self.n - self.one);
        let mut square = (u128::from(base) * u128::from(self.one) % u128::from(self.n)) as u64;
        let (mut x, mut exponent) = (self.one, (self.n - 1) >> twos);
        while exponent != 0 {
            x = self.times(x, std::hint::select_unpredictable(exponent & 1 == 1, square, self.one));
            (square, exponent) = (self.times(square, square), exponent >> 1);
        }
        let mut squares = std::iter::successors(Some(x), |&x| Some(self.times(x, x))).take(twos as usize);
        x == self.one || squares.any(|x| x == minus_one)
    }
}

/// Appends the prime factors of a positive integer, ascending, if it is small enough.
pub(super) fn factors(n: i64, primes: &mut Vec<i64>) -> Option<()> {
    let mut rest = (1..=LARGEST_TRIED).contains(&n).then_some(n as u32)?;
    let mut divide_out = |rest: &mut u32, prime: u32| {
        while rest.is_multiple_of(prime) {
            primes.push(prime.into());
            *rest /= prime;
        }
    };
    for prime in SMALL_PRIMES {
        divide_out(&mut rest, prime.into());
    }
    // The other primes lie on either side of the multiples of 6.
    let mut low = 41;
    while rest > 1 && !is_prime(rest.into()) {
        while !rest.is_multiple_of(low) && !rest.is_multiple_of(low + 2) {
            low += 6;
        }
        divide_out(&mut rest, low);
        divide_out(&mut rest, low + 2);
    }
    primes.extend((rest > 1).then_some(i64::from(rest)));
    Some(())
}

/// Appends the divisors of a positive integer, ascending, if it is small enough.
pub fn divisors(n: i64, divisors: &mut Vec<i64>) -> Option<()> {
    let start = divisors.len();
    factors(n, divisors)?;
    let first = divisors.len();
    divisors.push(1);
    // A prime that is repeated multiplies only the divisors that it made last time.
    let mut latest = first;
    for place in start..first {
        let (prime, end) = (divisors[place], divisors.len());
        let is_repeated = place > start && divisors[place - 1] == prime;
        for at in if is_repeated { latest } else { first }..end {
            divisors.push(divisors[at] * prime);
        }
        latest = end;
    }
    divisors.drain(start..first);
    divisors[start..].sort_unstable();
    Some(())
}
