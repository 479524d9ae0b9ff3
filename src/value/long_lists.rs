//! What has been learnt about the long lists that a thread met lately, so that using a dictionary again and again does
//! not mean going through it each time.

use super::Value;
use super::index::Index;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

/// A shorter list is quicker to go through than to look up.
pub(super) const LONG: usize = 64;
const SEARCHES_BEFORE_INDEXING: u32 = 8;
const REMEMBERED: usize = 8;

struct Facts {
    /// Keeps the list's address from being given to another.
    list: Weak<[Value]>,
    has_unknowns: Option<bool>,
    searches: u32,
    index: Option<Index>,
}

thread_local! {
    /// The most recent is last.
    static RECENT: RefCell<Vec<Facts>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn has_unknowns(list: &Arc<[Value]>) -> bool {
    matches!(list[0], Value::Unknown(_))
        || with_facts(list, |facts| *facts.has_unknowns.get_or_insert_with(|| list.iter().any(Value::has_unknowns)))
}

/// Whether the list has an item that holds no map, or `None` if it has not earned an index.
pub(super) fn contains(list: &Arc<[Value]>, item: &Value) -> Option<bool> {
    with_facts(list, |facts| {
        facts.searches = facts.searches.saturating_add(1);
        if facts.searches == SEARCHES_BEFORE_INDEXING && !list.iter().any(Value::holds_a_map) {
            facts.index = Some(Index::of(list));
        }
        facts.index.as_ref().map(|index| index.position(list, item).is_some())
    })
}

/// The facts are taken out while `consult` runs, as it may ask about the lists inside this one.
fn with_facts<T>(list: &Arc<[Value]>, consult: impl FnOnce(&mut Facts) -> T) -> T {
    let known = RECENT.with_borrow_mut(|recent| {
        let at = recent.iter().rposition(|facts| std::ptr::addr_eq(facts.list.as_ptr(), Arc::as_ptr(list)));
        at.map(|at| recent.remove(at))
    });
    let mut facts =
        known.unwrap_or_else(|| Facts { list: Arc::downgrade(list), has_unknowns: None, searches: 0, index: None });
    let answer = consult(&mut facts);
    RECENT.with_borrow_mut(|recent| {
        recent.retain(|facts| facts.list.strong_count() > 0);
        if recent.len() == REMEMBERED {
            recent.remove(0);
        }
        recent.push(facts);
    });
    answer
}
