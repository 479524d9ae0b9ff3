//! Cutting down the values of a loop by its conditions, while that pays.

use super::algebra::Ends;
use super::conditions::{Conclusion, Condition, Group};
use super::rules::{Choice, Tester};
use super::univariate::{HIGHEST_POWER, Runs, Univariate, is_square, times};
use crate::library::word_divisors;
use crate::model::IntSet;
use crate::stop::Stopped;
use num_integer::Integer;

/// The ticks that it saves to rule a value out. Tests have few values, and are to reach every conclusion.
const WORTH_OF_A_VALUE: f64 = if cfg!(test) { 1000.0 } else { 3.0 };
/// A condition that gains nothing may spend this for each value, and can save up so much.
const ALLOWANCE: f64 = 1.0 / 32.0;
const MOST_CREDIT: f64 = 2048.0;
/// More than this are not listed.
const MOST_MULTIPLES: i128 = 1 << 16;
const SPANS_PER_TICK: u64 = 4;

type Spans = Vec<(i64, i64)>;

#[cfg(test)]
type Drawn = std::collections::BTreeMap<Conclusion, u64>;

#[cfg(test)]
thread_local! {
    static DRAWN: std::cell::RefCell<Drawn> = std::cell::RefCell::default();
}

/// How often each has narrowed a loop on this thread since the last call.
#[cfg(test)]
pub fn take_conclusions_drawn() -> Drawn {
    DRAWN.take()
}

/// For one loop.
#[derive(Clone, Default)]
pub struct Narrowing {
    conditions: Vec<(Condition, Account)>,
    /// The share of the integers within the loop's domain that it has.
    density: f64,
    /// By atom.
    values: Vec<i64>,
    spare: Spans,
    /// Each must be a square for the values of the loop in progress.
    squares: Vec<Univariate>,
}

#[derive(Clone, Default)]
struct Account {
    credit: f64,
    /// The latest `[a, b, n]`, and the `x` for which `a x + b` divides `n`.
    divisors: ([i128; 3], Vec<i64>),
}

/// The values that a loop has left.
struct Open<'o> {
    spans: &'o mut Spans,
    spare: &'o mut Spans,
    ticks: u64,
}

impl Narrowing {
    pub fn new(conditions: Vec<Condition>, atoms: usize, domain: &IntSet) -> Self {
        let account = Account { credit: MOST_CREDIT, ..Account::default() };
        Self {
            conditions: conditions.into_iter().map(|condition| (condition, account.clone())).collect(),
            density: domain.len() as f64 / (domain.max().abs_diff(domain.min()) as f64 + 1.0),
            values: vec![0; atoms],
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.conditions.is_empty()
    }

    /// Forgets the loop that was in progress.
    #[inline]
    pub fn reset(&mut self) {
        self.squares.clear();
    }

    /// Cuts down ascending spans, and gives the ticks that were not the tester's.
    pub fn narrow(&mut self, spans: &mut Spans, tester: &mut dyn Tester, choice: Choice) -> Result<u64, Stopped> {
        let Self { conditions, density, values, spare, squares } = self;
        values.iter_mut().zip(choice.values).for_each(|(value, chosen)| *value = chosen.get());
        let size = |spans: &Spans| spans.iter().map(|span| span.1.abs_diff(span.0) as f64 * *density + 1.0).sum();
        let (mut left, mut open): (f64, _) = (size(spans), Open { spans, spare, ticks: 1 });
        for (condition, account) in conditions {
            account.credit = MOST_CREDIT.min(account.credit + ALLOWANCE * left);
            if account.credit < 0.0 || left * WORTH_OF_A_VALUE < condition.cost as f64 {
                continue;
            }
            let (before, mut parts_ticks, mut are_integers) = (open.ticks, 0, true);
            for &part in &condition.parts {
                let ticks = tester.ticks();
                let value = tester.part(part, choice)?.0;
                (values[part], are_integers) = (value.unwrap_or(0), value.is_some());
                (parts_ticks, open.ticks) = (parts_ticks + tester.ticks() - ticks, open.ticks + 2);
                if !are_integers {
                    break;
                }
            }
            open.ticks += condition.cost;
            let worth = left * WORTH_OF_A_VALUE;
            let is_drawn = are_integers && open.conclude(condition, values, (account, worth), squares).is_some();
            let now = size(open.spans);
            let gone = if is_drawn && condition.conclusion == Conclusion::Squares { left / 2.0 } else { left - now };
            account.credit += WORTH_OF_A_VALUE * gone - (open.ticks - before + parts_ticks) as f64;
            #[cfg(test)]
            if gone > 0.0 {
                DRAWN.with_borrow_mut(|drawn| *drawn.entry(condition.conclusion).or_default() += 1);
            }
            left = now;
        }
        Ok(open.ticks)
    }

    /// Keeps the values that give squares where they must, and gives the ticks.
    #[inline]
    pub fn sieve(&self, values: &mut Vec<i64>) -> u64 {
        let mut ticks = 0;
        for square in &self.squares {
            let degree = square.degree();
            ticks += values.len() as u64;
            values.retain(|&value| square.at(value, degree).is_none_or(is_square));
        }
        ticks
    }
}

impl Open<'_> {
    /// `None` if nothing more follows, or a number is too large. The work may be as much as the values are `worth`.
    fn conclude(
        &mut self,
        Condition { conclusion, groups, .. }: &Condition,
        values: &[i64],
        (account, worth): (&mut Account, f64),
        squares: &mut Vec<Univariate>,
    ) -> Option<()> {
        let (plain, inner, hull) = (groups[0].polynomial(values)?, &groups[1..], self.hull()?);
        match *conclusion {
            Conclusion::Roots => self.keep(&plain.roots(hull)?),
            Conclusion::Divisors => self.keep_divisors([1, 0, plain.0[0]], account, worth)?,
            Conclusion::ShiftedDivisors => {
                let [b, a, ..] = inner[0].polynomial(values)?.0;
                let (mut resultant, mut scale) = (0, 1);
                for &weight in plain.0[..=plain.degree()].iter().rev() {
                    resultant = times(weight, scale)?.checked_sub(times(resultant, b)?)?;
                    scale = times(scale, a)?;
                }
                self.keep_divisors([a, b, resultant], account, worth)?;
            }
            Conclusion::Bounds { is_equation: false } if inner.is_empty() => self.keep(&plain.naturals(hull)?),
            Conclusion::Bounds { is_equation } => {
                let mut weights = plain.0.map(|weight| [Some(weight); 2]);
                for group in inner {
                    for (ends, weight) in weights.iter_mut().zip(group.polynomial(values)?.0) {
                        *ends = plus_multiple(*ends, weight, group.range);
                    }
                }
                for (is_negative, sign) in [(false, 1), (true, 1), (false, -1), (true, -1)] {
                    if sign > 0 || is_equation {
                        self.keep_within_reach(&weights, is_negative, sign);
                    }
                }
            }
            Conclusion::Multiples => {
                let modulus = |gcd: i64, group: &Group| {
                    Some(gcd.gcd(&i64::try_from(group.polynomial(values)?.0[0]).ok()?.checked_abs()?))
                };
                self.keep_multiples(plain.0[1], plain.0[0], inner.iter().try_fold(0, modulus)?)?;
            }
            Conclusion::Squares => squares.push(plain.scaled(inner[0].polynomial(values)?.0[0].checked_neg()?)?),
        }
        Some(())
    }

    fn hull(&self) -> Option<(i64, i64)> {
        Some((self.spans.first()?.0, self.spans.last()?.1))
    }

    /// Keeps what lies in some ascending runs.
    fn keep(&mut self, runs: &[(i64, i64)]) {
        self.spare.clear();
        for &(first, last) in runs {
            let from = self.spans.partition_point(|span| span.1 < first);
            let within = self.spans[from..].iter().take_while(|span| span.0 <= last);
            self.spare.extend(within.map(|span| (span.0.max(first), span.1.min(last))));
        }
        self.take_spare();
    }

    fn take_spare(&mut self) {
        std::mem::swap(self.spans, self.spare);
        self.ticks += self.spans.len() as u64 / SPANS_PER_TICK;
    }

    /// On one side of 0, keeps the values for which `sign` times a polynomial with such weights can be natural.
    fn keep_within_reach(&mut self, weights: &[Ends; HIGHEST_POWER + 1], is_negative: bool, sign: i128) -> Option<()> {
        let (first, last) = self.hull()?;
        let side = if is_negative { (first, last.min(-1)) } else { (first.max(0), last) };
        (side.0 <= side.1).then_some(())?;
        let mut greatest = Univariate::default();
        for (power, ends) in weights.iter().enumerate() {
            greatest.0[power] = times(sign, ends[usize::from((sign > 0) != (is_negative && power % 2 == 1))]?)?;
        }
        let mut runs: Runs = greatest.naturals(side)?;
        if is_negative {
            runs.push((0, i64::MAX));
        } else {
            runs.insert(0, (i64::MIN, -1));
        }
        self.keep(&runs);
        Some(())
    }

    /// Keeps the `x` for which `a x + b` divides `n`.
    fn keep_divisors(&mut self, key @ [a, b, n]: [i128; 3], account: &mut Account, worth: f64) -> Option<()> {
        (a != 0 && n != 0).then_some(())?;
        let (known, xs) = &mut account.divisors;
        if *known != key {
            let (n, mut divisors) = (i64::try_from(n).ok()?.checked_abs()?, vec![]);
            let (a, b) = (i64::try_from(a).ok()?, i64::try_from(b).ok().filter(|b| b.unsigned_abs() < 1 << 62)?);
            let factoring = 16 + n.isqrt() as u64 / 64;
            (factoring as f64 <= worth).then(|| word_divisors(n, &mut divisors))??;
            let signed = divisors.iter().rev().map(|divisor| -divisor).chain(divisors.iter().copied());
            xs.clear();
            xs.extend(signed.filter(|divisor| (divisor - b) % a == 0).map(|divisor| (divisor - b) / a));
            if a < 0 {
                xs.reverse();
            }
            (*known, self.ticks) = (key, self.ticks + factoring + divisors.len() as u64);
        }
        self.spare.clear();
        for &(first, last) in self.spans.iter() {
            let within = xs[xs.partition_point(|&x| x < first)..].iter().take_while(|&&x| x <= last);
            self.spare.extend(within.map(|&x| (x, x)));
        }
        self.take_spare();
        Some(())
    }

    /// Keeps the `x` for which the modulus divides `a x + b`.
    fn keep_multiples(&mut self, a: i128, b: i128, modulus: i64) -> Option<()> {
        (modulus > 1).then_some(())?;
        let [a, b] = [a, b].map(|number| number.rem_euclid(modulus.into()) as i64);
        let bezout = a.extended_gcd(&modulus);
        if b % bezout.gcd != 0 {
            self.spans.clear();
            return Some(());
        }
        let (step, (first, last)) = (i128::from(modulus / bezout.gcd), self.hull()?);
        (step > 1 && i128::from(last.abs_diff(first)) / step < MOST_MULTIPLES).then_some(())?;
        let one = -i128::from(b / bezout.gcd) * i128::from(bezout.x);
        self.spare.clear();
        for &(first, last) in self.spans.iter() {
            let start = first.checked_add((one - i128::from(first)).rem_euclid(step) as i64);
            let xs = std::iter::successors(start, |x| x.checked_add(step as i64));
            self.spare.extend(xs.take_while(|&x| x <= last).map(|x| (x, x)));
        }
        self.take_spare();
        Some(())
    }
}

/// The range of a sum, after a multiple of something is added.
fn plus_multiple(sum: Ends, weight: i128, range: Ends) -> Ends {
    let end = |end: usize| sum[end]?.checked_add(times(weight, range[end ^ usize::from(weight < 0)]?)?);
    if weight == 0 { sum } else { [end(0), end(1)] }
}
