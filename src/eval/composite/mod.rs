//! Unknowns whose domain is a collection.
//!
//! Such a *composite* is a view of some small unknowns, its *parts*, which the spec cannot name. It has one code of its
//! own, which says nothing. Each of its values is spelt by exactly one choice for the parts, and a rule that its
//! declaration implies rejects the other choices. A state needs no such rule, as it is only ever set whole.

mod blocks;
mod choice;
mod reading;
mod sieve;
mod uses;

pub use blocks::Block;
pub use uses::Uses;

use crate::program::Role;
use crate::value::{Collection, Domain, Family, Items, Value};
use std::ops::Range;
use std::sync::Arc;

pub struct Composite {
    pub layout: Arc<Layout>,
    pub parts: Range<u32>,
    /// The parts, if they are simply its items. A state never shows them, or a move could set one.
    pub items: Option<Items>,
}

/// How the members of a collection are spelt.
pub struct Layout {
    pub collection: Arc<Collection>,
    pub scheme: Scheme,
}

pub enum Scheme {
    /// A part for each place in the list.
    Slots(Slots),
    /// For subsets and multisets: a part for each item, which says how often it is chosen.
    Tallies,
    /// For partitions: a part for each item, which is the number of its group, from 1.
    Labels,
    /// For partitions: a truth for each group that there may be.
    Blocks(Vec<Block>),
    /// For paths: a truth for each edge.
    Steps,
}

pub struct Slots {
    /// Of a slot that is filled.
    pub domain: Domain,
    /// The code of a slot past the end of the list, if the length varies. It is the least.
    pub absent: Option<i64>,
    /// Whether a code is a position among the items, from 1, and not the item itself.
    pub holds_positions: bool,
}

impl Composite {
    pub fn new(layout: Arc<Layout>, parts: Range<u32>, role: Role) -> Self {
        let is_plain = role != Role::State
            && matches!(layout.scheme, Scheme::Slots(Slots { absent: None, holds_positions: false, .. }));
        Self { items: is_plain.then(|| parts.clone().map(Value::Unknown).collect()), layout, parts }
    }

    /// What stands for its domain. No clue text can spell the one value.
    pub fn stand_in() -> Domain {
        Domain::of(&Value::list([Value::list([Value::Blank, Value::Blank])])).expect("a list can be in a domain")
    }
}

impl Layout {
    /// Whether the codes of the parts are in dictionary order just when the lists are.
    pub fn is_ordered(&self) -> bool {
        matches!(self.scheme, Scheme::Slots(Slots { holds_positions: false, .. }))
    }

    /// Whether the parts that are not 0 in a member are enough to tell it from every other.
    pub fn is_cover(&self) -> bool {
        matches!(self.scheme, Scheme::Blocks(_))
    }

    /// What one part says about the composite of this name, as nearly as a spec could write it.
    pub fn name_of_part(&self, part: usize, name: &str) -> String {
        let item = |position: usize| self.collection.item(position).brief().to_string();
        match (&self.scheme, &self.collection.family) {
            (Scheme::Slots(_), _) => format!("{name}[{}]", part + 1),
            (Scheme::Labels, _) => format!("the group of {} in {name}", item(part)),
            (Scheme::Blocks(blocks), _) => {
                format!("[{}] in {name}", blocks[part].positions().map(item).collect::<Vec<_>>().join(", "))
            }
            (Scheme::Steps, Family::Paths(routes)) => match routes.edges[part] {
                (a, b) if (b as usize) < routes.cells => format!("{}-{} in {name}", item(a as usize), item(b as usize)),
                (a, b) if b as usize == routes.ends[0] => format!("first({name}) == {}", item(a as usize)),
                (a, _) => format!("last({name}) == {}", item(a as usize)),
            },
            (_, Family::Subsets) => format!("{} in {name}", item(part)),
            _ => format!("count({name}, {})", item(part)),
        }
    }
}

impl Slots {
    /// The item that a code stands for, unless the slot is empty.
    pub fn item(&self, code: i64, collection: &Collection) -> Option<Value> {
        let item =
            || if self.holds_positions { collection.item(code as usize - 1) } else { self.domain.coding.decode(code) };
        (Some(code) != self.absent).then(item)
    }
}
