//! A part that only asks its variables to differ has as many solutions as the permanent of its matrix of domains.
//! Glynn's formula gives that in a time that depends only on the number of values, and in no memory.

use super::machine::Quota;
use super::meter::{Meter, Metered};
use super::problem::{Part, Problem};
use crate::model::IntSet;
use num_bigint::BigUint;

/// The sum is at most `n! * 2^(n - 1)`, which up to here fits 128 bits.
const MOST_VALUES: usize = 28;
/// Sums are bytes, eight to a word, with this added so that no borrow passes between them.
const BIAS: u8 = 64;
const EACH_BYTE: u64 = u64::MAX / 0xFF;
const TERMS_AT_ONCE: u64 = 1 << 12;
const TERMS_PER_TICK: u64 = 2;
/// A sweep is likely to be the slower once a layer has one key for this many terms.
const TERMS_PER_KEY: u64 = 1 << 12;

/// A byte for each column.
type Row = [u64; 4];

pub struct Permanent {
    /// Twice the entries. Rows of ones make the matrix square.
    rows: Vec<Row>,
    filling_rows: usize,
    /// The signs of the rows run through a Gray code. This many terms are in `total`.
    done: u64,
    /// The signed sum of each column in the next term. It is 1 beyond the last column.
    sums: Row,
    total: u128,
}

fn row(byte: impl Fn(usize) -> u8) -> Row {
    std::array::from_fn(|word| u64::from_le_bytes(std::array::from_fn(|at| byte(8 * word + at))))
}

/// Of the sums in a word.
#[inline]
fn product(word: u64) -> i128 {
    let sum = |at: u32| i64::from((word >> (8 * at)) as u8) - i64::from(BIAS);
    ((sum(0) * sum(1)) * (sum(2) * sum(3)) * ((sum(4) * sum(5)) * (sum(6) * sum(7)))).into()
}

/// Has a bit set if one of the sums in a word is 0.
#[inline]
fn zeros(word: u64) -> u64 {
    let marked = word ^ (EACH_BYTE * u64::from(BIAS));
    marked.wrapping_sub(EACH_BYTE) & (EACH_BYTE << 7)
}

impl Permanent {
    pub fn of(problem: &Problem, part: &Part) -> Option<Self> {
        let &[(number, _)] = &part.constraints[..] else { return None };
        let vars = Quota::of(problem, &problem.model.constraints[number]).filter(|quota| quota.times.is_none())?.vars;
        let values = IntSet::from_runs(vars.iter().flat_map(|&var| problem.domain(var).runs()).copied().collect());
        if !(vars.len() as u64..=MOST_VALUES as u64).contains(&values.len()) {
            return None;
        }
        let size = values.len() as usize;
        let entry = |at: usize, column: usize| {
            let allows = |value| vars.get(at).is_none_or(|&var| problem.domain(var).contains(value));
            u8::from(values.nth(column as u64).is_some_and(allows))
        };
        let rows = (0..size).map(|at| row(|column| 2 * entry(at, column))).collect();
        let sums = row(|column| BIAS + if column < size { (0..size).map(|at| entry(at, column)).sum() } else { 1 });
        Some(Self { rows, filling_rows: size - vars.len(), done: 0, sums, total: 0 })
    }

    fn terms(&self) -> u64 {
        1 << (self.rows.len() - 1)
    }

    pub fn beats_sweep(&self, keys: usize) -> bool {
        keys as u64 > self.terms() / TERMS_PER_KEY
    }

    /// Goes on from where it was broken off.
    pub fn count(&mut self, meter: &mut Meter) -> Metered<BigUint> {
        while self.done < self.terms() {
            let end = self.terms().min(self.done + TERMS_AT_ONCE);
            meter.spend((end - self.done) / TERMS_PER_TICK)?;
            self.add_terms(end);
        }
        let orders: u128 = (1..=self.filling_rows as u128).product();
        Ok((self.total / u128::from(self.terms()) / orders).into())
    }

    fn add_terms(&mut self, end: u64) {
        let (mut sums, mut total) = (self.sums, self.total);
        for term in self.done..end {
            let [a, b, c, d] = sums;
            if zeros(a) | zeros(b) | zeros(c) | zeros(d) == 0 {
                let product = (product(a) * product(b)).wrapping_mul(product(c) * product(d));
                total = total.wrapping_add_signed(if term % 2 == 0 { product } else { product.wrapping_neg() });
            }
            let flipped = (term + 1).trailing_zeros();
            let [w, x, y, z] = self.rows[flipped as usize];
            sums = if (term + 1) >> flipped & 2 == 0 {
                [a - w, b - x, c - y, d - z]
            } else {
                [a + w, b + x, c + y, d + z]
            };
        }
        (self.sums, self.total, self.done) = (sums, total, end);
    }
}
