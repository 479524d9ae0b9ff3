//! Finding an item in a sequence.

use super::index::Index;
use super::{Value, equal};
use std::cell::RefCell;
use std::sync::{Arc, Weak};

/// A shorter list is always scanned.
const LONG: usize = 64;
/// A long list gets an index when it has been scanned this often.
const SCANS_BEFORE_INDEXING: u32 = 8;
const REMEMBERED_LISTS: usize = 8;

/// A long list that was searched lately. The weak reference keeps its address from being given to another.
struct Searched {
    list: Weak<[Value]>,
    scans: u32,
    index: Option<Index>,
}

thread_local! {
    /// The most recent is last.
    static SEARCHED: RefCell<Vec<Searched>> = const { RefCell::new(Vec::new()) };
}

/// The language's `item in container`, without the check for slips.
pub fn contains(container: &Value, item: &Value) -> bool {
    match (container, item) {
        (Value::Text(text), Value::Text(part)) => text.as_str().contains(part.as_str()),
        (Value::Text(_), _) => false,
        (Value::Range(range), _) => range.offset_of(item).is_some(),
        (Value::Board(board), _) if !item.holds_a_map() => {
            board.position(item).is_some_and(|at| board.edges_of().is_none() || board.cells()[at] == *item)
        }
        (Value::List(list), _) if list.len() >= LONG && !item.holds_a_map() => {
            look_in_index(list, item).unwrap_or_else(|| scan(list, item))
        }
        _ => container.as_slice().is_some_and(|items| scan(items, item)),
    }
}

fn scan(items: &[Value], item: &Value) -> bool {
    items.iter().any(|candidate| equal(candidate, item))
}

/// Answers in constant time for a list that is searched again and again, such as a dictionary.
fn look_in_index(list: &Arc<[Value]>, item: &Value) -> Option<bool> {
    SEARCHED.with_borrow_mut(|recent| {
        recent.retain(|searched| searched.list.strong_count() > 0);
        let known = recent.iter().position(|searched| std::ptr::addr_eq(searched.list.as_ptr(), Arc::as_ptr(list)));
        let mut searched = known
            .map_or_else(|| Searched { list: Arc::downgrade(list), scans: 0, index: None }, |at| recent.remove(at));
        searched.scans = searched.scans.saturating_add(1);
        if searched.scans == SCANS_BEFORE_INDEXING && !list.iter().any(Value::holds_a_map) {
            searched.index = Some(Index::of(list));
        }
        let found = searched.index.as_ref().map(|index| index.position(list, item).is_some());
        if recent.len() == REMEMBERED_LISTS {
            recent.remove(0);
        }
        recent.push(searched);
        found
    })
}

impl Value {
    /// Between values that hold no map, the language's `==` is the same as identity, so hashing can stand for it.
    pub fn holds_a_map(&self) -> bool {
        match self {
            Self::Map(_) => true,
            Self::Tuple(items) | Self::List(items) => items.iter().any(Self::holds_a_map),
            _ => false,
        }
    }
}
