//! Cutting a file of clues for a map into entries, a line at a time.

use super::boundary::{Held, first_entry};
use super::contents::Contents;
use super::line::Line;
use super::{Cells, Reader};
use crate::clues::row::{Split, lines};
use crate::clues::vocabulary::is_space;
use crate::clues::{ClueError, Cut, Doubt, Entry};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// In a `.sdk` file, this heads a solver's progress, which goes on to the next heading.
const SAVED_STATE: &str = "[State]";

/// The memory that it takes does not grow with the length of the file.
pub struct Splitter<'a> {
    reader: &'a Reader,
    lines_seen: usize,
    bytes_seen: usize,
    held: Vec<Held>,
    /// About how many cells the held lines have, and how many lines they stand for.
    held_cells: usize,
    held_lines: usize,
    /// A line before the first entry, which is an error if none comes.
    unanswered: Option<Entry>,
    has_entries: bool,
    /// The last entry of one line marked its empty cells with `-` or `*`.
    saw_dashes: bool,
    /// Whether a spreadsheet has an empty row between its grids. The first two grids show that.
    has_spacer_rows: Option<bool>,
    /// For the entries already taken from the paragraph that is being read: their first line, and the latest one's rows.
    run: Option<(usize, usize)>,
    is_in_saved_state: bool,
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
            run: None,
            is_in_saved_state: false,
        }
    }

    /// Takes the next line, without its ending, and appends the entries that are now known to be complete.
    pub fn push(&mut self, line: &str, entries: &mut Vec<Cut>) {
        self.take(line, "\n", entries);
    }

    /// Takes every line of a text, whichever way they end, or enough of them to find two entries.
    pub(super) fn push_all(&mut self, text: &str, entries: &mut Vec<Cut>) {
        let mut lines = lines(text).peekable();
        while let Some(line) = lines.next()
            && !(entries.len() > 2 && self.run.is_none())
        {
            let ending = lines.peek().map_or("\n", |next| &text[line.end..next.start]);
            self.take(&text[line], ending, entries);
        }
    }

    /// Appends the last entries. A file with text but no entry gives one, which is an error when it is read.
    pub fn finish(mut self, entries: &mut Vec<Cut>) {
        self.saw_dashes |= !self.has_entries;
        self.release_all(entries);
        entries.extend(self.unanswered.map(Cut::Entry));
    }

    fn take(&mut self, text: &str, end: &str, entries: &mut Vec<Cut>) {
        self.lines_seen += 1;
        if text.starts_with('[') {
            self.is_in_saved_state = self.has_clues() && text.trim_end().eq_ignore_ascii_case(SAVED_STATE);
        }
        match if self.is_in_saved_state { Line::Gap } else { Line::of(text, self.reader) } {
            Line::Whole(cells) => {
                self.release_all(entries);
                let bytes = &text.as_bytes()[cells.clone()];
                self.saw_dashes = bytes.contains(&b'-') || bytes.contains(&b'*');
                (self.has_entries, self.unanswered) = (true, None);
                entries.push(Cut::Entry(self.entry(text, smallvec![cells])));
            }
            Line::Title => {
                self.release_all(entries);
                if !self.has_entries {
                    self.unanswered = Some(self.entry(text, smallvec![]));
                }
            }
            Line::Gap => {
                self.note_remark(text);
                if let Some(last) = self.held.last_mut() {
                    last.ends_paragraph = true;
                    last.text.extend([text, end]);
                    self.held_lines += 1;
                }
            }
            Line::Part(length, contents) => {
                self.note_remark(text);
                let (number, offset) = (self.lines_seen, self.bytes_seen);
                self.held.push(Held {
                    number,
                    offset,
                    text: [text, end].concat(),
                    length,
                    contents,
                    ends_paragraph: false,
                });
                self.held_cells += weight(&contents);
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

    fn has_clues(&self) -> bool {
        self.has_entries || !self.held.is_empty()
    }

    fn entry(&self, text: &str, rows: SmallVec<[Range<usize>; 1]>) -> Entry {
        Entry { rows, ..Entry::new(self.lines_seen, self.bytes_seen, text.to_owned()) }
    }

    fn note_remark(&mut self, text: &str) {
        if !self.has_entries && self.unanswered.is_none() && !text.chars().all(is_space) {
            self.unanswered = Some(self.entry(text, smallvec![]));
        }
    }

    /// At a line that no entry can reach across.
    fn release_all(&mut self, entries: &mut Vec<Cut>) {
        while let Some(last) = self.held.last_mut() {
            last.ends_paragraph = true;
            self.release(entries);
        }
        self.end_run(entries);
    }

    /// `fits` says whether the entry has the right number of cells.
    fn add_to_run(&mut self, entry: Entry, rows: usize, fits: bool, entries: &mut Vec<Cut>) {
        let (first_line, usual_rows) = self.run.unwrap_or((entry.line, rows));
        let out_of_step = (!fits && rows != usual_rows).then(|| first_line..=entry.last_line());
        self.run = out_of_step.is_none().then_some((first_line, rows));
        entries.push(Cut::Touching(entry));
        entries.extend(out_of_step.map(|lines| Cut::EndOfRun(Some(Doubt::OutOfStep(lines)))));
    }

    fn end_run(&mut self, entries: &mut Vec<Cut>) {
        entries.extend(self.run.take().map(|_| Cut::EndOfRun(None)));
    }

    /// Lets go of the first entry among the held lines, and of the frames round it.
    fn release(&mut self, entries: &mut Vec<Cut>) {
        let (taken, fits) = first_entry(&mut self.held, self.reader);
        let lines: Vec<_> = self.held.drain(..taken).collect();
        let rows = lines.iter().filter(|line| !line.contents.is_frame).count();
        let ends_paragraph = lines[taken - 1].ends_paragraph;
        if rows > 0 || self.is_empty_entry(&lines) {
            let ends_in_step = ends_paragraph || self.skip_spacer_row(&lines[taken - 1]);
            let mut entry = joined(lines);
            entry.doubt = (!ends_in_step).then(|| Doubt::OutOfStep(entry.line..=entry.last_line()));
            (self.has_entries, self.unanswered) = (true, None);
            self.add_to_run(entry, rows, fits, entries);
        }
        if ends_paragraph {
            self.end_run(entries);
        }
        self.held_cells = self.held.iter().map(|line| weight(&line.contents)).sum();
        self.held_lines = self.held.len();
    }

    /// Whether lines that all look like frames are an entry with every cell empty.
    fn is_empty_entry(&self, lines: &[Held]) -> bool {
        let cells =
            |line: &Held| if line.contents.could_be_cells { line.contents.cells(line.contents.split()) } else { 0 };
        (self.saw_dashes || lines.len() > 1) && lines.iter().map(cells).sum::<usize>() == self.reader.marks.cell_count()
    }

    /// False if the file has such rows, but none comes next.
    fn skip_spacer_row(&mut self, previous: &Held) -> bool {
        let Some(next) = self.held.first().filter(|_| previous.contents.cells(Split::Fields) > 1) else { return true };
        let is_empty_row = next.contents.is_frame && next.contents.cells(Split::Characters) == 0;
        let has_spacer_rows = *self.has_spacer_rows.get_or_insert(is_empty_row);
        if has_spacer_rows && is_empty_row {
            self.held.remove(0);
        }
        is_empty_row || !has_spacer_rows
    }
}

impl Reader {
    /// A whole file that holds one entry. An empty file gives no clues.
    pub fn file(&self, text: &str) -> Result<Cells, ClueError> {
        let (mut splitter, mut cuts) = (Splitter::new(self), vec![]);
        splitter.push_all(text, &mut cuts);
        splitter.finish(&mut cuts);
        let read = |entry: &Entry| {
            let in_file = |bytes: Range<usize>| entry.offset + bytes.start..entry.offset + bytes.end;
            let cells = self.entry(entry).map_err(|error| ClueError { bytes: in_file(error.bytes), ..error })?;
            Ok(cells.into_iter().map(|cell| cell.map(|(code, bytes)| (code, in_file(bytes)))).collect::<Cells>())
        };
        match &Cut::entries(cuts)[..] {
            [] => Ok(vec![None; self.marks.cell_count()]),
            [only] => read(only),
            [first, second, ..] => {
                read(first).and(read(second))?;
                Err(ClueError::of_second_set(second.offset..second.offset + second.text.len()))
            }
        }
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
    Entry { line, offset, text, rows, doubt: None }
}

/// About how many cells a line has.
fn weight(contents: &Contents) -> usize {
    if contents.is_frame { 0 } else { contents.cells(contents.split()) }
}
