//! Clues for a map of unknowns, whose number of cells is known.
//!
//! A [`Reader`] turns the text of one set of clues into codes. A [`Splitter`] cuts a file of any length into such
//! sets, and leaves reading them to the reader, so that many threads can share that work.

mod boundary;
mod contents;
mod line;
mod marks;
mod one_line;
mod reader;
mod splitter;
#[cfg(test)]
pub mod tests;

pub use reader::Reader;
pub use splitter::Splitter;

use std::ops::Range;

/// For each cell that is not empty, the code of its value and the bytes of the text that gave it.
pub type Cells = Vec<Option<(i64, Range<usize>)>>;
