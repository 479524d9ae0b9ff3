//! Indexes of the long lists that a thread searched lately, so that using a dictionary again and again does not mean
//! going through it each time.

use super::index::Index;
use super::{Items, Value};
use std::cell::RefCell;
use std::sync::Weak;

/// A shorter list is quicker to go through than to look up.
pub(super) const LONG: usize = 64;
const SEARCHES_BEFORE_INDEXING: u32 = 8;
const REMEMBERED: usize = 8;

struct Facts {
    list: Weak<[Value]>,
    searches: u32,
    index: Option<Index>,
}

thread_local! {
    /// The most recent is last.
    static RECENT: RefCell<Vec<Facts>> = const { RefCell::new(Vec::new()) };
}

/// Whether the list has an item that holds no map, or `None` if it has not earned an index.
pub(super) fn contains(list: &Items, item: &Value) -> Option<bool> {
    RECENT.with_borrow_mut(|recent| {
        let facts = bring_to_end(recent, list);
        facts.searches = facts.searches.saturating_add(1);
        if facts.searches == SEARCHES_BEFORE_INDEXING && !list.summary().holds_a_map {
            facts.index = Some(Index::of(list));
        }
        facts.index.as_ref().map(|index| index.position(list, item).is_some())
    })
}

fn bring_to_end<'a>(recent: &'a mut Vec<Facts>, list: &Items) -> &'a mut Facts {
    if let Some(at) = recent.iter().rposition(|facts| std::ptr::addr_eq(facts.list.as_ptr(), list.as_ptr())) {
        recent[at..].rotate_left(1);
    } else {
        recent.retain(|facts| facts.list.strong_count() > 0);
        if recent.len() == REMEMBERED {
            recent.remove(0);
        }
        recent.push(Facts { list: list.downgrade(), searches: 0, index: None });
    }
    recent.last_mut().expect("it has just been put there")
}
