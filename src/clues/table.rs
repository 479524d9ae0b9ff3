//! Finding the pictures in a text, as rows of cells.

use super::ClueError;
use super::paragraph::{Line, Paragraph, is_gap};
use super::row::{Row, Split, bytes_of, lines};
use super::vocabulary::Vocabulary;
use std::ops::Range;

/// The line that parts two puzzles.
pub(super) const SEPARATOR: &str = "---";
/// Stands between the rows of a picture that is written on one line.
pub(super) const ROW_BREAK: &str = "//";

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
    follows_gap: bool,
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
    /// About the first line that could be read in two ways. The tables take it for a frame.
    pub doubt: Option<ClueError>,
}

/// What lies between two runs of rows, from the least likely to part two boards to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Between {
    Frame,
    Comment,
    Gap,
    Title,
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
                let second = page.tables[first].second_picture();
                page.tables.extend(second);
            }
        }
        page
    }

    fn add(&mut self, lines: &[Row]) {
        let paragraph = Paragraph::new(lines);
        let (split, width, first) = (paragraph.split, paragraph.width, self.tables.len());
        // For each table that is begun here, what came before it.
        let (mut breaks, mut between, mut follows_title) = (vec![], Some(Between::Title), false);
        for &line in lines {
            let kind = match paragraph.classify(line) {
                Line::Row(cells) => {
                    let row = TableRow { line: line.bytes(), cells, follows_gap: between == Some(Between::Gap) };
                    if let Some(between) = between.take() {
                        breaks.push(between);
                        self.tables.push(Table { rows: vec![], split, width, follows_title, precedes_title: false });
                    }
                    self.tables.last_mut().expect("the first row began a table").rows.push(row);
                    follows_title = false;
                    continue;
                }
                Line::Title => {
                    self.titles.push(line.bytes());
                    self.tables[first..].last_mut().into_iter().for_each(|table| table.precedes_title = true);
                    Between::Title
                }
                Line::Gap => Between::Gap,
                Line::Comment => Between::Comment,
                Line::Frame if line.text.trim() == SEPARATOR => Between::Comment,
                Line::Frame => Between::Frame,
                Line::Doubtful(error) => {
                    self.doubt.get_or_insert(error);
                    Between::Frame
                }
            };
            follows_title |= kind == Between::Title || (kind == Between::Comment && self.tables.len() == first);
            between = between.max(Some(kind));
        }
        let is_double_spaced = self.tables[first..].iter().all(|table| table.rows.len() == 1);
        let mut joined = vec![];
        for (table, between) in self.tables.split_off(first).into_iter().zip(breaks).rev() {
            let is_one_with_next =
                joined.last().is_some_and(|(next, between)| !table.is_apart_from(next, *between, is_double_spaced));
            let next = joined.pop_if(|_| is_one_with_next);
            joined.push((next.into_iter().fold(table, |table, (next, _)| table.joined(next)), between));
        }
        self.tables.extend(joined.into_iter().rev().map(|(table, _)| table));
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
            self.tables = self.tables.drain(..).reduce(Table::joined).into_iter().collect();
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

    /// A comment or a frame lies among one board's rows, unless what is on either side of it looks like a whole board.
    fn is_apart_from(&self, next: &Self, between: Between, is_double_spaced: bool) -> bool {
        let are_alike = self.rows.len() == next.rows.len() && self.rows.len() > 1;
        match between {
            Between::Frame => are_alike && self.is_square(),
            Between::Comment => are_alike || self.is_square() || self.own_width() != next.own_width(),
            Between::Gap => !is_double_spaced,
            Between::Title => true,
        }
    }

    fn joined(mut self, next: Self) -> Self {
        self.rows.extend(next.rows);
        Self { precedes_title: next.precedes_title, ..self }
    }

    /// Takes off the second of two pictures that an empty row of a spreadsheet parts, or that are squares and touch, or that
    /// are one row each.
    fn second_picture(&mut self) -> Option<Self> {
        let height = self.rows.len() / 2;
        let are_lone_rows = matches!(&self.rows[..], [_, second] if second.follows_gap);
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

/// The lines of a text. One that holds a whole set of clues, or a list of lists, gives its rows.
fn rows(text: &str) -> Vec<Range<usize>> {
    let mut rows = vec![];
    for line in lines(text) {
        let (whole, mut start) = (&text[line.clone()], line.start);
        if whole.trim_start().starts_with("[[") {
            rows.extend(
                whole
                    .split_inclusive(']')
                    .map(|row| bytes_of(row.trim_start_matches([',', ' ']), text))
                    .filter(|row| !row.is_empty()),
            );
            continue;
        }
        for mark in whole.split_whitespace().skip(1).filter(|&word| word == ROW_BREAK) {
            let mark = bytes_of(mark, text);
            rows.push(std::mem::replace(&mut start, mark.end)..mark.start);
        }
        rows.push(start..line.end);
        rows.extend((start != line.start).then_some(line.end..line.end));
    }
    rows
}

/// The text's lines, cut after each run of several between blank ones. A line that stands alone goes with the run after
/// it, or else the one before, so that a title has rows to be compared with.
fn paragraphs(text: &str, marks: &dyn Vocabulary) -> Vec<Vec<Range<usize>>> {
    let is_gap = |line: &Range<usize>| is_gap(Row::within(text, line.clone(), marks));
    let (mut paragraphs, mut alone) = (Vec::<Vec<_>>::new(), vec![]);
    for run in rows(text).split_inclusive(is_gap) {
        alone.extend_from_slice(run);
        if run.iter().filter(|line| !is_gap(line)).count() > 1 {
            paragraphs.push(std::mem::take(&mut alone));
        }
    }
    match paragraphs.last_mut() {
        Some(last) => last.extend(alone),
        None => paragraphs.push(alone),
    }
    paragraphs
}
