//! Numbers for the outlines of sequences, so that lookups in like ones share a table.

use super::merge::same_outline;
use crate::compile::term::Exact;
use crate::eval::with_items;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// The sequences that unknown keys have looked into, each with its items replaced by their positions.
#[derive(Default)]
pub struct Outlines {
    numbers: FxHashMap<Exact, usize>,
    /// The last few, which are found without reading their items.
    recent: Vec<(usize, Value)>,
}

impl Outlines {
    const RECENT: usize = 8;

    /// The positions, and a number that tells them from all others.
    pub fn positions(&mut self, container: &Value) -> (usize, Value) {
        self.recent.iter().find(|known| same_outline(&known.1, container)).cloned().unwrap_or_else(|| {
            let (positions, new) =
                (with_items(container, (0..container.len()).map(Value::from).collect()), self.numbers.len());
            let outline = (*self.numbers.entry(Exact(positions.clone())).or_insert(new), positions);
            self.recent.truncate(Self::RECENT - 1);
            self.recent.insert(0, outline.clone());
            outline
        })
    }
}
