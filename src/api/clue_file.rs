//! Files of clues for a map of unknowns.

use crate::clues::{Cells, ClueError, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Clue, Puzzle};
use crate::program::GlobalId;
use std::ops::Range;

pub struct MapReader {
    pub reader: Reader,
    unknowns: Range<u32>,
}

impl MapReader {
    pub fn new(puzzle: &Puzzle, map: GlobalId) -> Self {
        let unknowns = puzzle.groups.iter().find(|group| group.global == map).map_or(0..0, |it| it.unknowns.clone());
        let domains: Vec<_> = unknowns.clone().map(|unknown| &puzzle.unknowns[unknown as usize].domain).collect();
        Self { reader: Reader::new(&domains), unknowns }
    }

    /// Turns what the reader made of the source `file` into clues or a mistake that point into it.
    pub fn clues(&self, read: Result<Cells, ClueError>, file: u32) -> Result<Vec<Clue>, Diagnostic> {
        let place = |bytes: Range<usize>| Span { file, start: bytes.start as u32, end: bytes.end as u32 };
        let cells = read.map_err(|error| {
            let mut mistake = Diagnostic::error(error.message).at(place(error.bytes));
            mistake.0.help = error.help;
            mistake
        })?;
        let clue =
            |(unknown, cell): (_, Option<_>)| cell.map(|(code, bytes)| Clue { unknown, code, span: place(bytes) });
        Ok(self.unknowns.clone().zip(cells).filter_map(clue).collect())
    }
}
