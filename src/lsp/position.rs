//! Converts between byte offsets and the protocol's positions.
//!
//! A position counts lines, and then UTF-16 code units, from 0. A line ends with `\n`, `\r\n` or `\r`. A position
//! beyond the end of its line, or of the text, means that end.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use std::sync::Arc;

pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
}

impl Lines {
    /// The text that is kept has `\n` for each lone `\r`, as a file has once it is read. That moves no offset.
    pub fn new(text: &str) -> Self {
        let pieces: Vec<_> = text.split("\r\n").map(|piece| piece.replace('\r', "\n")).collect();
        let text: Arc<str> = pieces.join("\r\n").into();
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, starts }
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.characters(line).take_while(|&(at, _)| at < offset);
        Position::new(line as u32, before.map(|(_, c)| c.len_utf16() as u32).sum())
    }

    /// A position between the two halves of a character means its start.
    pub fn offset(&self, position: Position) -> usize {
        let (line, mut units) = (position.line as usize, position.character);
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let passed = self.characters(line).map_while(|(at, c)| {
            units = units.checked_sub(c.len_utf16() as u32)?;
            Some(at + c.len_utf8())
        });
        passed.last().unwrap_or(start)
    }

    /// Each with its offset in the text.
    fn characters(&self, line: usize) -> impl Iterator<Item = (usize, char)> {
        let start = self.starts[line];
        self.text[start..]
            .char_indices()
            .take_while(|(_, c)| !matches!(c, '\n' | '\r'))
            .map(move |(at, c)| (start + at, c))
    }
}

/// The text after a change. The server asks for whole texts, but stays in step with an editor that sends a range.
pub fn changed(mut text: String, change: TextDocumentContentChangeEvent) -> String {
    let Some(range) = change.range else { return change.text };
    let lines = Lines::new(&text);
    let start = lines.offset(range.start);
    text.replace_range(start..lines.offset(range.end).max(start), &change.text);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(line: u32, character: u32) -> Position {
        Position::new(line, character)
    }

    #[test]
    fn positions_count_utf16_units_after_any_line_ending() {
        let lines = Lines::new("a𐐀b\r\né\rx\n");
        for (offset, line, character) in
            [(0, 0, 0), (1, 0, 1), (5, 0, 3), (6, 0, 4), (8, 1, 0), (10, 1, 1), (11, 2, 0), (13, 3, 0)]
        {
            assert_eq!(lines.position(offset), at(line, character));
            assert_eq!(lines.offset(at(line, character)), offset);
        }
    }

    #[test]
    fn a_position_that_does_not_exist_means_the_nearest_before_it() {
        let lines = Lines::new("a𐐀b\r\nc");
        assert_eq!(lines.offset(at(0, 2)), 1);
        assert_eq!(lines.offset(at(0, 99)), 6);
        assert_eq!(lines.offset(at(7, 0)), 9);
    }
}
