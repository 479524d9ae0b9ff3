//! Reads the file of `--each` as it goes, so that its size does not matter.

use super::disk;
use super::encoding::Lines;
use crate::clues::{Entry, Reader, Splitter};
use crate::diagnostic::Diagnostic;
use crate::limits;
use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

/// A failure to read ends the entries, and [`Self::finish`] reports it.
pub struct EntryFile {
    path: PathBuf,
    lines: Lines<Box<dyn BufRead>>,
    /// Lines that have been looked at but not taken.
    ahead: VecDeque<String>,
    has_text: bool,
    failure: Option<io::Error>,
}

/// Some lines of the file.
pub struct Part {
    pub first_line: usize,
    pub text: String,
}

impl EntryFile {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let lines = disk::open(path).and_then(|input| Lines::new(input, limits::SOURCE_BYTES));
        let lines = lines.map_err(|error| disk::cannot("read", path, &error))?;
        Ok(Self { path: path.into(), lines, ahead: VecDeque::new(), has_text: false, failure: None })
    }

    /// The first line that is neither blank nor a comment. It stays to be read.
    pub fn first_line(&mut self) -> &str {
        while let Some(line) = self.read_line() {
            self.ahead.push_back(line);
            if self.ahead.back().is_some_and(|line| is_content(line)) {
                break;
            }
        }
        self.ahead.back().map_or("", String::as_str)
    }

    /// Each line that is neither blank nor a comment.
    pub fn single_lines(&mut self) -> impl Iterator<Item = Part> {
        std::iter::from_fn(|| self.next_line()).filter(|line| is_content(&line.text))
    }

    /// What lies between `---` lines, unless it is blank.
    pub fn sections(&mut self) -> impl Iterator<Item = Part> {
        std::iter::from_fn(|| {
            let mut section: Option<Part> = None;
            while let Some(line) = self.next_line() {
                match (&mut section, line.text.trim()) {
                    (None, "" | "---") => {}
                    (None, _) => section = Some(line),
                    (Some(_), "---") => break,
                    (Some(section), _) if section.text.len() > limits::SOURCE_BYTES => {
                        self.failure = Some(io::ErrorKind::FileTooLarge.into());
                        return None;
                    }
                    (Some(section), _) => section.text.extend(["\n", &line.text]),
                }
            }
            section
        })
    }

    /// The sets of clues for a map.
    pub fn grids(&mut self, reader: &Reader) -> impl Iterator<Item = Entry> {
        let (mut splitter, mut ready) = (Some(Splitter::new(reader)), vec![]);
        std::iter::from_fn(move || {
            while ready.is_empty() {
                match self.next_line() {
                    Some(line) => splitter.as_mut()?.push(&line.text, &mut ready),
                    None => splitter.take()?.finish(&mut ready),
                }
                ready.reverse();
            }
            ready.pop()
        })
    }

    pub fn finish(self, entries: u64) -> Result<(), Diagnostic> {
        let nothing = (self.has_text && entries == 0).then(|| io::Error::other("it has no clues in it"));
        self.failure.or(nothing).map_or(Ok(()), |error| Err(disk::cannot("read", &self.path, &error)))
    }

    fn next_line(&mut self) -> Option<Part> {
        let text = self.ahead.pop_front().or_else(|| self.read_line())?;
        Some(Part { first_line: self.lines.number - self.ahead.len(), text })
    }

    fn read_line(&mut self) -> Option<String> {
        if self.failure.is_some() {
            return None;
        }
        let mut line = self.lines.next_line().map_err(|error| self.failure = Some(error)).ok()??;
        line.truncate(line.trim_end_matches('\n').len());
        self.has_text = self.has_text || !line.trim().is_empty();
        Some(line)
    }
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}
