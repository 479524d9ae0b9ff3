//! Finding where an entry of several lines ends.
//!
//! A *paragraph* is a run of lines with no blank line or comment in it. An entry may share one with other entries, or
//! fill several, but never takes only a part of its second. So a missing row cannot be made up from the next entry.

use super::Reader;
use super::contents::Contents;
use super::marks::Marks;
use super::one_line::end_after;
use crate::clues::row::{Row, Split};

/// A line that is waiting for the end of its entry.
pub(super) struct Held {
    pub number: usize,
    pub offset: usize,
    /// The line, then its end, then any blank lines and comments after it.
    pub text: String,
    /// The bytes at the start of `text` that may be cells.
    pub length: usize,
    pub contents: Contents,
    pub ends_paragraph: bool,
}

/// A way of counting the cells of each line.
#[derive(Clone, Copy)]
struct Reading {
    split: Split,
    /// Frames of this many cells count as rows.
    frame_width: Option<usize>,
}

impl Reading {
    fn cells(self, line: &Held) -> usize {
        let cells = line.contents.cells(self.split);
        let counts = !line.contents.is_frame || (line.contents.could_be_cells && Some(cells) == self.frame_width);
        if counts { cells } else { 0 }
    }

    /// Each number of lines from the front, with the cells in them.
    fn totals(self, lines: &[Held]) -> impl Iterator<Item = (usize, usize)> + Clone {
        (1..).zip(lines.iter().scan(0, move |total, line| {
            *total += self.cells(line);
            Some(*total)
        }))
    }
}

/// How many of the lines make the first entry, and whether it has the right number of cells. There is at least one line.
///
/// The caller holds two entries' worth of lines if it can. What follows the entry on its last line is cut off.
pub(super) fn first_entry(lines: &mut [Held], reader: &Reader) -> (usize, bool) {
    let (marks, wanted) = (&reader.marks, reader.marks.cell_count());
    // Headings and the numbers of rows make a small grid much larger.
    let labelled = wanted + reader.widths.len() + reader.widths.first().map_or(0, |width| width + 1);
    let most = (3 * wanted / 2).max(labelled.min((2 * wanted).saturating_sub(1)));
    let readings = readings(lines, wanted);
    let paragraph = lines.iter().position(|line| line.ends_paragraph).map_or(lines.len(), |last| last + 1);
    let fills_paragraphs = |reading: &Reading| {
        reading.totals(lines).find(|&(taken, total)| total == wanted && lines[taken - 1].ends_paragraph)
    };
    // A few cells left over at the end of a paragraph are a row too many, not another entry.
    let shares_paragraph = |reading: &Reading| {
        let mut totals = reading.totals(&lines[..paragraph]);
        let end = totals.find(|&(_, total)| total == wanted)?;
        let (_, all) = totals.last()?;
        (all > most || !lines[paragraph - 1].ends_paragraph).then_some(end)
    };
    // Frames count as rows, or do not, before another way of splitting is tried.
    let exact = |alike: &[Reading]| alike.iter().find_map(fills_paragraphs).or(alike.iter().find_map(shares_paragraph));
    let found = readings.chunk_by(|a, b| a.split == b.split).find_map(exact).map(|(taken, _)| taken);
    found
        .or_else(|| with_remark(&mut lines[..paragraph], readings[0], marks))
        .map_or_else(|| (nearest_end(lines, readings[0], wanted, most), false), |taken| (taken, true))
}

/// The ways that the first entry might be counted, the likeliest first.
fn readings(lines: &[Held], wanted: usize) -> Vec<Reading> {
    let mut cells = 0;
    let ordinary = lines.iter().map(|line| line.contents).filter(|contents| !contents.is_frame);
    let rows: Vec<_> = ordinary
        .take_while(|contents| {
            let before = cells;
            cells += contents.cells(contents.split());
            before < wanted
        })
        .collect();
    let sample = if rows.is_empty() { &[lines[0].contents][..] } else { &rows };
    let splits: &[Split] = if sample.iter().any(|row| row.has_empty_field) {
        &[Split::Fields]
    } else if 2 * sample.iter().filter(|row| row.is_spaced).count() <= sample.len() {
        &[Split::Characters]
    } else if sample.iter().any(|row| row.cells(Split::Fields) > row.cells(Split::Words)) {
        &[Split::Fields, Split::Words, Split::Characters]
    } else {
        &[Split::Words, Split::Fields, Split::Characters]
    };
    let has_dashes = sample.iter().any(|row| row.has_dashes);
    let both = |&split: &Split| {
        let without = Reading { split, frame_width: None };
        let with = Reading { split, frame_width: Some(sample[0].cells(split)) };
        if has_dashes || split == Split::Fields { [with, without] } else { [without, with] }
    };
    // A line that has no delimiter is one field, whatever it holds.
    let has_fields = sample.iter().all(|row| row.cells(Split::Fields) >= row.cells(Split::Words));
    let apply = |split: &&Split| **split != Split::Fields || has_fields || splits.len() == 1;
    splits.iter().filter(apply).flat_map(both).collect()
}

/// Rows of one width, whose last has a rating or a remark after it. That is cut off.
fn with_remark(lines: &mut [Held], reading: Reading, marks: &Marks) -> Option<usize> {
    let mut rows = lines.iter().enumerate().filter(|(_, line)| reading.cells(line) > 0);
    let width = reading.cells(rows.clone().next()?.1);
    let height = Some(marks.cell_count() / width).filter(|height| height * width == marks.cell_count())?;
    rows.by_ref().take(height.checked_sub(1)?).all(|(_, line)| reading.cells(line) == width).then_some(())?;
    let (last, line) = rows.next()?;
    let row = Row::within(&line.text, 0..line.length, marks);
    let end = end_after(row, reading.split, width)?;
    let remark = row.part(end..line.length);
    let could_be_cells = remark.words().all(|word| remark.is_mark(&word));
    if remark.words().next().is_none() || (could_be_cells && reading.split != Split::Characters) {
        return None;
    }
    lines[last].length = end;
    Some(last + 1)
}

/// Where an entry with the wrong number of cells most likely ends, so that the ones after it are read rightly.
fn nearest_end(lines: &[Held], reading: Reading, wanted: usize, most: usize) -> usize {
    let nearest = |ends: &mut dyn Iterator<Item = (usize, usize)>| ends.min_by_key(|(_, total)| total.abs_diff(wanted));
    let ends = reading.totals(lines);
    let mut paragraph_ends = ends.clone().filter(|&(taken, total)| lines[taken - 1].ends_paragraph && total <= most);
    let first_exact = paragraph_ends.clone().next().filter(|&(first, total)| {
        // What follows a stray paragraph is a whole entry of its own.
        reading.totals(&lines[first..]).any(|(_, next)| next == wanted) && total < wanted
    });
    first_exact
        .or_else(|| nearest(&mut paragraph_ends))
        .or_else(|| nearest(&mut ends.clone()))
        .map_or(1, |(taken, _)| taken)
}
