//! Telling what one line of a file of clues for a map is.

use super::Reader;
use super::one_line;
use crate::clues::row::{Row, Split};
use crate::clues::vocabulary::{is_dash, is_space};
use std::ops::Range;

pub(super) enum Line {
    /// A blank line, a comment, or markup.
    Gap,
    /// A title, a footer, or the headings of columns.
    Title,
    /// A whole entry in these bytes, or what can only have been meant for one.
    Whole(Range<usize>),
    /// Part of an entry, or a frame, in the first so many bytes.
    Part(usize, Tally),
}

/// What a line that is part of an entry holds.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate observation")]
pub(super) struct Tally {
    words: usize,
    fields: usize,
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

impl Line {
    pub fn of(text: &str, reader: &Reader) -> Self {
        if let Some(cells) = one_line::plain_entry(text, &reader.marks) {
            return Self::Whole(cells);
        }
        let whole = Row { text, start: 0, marks: &reader.marks };
        if (text.chars().all(is_space) && !text.contains('\t')) || whole.is_markup() {
            return Self::Gap;
        }
        let row = before_comment(whole, reader);
        if row.text.len() < text.len() && row.text.chars().all(is_space) {
            return Self::Gap;
        }
        let tally = Tally::of(row, reader.marks.cell_count());
        let entry = if tally.is_frame { None } else { one_line::entry(row, &tally, &reader.marks) };
        match entry.filter(|cells| !is_mostly_letters(row.part(cells.clone()))) {
            Some(cells) => Self::Whole(cells),
            None if is_mistyped_fields(row, &tally, reader) => Self::Part(row.text.len(), tally),
            None if is_mostly_letters(whole) && is_mostly_letters(row) && !is_mistyped_row(row, reader) => Self::Title,
            None if is_heading(row, &tally) || is_named_title(row, reader) => Self::Title,
            None => Self::Part(row.text.len(), tally),
        }
    }
}

impl Tally {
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
        let is_one_cell = |field: &Range<usize>| row.part(field.clone()).words().nth(1).is_none();
        Self {
            words,
            fields: fields.len(),
            characters: row.characters().count(),
            is_spaced,
            is_frame,
            could_be_cells: is_frame && row.characters().all(|cell| row.is_mark(&cell)),
            has_empty_field: is_spaced
                && fields.iter().rev().skip(1).any(Range::is_empty)
                && fields.iter().take(wanted).all(is_one_cell),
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

/// A comment starts with a `#` at the start of a word, unless all from there on could be cells.
fn before_comment<'a>(row: Row<'a>, reader: &Reader) -> Row<'a> {
    let starts_a_word = |at: &usize| row.text[..*at].chars().next_back().is_none_or(is_space);
    let Some(at) = row.text.match_indices('#').map(|(at, _)| at).find(starts_a_word) else { return row };
    let before = row.part(0..at);
    if !row.marks.is_mark("#") {
        // A whole entry whose first cell is mistyped so.
        let is_entry = at == 0
            && row.text.len() == reader.marks.cell_count()
            && row.text[1..].bytes().all(|byte| byte == b'.' || byte.is_ascii_digit())
            && row.text.len() > 9;
        return if is_entry { row } else { before };
    }
    let entry = || one_line::entry(row, &Tally::of(row, reader.marks.cell_count()), &reader.marks);
    let has_cells = || is_all_marks(row) || entry().is_some_and(|cells| is_all_marks(row.part(cells)));
    if before.words().next().is_none() && !has_cells() { before } else { row }
}

fn is_all_marks(row: Row) -> bool {
    row.words().all(|word| row.is_mark(&word)) || row.characters().all(|cell| row.is_mark(&cell))
}

/// The letters that are no mark, nor part of a word that is one.
fn foreign_letters(row: Row) -> usize {
    let is_foreign = |letter: &char| letter.is_alphabetic() && !row.marks.is_mark(letter.encode_utf8(&mut [0; 4]));
    let others = row.words().filter(|word| !row.is_mark(word));
    others.flat_map(|word| row.slice(&word).chars()).filter(is_foreign).count()
}

fn is_mostly_letters(row: Row) -> bool {
    2 * foreign_letters(row) > row.text.chars().filter(|&character| !row.marks.separates(character)).count()
}

/// Whether there is a character for every cell, and all that are no marks are alike: `o` typed for 0, perhaps.
fn is_mistyped_row(row: Row, reader: &Reader) -> bool {
    let mut letters = row.characters().map(|cell| row.slice(&cell)).filter(|cell| !row.marks.is_mark(cell));
    let first = letters.next();
    row.characters().count() == reader.marks.cell_count() && letters.all(|letter| Some(letter) == first)
}

/// Whether it is a spreadsheet's row of the map's width, or a record that starts with a number, despite its letters.
fn is_mistyped_fields(row: Row, tally: &Tally, reader: &Reader) -> bool {
    let fields = if tally.fields > 1 { row.fields() } else { return false };
    let has_clue = fields.iter().any(|field| !field.is_empty() && row.is_cell(field));
    let is_number = row.slice(&fields[0]).parse::<u64>().is_ok();
    (has_clue && reader.widths.contains(&tally.fields)) || (is_number && !row.text.contains(' '))
}

/// Whether there are several fields, and a foreign letter in each.
fn is_heading(row: Row, tally: &Tally) -> bool {
    let is_name = |field: Range<usize>| foreign_letters(row.part(field)) > 0;
    tally.fields > 1 && row.fields().into_iter().all(is_name)
}

/// Whether it starts with a word, as `No. 12, 2026-03-14` does, and the rest is too little to be meant for cells.
fn is_named_title(row: Row, reader: &Reader) -> bool {
    let rest = [Split::Words, Split::Characters].map(|split| row.cells_beside_prose(split));
    row.words().next().is_some_and(|word| row.is_prose(&word))
        && 2 * rest[1] < reader.marks.cell_count()
        && !reader.widths.iter().any(|width| rest.contains(width))
}
