//! Cutting a file into the values of a param, a line at a time.
//!
//! Lines of `---` part them. In a file that has none, they are found by their form.

use super::entry::{Doubt, Entry};
use super::row::lines;
use super::table::{Page, SEPARATOR, has_row_breaks};
use super::vocabulary::is_space;
use std::iter::once;
use std::ops::Range;

/// Lines are held until there are this many, in case a separator follows.
const LOOKAHEAD: usize = 4096;

/// How values follow each other where no separator parts them.
pub enum Division<'a> {
    /// They do not. A `====`, as between the puzzles of a `.nonpack`, is a separator too.
    Whole,
    /// A line each, blank lines and comments aside.
    Lines,
    /// The pictures of a text, and how many make a value.
    Pictures(Box<dyn Fn(&str) -> Page + 'a>, usize),
    /// The bytes of each value in a text, with all that follows it.
    Parts(Box<FindParts<'a>>),
}

type FindParts<'a> = dyn Fn(&str) -> Vec<Range<usize>> + 'a;

/// The memory that it takes does not grow with the length of the file.
pub struct Sections<'a> {
    division: Division<'a>,
    held: Entry,
    held_lines: usize,
    /// The number of held lines at which values are next looked for.
    threshold: usize,
    has_separators: bool,
}

impl<'a> Sections<'a> {
    pub fn new(division: Division<'a>) -> Self {
        Self {
            division,
            held: Entry::new(1, 0, String::new()),
            held_lines: 0,
            threshold: LOOKAHEAD,
            has_separators: false,
        }
    }

    pub fn held_bytes(&self) -> usize {
        self.held.text.len()
    }

    pub fn has_separators(&self) -> bool {
        self.has_separators
    }

    /// Takes the next line, without its ending, and appends the entries that are now known to be complete.
    pub fn push(&mut self, line: &str, entries: &mut Vec<Entry>) {
        let trimmed = line.trim_matches(is_space);
        let is_separator = trimmed == SEPARATOR || (trimmed == "====" && matches!(self.division, Division::Whole));
        let is_whole = matches!(self.division, Division::Pictures(..))
            && has_row_breaks(line)
            && !self.held.text.lines().any(is_content);
        let start = self.held.text.len();
        self.held.text.extend([line, "\n"]);
        self.held_lines += 1;
        if is_separator {
            self.has_separators = true;
            self.release(once(0..start), self.held.text.len(), entries);
        } else if is_whole {
            self.release(once(start..start + line.len()), self.held.text.len(), entries);
        } else if self.held_lines >= self.threshold && !self.has_separators {
            let mut values = self.values(entries);
            let rest = values.pop().map_or(self.held.text.len(), |last| last.start);
            self.release(values, rest, entries);
            self.threshold = 2 * self.held_lines + LOOKAHEAD;
        }
    }

    pub fn finish(mut self, entries: &mut Vec<Entry>) {
        if self.has_separators {
            self.division = Division::Whole;
        }
        let values = self.values(entries);
        self.release(values, self.held.text.len(), entries);
    }

    /// The held values. Boards that could also be the bands of one are appended as a single doubtful entry instead.
    fn values(&mut self, entries: &mut Vec<Entry>) -> Vec<Range<usize>> {
        let text = &self.held.text;
        let (find, count) = match &self.division {
            Division::Whole => return once(0..text.len()).collect(),
            Division::Lines => return lines(text).filter(|line| is_content(&text[line.clone()])).collect(),
            Division::Parts(find) => return find(text),
            Division::Pictures(find, count) => (find, *count),
        };
        let page = find(text);
        if count == 1 && self.held.offset == 0 && page.bands().is_some() {
            entries.push(Entry { doubt: Some(Doubt::Bands), ..Entry::new(self.held.line, 0, text.clone()) });
            self.has_separators = true;
            return vec![];
        }
        // A line is never parted, even if it has the rows of several boards.
        let next_line = |at: usize| text[at..].find('\n').map_or(text.len(), |ahead| at + ahead + 1);
        let ends = page.tables.chunks(count).map(|tables| next_line(tables[tables.len() - 1].bytes().end));
        let mut starts: Vec<_> = once(0).chain(ends).collect();
        starts.truncate(page.tables.len().div_ceil(count).max(1));
        starts.push(text.len());
        starts.dedup();
        starts.windows(2).map(|two| two[0]..two[1]).collect()
    }

    /// Appends the values that are not blank, and lets go of the first `length` bytes.
    fn release(&mut self, values: impl IntoIterator<Item = Range<usize>>, length: usize, entries: &mut Vec<Entry>) {
        let (text, mut counted) = (&self.held.text, 0);
        for value in values {
            let Some(first) = lines(&text[value.clone()])
                .find(|line| !text[value.clone()][line.clone()].trim_matches(is_space).is_empty())
            else {
                continue;
            };
            let start = value.start + first.start;
            self.held.line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            let value = text[start..value.end].trim_end_matches('\n');
            entries.push(Entry::new(self.held.line, self.held.offset + start, value.into()));
        }
        self.held.line += text[counted..length].matches('\n').count();
        self.held.offset += length;
        self.held.text.drain(..length);
        self.held_lines = self.held.text.matches('\n').count();
    }
}

/// Whether a line is neither blank nor a comment.
pub fn is_content(line: &str) -> bool {
    let line = line.trim_start_matches(is_space);
    !line.is_empty() && !line.starts_with('#')
}
