//! The clues that a text in a declared form was found to hold.

use crate::clues::Sheet;
use crate::value::Value;
use std::ops::Range;

pub struct Reading {
    /// By layer: a map over its places, or a list along a margin.
    pub values: Vec<Value>,
    /// By layer: every place that the text has for it, empty or not.
    pub slots: Vec<Vec<Slot>>,
    /// The clues with each mark written in its usual way.
    pub sheet: Sheet,
    /// The board's rows and columns.
    pub size: (usize, usize),
}

/// One place for a clue.
pub struct Slot {
    pub key: Value,
    pub value: Value,
    pub bytes: Range<usize>,
    /// Its row and its column in the sheet, from 0.
    pub spot: (usize, usize),
    /// What the sheet has there when it is empty.
    pub empty: String,
}

impl Reading {
    /// The sheet with no clues in it, but for its holes.
    pub fn emptied(&self) -> Sheet {
        let mut sheet = self.sheet.clone();
        self.slots.iter().flatten().for_each(|slot| sheet.rows[slot.spot.0][slot.spot.1].clone_from(&slot.empty));
        sheet
    }
}
