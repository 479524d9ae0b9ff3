//! The sets of clues that a file of many is cut into.

use super::ClueError;
use smallvec::SmallVec;
use std::ops::{Range, RangeInclusive};

/// One set of clues, good or bad.
pub struct Entry {
    /// The number of its first line, from 1.
    pub line: usize,
    /// Where its text starts in the file, in bytes.
    pub offset: usize,
    /// Its lines as they stand in the file.
    pub text: String,
    /// For a map: the parts of the text that are cells or frames.
    pub rows: SmallVec<[Range<usize>; 1]>,
    pub doubt: Option<Doubt>,
}

/// Why the text of an entry may not be one set of clues.
#[derive(Clone)]
pub enum Doubt {
    /// Among these lines, which include its own, a row is missing or is one too many.
    OutOfStep(RangeInclusive<usize>),
    /// It has boards that together make a square.
    Bands,
}

impl Entry {
    pub fn new(line: usize, offset: usize, text: String) -> Self {
        Self { line, offset, text, rows: SmallVec::new(), doubt: None }
    }

    pub fn check_division(&self) -> Result<(), ClueError> {
        let (message, help) = match &self.doubt {
            None => return Ok(()),
            Some(Doubt::OutOfStep(lines)) => (
                format!(
                    "lines {} to {} have a row too few or too many, so no clues there can be trusted",
                    lines.start(),
                    lines.end()
                ),
                "put a blank line between the sets of clues, to find which one it is",
            ),
            Some(Doubt::Bands) => (
                "the blank lines here could part several boards, or the bands of one square board".into(),
                "put a line of `---` after each board",
            ),
        };
        Err(ClueError::new(message, 0..self.text.len()).help(help))
    }

    pub(super) fn last_line(&self) -> usize {
        self.line + super::row::lines(&self.text).count() - 1
    }
}

/// What cutting a file gives, in order.
pub enum Cut {
    Entry(Entry),
    /// An entry of several lines, in a run of them with nothing between. A row too few or too many in one shifts all the
    /// later ones and shows only in the last, so none may be answered before the run's end.
    Touching(Entry),
    /// With any doubt that falls on all the run's entries.
    EndOfRun(Option<Doubt>),
}

impl Cut {
    /// The entries of cuts that end no earlier than their last run.
    pub fn entries(cuts: Vec<Self>) -> Vec<Entry> {
        let (mut entries, mut settled) = (vec![], 0);
        for cut in cuts {
            match cut {
                Self::Touching(entry) => {
                    entries.push(entry);
                    continue;
                }
                Self::Entry(entry) => entries.push(entry),
                Self::EndOfRun(None) => {}
                Self::EndOfRun(doubt) => {
                    entries[settled..].iter_mut().for_each(|entry| entry.doubt.clone_from(&doubt));
                }
            }
            settled = entries.len();
        }
        entries
    }
}
