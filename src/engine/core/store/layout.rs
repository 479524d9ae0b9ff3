//! How the values of a variable are stored.

use crate::bits;
use crate::model::{IntSet, Model, Shape, Var};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// A domain of up to this many values gets a bit for each.
const LISTED_VALUES: u64 = 1 << 12;
/// The same, for a variable that a table or the like enumerates anyway.
const TABULATED_VALUES: u64 = 1 << 21;
/// Words of bits in all domains together. Further domains are intervals.
const TOTAL_WORDS: usize = 1 << 22;
/// The gaps of a domain get bits too if it spans less than this, or less than so many places for each value.
const DENSE_SPAN: u64 = 256;
const DENSE_PLACES_PER_VALUE: u64 = 8;

/// Equal for two listed variables only if they give every value the same place.
pub type Identity = (i64, usize, usize);

/// A *listed* variable has a bit for each value, and the value's *place* is the position of that bit.
#[derive(Clone)]
pub enum Layout {
    /// Places count up from `base`.
    Dense { base: i64, places: usize },
    /// Places are positions in this ascending list.
    Sparse(Arc<[i64]>),
    /// Only the bounds move, and they are always members of this set.
    Interval(IntSet),
}

impl Layout {
    /// Says which of the variables are worth listing when learning is off.
    pub fn choose<'a>(model: &Model, domains: impl Iterator<Item = &'a IntSet>) -> Vec<(&'a IntSet, bool)> {
        let mut most = vec![LISTED_VALUES; model.variables.len()];
        for constraint in &model.constraints {
            mark_tabulated(&constraint.shape, |var| most[var as usize] = TABULATED_VALUES);
        }
        let mut words = 0;
        let choose = |(domain, most): (&'a IntSet, u64)| {
            let is_listed = domain.max().abs_diff(domain.min()) < 64 || domain.len() <= most && words <= TOTAL_WORDS;
            words += if is_listed { dense_places(domain).unwrap_or(domain.len() as usize).div_ceil(64) } else { 0 };
            (domain, is_listed)
        };
        domains.zip(most).map(choose).collect()
    }

    pub(super) fn of_variables(variables: &[(&IntSet, bool)]) -> Vec<Self> {
        let mut lists: FxHashMap<&IntSet, Arc<[i64]>> = FxHashMap::default();
        let layouts = variables.iter().map(|&(domain, is_listed)| match dense_places(domain) {
            _ if !is_listed => Self::Interval(domain.clone()),
            Some(places) => {
                let base = bits::base_for(domain.min(), domain.max()).unwrap_or(domain.min());
                Self::Dense { base, places: places + (domain.min() - base) as usize }
            }
            None => Self::Sparse(lists.entry(domain).or_insert_with(|| domain.iter().collect()).clone()),
        });
        layouts.collect()
    }

    pub fn places(&self) -> usize {
        match self {
            Self::Dense { places, .. } => *places,
            Self::Sparse(values) => values.len(),
            Self::Interval(_) => 0,
        }
    }

    pub fn words(&self) -> usize {
        self.places().div_ceil(64)
    }

    /// The number of places whose values are less than this one.
    #[inline]
    pub fn places_below(&self, value: i64) -> usize {
        match self {
            Self::Dense { base, places } => value.saturating_sub(*base).clamp(0, *places as i64) as usize,
            Self::Sparse(values) => values.partition_point(|&other| other < value),
            Self::Interval(_) => 0,
        }
    }

    /// The places of the values from `min` to `max`.
    #[inline]
    pub fn places_within(&self, min: i64, max: i64) -> Range<usize> {
        self.places_below(min)..max.checked_add(1).map_or(self.places(), |above| self.places_below(above))
    }

    /// Sets the bits of the values that are in the set.
    pub fn insert(&self, set: &IntSet, words: &mut [u64]) {
        for places in set.runs().iter().map(|&(min, max)| self.places_within(min, max)) {
            (places.start / 64..places.end.div_ceil(64)).for_each(|at| words[at] |= bits::word_of(&places, at));
        }
    }

    #[inline]
    pub fn place(&self, value: i64) -> Option<usize> {
        Some(self.places_below(value)).filter(|&place| place < self.places() && self.value(place) == value)
    }

    #[inline]
    pub fn value(&self, place: usize) -> i64 {
        match self {
            Self::Dense { base, .. } => base + place as i64,
            Self::Sparse(values) => values[place],
            Self::Interval(_) => unreachable!("an interval has no places"),
        }
    }

    pub fn identity(&self) -> Identity {
        match self {
            Self::Dense { base, places } => (*base, *places, 0),
            Self::Sparse(values) => (0, values.len(), values.as_ptr().addr()),
            Self::Interval(_) => (0, 0, 0),
        }
    }
}

/// The places that a domain spans, if its gaps are few enough to get bits too.
fn dense_places(domain: &IntSet) -> Option<usize> {
    let span = domain.max().abs_diff(domain.min());
    (span < DENSE_SPAN.max(domain.len().saturating_mul(DENSE_PLACES_PER_VALUE)))
        .then(|| (span as usize).saturating_add(1))
}

fn mark_tabulated(shape: &Shape, mut mark: impl FnMut(Var)) {
    match shape {
        Shape::Table(vars, _) | Shape::Automaton(vars, _) | Shape::Circuit { next: vars, .. } => {
            vars.iter().copied().for_each(mark);
        }
        Shape::Cover(cover) => cover.parts.iter().for_each(|part| mark(part.0)),
        Shape::Choice { selector: var, .. } | Shape::Element { index: var, .. } => mark(*var),
        _ => {}
    }
}
