//! Sums of numbers in the order encoding. Terms are merged in pairs (a totalizer) until few enough are left to write
//! the bound out as clauses.

use super::ladder::Ladder;
use super::{Bit, Encoder, Formula, Global};
use crate::model::{Model, Shape};

/// The most combinations of values for which a bound on three or more terms is written out.
const DIRECT: usize = 32;
/// The most bits of which "at least two" is written out.
const ALL_BUT_TWO: usize = 12;
/// The most pairs of values that all the merges of one sum may go through. A larger sum is left to a propagator.
const MERGING: usize = 6000;
/// Sums of this many terms are all left to propagators, if they have more terms between them than the second figure.
const LONG: usize = 16;
const MANY_TERMS: usize = 10_000;

/// Terms whose sum is to be compared with constants.
pub struct Sum {
    /// None has just one value.
    terms: Vec<Ladder>,
    constant: i64,
}

impl Sum {
    pub fn new(mut terms: Vec<Ladder>, formula: &Formula) -> Self {
        for term in &mut terms {
            term.trim(formula);
        }
        let constant = terms.extract_if(.., |term| term.rungs.len() == 1).map(|term| term.min()).sum();
        Self { terms, constant }
    }

    fn min(&self) -> i64 {
        self.constant + self.terms.iter().map(Ladder::min).sum::<i64>()
    }

    fn max(&self) -> i64 {
        self.constant + self.terms.iter().map(Ladder::max).sum::<i64>()
    }

    fn negated(&self) -> Self {
        Self { terms: self.terms.iter().map(|term| term.times(-1)).collect(), constant: -self.constant }
    }

    fn can_be_written_out(&self) -> bool {
        let sizes = self.terms.iter().map(|term| term.rungs.len());
        let combinations = sizes.clone().fold(1, usize::saturating_mul) / sizes.max().unwrap_or(1);
        self.terms.len() <= 2 || combinations <= if self.terms.len() == 3 { MERGING } else { DIRECT }
    }

    /// For terms that are bits of one weight: the bits, and how many may hold if the sum is at most the limit.
    fn as_count(&self, limit: i64) -> Option<(Vec<Bit>, usize)> {
        let weight = self.terms.first().map(|term| term.max() - term.min())?;
        let bit = |term: &Ladder| (term.rungs.len() == 2 && term.max() - term.min() == weight).then(|| term.rungs[1].1);
        let bits: Vec<Bit> = self.terms.iter().map(bit).collect::<Option<_>>()?;
        Some((bits, usize::try_from((limit - self.min()).div_euclid(weight)).ok()?))
    }

    /// Whether a bound comes down to nothing, unit clauses, a few clauses or "at most one".
    fn is_plain(&self, limit: i64) -> bool {
        !(self.min()..self.max()).contains(&limit)
            || self.as_count(limit).is_some_and(|(bits, most)| most <= 1 || is_short(bits.len(), most))
    }

    /// Merges terms if that is affordable. The sum stays exact from `low` to `high`, and otherwise on the same side.
    fn condense(&mut self, low: i64, high: i64, formula: &mut Formula) {
        let (mut min, mut max) = (self.min(), self.max());
        if self.can_be_written_out() || high < min || low > max {
            return;
        }
        let (below, above) = ((low - 1).max(min), (high + 1).min(max));
        self.terms.sort_by_cached_key(|term| term.max() - term.min());
        if self.merging_cost(above.abs_diff(min).min(max.abs_diff(below)) + 1) > MERGING {
            return;
        }
        while self.terms.len() > 3 && !self.can_be_written_out() {
            let mut unmerged = std::mem::take(&mut self.terms).into_iter();
            while let Some(a) = unmerged.next() {
                let enough = self.terms.len() + unmerged.len() < 3;
                let Some(b) = (if enough { None } else { unmerged.next() }) else {
                    self.terms.push(a);
                    continue;
                };
                let (rest_min, rest_max) = (min - a.min() - b.min(), max - a.max() - b.max());
                let merged = merge(&a, &b, (below - rest_max, above - rest_min), formula);
                (min, max) = (rest_min + merged.min(), rest_max + merged.max());
                self.terms.push(merged);
            }
        }
    }

    /// About how many pairs of values the merges go through, when no merged term has more than `window` values.
    fn merging_cost(&self, window: u64) -> usize {
        let unit = self.terms.iter().flat_map(|term| term.rungs.iter().map(|rung| rung.0 - term.min()));
        let unit = unit.fold(0, num_integer::gcd).max(1) as u64;
        let size_and_span = |term: &Ladder| (term.rungs.len() as u64, term.max().abs_diff(term.min()));
        let mut level: Vec<(u64, u64)> = self.terms.iter().map(size_and_span).collect();
        let mut cost: u64 = 0;
        while level.len() > 1 {
            let merged = |pair: &[(u64, u64)]| {
                let [a, b] = *pair else { return pair[0] };
                cost = cost.saturating_add(a.0.saturating_mul(b.0));
                (a.0.saturating_mul(b.0).min((a.1 + b.1).min(window) / unit + 1), a.1 + b.1)
            };
            level = level.chunks(2).map(merged).collect();
        }
        usize::try_from(cost).unwrap_or(usize::MAX)
    }
}

/// Whether "at most so many of these bits" takes no more clauses than there are bits.
fn is_short(bits: usize, most: usize) -> bool {
    most + 1 == bits || most + 2 == bits && bits <= ALL_BUT_TWO
}

/// The sum of two ladders, clamped to a range.
fn merge(a: &Ladder, b: &Ladder, (floor, ceiling): (i64, i64), formula: &mut Formula) -> Ladder {
    let total = |x: i64, y: i64| (x + y).max(floor).min(ceiling);
    let mut values: Vec<i64> = a.rungs.iter().flat_map(|x| b.rungs.iter().map(move |y| total(x.0, y.0))).collect();
    values.sort_unstable();
    values.dedup();
    let rung = |(at, value)| (value, if at == 0 { Bit::TRUE } else { formula.fresh() });
    let sum = Ladder { rungs: values.into_iter().enumerate().map(rung).collect() };
    for pair in sum.rungs.windows(2) {
        formula.implies(pair[1].1, pair[0].1);
    }
    for (i, x) in a.rungs.iter().enumerate() {
        for (j, y) in b.rungs.iter().enumerate() {
            let value = total(x.0, y.0);
            // Beyond the clamp, the clause for a neighbouring pair says more.
            if j == 0 || total(x.0, b.rungs[j - 1].0) < value {
                formula.clause([!x.1, !y.1, sum.at_least(value)]);
            }
            if b.rungs.get(j + 1).is_none_or(|next| total(x.0, next.0) > value) {
                formula.clause([a.above(i + 1), b.above(j + 1), sum.at_most(value)]);
            }
        }
    }
    sum
}

/// Whether a model has so many long sums that their totalizers would slow every step of the search.
pub fn has_many_long_sums(model: &Model) -> bool {
    let lengths = model.constraints.iter().map(|it| if let Shape::Linear(sum) = &it.shape { sum.length() } else { 0 });
    lengths.filter(|&length| length >= LONG).sum::<usize>() > MANY_TERMS
}

impl Encoder {
    pub(super) fn condense(&mut self, sum: &mut Sum, low: i64, high: i64) {
        if sum.terms.len() < LONG || !self.has_many_long_sums {
            sum.condense(low, high, &mut self.formula);
        }
    }

    /// The sum of the terms, as a number of its own.
    pub(super) fn total(&mut self, terms: Vec<Ladder>) -> Ladder {
        let sum = terms.into_iter().reduce(|a, b| merge(&a, &b, (i64::MIN, i64::MAX), &mut self.formula));
        sum.unwrap_or_else(|| Ladder::constant(0))
    }

    /// When the guard holds, the terms add up to between `low` and `high`.
    pub(super) fn sum_between(&mut self, guard: Bit, terms: Vec<Ladder>, low: i64, high: i64) {
        let mut sum = Sum::new(terms, &self.formula);
        let (bounded_below, bounded_above) = (low > sum.min(), high < sum.max());
        if !(sum.is_plain(high) && sum.negated().is_plain(-low)) {
            let exact = (if bounded_below { low } else { high + 1 }, if bounded_above { high } else { low - 1 });
            self.condense(&mut sum, exact.0, exact.1);
        }
        if bounded_below {
            self.sum_at_least(guard, &sum, low);
        }
        if bounded_above {
            self.sum_at_most(guard, &sum, high);
        }
    }

    pub(super) fn sum_at_least(&mut self, guard: Bit, sum: &Sum, limit: i64) {
        if guard != Bit::FALSE {
            self.sum_at_most(guard, &sum.negated(), -limit);
        }
    }

    pub(super) fn sum_at_most(&mut self, guard: Bit, sum: &Sum, limit: i64) {
        if guard == Bit::FALSE || limit >= sum.max() {
            return;
        }
        if limit < sum.min() {
            return self.formula.clause([!guard]);
        }
        match sum.as_count(limit) {
            Some((bits, 0)) => bits.iter().for_each(|&bit| self.formula.implies(guard, !bit)),
            Some((bits, most)) if most + 1 == bits.len() => self.formula.some(guard, bits.iter().map(|&bit| !bit)),
            Some((bits, 1)) => self.formula.at_most_one(guard, &bits),
            count if sum.can_be_written_out() || count.as_ref().is_some_and(|it| is_short(it.0.len(), it.1)) => {
                let mut terms: Vec<&Ladder> = sum.terms.iter().collect();
                terms.sort_by_cached_key(|term| term.rungs.len());
                write_out(&terms, limit - sum.constant, &mut vec![!guard], &mut self.formula);
            }
            _ => self.defer(Global::Sum { guard, terms: sum.terms.clone(), limit: limit - sum.constant }),
        }
    }
}

/// Forbids each least way for the terms to pass the limit, with `clause` as the excuses so far.
fn write_out(terms: &[&Ladder], limit: i64, clause: &mut Vec<Bit>, formula: &mut Formula) {
    let Some((first, rest)) = terms.split_first() else { return };
    if rest.is_empty() {
        return formula.clause(clause.iter().copied().chain([first.at_most(limit)]));
    }
    let (rest_min, rest_max) = rest.iter().fold((0, 0), |(min, max), term| (min + term.min(), max + term.max()));
    for &(value, reached) in first.rungs.iter().filter(|rung| rung.0 + rest_max > limit) {
        if value + rest_min > limit {
            return formula.clause(clause.iter().copied().chain([!reached]));
        }
        clause.push(!reached);
        write_out(rest, limit - value, clause, formula);
        clause.pop();
    }
}
