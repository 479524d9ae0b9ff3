//! Polynomials in one integer, and where they are zero or natural. `None` always means an overflow.

use smallvec::{SmallVec, smallvec};

pub const HIGHEST_POWER: usize = 6;

/// Ascending runs of integers, with both ends included.
pub type Runs = SmallVec<[(i64, i64); 4]>;

/// The weight of each power.
#[derive(Clone, Copy, Default)]
pub struct Univariate(pub [i128; HIGHEST_POWER + 1]);

#[inline]
pub fn times(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

/// Rounded down. The divisor is positive.
#[inline]
fn quotient(dividend: i128, divisor: i128) -> i128 {
    match (i64::try_from(dividend), i64::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => dividend.div_euclid(divisor).into(),
        _ => dividend.div_euclid(divisor),
    }
}

/// Rounded down. The number is natural.
#[inline]
fn square_root(n: i128) -> i128 {
    if n < 1 << 52 { ((n as i64 as f64).sqrt() as i64).into() } else { n.isqrt() }
}

#[inline]
pub fn is_square(n: i128) -> bool {
    n >= 0 && times(square_root(n), square_root(n)) == Some(n)
}

/// What the runs have of a span. They must ascend.
fn clipped<const N: usize>(runs: [(i128, i128); N], (first, last): (i64, i64)) -> Runs {
    let mut kept = Runs::new();
    for (min, max) in runs.map(|(min, max)| (min.max(first.into()), max.min(last.into()))) {
        if min <= max {
            join(&mut kept, (min as i64, max as i64));
        }
    }
    kept
}

/// Adds a run that neither starts nor ends before the last.
fn join(runs: &mut Runs, run: (i64, i64)) {
    match runs.last_mut() {
        Some(last) if run.0 <= last.1.saturating_add(1) => last.1 = run.1,
        _ => runs.push(run),
    }
}

impl Univariate {
    #[inline]
    pub fn degree(&self) -> usize {
        self.0.iter().rposition(|&weight| weight != 0).unwrap_or(0)
    }

    #[inline]
    pub fn at(&self, x: i64, degree: usize) -> Option<i128> {
        self.0[..degree].iter().rev().try_fold(self.0[degree], |sum, &weight| times(sum, x.into())?.checked_add(weight))
    }

    pub fn scaled(mut self, factor: i128) -> Option<Self> {
        for weight in &mut self.0 {
            *weight = times(*weight, factor)?;
        }
        Some(self)
    }

    /// `p(x + 1) - p(x)`.
    fn difference(&self) -> Option<Self> {
        let mut shifted = self.0;
        for power in (0..HIGHEST_POWER).flat_map(|done| (done..HIGHEST_POWER).rev()) {
            shifted[power] = shifted[power].checked_add(shifted[power + 1])?;
        }
        for (weight, own) in shifted.iter_mut().zip(self.0) {
            *weight = weight.checked_sub(own)?;
        }
        Some(Self(shifted))
    }

    /// Where in a span it is 0.
    pub fn roots(&self, span: (i64, i64)) -> Option<Runs> {
        let ([c, b, a, ..], none) = (self.0, (1, 0));
        let ratio = |over: i128, under: i128| {
            let (over, under) = (times(over, under.signum())?, under.checked_abs()?);
            let root = quotient(over, under);
            Some(if times(root, under)? == over { (root, root) } else { none })
        };
        match self.degree() {
            0 => Some((c == 0).then_some(span).into_iter().collect()),
            1 => Some(clipped([ratio(c.checked_neg()?, b)?], span)),
            2 => {
                let discriminant = times(b, b)?.checked_sub(times(times(a, c)?, 4)?)?;
                if !is_square(discriminant) {
                    return Some(Runs::new());
                }
                let (reach, under) = (a.signum() * square_root(discriminant), times(a, 2)?);
                Some(clipped([ratio(-b - reach, under)?, ratio(-b + reach, under)?], span))
            }
            _ => {
                let (opposite, mut roots) = (self.scaled(-1)?, Runs::new());
                for run in self.naturals(span)? {
                    roots.extend(opposite.naturals(run)?);
                }
                Some(roots)
            }
        }
    }

    /// Where in a span it is at least 0.
    pub fn naturals(&self, span: (i64, i64)) -> Option<Runs> {
        let [c, b, a, ..] = self.0;
        Some(match self.degree() {
            0 => (c >= 0).then_some(span).into_iter().collect(),
            1 if b > 0 => clipped([(quotient(c, b).checked_neg()?, i128::MAX)], span),
            1 => clipped([(i128::MIN, quotient(c, b.checked_neg()?))], span),
            2 if a < 0 => clipped([hump(a.checked_neg()?, b, c)?], span),
            2 => match hump(a, b.checked_neg()?, !c)? {
                (first, last) if first <= last => clipped([(i128::MIN, first - 1), (last + 1, i128::MAX)], span),
                _ => smallvec![span],
            },
            degree => self.naturals_by_bisection(degree, span)?,
        })
    }

    /// It is monotone between the places where its difference changes sign.
    fn naturals_by_bisection(&self, degree: usize, (first, last): (i64, i64)) -> Option<Runs> {
        let rises = if first < last { self.difference()?.naturals((first, last - 1))? } else { Runs::new() };
        let (holds, mut runs, mut start) = (|x: i64| Some(self.at(x, degree)? >= 0), Runs::new(), first);
        for end in rises.into_iter().flat_map(|rise| [rise.0, rise.1 + 1]).chain([last]) {
            let (ends, mut low, mut high) = ([holds(start)?, holds(end)?], start, end);
            while ends[0] != ends[1] && high.abs_diff(low) > 1 {
                let middle = low.midpoint(high);
                *if holds(middle)? == ends[0] { &mut low } else { &mut high } = middle;
            }
            match ends {
                [true, true] => join(&mut runs, (start, end)),
                [true, false] => join(&mut runs, (start, low)),
                [false, true] => join(&mut runs, (high, end)),
                [false, false] => {}
            }
            start = end;
        }
        Some(runs)
    }
}

/// The first and last `x` with `a x^2 <= b x + c`, for a positive `a`.
fn hump(a: i128, b: i128, c: i128) -> Option<(i128, i128)> {
    let discriminant = times(b, b)?.checked_add(times(times(a, c)?, 4)?)?;
    if discriminant < 0 {
        return Some((1, 0));
    }
    let (reach, under) = (square_root(discriminant), times(a, 2)?);
    Some((-quotient(reach - b, under), quotient(b + reach, under)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Dice;

    #[test]
    fn roots_and_naturals_are_those_that_trial_finds() {
        let dice = &mut Dice::new(1);
        for _ in 0..5000 {
            let (mut polynomial, degree) = (Univariate::default(), dice.size(0, HIGHEST_POWER));
            for (power, weight) in polynomial.0[..=degree].iter_mut().enumerate() {
                *weight = (dice.int(-4, 4) * dice.int(1, 3).pow((degree - power) as u32)).into();
            }
            let first = dice.int(-12, 4);
            let span = (first, first + dice.int(0, 20));
            let members = |runs: Option<Runs>| runs.unwrap().iter().flat_map(|run| run.0..=run.1).collect::<Vec<_>>();
            let tried = |test: fn(i128) -> bool| {
                (span.0..=span.1).filter(|&x| test(polynomial.at(x, degree).unwrap())).collect::<Vec<_>>()
            };
            assert_eq!(members(polynomial.roots(span)), tried(|y| y == 0), "{:?}", polynomial.0);
            assert_eq!(members(polynomial.naturals(span)), tried(|y| y >= 0), "{:?}", polynomial.0);
        }
    }

    #[test]
    fn large_numbers_are_exact_or_refused() {
        let (root, all) = (3_000_000_019_i64, (i64::MIN, i64::MAX));
        let square = Univariate([-i128::from(root).pow(2), 0, 1, 0, 0, 0, 0]);
        assert_eq!(square.roots(all).unwrap()[..], [(-root, -root), (root, root)]);
        assert_eq!(square.naturals(all).unwrap()[..], [(i64::MIN, -root), (root, i64::MAX)]);
        assert!(Univariate([1, 0, 0, 0, 0, 1, 0]).naturals(all).is_none());
        assert!(is_square((1 << 52) - (1 << 27) + 1) && !is_square((1 << 52) - 1) && !is_square((1 << 100) + 1));
    }
}
