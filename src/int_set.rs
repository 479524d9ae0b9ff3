//! Sets of integers.

use smallvec::SmallVec;
use std::sync::Arc;

/// A set of `i64`, as ascending runs with gaps between them. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntSet(Runs);

/// Most sets are a single run, and those take no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Runs {
    None,
    One([(i64, i64); 1]),
    /// With the number of members, which saturates.
    Many(Arc<[(i64, i64)]>, u32),
}

impl From<&[(i64, i64)]> for Runs {
    fn from(runs: &[(i64, i64)]) -> Self {
        match runs {
            [] => Self::None,
            [only] => Self::One([*only]),
            _ => Self::Many(runs.into(), members(runs).try_into().unwrap_or(u32::MAX)),
        }
    }
}

impl std::ops::Deref for Runs {
    type Target = [(i64, i64)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::None => &[],
            Self::One(run) => run,
            Self::Many(runs, _) => runs,
        }
    }
}

fn members(runs: &[(i64, i64)]) -> u64 {
    runs.iter().fold(0, |total, run| total.saturating_add(run.1.abs_diff(run.0).saturating_add(1)))
}

type Scratch = SmallVec<[(i64, i64); 4]>;

impl IntSet {
    /// Both ends are included. The set is empty if they are reversed.
    pub fn range(min: i64, max: i64) -> Self {
        if min <= max { Self(Runs::One([(min, max)])) } else { Self(Runs::None) }
    }

    pub fn single(value: i64) -> Self {
        Self::range(value, value)
    }

    /// The runs may come in any order, and may touch or overlap.
    pub fn from_runs(mut runs: Vec<(i64, i64)>) -> Self {
        runs.retain(|run| run.0 <= run.1);
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let joined = next.0 <= kept.1.saturating_add(1);
            if joined {
                kept.1 = kept.1.max(next.1);
            }
            joined
        });
        Self(runs[..].into())
    }

    pub fn runs(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Saturates at `u64::MAX`.
    pub fn len(&self) -> u64 {
        match self.0 {
            Runs::Many(_, count) if count < u32::MAX => count.into(),
            _ => members(&self.0),
        }
    }

    pub fn exact_len(&self) -> u128 {
        self.0.iter().map(|run| u128::from(run.1.abs_diff(run.0)) + 1).sum()
    }

    /// The member that has `rank` smaller ones.
    pub fn nth(&self, mut rank: u64) -> Option<i64> {
        for &(min, max) in self.runs() {
            if rank <= max.abs_diff(min) {
                return Some(min.wrapping_add_unsigned(rank));
            }
            rank -= max.abs_diff(min) + 1;
        }
        None
    }

    /// 0 for the empty set.
    pub fn min(&self) -> i64 {
        self.0.first().map_or(0, |run| run.0)
    }

    /// -1 for the empty set.
    pub fn max(&self) -> i64 {
        self.0.last().map_or(-1, |run| run.1)
    }

    /// The member of a set that has exactly one.
    pub fn only(&self) -> Option<i64> {
        (self.min() == self.max()).then(|| self.min())
    }

    /// `None` if it is empty.
    pub fn random_member(&self, random: &mut impl rand::Rng) -> Option<i64> {
        self.nth(random.random_range(0..self.len().max(1)))
    }

    pub fn contains(&self, value: i64) -> bool {
        self.0.get(self.0.partition_point(|run| run.1 < value)).is_some_and(|run| run.0 <= value)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = i64> + Clone + '_ {
        self.0.iter().flat_map(|run| run.0..=run.1)
    }

    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let (mut i, mut j, mut runs) = (0, 0, Scratch::new());
        while let (Some(a), Some(b)) = (self.0.get(i), other.0.get(j)) {
            if a.0.max(b.0) <= a.1.min(b.1) {
                runs.push((a.0.max(b.0), a.1.min(b.1)));
            }
            if a.1 < b.1 { i += 1 } else { j += 1 }
        }
        Self(runs[..].into())
    }

    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        if self == other { self.clone() } else { Self::from_runs([self.runs(), other.runs()].concat()) }
    }

    #[must_use]
    pub fn complement(&self) -> Self {
        let (mut runs, mut next) = (Scratch::new(), Some(i64::MIN));
        for &(min, max) in self.runs() {
            runs.extend(next.filter(|&start| start < min).map(|start| (start, min - 1)));
            next = max.checked_add(1);
        }
        runs.extend(next.map(|start| (start, i64::MAX)));
        Self(runs[..].into())
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }
}

impl FromIterator<i64> for IntSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Self::from_runs(values.into_iter().map(|value| (value, value)).collect())
    }
}
