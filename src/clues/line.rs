//! Telling what one line of a clue file is.

use super::marks::Marks;
use super::row::{Row, Split, ends_an_entry, is_space, separates};

pub(super) enum Line {
    /// A blank line, a comment, or the fence of a Markdown block.
    Gap,
    /// A title, or the headings of columns.
    Title,
    /// A whole entry, in the first so many bytes.
    Whole(usize),
    /// Part of an entry, or a frame, in the first so many bytes.
    Part(usize, Tally),
}

/// What a line that is part of an entry holds.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each is a separate observation")]
pub(super) struct Tally {
    pieces: usize,
    fields: usize,
    characters: usize,
    pub is_spaced: bool,
    pub is_frame: bool,
    /// It is a frame that could also be a row of empty cells.
    pub could_be_cells: bool,
    pub has_empty_field: bool,
    /// It is a row that marks empty cells as frames are drawn.
    pub has_dashes: bool,
}

impl Line {
    pub fn of(text: &str, marks: &Marks) -> Self {
        let trimmed = text.trim_matches(is_space);
        if (trimmed.is_empty() && !text.contains('\t')) || trimmed.starts_with("```") {
            return Self::Gap;
        }
        let whole = Row { text, start: 0 };
        let row = before_comment(whole, marks);
        if row.text.len() < text.len() && row.text.trim_matches(is_space).is_empty() {
            return Self::Gap;
        }
        let tally = Tally::of(row, marks);
        let entry_end = if tally.is_frame { None } else { end_of_entry(row, &tally, marks) };
        match entry_end.filter(|&end| !is_title(Row::within(text, 0..end), marks)) {
            Some(end) => Self::Whole(end),
            None if is_title(whole, marks) && (row.text.len() == text.len() || is_title(row, marks)) => Self::Title,
            None if is_heading(row, marks) => Self::Title,
            None => Self::Part(row.text.len(), tally),
        }
    }
}

impl Tally {
    fn of(row: Row, marks: &Marks) -> Self {
        let is_frame = row.is_frame();
        Self {
            pieces: row.pieces().count(),
            fields: row.fields().count(),
            characters: row.characters().count(),
            is_spaced: row.is_spaced(marks),
            is_frame,
            could_be_cells: is_frame && row.could_be_cells(marks),
            has_empty_field: row.has_empty_field(marks),
            has_dashes: !is_frame && row.text.contains(['-', '*']),
        }
    }

    pub fn cells(&self, split: Split) -> usize {
        match split {
            Split::Pieces => self.pieces,
            Split::Fields => self.fields,
            Split::Characters => self.characters,
        }
    }

    /// The way that this line, seen alone, is most likely to be cut.
    pub fn split(&self) -> Split {
        match (self.has_empty_field, self.is_spaced) {
            (true, _) => Split::Fields,
            (false, true) => Split::Pieces,
            (false, false) => Split::Characters,
        }
    }
}

/// A comment starts with a `#` at the start of a piece, unless all from there on could be cells.
fn before_comment<'a>(row: Row<'a>, marks: &Marks) -> Row<'a> {
    let starts_a_piece = |at: &usize| row.text[..*at].chars().next_back().is_none_or(is_space);
    let Some(at) = row.text.match_indices('#').map(|(at, _)| at).find(starts_a_piece) else { return row };
    let before = Row::within(row.text, 0..at);
    if !marks.is_mark("#") {
        return before;
    }
    let is_comment = before.pieces().next().is_none() && !is_all_marks(row, marks) && !starts_with_entry(row, marks);
    if is_comment { before } else { row }
}

fn is_all_marks(row: Row, marks: &Marks) -> bool {
    let is_mark = |bytes| marks.is_mark(row.slice(&bytes));
    row.pieces().all(is_mark) || row.characters().all(is_mark)
}

fn starts_with_entry(row: Row, marks: &Marks) -> bool {
    let end = end_of_entry(row, &Tally::of(row, marks), marks);
    end.is_some_and(|end| is_all_marks(Row::within(row.text, 0..end), marks))
}

/// Where a line ends that starts with a whole entry, or with what can only have been meant for one.
fn end_of_entry(row: Row, tally: &Tally, marks: &Marks) -> Option<usize> {
    let wanted = marks.cell_count();
    let mut pieces = row.pieces();
    if let (Some(first), Some(_), false) = (pieces.next(), pieces.next(), tally.is_spaced) {
        // A rating must not make up for a cell that is missing.
        if row.slice(&first).chars().count() * 4 > wanted * 3 {
            return end_after(row, Split::Pieces, 1);
        }
    }
    end_after(row, tally.split(), wanted)
}

/// The end of the first `count` cells, if the line ends there or goes on after a space, tab, comma or semicolon.
pub(super) fn end_after(row: Row, split: Split, count: usize) -> Option<usize> {
    let last = row.cells(split).nth(count.checked_sub(1)?)?;
    let end = last.end + usize::from(row.text[last.end..].starts_with('"'));
    let rest = &row.text[end..];
    let gap = &rest[..rest.find(|character| !separates(character)).unwrap_or(rest.len())];
    (gap.len() == rest.len() || gap.contains(ends_an_entry)).then_some(end)
}

/// The letters that are no mark, nor part of a piece that is one.
fn foreign_letters(row: Row, marks: &Marks) -> usize {
    let is_foreign = |letter: &char| letter.is_alphabetic() && !marks.is_mark(letter.encode_utf8(&mut [0; 4]));
    let others = row.pieces().map(|piece| row.slice(&piece)).filter(|piece| !marks.is_mark(piece));
    others.flat_map(str::chars).filter(is_foreign).count()
}

fn is_title(row: Row, marks: &Marks) -> bool {
    2 * foreign_letters(row, marks) > row.text.chars().filter(|&character| !is_space(character)).count()
}

/// Whether there are several fields, and a foreign letter in each.
fn is_heading(row: Row, marks: &Marks) -> bool {
    row.fields().nth(1).is_some() && row.fields().all(|field| foreign_letters(Row::within(row.text, field), marks) > 0)
}
