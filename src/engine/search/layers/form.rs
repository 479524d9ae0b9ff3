//! Affine functions of the digits that the levels choose.

use smallvec::SmallVec;

/// No form may reach beyond this, so that 32-bit lanes hold it with room to add a constant.
const REACH: i64 = 1 << 29;

/// `(level, weight)`, by level, with no weight 0.
pub type Terms = SmallVec<[(usize, i64); 4]>;

#[derive(Clone, Default)]
pub struct Form {
    pub terms: Terms,
    pub constant: i64,
}

impl Form {
    pub fn constant(constant: i64) -> Self {
        Self { terms: Terms::new(), constant }
    }

    /// The level after which the value is known, unless it is known from the start.
    pub fn level(&self) -> Option<usize> {
        self.terms.last().map(|term| term.0)
    }

    /// The last term, and the form without it.
    pub fn split_last(&self) -> Option<((usize, i64), Self)> {
        let (&last, terms) = self.terms.split_last()?;
        Some((last, Self { terms: terms.into(), constant: self.constant }))
    }

    /// `None` if a number grows too large.
    pub fn add(&mut self, times: i64, other: &Self) -> Option<()> {
        let sum = |old: i64, more: i64| {
            old.checked_add(more.checked_mul(times)?).filter(|sum| (-REACH..=REACH).contains(sum))
        };
        self.constant = sum(self.constant, other.constant)?;
        for &(level, weight) in &other.terms {
            match self.terms.binary_search_by_key(&level, |term| term.0) {
                Ok(place) => self.terms[place].1 = sum(self.terms[place].1, weight)?,
                Err(place) => self.terms.insert(place, (level, sum(0, weight)?)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Some(())
    }

    pub fn plus(&self, constant: i64) -> Self {
        Self { terms: self.terms.clone(), constant: self.constant + constant }
    }

    pub fn negated(&self) -> Self {
        Self { terms: self.terms.iter().map(|&(level, weight)| (level, -weight)).collect(), constant: -self.constant }
    }

    /// The least and the greatest value, given each level's digits as bits. `None` if they are too large.
    pub fn range(&self, digits: &[u64]) -> Option<(i64, i64)> {
        let (mut min, mut max) = (self.constant, self.constant);
        for &(level, weight) in &self.terms {
            let reach = weight * i64::from(digits[level].checked_ilog2().unwrap_or(0));
            (min, max) = (min + reach.min(0), max + reach.max(0));
        }
        (-REACH <= min && max <= REACH).then_some((min, max))
    }

    pub fn value(&self, digits: &[i64]) -> i64 {
        self.constant + self.terms.iter().map(|&(level, weight)| weight * digits[level]).sum::<i64>()
    }
}
