//! Entries of several lines with nothing between them.
//!
//! A row too few or too many in one of them shifts all the later ones, and shows only in the last. So they wait for it.

use super::Entry;
use crate::limits;

#[derive(Default)]
pub(super) struct Run {
    waiting: Vec<Entry>,
    /// The line on which it starts, and the number of rows in its latest entry.
    so_far: Option<(usize, usize)>,
}

impl Run {
    /// `fits` says whether the entry has the right number of cells. Appends those that need wait no longer.
    pub fn add(&mut self, entry: Entry, rows: usize, fits: bool, entries: &mut Vec<Entry>) {
        let (first_line, usual_rows) = self.so_far.unwrap_or((entry.line, rows));
        let lines = first_line..=entry.last_line();
        self.so_far = Some((first_line, rows));
        self.waiting.push(entry);
        if !fits && rows != usual_rows {
            for entry in &mut self.waiting {
                entry.doubtful_lines = Some(lines.clone());
            }
            self.end(entries);
        } else if self.waiting.len() >= limits::TOUCHING_ENTRIES {
            entries.append(&mut self.waiting);
        }
    }

    pub fn end(&mut self, entries: &mut Vec<Entry>) {
        self.so_far = None;
        entries.append(&mut self.waiting);
    }
}
