//! Divides a file into sets of clues as it arrives, so that its size does not matter.

use super::Line;
use super::spool::{MakeScratch, Spool};
use crate::api::input;
use crate::clues::given::{Reader, Splitter};
use crate::clues::{Cut, Division, Entry, Sections, is_content};
use crate::diagnostic::Diagnostic;
use crate::stop::Stop;
use std::collections::VecDeque;
use std::fmt::Display;
use std::iter::from_fn;
use std::mem::take;

/// The most lines that are looked at before they are taken.
const LOOK_AHEAD: usize = 1024;

/// What a wait for something to read brings.
pub enum Arrival<T> {
    Item(T),
    Lull,
}

impl<T> Arrival<T> {
    pub fn item(self) -> Option<T> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// A failure to read ends the entries, and [`Self::finish`] reports it.
pub struct EntryFile<'a> {
    name: &'a str,
    lines: &'a mut dyn Iterator<Item = Line>,
    looked_at: VecDeque<String>,
    stop: &'a Stop,
    scratch: MakeScratch,
    has_text: bool,
    failure: Option<Diagnostic>,
}

impl<'a> EntryFile<'a> {
    pub fn new(name: &'a str, lines: &'a mut dyn Iterator<Item = Line>, stop: &'a Stop, scratch: MakeScratch) -> Self {
        Self { name, lines, looked_at: VecDeque::new(), stop, scratch, has_text: false, failure: None }
    }

    /// The first line that is neither blank nor a comment, if it comes soon. It stays to be read.
    pub fn first_line(&mut self) -> &str {
        while self.looked_at.len() < LOOK_AHEAD
            && !self.looked_at.back().is_some_and(|line| is_content(line))
            && let Some(arrival) = self.receive()
        {
            self.looked_at.extend(arrival.item());
        }
        self.looked_at.back().filter(|line| is_content(line)).map_or("", String::as_str)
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
                    Some(Arrival::Item(_)) if sections.as_ref()?.held_bytes() > input::MOST_BYTES => {
                        let refusal = self.refusal(input::too_large());
                        let is_parted = sections.as_ref()?.has_separators();
                        self.fail(if is_parted { refusal } else { refusal.help("put `---` between entries") });
                    }
                    Some(Arrival::Item(line)) => sections.as_mut()?.push(&line, &mut ready),
                    Some(Arrival::Lull) => return Some(Arrival::Lull),
                    None => sections.take().filter(|_| self.is_whole())?.finish(&mut ready),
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
                        Some(Cut::Touching(entry)) => spool.push(entry, self.scratch),
                        Some(Cut::EndOfRun(doubt)) => take(&mut spool).drain(doubt).map(|entries| run = Some(entries)),
                        None => {
                            match self.next_line() {
                                Some(Arrival::Item(line)) => splitter.as_mut()?.push(&line, &mut cuts),
                                Some(Arrival::Lull) => return Some(Arrival::Lull),
                                None => splitter.take().filter(|_| self.is_whole())?.finish(&mut cuts),
                            }
                            cuts.reverse();
                            Ok(())
                        }
                    },
                };
                if let Err(failure) = step {
                    self.fail(self.refusal(format!("its touching grids need a temporary file: {failure}")));
                    return None;
                }
            }
        })
    }

    pub fn finish(self, entries: u64) -> Result<(), Diagnostic> {
        let nothing = (self.has_text && entries == 0).then(|| self.refusal("it has no clues in it"));
        self.failure.or(nothing).map_or(Ok(()), Err)
    }

    fn refusal(&self, reason: impl Display) -> Diagnostic {
        Diagnostic::error(format!("cannot read {}: {reason}", self.name))
    }

    fn next_line(&mut self) -> Option<Arrival<String>> {
        let arrival = self.looked_at.pop_front().map(Arrival::Item).or_else(|| self.receive())?;
        self.has_text = self.has_text || matches!(&arrival, Arrival::Item(line) if !line.trim().is_empty());
        Some(arrival)
    }

    fn receive(&mut self) -> Option<Arrival<String>> {
        if !self.is_whole() {
            return None;
        }
        match self.lines.next()? {
            Line::Text(line) => Some(Arrival::Item(line)),
            Line::Lull => Some(Arrival::Lull),
            Line::Failure(reason) => {
                self.failure = Some(self.refusal(reason));
                None
            }
        }
    }

    /// Once the lines have ended: whether that was at the end of the file.
    fn is_whole(&self) -> bool {
        self.failure.is_none() && self.stop.check().is_ok()
    }

    /// Ends the lines here.
    fn fail(&mut self, refusal: Diagnostic) {
        self.looked_at.clear();
        self.failure = Some(refusal);
    }
}
