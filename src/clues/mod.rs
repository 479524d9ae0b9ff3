//! Clue text, and files of it.
//!
//! A [`Reader`] turns the text of one set of clues into codes. A [`Splitter`] cuts a file of any length into such
//! sets, called entries, and leaves reading them to the reader, so that many threads can share that work.

mod boundary;
mod line;
mod marks;
mod reader;
mod row;
mod run;
mod splitter;
#[cfg(test)]
pub mod tests;

pub use marks::whole_part;
pub use reader::Reader;
pub use splitter::{Entry, Splitter};

use crate::value::Domain;
use std::ops::Range;

/// For each cell that is not empty, the code of its value and the bytes of the text that gave it.
pub type Cells = Vec<Option<(i64, Range<usize>)>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClueError {
    pub message: String,
    pub help: Option<String>,
    /// Where the fault lies in the text that was read.
    pub bytes: Range<usize>,
}

impl ClueError {
    fn new(message: impl Into<String>, bytes: Range<usize>) -> Self {
        Self { message: message.into(), help: None, bytes }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Reads clue text for cells with these domains.
pub fn read(text: &str, cells: &[&Domain]) -> Result<Cells, ClueError> {
    Reader::new(cells).text(text)
}
