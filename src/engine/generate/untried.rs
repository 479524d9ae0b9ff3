//! The values that a loop has yet to try.

use crate::model::IntSet;

/// The members of a domain from `next` to `last`, and then those in the later spans.
#[derive(Clone, Default)]
pub struct Untried {
    run: usize,
    next: i128,
    last: i128,
    /// Descending.
    later: Vec<(i64, i64)>,
}

impl Untried {
    #[inline]
    pub fn reset(&mut self, domain: &IntSet, first: i128, last: i128) {
        self.later.clear();
        self.go_to(domain, first, last);
    }

    #[inline]
    fn go_to(&mut self, domain: &IntSet, next: i128, last: i128) {
        self.run = if next > last { 0 } else { domain.runs().partition_point(|run| run.1 < next as i64) };
        (self.next, self.last) = (next, last);
    }

    /// Lets `narrow` cut down a list of ascending spans. It must have just been reset to some values.
    pub fn narrow<T>(&mut self, narrow: impl FnOnce(&mut Vec<(i64, i64)>) -> T) -> T {
        self.later.push((self.next as i64, self.last as i64));
        let outcome = narrow(&mut self.later);
        self.later.reverse();
        self.next = self.last + 1;
        outcome
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.next > self.last && self.later.is_empty()
    }

    pub fn members(&self, domain: &IntSet) -> IntSet {
        let current = (self.next <= self.last).then_some((self.next as i64, self.last as i64));
        domain.intersection(&IntSet::from_runs(current.into_iter().chain(self.later.iter().rev().copied()).collect()))
    }

    /// Moves members to a list, until that has so many.
    #[inline]
    pub fn advance(&mut self, domain: &IntSet, most: usize, values: &mut Vec<i64>) {
        if self.next <= self.last {
            self.advance_in_span(domain, most, values);
        }
        while values.len() < most
            && let Some((first, last)) = self.later.pop()
        {
            self.go_to(domain, first.into(), last.into());
            self.advance_in_span(domain, most, values);
        }
    }

    #[inline]
    fn advance_in_span(&mut self, domain: &IntSet, most: usize, values: &mut Vec<i64>) {
        let (next, last) = (self.next as i64, self.last as i64);
        for &(min, max) in &domain.runs()[self.run..] {
            let (first, end) = (min.max(next), max.min(last));
            if first > end {
                break;
            } else if first == end && values.len() < most {
                values.push(first);
            } else if end.abs_diff(first) < (most - values.len()) as u64 {
                values.extend(first..=end);
            } else {
                self.next = (first + (most - values.len()) as i64).into();
                return values.extend(first..self.next as i64);
            }
            self.run += 1;
        }
        self.next = self.last + 1;
    }
}
