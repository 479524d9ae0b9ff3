//! Divides the file of `--each` into sets of clues as it arrives, so that its size does not matter.

use super::disk;
use super::feed::{Arrival, Feed};
use super::spool::Spool;
use crate::clues::given::{Reader, Splitter};
use crate::clues::{Cut, Division, Entry, Sections, is_content};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::stop::Stop;
use std::io;
use std::iter::from_fn;
use std::mem::take;
use std::path::{Path, PathBuf};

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
    pub fn single_lines(&mut self) -> impl Iterator<Item = Arrival<Entry>> {
        let mut number = 0;
        from_fn(|| self.next_line()).filter_map(move |arrival| {
            let Arrival::Item(line) = arrival else { return Some(Arrival::Lull) };
            number += 1;
            is_content(&line).then(|| Arrival::Item(Entry::new(number, 0, line)))
        })
    }

    /// The values of a param.
    pub fn sections(&mut self, division: Division) -> impl Iterator<Item = Arrival<Entry>> {
        let (mut sections, mut ready) = (Some(Sections::new(division)), vec![]);
        from_fn(move || {
            while ready.is_empty() {
                match self.next_line() {
                    Some(Arrival::Item(_)) if sections.as_ref()?.held_bytes() > limits::SOURCE_BYTES => {
                        self.lines.fail(disk::too_large());
                    }
                    Some(Arrival::Item(line)) => sections.as_mut()?.push(&line, &mut ready),
                    Some(Arrival::Lull) => return Some(Arrival::Lull),
                    None => sections.take().filter(|_| self.lines.is_whole())?.finish(&mut ready),
                }
                ready.reverse();
            }
            ready.pop().map(Arrival::Item)
        })
    }

    /// The sets of clues for a map.
    pub fn grids(&mut self, reader: &Reader) -> impl Iterator<Item = Arrival<Entry>> {
        let (mut splitter, mut cuts) = (Some(Splitter::new(reader)), vec![]);
        let (mut spool, mut run) = (Spool::default(), None);
        from_fn(move || {
            loop {
                let step = match run.as_mut().and_then(Iterator::next) {
                    Some(Ok(entry)) => return Some(Arrival::Item(entry)),
                    Some(Err(failure)) => Err(failure),
                    None => match cuts.pop() {
                        Some(Cut::Entry(entry)) => return Some(Arrival::Item(entry)),
                        Some(Cut::Touching(entry)) => spool.push(entry),
                        Some(Cut::EndOfRun(doubt)) => take(&mut spool).drain(doubt).map(|entries| run = Some(entries)),
                        None => {
                            match self.next_line() {
                                Some(Arrival::Item(line)) => splitter.as_mut()?.push(&line, &mut cuts),
                                Some(Arrival::Lull) => return Some(Arrival::Lull),
                                None => splitter.take().filter(|_| self.lines.is_whole())?.finish(&mut cuts),
                            }
                            cuts.reverse();
                            Ok(())
                        }
                    },
                };
                if let Err(failure) = step {
                    self.lines.fail(io::Error::other(format!("its touching grids need a temporary file: {failure}")));
                    return None;
                }
            }
        })
    }

    pub fn finish(self, entries: u64) -> Result<(), Diagnostic> {
        let nothing = (self.has_text && entries == 0).then(|| io::Error::other("it has no clues in it"));
        self.lines.failure.or(nothing).map_or(Ok(()), |error| Err(disk::cannot("read", &self.path, &error)))
    }

    fn next_line(&mut self) -> Option<Arrival<String>> {
        let arrival = self.lines.next()?;
        self.has_text = self.has_text || matches!(&arrival, Arrival::Item(line) if !line.trim().is_empty());
        Some(arrival)
    }
}
