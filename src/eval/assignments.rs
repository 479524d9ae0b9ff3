//! Many assignments of the same unknowns, end to end.

use std::cmp::Ordering;

#[derive(Clone, Default)]
pub struct Assignments {
    width: usize,
    len: usize,
    codes: Vec<i64>,
}

impl Assignments {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn first(&self) -> Option<&[i64]> {
        self.iter().next()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.len).map(|place| &self[place])
    }

    /// Gives the copy that it holds.
    #[inline]
    pub fn push(&mut self, codes: &[i64]) -> &mut [i64] {
        let start = self.codes.len();
        (self.width, self.len) = (codes.len(), self.len + 1);
        self.codes.extend_from_slice(codes);
        &mut self.codes[start..]
    }

    /// Brings some into the cache together, so that the misses overlap.
    pub fn prefetch(&self, places: &[usize]) {
        std::hint::black_box(places.iter().filter_map(|&place| self[place].first()).fold(0, |all, code| all ^ code));
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.codes.truncate(self.len * self.width);
    }

    /// They must ascend. `order` compares one with the one that is sought.
    pub fn has(&self, order: impl Fn(&[i64]) -> Ordering) -> bool {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            match order(&self[middle]) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return true,
                Ordering::Greater => high = middle,
            }
        }
        false
    }
}

impl std::ops::Index<usize> for Assignments {
    type Output = [i64];

    #[inline]
    fn index(&self, place: usize) -> &[i64] {
        &self.codes[place * self.width..][..self.width]
    }
}

impl<Codes: AsRef<[i64]>> FromIterator<Codes> for Assignments {
    fn from_iter<I: IntoIterator<Item = Codes>>(items: I) -> Self {
        let mut all = Self::default();
        for codes in items {
            all.push(codes.as_ref());
        }
        all
    }
}
