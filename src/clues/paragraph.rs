//! Telling rows from titles, comments and frames, where only the text shows how wide the board is.
//!
//! A line with as many cells as the others is a row unless it reads as a sentence, so that a slip in it is reported.

use super::ClueError;
use super::row::{Row, Split, length_of};
use super::vocabulary::{is_bar, is_dash, is_name, is_space};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::ops::Range;

pub enum Line {
    /// Its cells.
    Row(Vec<Range<usize>>),
    /// A title or a footer.
    Title,
    Comment,
    Frame,
    Gap,
    /// It could be read in two ways.
    Doubtful(ClueError),
}

/// What the lines of one picture, and those round it, have in common.
pub struct Paragraph {
    pub split: Split,
    pub width: usize,
    has_prose_in_rows: bool,
    characters_in_rows: FxHashSet<char>,
}

impl Paragraph {
    /// The lines that are neither prose, comments nor frames decide how cells are cut, and how many make a row.
    pub fn new(lines: &[Row]) -> Self {
        let uncommented = || lines.iter().map(|&line| before_comment(line)).filter(|line| !is_gap(*line));
        let could_be_row =
            |line: &Row| !is_drawing(*line) && (line.delimiter().is_some() || line.words().next().is_some());
        let (wordy, mut body): (Vec<_>, Vec<_>) = uncommented().filter(could_be_row).partition(|&line| is_wordy(line));
        if body.is_empty() {
            // Rooms and rows may have words for names, and a board with no clues may be all dashes.
            let are_alike = wordy.windows(2).all(|two| two[0].words().count() == two[1].words().count());
            let has_marks =
                |line: &Row| 2 * line.words().filter(|word| line.is_cell(word)).count() > line.words().count();
            let are_names = wordy.len() > 1 && are_alike && wordy.iter().all(has_marks);
            let are_cells = |line: &Row| !line.marks.is_open() && line.characters().all(|cell| line.is_mark(&cell));
            body = if are_names { wordy } else { uncommented().filter(are_cells).collect() };
        }
        let split = split_of(&body);
        let mut votes = FxHashMap::<usize, (usize, Reverse<usize>)>::default();
        for (position, line) in body.iter().enumerate() {
            votes.entry(line.cells(split).len()).or_insert((0, Reverse(position))).0 += 1;
        }
        let width = votes.into_iter().max_by_key(|&(_, vote)| vote).map_or(0, |(width, _)| width);
        let has_prose_in_rows =
            split != Split::Characters && body.iter().any(|&line| has_prose(line) && line.cells(split).len() == width);
        Self {
            split,
            width,
            has_prose_in_rows,
            characters_in_rows: body.iter().flat_map(|line| line.text.trim().chars()).collect(),
        }
    }

    pub fn classify(&self, line: Row) -> Line {
        let row = before_comment(line);
        if is_gap(line) {
            return Line::Gap;
        } else if is_gap(row) {
            let cells = line.cells(self.split);
            return if self.takes_comment_for_row(line, &cells) { Line::Row(cells) } else { Line::Comment };
        }
        let cells = row.cells(self.split);
        if let Some(bytes) = empty_between_bars(row) {
            let error = ClueError::new("there is nothing between these bars, so a cell may be missing", bytes);
            Line::Doubtful(error.help("write `.` in every empty cell"))
        } else if cells.is_empty() {
            Line::Frame
        } else if is_drawing(row) {
            self.drawing(row, cells)
        } else if !self.is_title(row, &cells) {
            Line::Row(cells)
        } else if cells.len() == self.width
            && row.words().nth(1).is_none()
            && self.split == Split::Characters
            && self.characters_in_rows.iter().any(|mark| mark.is_lowercase())
        {
            let error = ClueError::new("this line could be a title, or a row", row.bytes());
            Line::Doubtful(error.help("start a title with `# `, or put spaces between the cells of every row"))
        } else {
            Line::Title
        }
    }

    /// A `#` may also be a mark that the puzzle does not know, or a spreadsheet's error such as `#REF!`.
    fn takes_comment_for_row(&self, line: Row, cells: &[Range<usize>]) -> bool {
        let is_padded_remark =
            || line.text.trim_start_matches('"').starts_with("# ") && cells[1..].iter().all(Range::is_empty);
        self.width > 0
            && cells.len() == self.width
            && if self.split == Split::Fields {
                !is_padded_remark()
            } else {
                !is_wordy(line) && !has_lower_case_word(line)
            }
    }

    /// A frame, or else a row of dashes.
    fn drawing(&self, line: Row, cells: Vec<Range<usize>>) -> Line {
        let is_used = |cell: &Range<usize>| line.slice(cell).chars().all(|character| line.marks.uses(character));
        let is_single = |cell: &Range<usize>| line.slice(cell).chars().nth(1).is_none();
        if cells.len() != self.width {
            Line::Frame
        } else if cells.iter().all(is_used) || (self.split != Split::Characters && cells.iter().all(is_single)) {
            Line::Row(cells)
        } else if self.split != Split::Characters || line.text.contains(['+', '=']) {
            Line::Frame
        } else if self.characters_in_rows.iter().any(|&character| is_dash(character)) {
            Line::Row(cells)
        } else if line.marks.is_open() {
            Line::Frame
        } else {
            let error = ClueError::new("this line could be a frame, or a row of empty cells", line.bytes());
            Line::Doubtful(error.help("delete it, or write `.` in each of its cells"))
        }
    }

    fn is_title(&self, line: Row, cells: &[Range<usize>]) -> bool {
        let starts_with_prose = line.words().next().is_some_and(|word| line.is_prose(&word));
        // Cells that are run together make words too.
        let has_prose =
            if self.split == Split::Characters || self.width == 0 { is_wordy(line) } else { has_prose(line) };
        if !has_prose || (self.has_prose_in_rows && !starts_with_prose) {
            return false;
        }
        if cells.len() == self.width {
            // A spreadsheet pads a title to its width.
            let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
            let is_padded = !cells[0].is_empty() && (filled == 1 || (2 * filled <= self.width && starts_with_prose));
            let is_long = |word: Range<usize>| line.may_be_prose(&word) && is_name(line.slice(&word));
            let is_word = |word: &Range<usize>| {
                line.is_prose(word) || (is_long(word.clone()) && line.slice(word).contains(char::is_lowercase))
            };
            let is_sentence = self.width > 1
                && 2 * line.words().filter(is_word).count() + usize::from(line.marks.is_open()) > self.width;
            let own = line.text.trim().chars().filter(|character| !self.characters_in_rows.contains(character)).count();
            let is_title = match self.split {
                Split::Fields => is_sentence || (is_padded && line.words().any(is_long)),
                Split::Words => is_sentence,
                // A row has much in common with the others, and a name in small letters has not.
                Split::Characters => {
                    line.text.contains(char::is_lowercase) && 2 * own > self.width && line.words().any(is_long)
                }
            };
            return is_title && !self.has_prose_in_rows;
        }
        let beside = line.cells_beside_prose(self.split);
        self.width == 0 || 2 * beside < self.width || (starts_with_prose && beside != self.width)
    }
}

pub fn is_gap(line: Row) -> bool {
    line.is_markup() || (line.text.chars().all(is_space) && !line.text.contains('\t'))
}

/// Two upright bars with only spaces between, as round the empty cell of a Markdown table.
fn empty_between_bars(line: Row) -> Option<Range<usize>> {
    let mut marks = line.text.char_indices().filter(|&(_, character)| !is_space(character)).peekable();
    let is_upright = |character: char| matches!(character, '|' | '│' | '┃' | '║') && !line.marks.uses(character);
    while let Some(((start, first), &(end, second))) = marks.next().zip(marks.peek()) {
        if is_upright(first) && is_upright(second) {
            return Some(line.start + start..line.start + end + second.len_utf8());
        }
    }
    None
}

fn has_lower_case_word(line: Row) -> bool {
    line.words().any(|word| word.len() > 1 && line.slice(&word).chars().all(char::is_lowercase))
}

fn has_prose(line: Row) -> bool {
    line.words().any(|word| line.may_be_prose(&word))
}

/// Whether a line has prose, whichever way the cells are cut. One word such as `aabbc` may be a row of rooms.
fn is_wordy(line: Row) -> bool {
    let text = line.text.trim_matches(is_space);
    has_prose(line)
        && (line.words().any(|word| line.is_prose(&word))
            || text.contains([' ', ',', ';', '\t'])
            || is_capitalised(text))
}

fn is_capitalised(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.chars().skip(1).all(|mark| mark.is_lowercase() || mark == ' ')
}

/// A frame, as opposed to a row of spaced dashes or of empty fields.
fn is_drawing(line: Row) -> bool {
    line.is_frame() && line.delimiter().is_none() && line.words().any(|word| line.slice(&word).chars().nth(1).is_some())
}

/// Whether a line that starts with the mark `#` has cells for its first four words, or over three in four of all.
fn is_row_with_a_slip(line: Row) -> bool {
    let is_cell = |word: &Range<usize>| line.is_cell(word) && !line.may_be_prose(word);
    let has_cells = line.words().take_while(is_cell).count() >= 4
        || 4 * line.words().filter(is_cell).count() > 3 * line.words().count();
    has_cells && line.marks.is_mark("#") && !line.marks.is_open()
}

/// A comment starts at a `#` before prose, or at the start of a line if `#` is no mark.
fn before_comment(line: Row) -> Row {
    let Some(hash) = line.words().find(|word| line.slice(word).starts_with('#')) else { return line };
    let is_first = line.words().next().as_ref() == Some(&hash);
    if is_first && is_row_with_a_slip(line) {
        return line;
    }
    let is_comment = (is_first && (!line.marks.is_mark("#") || has_lower_case_word(line)))
        || is_wordy(line.part(hash.start..line.bytes().end));
    if is_comment { line.part(line.start..if is_first { line.start } else { hash.start }) } else { line }
}

fn split_of(body: &[Row]) -> Split {
    let mostly = |test: &dyn Fn(Row) -> bool| 2 * body.iter().filter(|&&line| test(line)).count() > body.len();
    let has_fields =
        |line: Row| line.delimiter().is_some() && line.fields().iter().all(|field| line.is_undivided(field));
    // A tab before every row is an indent.
    let is_delimited =
        |line: &Row| line.delimiter().is_some_and(|mark| line.text.trim_matches(is_space).contains(mark));
    if mostly(&has_fields)
        && (body.iter().any(is_delimited) || mostly(&|line| line.is_frame() || line.fields().len() > 2))
    {
        return Split::Fields;
    }
    let words = || body.iter().flat_map(|&line| line.words().map(move |word| (line, word)));
    let length = |(line, word): (Row, Range<usize>)| length_of(line.slice(&word));
    if !mostly(&|line| line.words().nth(1).is_some()) {
        let is_column = mostly(&|line| line.characters().nth(1).is_none());
        return if is_column { Split::Words } else { Split::Characters };
    }
    let is_run = |(line, word): &(Row, Range<usize>)| {
        !line.is_cell(word) && line.part(word.clone()).characters().all(|cell| line.is_mark(&cell))
    };
    let in_runs: usize = words().filter(is_run).map(length).sum();
    let is_only_barred =
        |line: &Row| line.text.contains(is_bar) && !line.text.trim_matches(is_space).contains(is_space);
    let are_blocks = body.iter().all(is_only_barred) && words().map(length).min() == words().map(length).max();
    if are_blocks || 2 * in_runs > words().map(length).sum() { Split::Characters } else { Split::Words }
}
