//! Cutting one line into cells.

use super::vocabulary::{Vocabulary, is_dash, is_space, whole_part};
use crate::value::composed;
use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};
use std::ops::Range;

const DELIMITERS: [char; 3] = [',', ';', '\t'];

type FieldReader = csv::Reader<Cursor<Vec<u8>>>;

thread_local! {
    /// One for each delimiter, since making one takes far longer than reading a line.
    static FIELD_READERS: RefCell<[Option<FieldReader>; 3]> = RefCell::default();
}

/// A way to cut lines into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// At spaces, commas, semicolons, bars, brackets and quotes.
    Words,
    /// As a spreadsheet saves a row. A field may be empty.
    Fields,
    Characters,
}

/// Some of one line of a text. Every range is of bytes in that text.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub text: &'a str,
    pub start: usize,
    pub marks: &'a dyn Vocabulary,
}

impl<'a> Row<'a> {
    pub fn within(text: &'a str, bytes: Range<usize>, marks: &'a dyn Vocabulary) -> Self {
        Self { start: bytes.start, text: &text[bytes], marks }
    }

    pub fn part(self, bytes: Range<usize>) -> Self {
        Self { text: self.slice(&bytes), start: bytes.start, ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn slice(self, bytes: &Range<usize>) -> &'a str {
        &self.text[bytes.start - self.start..bytes.end - self.start]
    }

    pub fn words(self) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let words = self.text.split(move |character| self.marks.separates(character));
        words.filter(|word| !word.is_empty()).map(move |word| self.locate(word))
    }

    /// Each is one character in NFC, and so may be a letter and its accents.
    pub fn characters(self) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let mut rest = self.text;
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(|character| self.marks.separates(character));
            let mut end = rest.chars().next()?.len_utf8();
            while let Some(next) = rest[end..].chars().next().filter(|next| !next.is_ascii())
                && length_of(&rest[..end + next.len_utf8()]) == 1
            {
                end += next.len_utf8();
            }
            let character;
            (character, rest) = rest.split_at(end);
            Some(self.locate(character))
        })
    }

    /// The commoner of comma and semicolon, or else a tab, if the line has one. A list in brackets has words, not fields.
    pub fn delimiter(self) -> Option<char> {
        if self.text.trim_start().starts_with('[') && !self.marks.uses('[') {
            return None;
        }
        let found = DELIMITERS.into_iter().filter(|&mark| self.text.contains(mark) && !self.marks.uses(mark));
        found.max_by_key(|&mark| if mark == '\t' { 0 } else { self.text.matches(mark).count() })
    }

    pub fn fields(self) -> Vec<Range<usize>> {
        let trimmed = |field: &str| self.locate(field.trim_matches(|character| self.marks.separates(character)));
        let Some(delimiter) = self.delimiter() else { return vec![trimmed(self.text)] };
        let mut rest = self.text;
        // The crate gives only each field's text. That may have lost quotes, but it has every delimiter that was in it.
        let place = |field: &str| {
            let end = rest.match_indices(delimiter).nth(field.matches(delimiter).count());
            let written = &rest[..end.map_or(rest.len(), |end| end.0)];
            rest = &rest[rest.len().min(written.len() + 1)..];
            trimmed(written.find(field).map_or(written, |at| &written[at..at + field.len()]))
        };
        record(self.text, delimiter).iter().map(place).collect()
    }

    /// Whether a field can only be meant for one cell. Quotes part words, but `""` is a spreadsheet's way to write one.
    pub fn is_undivided(self, field: &Range<usize>) -> bool {
        self.part(field.clone()).words().nth(1).is_none() || self.slice(field).contains("\"\"")
    }

    pub fn cells(self, split: Split) -> Vec<Range<usize>> {
        match split {
            Split::Words => self.words().collect(),
            Split::Fields => self.fields(),
            Split::Characters => self.characters().collect(),
        }
    }

    /// Whether the line has nothing but separators and what frames are drawn with. Dots and colons count only as the
    /// corners of a frame of dashes or equals signs: one by one, with at least three of those between.
    pub fn is_frame(self) -> bool {
        let is_rule = |character: char| is_dash(character) || matches!(character, '+' | '=' | '*');
        let is_corner = |character: char| matches!(character, '.' | ':');
        let is_drawn = |part: &str| part.chars().all(|character| is_rule(character) || self.marks.separates(character));
        let line = self.text.trim_matches(|character| self.marks.separates(character));
        let mut sides = line.strip_prefix(is_corner).unwrap_or(line).split_terminator(is_corner);
        is_drawn(line) || (line.len() > 1 && sides.all(|side| side.matches(is_rule).count() >= 3 && is_drawn(side)))
    }

    /// Whether the line is a Markdown fence, or the line by which Excel names its delimiter.
    pub fn is_markup(self) -> bool {
        let line = self.text.trim_start_matches(is_space);
        line.starts_with("```") || line.starts_with("sep=")
    }

    pub fn is_mark(self, cell: &Range<usize>) -> bool {
        self.marks.is_mark(self.slice(cell))
    }

    /// Also allows the `3.0` that a spreadsheet saves for 3.
    pub fn is_cell(self, cell: &Range<usize>) -> bool {
        self.is_mark(cell) || whole_part(self.slice(cell)).is_some_and(|whole| self.marks.is_mark(whole))
    }

    pub fn is_prose(self, word: &Range<usize>) -> bool {
        self.marks.is_prose(self.slice(word))
    }

    pub fn may_be_prose(self, word: &Range<usize>) -> bool {
        self.marks.may_be_prose(self.slice(word))
    }

    /// How many cells there are outside the words that may be prose.
    pub fn cells_beside_prose(self, split: Split) -> usize {
        let cells = |word| if split == Split::Characters { length_of(self.slice(&word)) } else { 1 };
        self.words().filter(|word| !self.may_be_prose(word)).map(cells).sum()
    }

    fn locate(self, part: &str) -> Range<usize> {
        let bytes = bytes_of(part, self.text);
        self.start + bytes.start..self.start + bytes.end
    }
}

fn record(line: &str, delimiter: char) -> csv::StringRecord {
    let new_reader = || {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter as u8).has_headers(false).flexible(true).from_reader(Cursor::new(vec![]))
    };
    FIELD_READERS.with_borrow_mut(|readers| {
        let reader =
            readers[DELIMITERS.iter().take_while(|&&mark| mark != delimiter).count()].get_or_insert_with(new_reader);
        line.as_bytes().clone_into(reader.get_mut().get_mut());
        let mut record = csv::StringRecord::new();
        let read =
            reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).and_then(|()| reader.read_record(&mut record));
        read.expect("valid text in memory can always be read");
        record
    })
}

/// The lines of a text, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let lines = text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'));
    lines.map(move |line| bytes_of(line, text))
}

/// The number of characters in NFC.
pub fn length_of(text: &str) -> usize {
    composed(text).chars().count()
}

/// Where a slice of a text lies in it.
pub fn bytes_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}
