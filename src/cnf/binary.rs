//! Arithmetic on numbers in binary, for values too many to list.

use super::{Bit, Encoder, Formula, Integer, Ladder};
use crate::model::Var;
use std::collections::VecDeque;

/// `constant + Σ weight * (1 if the bit holds)`.
#[derive(Default)]
pub struct BitSum {
    pub constant: i128,
    pub terms: Vec<(i128, Bit)>,
}

impl BitSum {
    pub fn add(&mut self, weight: i128, other: &Self) {
        self.constant += weight * other.constant;
        self.terms.extend(other.terms.iter().map(|term| (weight * term.0, term.1)));
    }

    fn of_digits(base: i64, digits: &[Bit]) -> Self {
        Self { constant: base.into(), terms: (0..).zip(digits).map(|(place, &digit)| (1 << place, digit)).collect() }
    }
}

impl Formula {
    /// Whether a number, lowest digit first, is at most the limit.
    pub fn at_most(&mut self, digits: &[Bit], limit: i128) -> Bit {
        if !fits(limit, digits) {
            return Bit::constant(limit >= 0);
        }
        digits.iter().enumerate().fold(Bit::TRUE, |lower_digits_pass, (place, &digit)| {
            let either = [!digit, lower_digits_pass];
            if digit_of(limit, place) { self.or(either) } else { self.and(either) }
        })
    }

    /// Whether `base` plus a number lies in one of the ascending runs. This is a decision diagram from the highest
    /// digit down, so a regular set, such as the multiples of something, takes few gates however many runs it has.
    pub fn within(&mut self, base: i128, digits: &[Bit], runs: &[(i64, i64)]) -> Bit {
        let last = base + (1 << digits.len()) - 1;
        let runs = &runs[..runs.partition_point(|run| i128::from(run.0) <= last)];
        let runs = &runs[runs.partition_point(|run| i128::from(run.1) < base)..];
        let Some(&(min, max)) = runs.first() else { return Bit::FALSE };
        let is_covered = i128::from(min) <= base && last <= i128::from(max);
        let Some((&top, lower)) = digits.split_last().filter(|_| !is_covered) else { return Bit::TRUE };
        let (low, high) = (self.within(base, lower, runs), self.within(base + (1 << lower.len()), lower, runs));
        match (low, high) {
            _ if low == high => low,
            (Bit::TRUE, _) => self.or([!top, high]),
            (_, Bit::TRUE) => self.or([top, low]),
            _ => {
                let halves = [self.and([!top, low]), self.and([top, high])];
                self.or(halves)
            }
        }
    }

    pub fn equals(&mut self, digits: &[Bit], value: i128) -> Bit {
        if !fits(value, digits) {
            return Bit::FALSE;
        }
        self.and(digits.iter().enumerate().map(|(place, digit)| digit.negated_if(!digit_of(value, place))))
    }

    /// The sum as a constant and the digits of a number to add to it, by full adders on each column in turn.
    pub fn add_up(&mut self, sum: &BitSum) -> (i128, Vec<Bit>) {
        let mut base = sum.constant;
        let mut columns: VecDeque<VecDeque<Bit>> = VecDeque::new();
        for &(weight, bit) in &sum.terms {
            base += weight.min(0);
            let (weight, bit) = (weight.abs(), self.fold(bit.negated_if(weight < 0)));
            if bit == Bit::TRUE {
                base += weight;
            } else if bit != Bit::FALSE {
                let width = (i128::BITS - weight.leading_zeros()) as usize;
                columns.resize(columns.len().max(width), VecDeque::new());
                (0..width).filter(|&place| digit_of(weight, place)).for_each(|place| columns[place].push_back(bit));
            }
        }
        let mut digits = vec![];
        while let Some(mut column) = columns.pop_front() {
            while let Some(a) = column.pop_front() {
                let Some(b) = column.pop_front() else {
                    column.push_back(a);
                    break;
                };
                let half = self.xor(a, b);
                let (digit, carry) = match column.pop_front() {
                    Some(c) => (self.xor(half, c), self.majority(a, b, c)),
                    None => (half, self.and([a, b])),
                };
                column.push_back(digit);
                columns.resize(columns.len().max(1), VecDeque::new());
                columns[0].push_back(carry);
            }
            digits.push(column.pop_front().unwrap_or(Bit::FALSE));
        }
        (base, digits)
    }

    pub fn sum_at_most(&mut self, sum: &BitSum, limit: i64) -> Bit {
        let (base, digits) = self.add_up(sum);
        self.at_most(&digits, i128::from(limit) - base)
    }

    pub fn sum_equals(&mut self, sum: &BitSum, total: i64) -> Bit {
        let (base, digits) = self.add_up(sum);
        self.equals(&digits, i128::from(total) - base)
    }

    /// A ladder's value in binary.
    pub fn spell(&mut self, ladder: &Ladder) -> BitSum {
        let exactly = |at: usize| {
            let higher = ladder.rungs.get(at + 1).map_or(Bit::FALSE, |rung| rung.1);
            (ladder.rungs[at].0, self.and([ladder.rungs[at].1, !higher]))
        };
        let choices: Vec<(i64, Bit)> = (0..ladder.rungs.len()).map(exactly).collect();
        self.spell_choices(&choices)
    }

    /// The values ascend, and exactly one of the bits holds.
    fn spell_choices(&mut self, choices: &[(i64, Bit)]) -> BitSum {
        let (Some(&(min, _)), Some(&(max, _))) = (choices.first(), choices.last()) else { return BitSum::default() };
        if let [_, (_, upper)] = *choices {
            return BitSum { constant: min.into(), terms: vec![(max.abs_diff(min).into(), upper)] };
        }
        let digit = |place| {
            self.or(choices.iter().filter(|choice| choice.0.abs_diff(min) >> place & 1 == 1).map(|choice| choice.1))
        };
        let digits: Vec<Bit> = (0..u64::BITS - max.abs_diff(min).leading_zeros()).map(digit).collect();
        BitSum::of_digits(min, &digits)
    }
}

impl Encoder {
    pub(super) fn in_binary(&mut self, var: Var) -> BitSum {
        match &self.integers[var as usize] {
            Integer::View | Integer::Bounded => unreachable!("no sum with such a term is encoded"),
            Integer::Binary { base, digits } => BitSum::of_digits(*base, digits),
            Integer::Listed { .. } => self.formula.spell_choices(&self.choices(var).unwrap_or_default()),
        }
    }

    /// Whether `left * right == result`, by long multiplication.
    pub(super) fn multiplies(&mut self, left: Var, right: Var, result: Var) -> Bit {
        let (left, right) = (self.in_binary(left), self.in_binary(right));
        let mut difference = BitSum::default();
        difference.add(-1, &self.in_binary(result));
        difference.add(left.constant, &right);
        for &(weight, bit) in &left.terms {
            difference.terms.push((weight * right.constant, bit));
            difference.terms.extend(right.terms.iter().map(|term| (weight * term.0, self.formula.and([bit, term.1]))));
        }
        self.formula.sum_equals(&difference, 0)
    }
}

/// The number is not negative.
fn digit_of(number: i128, place: usize) -> bool {
    number >> place.min(127) & 1 == 1
}

fn fits(number: i128, digits: &[Bit]) -> bool {
    number >= 0 && number >> digits.len().min(127) == 0
}
