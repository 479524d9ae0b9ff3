//! Cutting a file of clues into entries, a line at a time.

use super::Reader;
use super::boundary::{Held, first_entry};
use super::line::{Line, Tally};
use super::row::{Split, ends_an_entry, is_space};
use super::run::Run;
use smallvec::{SmallVec, smallvec};
use std::ops::{Range, RangeInclusive};

/// One set of clues, good or bad, for [`Reader::entry`].
pub struct Entry {
    /// The number of its first line, from 1.
    pub line: usize,
    /// Where its text starts in the file, in bytes.
    pub offset: usize,
    /// Its lines as they stand in the file.
    pub text: String,
    /// The parts of the text that are cells or frames.
    pub(super) rows: SmallVec<[Range<usize>; 1]>,
    /// Lines that include its own, among which a row is missing or is one too many.
    pub(super) doubtful_lines: Option<RangeInclusive<usize>>,
}

impl Entry {
    pub(super) fn last_line(&self) -> usize {
        self.line + self.text.replace("\r\n", "\n").matches(['\r', '\n']).count()
    }
}

/// The memory that it takes does not grow with the length of the file.
pub struct Splitter<'a> {
    reader: &'a Reader,
    lines_seen: usize,
    bytes_seen: usize,
    held: Vec<Held>,
    /// About how many cells the held lines have, and how many lines they stand for.
    held_cells: usize,
    held_lines: usize,
    /// A line that is an error unless an entry follows it: a title, or anything before the first entry.
    unanswered: Option<Entry>,
    has_entries: bool,
    /// The last entry of one line marked its empty cells with `-` or `*`.
    saw_dashes: bool,
    /// Whether a spreadsheet has an empty row between its grids. The first two grids show that.
    has_spacer_rows: Option<bool>,
    /// The entries already taken from the paragraph that is being read.
    run: Run,
}

impl<'a> Splitter<'a> {
    pub fn new(reader: &'a Reader) -> Self {
        Self {
            reader,
            lines_seen: 0,
            bytes_seen: 0,
            held: vec![],
            held_cells: 0,
            held_lines: 0,
            unanswered: None,
            has_entries: false,
            saw_dashes: false,
            has_spacer_rows: None,
            run: Run::default(),
        }
    }

    /// Takes the next line, without its `\n`, and appends the entries that are now known to be complete.
    pub fn push(&mut self, line: &str, entries: &mut Vec<Entry>) {
        let (body, end) = line.strip_suffix('\r').map_or((line, "\n"), |body| (body, "\r\n"));
        // Lines may also end with `\r` alone.
        let mut rest = body;
        while let Some((first, after)) = rest.split_once('\r') {
            self.take(first, "\r", entries);
            rest = after;
        }
        self.take(rest, end, entries);
    }

    /// Appends the last entries. A file with text but no entry gives one, which is an error when it is read.
    pub fn finish(mut self, entries: &mut Vec<Entry>) {
        self.saw_dashes |= !self.has_entries;
        self.release_all(entries);
        entries.extend(self.unanswered);
    }

    fn take(&mut self, text: &str, end: &str, entries: &mut Vec<Entry>) {
        self.lines_seen += 1;
        match self.plain_entry(text).map_or_else(|| Line::of(text, &self.reader.marks), Line::Whole) {
            Line::Whole(length) => {
                self.release_all(entries);
                self.saw_dashes =
                    text.as_bytes()[..length].contains(&b'-') || text.as_bytes()[..length].contains(&b'*');
                (self.has_entries, self.unanswered) = (true, None);
                entries.push(self.entry(text, smallvec![0..length]));
            }
            Line::Title => {
                self.release_all(entries);
                self.unanswered = Some(self.entry(text, smallvec![]));
            }
            Line::Gap => {
                self.note_remark(text);
                if let Some(last) = self.held.last_mut() {
                    last.ends_paragraph = true;
                    last.text.extend([text, end]);
                    self.held_lines += 1;
                }
            }
            Line::Part(length, tally) => {
                self.note_remark(text);
                let (number, offset) = (self.lines_seen, self.bytes_seen);
                self.held.push(Held {
                    number,
                    offset,
                    text: [text, end].concat(),
                    length,
                    tally,
                    ends_paragraph: false,
                });
                self.held_cells += weight(&tally);
                self.held_lines += 1;
            }
        }
        self.bytes_seen += text.len() + end.len();
        let wanted = self.reader.marks.cell_count();
        // Two entries with a line for each cell, and frames and comments between those.
        let most_lines = 8 * wanted + 1000;
        while !self.held.is_empty() && (self.held_cells > 2 * wanted || self.held_lines > most_lines) {
            self.release(entries);
        }
    }

    /// The length of a line's entry, if it is of the commonest kind: a character a cell, with nothing between them.
    fn plain_entry(&self, text: &str) -> Option<usize> {
        let marks = &self.reader.marks;
        let (cells, rest) = text.split_at_checked(marks.cell_count())?;
        let is_plain = cells.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && cells
                .bytes()
                .all(|byte| marks.is_ascii_mark(byte) && !matches!(byte, b' ' | b'\t' | b',' | b';' | b'|'))
            && rest.chars().next().is_none_or(ends_an_entry)
            && !marks.is_mark(cells);
        is_plain.then_some(cells.len())
    }

    fn entry(&self, text: &str, rows: SmallVec<[Range<usize>; 1]>) -> Entry {
        Entry { line: self.lines_seen, offset: self.bytes_seen, text: text.to_owned(), rows, doubtful_lines: None }
    }

    fn note_remark(&mut self, text: &str) {
        if !self.has_entries && self.unanswered.is_none() && !text.chars().all(is_space) {
            self.unanswered = Some(self.entry(text, smallvec![]));
        }
    }

    /// At a line that no entry can reach across.
    fn release_all(&mut self, entries: &mut Vec<Entry>) {
        while let Some(last) = self.held.last_mut() {
            last.ends_paragraph = true;
            self.release(entries);
        }
        self.run.end(entries);
    }

    /// Lets go of the first entry among the held lines, and of the frames round it.
    fn release(&mut self, entries: &mut Vec<Entry>) {
        let (taken, fits) = first_entry(&mut self.held, &self.reader.marks);
        let lines: Vec<_> = self.held.drain(..taken).collect();
        let rows = lines.iter().filter(|line| !line.tally.is_frame).count();
        let ends_paragraph = lines[taken - 1].ends_paragraph;
        if rows > 0 || self.is_empty_entry(&lines) {
            let ends_in_step = ends_paragraph || self.skip_spacer_row(&lines[taken - 1]);
            let mut entry = joined(lines);
            entry.doubtful_lines = (!ends_in_step).then(|| entry.line..=entry.last_line());
            (self.has_entries, self.unanswered) = (true, None);
            self.run.add(entry, rows, fits, entries);
        }
        if ends_paragraph {
            self.run.end(entries);
        }
        self.held_cells = self.held.iter().map(|line| weight(&line.tally)).sum();
        self.held_lines = self.held.len();
    }

    /// Whether lines that all look like frames are an entry with every cell empty.
    fn is_empty_entry(&self, lines: &[Held]) -> bool {
        let cells = |line: &Held| if line.tally.could_be_cells { line.tally.cells(line.tally.split()) } else { 0 };
        (self.saw_dashes || lines.len() > 1) && lines.iter().map(cells).sum::<usize>() == self.reader.marks.cell_count()
    }

    /// False if the file has such rows, but none comes next.
    fn skip_spacer_row(&mut self, previous: &Held) -> bool {
        let Some(next) = self.held.first().filter(|_| previous.tally.cells(Split::Fields) > 1) else { return true };
        let is_empty_row = next.tally.is_frame && next.tally.cells(Split::Characters) == 0;
        let has_spacer_rows = *self.has_spacer_rows.get_or_insert(is_empty_row);
        if has_spacer_rows && is_empty_row {
            self.held.remove(0);
        }
        is_empty_row || !has_spacer_rows
    }
}

/// Takes at least one line.
fn joined(lines: Vec<Held>) -> Entry {
    let (line, offset) = (lines[0].number, lines[0].offset);
    let last = &lines[lines.len() - 1];
    let length = last.offset - offset + last.text.find(['\r', '\n']).unwrap_or(last.length);
    let rows = lines.iter().map(|held| held.offset - offset..held.offset - offset + held.length).collect();
    let mut text: String = lines.into_iter().map(|held| held.text).collect();
    text.truncate(length);
    Entry { line, offset, text, rows, doubtful_lines: None }
}

/// About how many cells a line has.
fn weight(tally: &Tally) -> usize {
    if tally.is_frame { 0 } else { tally.cells(tally.split()) }
}
