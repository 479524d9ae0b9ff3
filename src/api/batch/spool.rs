//! Entries that wait for the end of their run, in memory that does not grow with its length.

use crate::clues::{Doubt, Entry};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Seek, Write};

/// Any more go to a scratch file.
const MOST_IN_MEMORY: usize = 4096;

/// An entry's line, offset, text and rows, and whether it is out of step on its own.
type Saved = (usize, usize, String, Vec<(usize, usize)>, bool);

/// A place to write bytes and read them back, such as a temporary file.
pub trait Scratch: Read + Write + Seek {}

impl<T: Read + Write + Seek> Scratch for T {}

pub type MakeScratch = fn() -> io::Result<Box<dyn Scratch>>;

pub const IN_MEMORY: MakeScratch = || Ok(Box::new(Cursor::new(vec![])));

#[derive(Default)]
pub struct Spool {
    first: VecDeque<Entry>,
    rest: Option<BufWriter<Box<dyn Scratch>>>,
}

impl Spool {
    pub fn push(&mut self, entry: Entry, scratch: MakeScratch) -> io::Result<()> {
        if self.first.len() < MOST_IN_MEMORY {
            self.first.push_back(entry);
            return Ok(());
        }
        let file = match &mut self.rest {
            Some(file) => file,
            None => self.rest.insert(BufWriter::new(scratch()?)),
        };
        let saved: Saved = (
            entry.line,
            entry.offset,
            entry.text,
            entry.rows.iter().map(|row| (row.start, row.end)).collect(),
            entry.doubt.is_some(),
        );
        serde_json::to_writer(&mut *file, &saved)?;
        file.write_all(b"\n")
    }

    /// The entries in order, with any doubt that falls on them all.
    pub fn drain(self, doubt: Option<Doubt>) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
        let mut file = self.rest.map(BufWriter::into_inner).transpose().map_err(io::IntoInnerError::into_error)?;
        file.iter_mut().try_for_each(Seek::rewind)?;
        let rest = file.into_iter().flat_map(|file| BufReader::new(file).lines()).map(|line| {
            let (line, offset, text, rows, is_doubtful): Saved = serde_json::from_str(&line?)?;
            let doubt = is_doubtful.then(|| Doubt::OutOfStep(line..=line + text.matches('\n').count()));
            Ok(Entry { line, offset, text, rows: rows.into_iter().map(|(start, end)| start..end).collect(), doubt })
        });
        let doubted = move |entry: Entry| Entry { doubt: doubt.clone().or(entry.doubt), ..entry };
        Ok(self.first.into_iter().map(Ok).chain(rest).map(move |entry| entry.map(&doubted)))
    }
}
