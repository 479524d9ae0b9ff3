//! Sequences of lists that are never listed: subsets, multisets, lists, permutations, partitions and paths.
//!
//! Each member is made by a run of *picks*, which are positions among the collection's items. The runs form a tree, and
//! the members are in its preorder, which is dictionary order.

mod counting;
mod members;
mod partitions;
mod picks;
mod places;
mod routes;
mod tree;

pub use routes::Routes;

use super::{Failure, Outcome, Value, check_length, check_nested_length};
use crate::int_set::IntSet;
use crate::limits;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::OnceLock;

/// Fails if the job has been told to stop.
pub type Poll<'a> = dyn FnMut() -> Outcome<()> + 'a;

#[derive(PartialEq)]
pub enum Family {
    Subsets,
    Multisets,
    Lists,
    Permutations,
    Partitions,
    Paths(Routes),
}

pub struct Collection {
    pub family: Family,
    /// A list or a range. They hold no unknowns, unless the collection is only made to be listed.
    pub items: Value,
    /// The lengths that its members may have.
    pub sizes: IntSet,
    len: OnceLock<usize>,
    places: OnceLock<places::Places>,
    visits: members::Visits,
}

impl Collection {
    /// `sizes` is a range of naturals. Without it, any size will do.
    pub fn new(family: Family, xs: &Value, sizes: Option<&Value>) -> Outcome<Self> {
        let items = match xs {
            Value::Range(range) if range.count().and_then(Value::as_i64).is_some() => xs.clone(),
            _ => Value::List(xs.shared_items()?),
        };
        let count = items.len() as i64;
        let possible = match family {
            Family::Multisets | Family::Lists if count > 0 => IntSet::range(0, i64::MAX),
            Family::Permutations => IntSet::single(count),
            Family::Partitions | Family::Paths(_) => IntSet::range(count.min(1), count),
            _ => IntSet::range(0, count),
        };
        let sizes = sizes.map_or(Ok(possible.clone()), |sizes| sizes_among(sizes, &possible))?;
        let first_length = if matches!(family, Family::Multisets | Family::Lists) { sizes.max() } else { sizes.min() };
        check_length(first_length.max(0).try_into().unwrap_or(usize::MAX))?;
        if family == Family::Partitions && items.len() > limits::PARTITIONED_ITEMS {
            return Err(Failure::mistake(format!("at most {} items can be partitioned", limits::PARTITIONED_ITEMS)));
        }
        let (len, places, visits) = Default::default();
        Ok(Self { family, items, sizes, len, places, visits })
    }

    /// The length of the longest member.
    pub fn longest(&self) -> usize {
        self.sizes.max().max(0).try_into().unwrap_or(usize::MAX)
    }

    /// The exact number of members.
    pub fn count(&self, poll: &mut Poll) -> Outcome<BigUint> {
        if let Some(&len) = self.len.get().filter(|&&len| len < usize::MAX) {
            return Ok(len.into());
        }
        let count = self.count_within(&mut |count| poll().and_then(|()| super::check_bits(count.bits())))?;
        self.len.get_or_init(|| count.to_usize().unwrap_or(usize::MAX));
        Ok(count)
    }

    /// Whether [`Self::len`] is quick.
    pub fn is_measured(&self) -> bool {
        !matches!(self.family, Family::Paths(_)) || self.len.get().is_some()
    }

    /// Saturates. Paths take long to count, so whoever can poll calls [`Self::count`] first.
    pub fn len(&self) -> usize {
        *self.len.get_or_init(|| {
            let count = self.count_within(&mut |count| count.to_usize().map(drop).ok_or(Failure::Abandoned));
            count.ok().and_then(|count| count.to_usize()).unwrap_or(usize::MAX)
        })
    }

    /// Refuses a collection that is too large to hold as a list.
    pub fn check_listable(&self) -> Outcome<()> {
        let mean_length = match self.family {
            Family::Partitions => self.items.len(),
            Family::Lists => self.longest(),
            _ => self.sizes.min().midpoint(self.sizes.max()).max(0) as usize,
        };
        check_nested_length(self.len(), mean_length)
    }

    /// Whether it is too large to hold as a list, or might take long to prove otherwise.
    pub fn is_vast(&self) -> bool {
        !self.is_measured() || self.check_listable().is_err()
    }

    /// Whether the two were made alike. Collections that were not may still be equal.
    pub fn is(&self, other: &Self) -> bool {
        self.family == other.family && self.sizes == other.sizes && self.items == other.items
    }

    /// The member that some picks make.
    pub fn member(&self, picks: &[usize]) -> Value {
        if self.family == Family::Partitions {
            return Value::list(partitions::groups(picks).map(|group| Value::list(group.map(|at| self.item(at)))));
        }
        Value::list(picks.iter().map(|&at| self.item(at)))
    }

    /// One of the items, at a position from 0.
    pub fn item(&self, position: usize) -> Value {
        self.items.item(position).expect("a pick is the position of an item")
    }

    /// The call that makes it.
    pub(super) fn call(&self) -> String {
        let items = match &self.items {
            Value::Range(range) => range.written(),
            items => format!("{items:?}"),
        };
        let (least, most, runs) = (self.sizes.min(), self.sizes.max(), self.sizes.runs());
        let sizes = match runs {
            [_, second, ..] => format!("{least}..{most} by {}", second.0 - least),
            _ if least == most => least.to_string(),
            _ => format!("{least}..{most}"),
        };
        match &self.family {
            Family::Subsets => format!("subsets({items}, {sizes})"),
            Family::Multisets => format!("multisets({items}, {sizes})"),
            Family::Lists => format!("lists({items}, {sizes})"),
            Family::Permutations => format!("permutations({items})"),
            Family::Partitions => format!("partitions({items}, {sizes})"),
            Family::Paths(routes) => {
                let [from, to] = [0, 1].map(|end| routes.fixed_end(end).map_or(Value::Blank, |at| self.item(at)));
                format!("paths({items}, {from:?}, {to:?}, {sizes})")
            }
        }
    }
}

/// The items of a range of naturals that are in a set of them. Those beyond a word count as the largest that is not.
fn sizes_among(sizes: &Value, possible: &IntSet) -> Outcome<IntSet> {
    let Value::Range(range) = sizes else { return Ok(IntSet::single(sizes.clamped_integer()?).intersection(possible)) };
    let Some(first) = range.item(0) else { return Ok(IntSet::range(1, 0)) };
    let (first, step) = (first.clamped_integer()?, range.step().clamped_integer()?.unsigned_abs());
    let last = range.last().map_or(Ok(i64::MAX), |last| last.clamped_integer())?;
    let hull = IntSet::range(first.min(last), first.max(last)).intersection(possible);
    if step == 1 {
        return Ok(hull);
    }
    check_length((hull.len() / step).try_into().unwrap_or(usize::MAX))?;
    let stepped = (first.min(last)..=hull.max()).step_by(step.try_into().unwrap_or(usize::MAX));
    Ok(stepped.filter(|&size| hull.contains(size)).collect())
}
