//! Finding an entry that has a line to itself, among ids, addresses, ratings and solutions.
//!
//! Where it is not clear which cells are the entry, all are taken, and the reader then says that they are too many.

use super::contents::Contents;
use super::marks::Marks;
use crate::clues::row::{Row, Split, bytes_of, length_of};
use crate::clues::vocabulary::{Vocabulary, is_space};
use std::ops::Range;

/// A short cut for the commonest kind: a character a cell from the start of the line, with nothing between them.
pub fn plain_entry(text: &str, marks: &Marks) -> Option<Range<usize>> {
    let (cells, rest) = text.split_at_checked(marks.cell_count())?;
    let is_plain = cells.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && cells.bytes().all(|byte| marks.is_ascii_mark(byte) && !matches!(byte, b' ' | b'\t' | b',' | b';' | b'|'))
        && rest.chars().next().is_none_or(ends_an_entry)
        && !marks.is_mark(cells);
    let could_be_puzzle =
        |word: &str| word.len() >= cells.len() && word.bytes().any(|byte| !matches!(byte, b'1'..=b'9'));
    (is_plain && !rest.split([' ', '\t', ',', ';']).any(could_be_puzzle)).then_some(0..cells.len())
}

pub fn entry(row: Row, contents: &Contents, marks: &Marks) -> Option<Range<usize>> {
    let wanted = marks.cell_count();
    if contents.cells(Split::Characters).max(contents.cells(Split::Fields)) * 4 <= wanted * 3 {
        return None;
    }
    if !contents.is_spaced
        && let Some(cells) = in_one_word(row, marks)
    {
        return Some(cells);
    }
    let split = if contents.cells(Split::Words) > wanted && is_mostly_cells(row) && !contents.has_empty_field {
        Split::Words
    } else {
        contents.split()
    };
    let cells = row.cells(split);
    let is_whole = |cell: &Range<usize>| if split == Split::Characters { row.is_mark(cell) } else { row.is_cell(cell) };
    let ids = if split == Split::Characters { 0 } else { cells.iter().take_while(|cell| !is_whole(cell)).count() };
    let first = if cells.len() >= ids + wanted { ids } else { 0 };
    let start = if first == 0 { row.start } else { cells.get(first)?.start };
    let end = end_of(row, cells.get((first + wanted).checked_sub(1)?)?)?;
    let rest = &cells[first + wanted..];
    let more = match split {
        Split::Characters => like_last_word(row, end),
        // One comma may end a row whose cells are all written out.
        Split::Fields if rest.len() == 1 && rest[0].is_empty() && !contents.has_empty_field => vec![],
        Split::Words | Split::Fields => rest.iter().take_while(|cell| is_whole(cell)).cloned().collect(),
    };
    let is_solution = more.len() % wanted == 0 && !more.iter().any(|cell| marks.is_gap(row.slice(cell)));
    Some(start..if is_solution { end } else { more[more.len() - 1].end })
}

fn is_mostly_cells(row: Row) -> bool {
    2 * row.words().filter(|word| row.is_cell(word)).count() > row.words().count()
}

/// The word, or the part of an address, that has about a character for each cell. It takes in any second puzzle.
fn in_one_word(row: Row, marks: &Marks) -> Option<Range<usize>> {
    let wanted = marks.cell_count();
    let parts = row.words().flat_map(|word| row.slice(&word).split(|mark| "=:&".contains(mark) && !marks.uses(mark)));
    let bytes = parts.map(|part| bytes_of(part, row.text)).map(|bytes| row.start + bytes.start..row.start + bytes.end);
    let count = |part: &Range<usize>| length_of(row.slice(part));
    let is_long = |part: &Range<usize>| {
        let in_marks = row.part(part.clone()).characters().filter(|cell| row.is_mark(cell)).count();
        count(part) * 4 > wanted * 3 && 2 * in_marks > count(part)
    };
    let mut long = bytes.filter(is_long);
    let first = long.next()?;
    // The first row of a small board is as long, and what stands before one is no id.
    let is_after_cells = || row.part(row.start..first.start).words().any(|word| count(&word) == count(&first));
    if (first.len() == row.text.trim_matches(is_space).len() && count(&first) != wanted) || is_after_cells() {
        return None;
    }
    let has_gap = |part: &Range<usize>| row.part(part.clone()).characters().any(|cell| marks.is_gap(row.slice(&cell)));
    let is_all_marks = |part: &Range<usize>| row.part(part.clone()).characters().all(|cell| row.is_mark(&cell));
    let second = long.filter(|part| count(part) == wanted && has_gap(part) && is_all_marks(part)).last();
    Some(first.start..second.unwrap_or(first).end)
}

/// The cells of the words after `end` that are as long as the one before it, and all marks.
fn like_last_word(row: Row, end: usize) -> Vec<Range<usize>> {
    let cells = |word: Range<usize>| row.part(word).characters().collect::<Vec<_>>();
    let length = row.part(row.start..end).words().last().map(|word| cells(word).len());
    let is_like = |cells: &Vec<Range<usize>>| Some(cells.len()) == length && cells.iter().all(|cell| row.is_mark(cell));
    row.part(end..row.bytes().end).words().map(cells).take_while(is_like).flatten().collect()
}

/// The end of the first `count` cells, if the line ends there or goes on after a space, tab, comma or semicolon.
pub fn end_after(row: Row, split: Split, count: usize) -> Option<usize> {
    end_of(row, row.cells(split).get(count.checked_sub(1)?)?)
}

fn end_of(row: Row, last: &Range<usize>) -> Option<usize> {
    let rest = row.slice(&(last.end..row.bytes().end));
    let gap = &rest[..rest.find(|character| !row.marks.separates(character)).unwrap_or(rest.len())];
    (gap.len() == rest.len() || gap.contains(ends_an_entry)).then_some(last.end + usize::from(rest.starts_with('"')))
}

/// What may stand between a whole entry and the rest of its line.
fn ends_an_entry(character: char) -> bool {
    is_space(character) || matches!(character, ',' | ';')
}
