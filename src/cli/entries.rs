//! Divides the file of `--each` into sets of clues as it arrives, so that its size does not matter.

use super::disk;
use super::encoding::{self, Part};
use super::feed::{Arrival, Feed};
use crate::clues::{Entry, Reader, Splitter};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::stop::Stop;
use std::io;
use std::iter::from_fn;
use std::path::{Path, PathBuf};

/// What sets two values of a param apart.
const SEPARATOR: &str = "---";

/// A failure to read ends the entries, and [`Self::finish`] reports it.
pub struct EntryFile {
    path: PathBuf,
    lines: Feed,
    has_text: bool,
}

impl EntryFile {
    pub fn open(path: &Path, stop: &Stop) -> Result<Self, Diagnostic> {
        let lines = Feed::open(path, stop).map_err(|error| disk::cannot("read", path, &error))?;
        Ok(Self { path: path.into(), lines, has_text: false })
    }

    /// The first line that is neither blank nor a comment. It stays to be read.
    pub fn first_line(&mut self) -> &str {
        self.lines.peek(is_content).unwrap_or_default()
    }

    /// Each line that is neither blank nor a comment.
    pub fn single_lines(&mut self) -> impl Iterator<Item = Arrival<Part>> {
        from_fn(|| self.next_line()).filter(|line| !matches!(line, Arrival::Item(line) if !is_content(&line.text)))
    }

    /// What lies between separators, unless it is blank.
    pub fn sections(&mut self) -> impl Iterator<Item = Arrival<Part>> {
        let mut section: Option<Part> = None;
        from_fn(move || {
            while let Some(arrival) = self.next_line() {
                let Arrival::Item(line) = arrival else { return Some(Arrival::Lull) };
                match (&mut section, line.text.trim()) {
                    (None, "" | SEPARATOR) => {}
                    (None, _) => section = Some(line),
                    (Some(_), SEPARATOR) => break,
                    (Some(section), _) if section.text.len() > limits::SOURCE_BYTES => {
                        self.lines.fail(encoding::too_large(limits::SOURCE_BYTES));
                    }
                    (Some(section), _) => section.append("\n", &line),
                }
            }
            section.take().filter(|_| self.lines.failure.is_none()).map(Arrival::Item)
        })
    }

    /// The sets of clues for a map.
    pub fn grids(&mut self, reader: &Reader) -> impl Iterator<Item = Arrival<Entry>> {
        let (mut splitter, mut ready) = (Some(Splitter::new(reader)), vec![]);
        from_fn(move || {
            while ready.is_empty() {
                match self.next_line() {
                    Some(Arrival::Item(line)) => splitter.as_mut()?.push(&line.text, &mut ready),
                    Some(Arrival::Lull) => return Some(Arrival::Lull),
                    None => splitter.take()?.finish(&mut ready),
                }
                ready.reverse();
            }
            ready.pop().map(Arrival::Item)
        })
    }

    pub fn finish(self, entries: u64) -> Result<(), Diagnostic> {
        let nothing = (self.has_text && entries == 0).then(|| io::Error::other("it has no clues in it"));
        self.lines.failure.or(nothing).map_or(Ok(()), |error| Err(disk::cannot("read", &self.path, &error)))
    }

    fn next_line(&mut self) -> Option<Arrival<Part>> {
        let arrival = self.lines.next()?;
        self.has_text = self.has_text || matches!(&arrival, Arrival::Item(line) if !line.text.trim().is_empty());
        Some(arrival)
    }
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}
