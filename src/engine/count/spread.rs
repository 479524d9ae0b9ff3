//! The values that part of a sum can take, as a strided interval.

use crate::model::IntSet;
use num_integer::Integer;

/// Every value is `least` and a multiple of `grain` in `0..=span`. The grain of a single value is 0.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub least: i64,
    pub span: i64,
    pub grain: i64,
}

impl Spread {
    pub fn of_term(weight: i64, domain: &IntSet) -> Self {
        let (a, b) = (weight * domain.min(), weight * domain.max());
        Self { least: a.min(b), span: (a - b).abs(), grain: if a == b { 0 } else { weight.abs() } }
    }

    pub fn of_values(values: impl Iterator<Item = i64> + Clone) -> Self {
        let least = values.clone().min().unwrap_or(0);
        let (span, grain) = values
            .fold((0, 0), |(span, grain): (i64, i64), value| (span.max(value - least), grain.gcd(&(value - least))));
        Self { least, span, grain }
    }
}

impl std::ops::Add for Spread {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { least: self.least + other.least, span: self.span + other.span, grain: self.grain.gcd(&other.grain) }
    }
}

/// For each way to cut a list in two with something on the left: the sums of the left and of the right.
pub fn cuts(spreads: &[Spread]) -> Vec<(Spread, Spread)> {
    let mut cuts = vec![(Spread::default(), Spread::default()); spreads.len()];
    let (mut left, mut right) = (Spread::default(), Spread::default());
    for (at, mirrored) in (0..spreads.len()).zip((0..spreads.len()).rev()) {
        left = left + spreads[at];
        (cuts[at].0, cuts[mirrored].1) = (left, right);
        right = right + spreads[mirrored];
    }
    cuts
}
