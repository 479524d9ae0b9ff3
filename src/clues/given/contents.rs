//! What one line holds, counted in each way that it could be cut into cells.

use crate::clues::row::{Row, Split};
use crate::clues::vocabulary::is_dash;
use std::ops::Range;

/// What a line that is part of an entry holds.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate observation")]
pub(super) struct Contents {
    words: usize,
    pub fields: usize,
    characters: usize,
    /// Its words are mostly single cells, not runs of them.
    pub is_spaced: bool,
    pub is_frame: bool,
    /// It is a frame that could also be a row of empty cells.
    pub could_be_cells: bool,
    /// It is a spreadsheet's row with an empty field that no trailing comma explains.
    pub has_empty_field: bool,
    /// It is a row that marks empty cells as frames are drawn.
    pub has_dashes: bool,
}

impl Contents {
    /// No more than `wanted` cells are weighed, since whatever follows an entry is no guide to it.
    pub fn of(row: Row, wanted: usize) -> Self {
        let (is_frame, fields) = (row.is_frame(), row.fields());
        let (mut in_marks, mut in_others) = (0, 0);
        for word in row.words().take(wanted) {
            *if row.is_mark(&word) { &mut in_marks } else { &mut in_others } += word.len();
        }
        let words = row.words().count();
        let is_of_decimals =
            || (words > 1 || fields.len() > 2) && row.words().take(wanted).all(|word| row.is_cell(&word));
        let is_spaced = in_marks >= in_others || is_of_decimals();
        Self {
            words,
            fields: fields.len(),
            characters: row.characters().count(),
            is_spaced,
            is_frame,
            could_be_cells: is_frame && row.characters().all(|cell| row.is_mark(&cell)),
            has_empty_field: is_spaced
                && fields.iter().rev().skip(1).any(Range::is_empty)
                && fields.iter().take(wanted).all(|field| row.is_undivided(field)),
            has_dashes: !is_frame && row.text.contains(|mark| is_dash(mark) || mark == '*'),
        }
    }

    pub fn cells(&self, split: Split) -> usize {
        match split {
            Split::Words => self.words,
            Split::Fields => self.fields,
            Split::Characters => self.characters,
        }
    }

    /// The way that this line, seen alone, is most likely to be cut.
    pub fn split(&self) -> Split {
        match (self.has_empty_field, self.is_spaced) {
            (true, _) => Split::Fields,
            (false, true) => Split::Words,
            (false, false) => Split::Characters,
        }
    }
}
