//! Telling what one line of a file of clues for a map is.

use super::Reader;
use super::contents::Contents;
use super::one_line;
use crate::clues::row::{Row, Split};
use crate::clues::vocabulary::is_space;
use crate::value::composed;
use std::ops::Range;

pub(super) enum Line {
    /// A blank line, a comment, or markup.
    Gap,
    /// A title, a footer, or the headings of columns.
    Title,
    /// A whole entry in these bytes, or what can only have been meant for one.
    Whole(Range<usize>),
    /// Part of an entry, or a frame, in the first so many bytes.
    Part(usize, Contents),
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
        let contents = Contents::of(row, reader.marks.cell_count());
        let entry = if contents.is_frame { None } else { one_line::entry(row, &contents, &reader.marks) };
        match entry.filter(|cells| !is_mostly_letters(row.part(cells.clone()))) {
            Some(cells) => Self::Whole(cells),
            None if is_mistyped_fields(row, &contents, reader) => Self::Part(row.text.len(), contents),
            None if is_mostly_letters(whole) && is_mostly_letters(row) && !is_mistyped_row(row, reader) => Self::Title,
            None if is_heading(row, &contents) || is_named_title(row, reader) => Self::Title,
            None => Self::Part(row.text.len(), contents),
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
    let entry = || one_line::entry(row, &Contents::of(row, reader.marks.cell_count()), &reader.marks);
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
    others.map(|word| composed(row.slice(&word)).chars().filter(is_foreign).count()).sum()
}

fn is_mostly_letters(row: Row) -> bool {
    2 * foreign_letters(row) > row.characters().count()
}

/// Whether there is a character for every cell, and all that are no marks are alike: `o` typed for 0, perhaps.
fn is_mistyped_row(row: Row, reader: &Reader) -> bool {
    let mut letters = row.characters().map(|cell| row.slice(&cell)).filter(|cell| !row.marks.is_mark(cell));
    let first = letters.next();
    row.characters().count() == reader.marks.cell_count() && letters.all(|letter| Some(letter) == first)
}

/// Whether it is a spreadsheet's row of the map's width, or a record that starts with a number, despite its letters.
fn is_mistyped_fields(row: Row, contents: &Contents, reader: &Reader) -> bool {
    let fields = if contents.fields > 1 { row.fields() } else { return false };
    let has_clue = fields.iter().any(|field| !field.is_empty() && row.is_cell(field));
    let is_number = row.slice(&fields[0]).parse::<u64>().is_ok();
    (has_clue && reader.widths.contains(&contents.fields)) || (is_number && !row.text.contains(' '))
}

/// Whether there are several fields, and a foreign letter in each.
fn is_heading(row: Row, contents: &Contents) -> bool {
    let is_name = |field: Range<usize>| foreign_letters(row.part(field)) > 0;
    contents.fields > 1 && row.fields().into_iter().all(is_name)
}

/// Whether it starts with a word, as `No. 12, 2026-03-14` does, and the rest is too little to be meant for cells.
fn is_named_title(row: Row, reader: &Reader) -> bool {
    let rest = [Split::Words, Split::Characters].map(|split| row.cells_beside_prose(split));
    row.words().next().is_some_and(|word| row.is_prose(&word))
        && 2 * rest[1] < reader.marks.cell_count()
        && !reader.widths.iter().any(|width| rest.contains(width))
}
