//! Clues for a param that the spec reads with `picture`.
//!
//! Nothing declares which marks are legal, so the param's default stands in: what it has is never decoration.

use super::headings::{Size, Trimmer};
use super::row::{Split, lines};
use super::table::{Page, Table, TableRow, has_row_breaks};
use super::vocabulary::{Vocabulary, is_bar, is_box_drawing, is_name, whole_part};
use super::{ClueError, Division};
use rustc_hash::FxHashSet;

pub struct Plain {
    /// The default's characters, each as it is [`folded`].
    characters: FxHashSet<char>,
    /// The rows and columns of each of the default's pictures.
    sizes: Vec<(usize, usize)>,
    /// Whether the default has lines that could pass for titles.
    has_prose: bool,
    has_letters: bool,
}

impl Vocabulary for Plain {
    fn is_mark(&self, _: &str) -> bool {
        true
    }

    fn uses(&self, character: char) -> bool {
        "[](){}'".contains(character) || self.characters.contains(&folded(character))
    }

    fn is_open(&self) -> bool {
        true
    }

    fn may_be_prose(&self, word: &str) -> bool {
        !self.has_prose && is_name(word)
    }
}

/// One box-drawing character stands for them all.
fn folded(character: char) -> char {
    if is_box_drawing(character) { '─' } else { character }
}

impl Plain {
    /// `None` unless the default is one or more pictures of several rows.
    pub fn new(default: &str) -> Option<Self> {
        let sizes = default.split("\n\n").map(size).collect::<Option<_>>()?;
        let is_prose = |line: &str| line.trim().contains(' ') && line.split_whitespace().any(is_name);
        Some(Self {
            characters: default.chars().map(folded).collect(),
            sizes,
            has_prose: default.lines().any(is_prose),
            has_letters: default.contains(char::is_alphabetic),
        })
    }

    /// Only a spec that takes one picture says how many make a puzzle.
    pub fn division(&self) -> Division<'_> {
        let several =
            move |text: &str| Some(Page::read(text, &[self])).filter(|page| self.are_several(page)).unwrap_or_default();
        if self.sizes.len() == 1 { Division::Pictures(Box::new(several), 1) } else { Division::Whole }
    }

    /// Whether there are several boards, each of them square or of the default's size.
    fn are_several(&self, page: &Page) -> bool {
        let is_board = |table: &Table| table.is_square() || self.sizes == [(table.rows.len(), table.width)];
        page.tables.len() > 1 && page.tables.iter().all(is_board)
    }

    /// The text as `picture` reads it: without titles, comments, frames, headings and a spreadsheet's separators. `None`
    /// if it has none of those. An empty file is a lone picture with no clues.
    ///
    /// A checkpoint's fingerprint covers the result, so a line that needs no change must stay as it is.
    pub fn tidied(&self, text: &str, takes_one: bool) -> Result<Option<String>, ClueError> {
        if let ([(rows, columns)], "") = (&self.sizes[..], text.trim()) {
            return Ok(Some(format!("{}\n", ". ".repeat(*columns)).repeat(*rows)));
        }
        let mut page = Page::read(text, &vec![self as &dyn Vocabulary; self.sizes.len()]);
        page.doubt.take().map_or(Ok(()), Err)?;
        if takes_one && self.sizes.len() == 1 && self.are_several(&page) {
            return Err(ClueError::of_second_set(page.tables[1].bytes()));
        }
        let size = if self.sizes.len() == 1 { Size::Unknown } else { Size::Checked };
        let mut rows = vec![];
        for table in &mut page.tables {
            if table.split == Split::Fields {
                Trimmer { text, marks: &Letters(self), size }.trim(table)?;
            }
            let is_own_bar = |mark: char| is_bar(mark) && !self.uses(mark);
            let has_bars = table.rows.iter().all(|row| text[row.line.clone()].contains(is_own_bar));
            let tidy = |row: &TableRow| match table.split {
                Split::Fields => spaced(text, row),
                _ => text[row.line.clone()].replace(|mark| has_bars && is_own_bar(mark), ""),
            };
            rows.extend(table.rows.iter().map(|row| (row.line.start, tidy(row))));
        }
        // Among ragged rows, as of `split = false`, a line of words may be one more.
        let is_regular = page.tables.iter().all(|table| table.check_width(text).is_ok());
        let start = rows.first().map_or(0, |row| row.0);
        let kept = page.titles.iter().filter(|title| title.start > start && !is_regular);
        rows.extend(kept.map(|title| (title.start, text[title.clone()].into())));
        rows.sort_unstable();
        let tidy = self.laid_out(text, &page, rows);
        Ok((tidy.lines().ne(text.lines())).then_some(tidy))
    }

    /// Puts each row on its own line of the text. A line that is dropped stays as a blank one, to keep the numbers of the
    /// others, unless that would cut one of several pictures in two.
    fn laid_out(&self, text: &str, page: &Page, rows: Vec<(usize, String)>) -> String {
        let is_last_row =
            |start: usize| page.tables.iter().any(|table| table.rows[table.rows.len() - 1].line.start == start);
        let (mut rows, mut tidy, mut ends_picture) = (rows.into_iter().peekable(), vec![], false);
        for line in lines(text) {
            let before = tidy.len();
            while let Some((start, row)) = rows.next_if(|row| row.0 <= line.end) {
                tidy.extend((ends_picture && self.sizes.len() > 1).then(String::new));
                tidy.push(row);
                ends_picture = is_last_row(start);
            }
            let is_blank = text[line.clone()].trim().is_empty();
            if tidy.len() == before && !has_row_breaks(&text[line.clone()]) && (is_blank || self.sizes.len() == 1) {
                tidy.push(if is_blank { text[line].replace('\t', "") } else { String::new() });
                ends_picture = false;
            }
        }
        tidy.join("\n")
    }
}

/// Takes a letter for a clue only if the default has letters, so that headings over numbers are known for what they are.
struct Letters<'a>(&'a Plain);

impl Vocabulary for Letters<'_> {
    fn is_mark(&self, piece: &str) -> bool {
        !piece.starts_with(char::is_alphabetic) || self.0.has_letters
    }

    fn uses(&self, character: char) -> bool {
        self.0.uses(character)
    }
}

fn spaced(text: &str, row: &TableRow) -> String {
    let cells = row.cells.iter().map(|cell| &text[cell.clone()]);
    cells.map(|cell| if cell.is_empty() { "." } else { whole_part(cell).unwrap_or(cell) }).collect::<Vec<_>>().join(" ")
}

/// The rows and columns of a text that `picture` would read as several rows.
fn size(picture: &str) -> Option<(usize, usize)> {
    let width = |line: &str| match line.split_whitespace().count() {
        1 => line.trim().chars().count(),
        words => words,
    };
    let widths: Vec<_> = picture.lines().map(width).collect();
    (widths.len() > 1 && widths.iter().all(|&width| width == widths[0])).then(|| (widths.len(), widths[0]))
}
