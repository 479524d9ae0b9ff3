//! Cutting one line into cells.

use super::marks::{Marks, whole_part};
use std::ops::Range;

/// A way to cut lines into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Split {
    /// At spaces, commas, semicolons and bars.
    Pieces,
    /// At each comma, semicolon or tab, as a spreadsheet saves a row. A field may be empty.
    Fields,
    Characters,
}

/// Some of one line of a text. Every range is of bytes in that text.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Row<'a> {
    pub fn within(text: &'a str, bytes: Range<usize>) -> Self {
        Self { start: bytes.start, text: &text[bytes] }
    }

    /// The lines of a text, whichever way they end.
    pub fn all_of(text: &'a str) -> impl Iterator<Item = Self> {
        text.split(['\n', '\r']).map(move |line| Self::within(text, bytes_of(line, text)))
    }

    pub fn pieces(self) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        self.text.split(separates).filter(|piece| !piece.is_empty()).map(move |piece| self.locate(unquoted(piece)))
    }

    pub fn fields(self) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        let delimiters: &[char] = if self.text.contains([',', ';']) { &[',', ';'] } else { &['\t'] };
        self.text.split(delimiters).map(move |field| self.locate(unquoted(field.trim_matches(is_space)).trim()))
    }

    pub fn characters(self) -> impl Iterator<Item = Range<usize>> + Clone + 'a {
        self.pieces().flat_map(move |piece| {
            let characters = self.slice(&piece).char_indices();
            characters.map(move |(at, character)| piece.start + at..piece.start + at + character.len_utf8())
        })
    }

    pub fn cells(self, split: Split) -> Box<dyn Iterator<Item = Range<usize>> + 'a> {
        match split {
            Split::Pieces => Box::new(self.pieces()),
            Split::Fields => Box::new(self.fields()),
            Split::Characters => Box::new(self.characters()),
        }
    }

    pub fn slice(self, bytes: &Range<usize>) -> &'a str {
        &self.text[bytes.start - self.start..bytes.end - self.start]
    }

    /// Whether the line has nothing but separators and what frames are drawn with.
    pub fn is_frame(self) -> bool {
        self.text.chars().all(|character| separates(character) || matches!(character, '-' | '+' | '=' | '*'))
    }

    /// Whether a frame could also be a row of cells.
    pub fn could_be_cells(self, marks: &Marks) -> bool {
        self.characters().all(|character| marks.is_mark(self.slice(&character)))
    }

    /// Whether it is a spreadsheet's row with an empty field that no trailing comma explains.
    pub fn has_empty_field(self, marks: &Marks) -> bool {
        let mut fields = self.fields();
        fields.any(|field| field.is_empty())
            && fields.next().is_some()
            && self.is_spaced(marks)
            && self.fields().take(marks.cell_count()).all(|field| !self.slice(&field).contains(separates))
    }

    /// Whether its pieces are mostly single cells, not runs of them.
    pub fn is_spaced(self, marks: &Marks) -> bool {
        let (mut in_marks, mut in_others) = (0, 0);
        for piece in self.pieces().take(marks.cell_count()) {
            *if marks.is_mark(self.slice(&piece)) { &mut in_marks } else { &mut in_others } += piece.len();
        }
        in_marks >= in_others || self.is_of_decimals(marks)
    }

    /// Whether it has several cells, and each is a mark or a decimal such as `3.0`.
    fn is_of_decimals(self, marks: &Marks) -> bool {
        let mut pieces = self.pieces().take(marks.cell_count()).map(|piece| self.slice(&piece));
        pieces.all(|piece| marks.is_mark(piece) || whole_part(piece).is_some())
            && (self.pieces().nth(1).is_some() || self.fields().nth(2).is_some())
    }

    fn locate(self, part: &str) -> Range<usize> {
        let bytes = bytes_of(part, self.text);
        self.start + bytes.start..self.start + bytes.end
    }
}

/// Where a slice of a text lies in it.
fn bytes_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// Spreadsheets may put each field in quotes.
fn unquoted(piece: &str) -> &str {
    piece.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(piece)
}

/// A byte-order mark counts, as files that were joined have them in the middle.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// What may stand between a whole entry and the rest of its line.
pub(super) fn ends_an_entry(character: char) -> bool {
    is_space(character) || matches!(character, ',' | ';')
}

pub(super) fn separates(character: char) -> bool {
    ends_an_entry(character) || matches!(character, '|' | '─'..='╿')
}
