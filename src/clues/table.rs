//! Finding the pictures in a text, as rows of cells.

use super::ClueError;
use super::paragraph::{Line, Paragraph};
use super::row::{Row, Split, bytes_of, lines};
use super::sections::SEPARATOR;
use super::sheet::ROW_BREAK;
use super::vocabulary::{Vocabulary, is_space};
use std::ops::Range;

/// One picture. Its rows may yet be ragged, or have headings.
pub struct Table {
    pub rows: Vec<TableRow>,
    pub split: Split,
    /// The number of cells in most of its rows.
    pub width: usize,
    pub follows_title: bool,
    pub precedes_title: bool,
}

pub struct TableRow {
    pub line: Range<usize>,
    pub cells: Vec<Range<usize>>,
}

impl TableRow {
    /// Whether it is a spreadsheet's row with nothing in it.
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Range::is_empty)
    }
}

/// What a text holds.
#[derive(Default)]
pub struct Page {
    pub tables: Vec<Table>,
    pub titles: Vec<Range<usize>>,
}

impl Page {
    /// A set of clues has a picture for each vocabulary, and the text may hold several sets.
    pub fn read(text: &str, vocabularies: &[&dyn Vocabulary]) -> Self {
        let mut page = Self::default();
        for paragraph in paragraphs(text, vocabularies[0]) {
            let first = page.tables.len();
            let marks = vocabularies[first % vocabularies.len()];
            page.add(&paragraph.into_iter().map(|line| Row::within(text, line, marks)).collect::<Vec<_>>());
            if vocabularies.len() == 2 && first.is_multiple_of(2) && page.tables.len() == first + 1 {
                let second = page.tables[first].second_picture(text);
                page.tables.extend(second);
            }
        }
        page
    }

    fn add(&mut self, lines: &[Row]) {
        let paragraph = Paragraph::new(lines);
        let (split, width, first) = (paragraph.split, paragraph.width, self.tables.len());
        let (mut is_open, mut follows_title, mut breaks) = (false, false, vec![]);
        for &line in lines {
            match paragraph.classify(line) {
                kind @ (Line::Frame | Line::Comment) if is_open => {
                    let is_firm = matches!(kind, Line::Comment) || line.text.trim() == SEPARATOR;
                    breaks.push((self.tables.len(), is_firm));
                    is_open = false;
                }
                Line::Frame => {}
                Line::Comment => follows_title = true,
                Line::Title => {
                    self.titles.push(line.bytes());
                    self.tables[first..].last_mut().into_iter().for_each(|table| table.precedes_title = true);
                    breaks.pop_if(|(next, _)| *next == self.tables.len());
                    (is_open, follows_title) = (false, true);
                }
                Line::Row(cells) => {
                    if !is_open {
                        self.tables.push(Table { rows: vec![], split, width, follows_title, precedes_title: false });
                    }
                    (is_open, follows_title) = (true, false);
                    let last = self.tables.len() - 1;
                    self.tables[last].rows.push(TableRow { line: line.bytes(), cells });
                }
            }
        }
        // A comment or a frame lies among one board's rows, unless what is on either side of it looks like a whole board.
        for (next, is_firm) in breaks.into_iter().rev() {
            let [before, after, ..] = &self.tables[next - 1..] else { continue };
            let are_alike = before.rows.len() == after.rows.len() && before.rows.len() > 1;
            let are_two = if is_firm {
                are_alike || before.is_square() || before.own_width() != after.own_width()
            } else {
                are_alike && before.is_square()
            };
            if !are_two {
                let rest = self.tables.remove(next);
                self.tables[next - 1].append(rest);
            }
        }
        for table in &mut self.tables[first..] {
            table.width = table.own_width();
        }
    }

    /// How many of the first tables are the bands of one square board, if several are.
    pub fn bands(&self) -> Option<usize> {
        let (first, mut height) = (self.tables.first()?, 0);
        let is_band = |(position, table): &(usize, &Table)| {
            table.width == first.width && (*position == 0 || !table.follows_title)
        };
        let last = self.tables.iter().enumerate().take_while(is_band).position(|(_, table)| {
            height += table.rows.len();
            height == first.width
        })?;
        (last > 0).then_some(last + 1)
    }

    /// Makes one table of several, if they are all the bands of one board.
    pub fn join_bands(&mut self) {
        if self.bands() == Some(self.tables.len()) {
            for band in self.tables.split_off(1) {
                self.tables[0].append(band);
            }
        }
    }
}

impl Table {
    pub fn bytes(&self) -> Range<usize> {
        self.rows[0].line.start..self.rows[self.rows.len() - 1].line.end
    }

    pub fn is_square(&self) -> bool {
        self.rows.len() == self.own_width()
    }

    /// Boards of other widths may share its paragraph.
    fn own_width(&self) -> usize {
        let last = self.rows[self.rows.len() - 1].cells.len();
        if self.rows.iter().skip(1).all(|row| row.cells.len() == last) && self.rows.len() > 2 {
            last
        } else {
            self.width
        }
    }

    fn append(&mut self, rest: Self) {
        self.rows.extend(rest.rows);
        self.precedes_title = rest.precedes_title;
    }

    /// Takes off the second of two pictures that an empty row of a spreadsheet parts, or that are squares and touch, or that
    /// are one row each.
    fn second_picture(&mut self, text: &str) -> Option<Self> {
        let height = self.rows.len() / 2;
        let has_gap = |first: &TableRow, second: &TableRow| {
            let both = &text[first.line.start..second.line.end];
            rows(both).into_iter().any(|row| both[row].trim().is_empty())
        };
        let are_lone_rows = matches!(&self.rows[..], [first, second] if has_gap(first, second));
        if self.rows.len() % 2 == 1 && height > 0 && self.rows[height].is_empty() && !self.rows[0].is_empty() {
            self.rows.remove(height);
        } else if self.rows.len() != 2 * self.width && !are_lone_rows {
            return None;
        }
        let rows = self.rows.split_off(height);
        Some(Self { rows, follows_title: false, precedes_title: std::mem::take(&mut self.precedes_title), ..*self })
    }

    /// Refuses rows of different lengths.
    pub fn check_width(&self, text: &str) -> Result<(), ClueError> {
        let Some(odd) = self.rows.iter().find(|row| row.cells.len() != self.width) else { return Ok(()) };
        let message = format!("this row has {} cells, but the others have {}", odd.cells.len(), self.width);
        Err(ClueError::of_damage(text, odd.line.clone()).unwrap_or_else(|| {
            ClueError::new(message, odd.line.clone())
                .help("write `.` in every empty cell, and in the corners of a margin; start a remark with `#`")
        }))
    }
}

/// Whether a line holds all the rows of a set of clues.
pub fn has_row_breaks(line: &str) -> bool {
    line.split_whitespace().skip(1).any(|word| word == ROW_BREAK)
}

/// The lines of a text. One that holds a whole set of clues gives its rows, and then a blank.
fn rows(text: &str) -> Vec<Range<usize>> {
    let mut rows = vec![];
    for line in lines(text) {
        let mut start = line.start;
        for mark in text[line.clone()].split_whitespace().skip(1).filter(|&word| word == ROW_BREAK) {
            let mark = bytes_of(mark, text);
            rows.push(std::mem::replace(&mut start, mark.end)..mark.start);
        }
        rows.push(start..line.end);
        rows.extend((start != line.start).then_some(line.end..line.end));
    }
    rows
}

/// The runs of lines between blank ones. A line that stands alone joins the run after it, or else the one before, so
/// that a title has rows to be compared with, and a picture may have a blank line after every row.
fn paragraphs(text: &str, marks: &dyn Vocabulary) -> Vec<Vec<Range<usize>>> {
    let is_gap = |line: &Range<usize>| {
        let row = Row::within(text, line.clone(), marks);
        row.is_markup() || (row.text.chars().all(is_space) && !row.text.contains('\t'))
    };
    let (mut paragraphs, mut alone) = (Vec::<Vec<_>>::new(), vec![]);
    for run in rows(text).split(is_gap) {
        alone.extend_from_slice(run);
        if run.len() > 1 {
            paragraphs.push(std::mem::take(&mut alone));
        }
    }
    match paragraphs.last_mut() {
        Some(last) => last.extend(alone),
        None => paragraphs.push(alone),
    }
    paragraphs
}
