//! Choosing the parts that someone would declare by hand, from how the rules use the list.

use super::{Block, Layout, Scheme, Slots, Uses};
use crate::int_set::IntSet;
use crate::limits;
use crate::value::{Coding, Collection, Domain, Family, Outcome, Value, check_length, contains, written_alike};
use std::sync::Arc;

/// A choice among more items than this gets slots, if it is short enough to.
const MOST_TALLIED: usize = 1 << 14;

/// A longer choice gets no slots just because its order is used.
const MOST_SLOTS: usize = 128;

/// The most pairs or triples of the items that a rule may go through for a choice to be tallied.
const MOST_SELECTIONS: f64 = 100_000.0;

/// A state with no more choices or arrangements than this is listed, which makes each operation on it one small table.
const MOST_LISTED: usize = if cfg!(test) { 8 } else { 1 << 10 };

/// The most items whose every subset may get a truth.
const MOST_COVERED: usize = 14;

/// With fewer groups there are too few partitions for each subset to repay testing it. Small random specs are to see blocks.
const FEWEST_BLOCKS: usize = if cfg!(test) { 2 } else { 5 };

impl Layout {
    /// `None` if the collection has to be listed.
    pub fn of(collection: &Arc<Collection>, uses: Uses) -> Outcome<Option<Self>> {
        if has_unlike_equals(collection) {
            return Ok(None);
        }
        let scheme = match collection.family {
            Family::Partitions if suits_blocks(collection, uses) => Scheme::Blocks(Block::all(collection)),
            Family::Partitions => Scheme::Labels,
            Family::Subsets | Family::Multisets if suits_tallies(collection, uses) => Scheme::Tallies,
            Family::Paths(_) if suits_steps(collection, uses) => Scheme::Steps,
            _ => Scheme::Slots(Slots::of(collection)?),
        };
        Ok(Some(Self { collection: collection.clone(), scheme }))
    }

    /// Moves shift items from place to place, so a state has slots that hold the items themselves, or else is listed.
    pub fn of_state(collection: &Arc<Collection>) -> Outcome<Option<Self>> {
        let suits_slots = match collection.family {
            Family::Lists => true,
            Family::Permutations | Family::Subsets | Family::Multisets => collection.len() > MOST_LISTED,
            Family::Partitions | Family::Paths(_) => false,
        };
        if !suits_slots
            || collection.longest() > MOST_SLOTS
            || has_unlike_equals(collection)
            || contains(&collection.items, &Value::Blank)
        {
            return Ok(None);
        }
        let slots = Some(Slots::of(collection)?).filter(|slots| !slots.holds_positions);
        Ok(slots.map(|slots| Self { collection: collection.clone(), scheme: Scheme::Slots(slots) }))
    }

    pub fn parts(&self) -> usize {
        match (&self.scheme, &self.collection.family) {
            (Scheme::Slots(_), _) => self.collection.longest(),
            (Scheme::Blocks(blocks), _) => blocks.len(),
            (Scheme::Steps, Family::Paths(routes)) => routes.edges.len(),
            _ => self.collection.items.len(),
        }
    }

    pub fn domain_of(&self, part: usize) -> Domain {
        let (sizes, integers) = (&self.collection.sizes, |codes| Domain { codes, coding: Coding::Integer });
        match &self.scheme {
            Scheme::Slots(Slots { domain, absent: Some(absent), .. }) if part as i64 >= sizes.min() => {
                Domain { codes: domain.codes.union(&IntSet::single(*absent)), ..domain.clone() }
            }
            Scheme::Slots(slots) => slots.domain.clone(),
            Scheme::Labels => integers(IntSet::range(1, sizes.max().min(part as i64 + 1))),
            Scheme::Tallies if self.collection.family == Family::Multisets => integers(IntSet::range(0, sizes.max())),
            Scheme::Tallies | Scheme::Blocks(_) | Scheme::Steps => {
                Domain { codes: IntSet::range(0, 1), coding: Coding::Truth }
            }
        }
    }
}

/// Whether it may have equal items that can be told apart.
fn has_unlike_equals(collection: &Collection) -> bool {
    let items = &collection.items;
    let differs =
        |at| collection.earlier_equal(at).is_some_and(|it| !written_alike(&collection.item(it), &collection.item(at)));
    items.holds_a_map() || items.holds_a_function() || collection.has_repeats() && (0..items.len()).any(differs)
}

/// Tallies make totals and membership linear. Slots suit a few items from many, and rules on their order.
fn suits_tallies(collection: &Collection, uses: Uses) -> bool {
    let (count, longest) = (collection.items.len(), collection.longest());
    if collection.family == Family::Multisets && (count.saturating_mul(longest) > limits::LIST_LENGTH || uses.equality)
    {
        return false;
    }
    let selections = (0..uses.selected).map(|taken| (count - taken.min(count)) as f64 / (taken + 1) as f64);
    // A pool has a term for each selection of the parts, so it is much smaller over a few slots.
    let needs_slots = uses.order
        || uses.selected > 1 && collection.family == Family::Multisets
        || uses.pools_selections && 2 * longest <= count;
    let is_dense = count <= longest.saturating_pow(3).saturating_mul(4) || uses.membership;
    longest > MOST_SLOTS
        || !needs_slots && is_dense && count <= MOST_TALLIED && selections.product::<f64>() <= MOST_SELECTIONS
}

/// Blocks let a rule on each group be settled before the search. Without one that labels are bad at, labels are far quicker.
fn suits_blocks(partitions: &Collection, uses: Uses) -> bool {
    let takes_one_at_a_time = !(uses.order || uses.ends || uses.equality || uses.selected > 0 || uses.relates_items);
    uses.sieves
        && takes_one_at_a_time
        && partitions.items.len() <= MOST_COVERED
        && partitions.longest() >= FEWEST_BLOCKS
}

/// Steps do not tell the order of the cells, and are wasted on a path that can reach little of the board.
fn suits_steps(paths: &Collection, uses: Uses) -> bool {
    let is_short = paths.longest().pow(2) <= 2 * paths.items.len();
    !(uses.order || uses.ends || uses.equality || uses.selected > 0 || is_short)
}

impl Slots {
    fn of(collection: &Collection) -> Outcome<Self> {
        let items = &collection.items;
        let ascends = match items {
            Value::Range(range) => *range.step() > Value::Int(0),
            _ => items.iter().is_sorted_by(|a, b| a < b),
        };
        let holds_positions = matches!(collection.family, Family::Subsets | Family::Multisets) && !ascends;
        let mut domain = if holds_positions {
            check_length(items.len())?;
            Domain { codes: IntSet::range(1, items.len() as i64), coding: Coding::Integer }
        } else {
            Domain::of(items)?
        };
        let absent = match domain.codes.min().checked_sub(1) {
            _ if collection.sizes.only().is_some() => None,
            // An empty slot that holds 0 adds nothing to a sum.
            Some(below) if domain.coding == Coding::Integer => Some(below.min(0)),
            _ => {
                check_length(items.len())?;
                let palette = [Value::Blank].into_iter().chain(domain.values()).collect();
                domain =
                    Domain { codes: IntSet::range(1, domain.codes.len() as i64), coding: Coding::Palette(palette) };
                Some(0)
            }
        };
        Ok(Self { domain, absent, holds_positions })
    }
}
