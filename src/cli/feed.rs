//! The lines of a file or a pipe, read ahead by a thread of their own, so that waiting for them holds nothing up.

use super::disk;
use crate::limits;
use crate::stop::Stop;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// A wait this long for the next line is a lull.
const LULL: Duration = Duration::from_millis(10);
/// The most lines that travel together, and the most that can be looked at before they are taken.
const BATCH: usize = 1024;

/// All that a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

/// What a wait for something to read brings.
pub enum Arrival<T> {
    Item(T),
    /// Nothing yet. The writer may be waiting for the answers so far.
    Lull,
}

/// Each line, without its ending and with U+FFFD for whatever is not valid text. It ends early on a stop, or on a failure to read.
pub struct Feed {
    batches: Receiver<io::Result<Vec<String>>>,
    ready: VecDeque<String>,
    stop: Stop,
    pub failure: Option<io::Error>,
}

impl Feed {
    pub fn open(path: &Path, stop: &Stop) -> io::Result<Self> {
        let lines = BufReader::with_capacity(BUFFER_BYTES, disk::decoded(disk::open(path)?));
        let (sender, batches) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || read_ahead(lines, &sender))?;
        Ok(Self { batches, ready: VecDeque::new(), stop: stop.clone(), failure: None })
    }

    /// The first line that is wanted, if it comes soon. It stays to be taken, and so do those before it.
    pub fn peek(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        while self.ready.len() < BATCH && !self.ready.iter().any(|line| is_wanted(line)) && self.receive() {}
        self.ready.iter().take(BATCH).map(String::as_str).find(|line| is_wanted(line))
    }

    /// Waits a little for more lines. Says whether any came or may yet come.
    fn receive(&mut self) -> bool {
        if self.failure.is_some() || self.stop.check().is_err() {
            return false;
        }
        match self.batches.recv_timeout(LULL) {
            Ok(Ok(lines)) => self.ready.extend(lines),
            Ok(Err(failure)) => self.failure = Some(failure),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return false,
        }
        self.failure.is_none()
    }

    /// Once the lines have ended: whether that was at the end of the file.
    pub fn is_whole(&self) -> bool {
        self.failure.is_none() && self.stop.check().is_ok()
    }

    /// Ends the lines here.
    pub fn fail(&mut self, failure: io::Error) {
        self.ready.clear();
        self.failure = Some(failure);
    }
}

impl Iterator for Feed {
    type Item = Arrival<String>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.ready.is_empty() || self.receive()).then(|| self.ready.pop_front().map_or(Arrival::Lull, Arrival::Item))
    }
}

impl<T> Arrival<T> {
    pub fn item(self) -> Option<T> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }
}

/// Sends the lines that it has before any read that could wait.
fn read_ahead(mut input: BufReader<impl Read>, sender: &SyncSender<io::Result<Vec<String>>>) -> Option<()> {
    let (mut batch, mut bytes) = (vec![], vec![]);
    loop {
        bytes.clear();
        let read = (&mut input).take(limits::SOURCE_BYTES as u64).read_until(b'\n', &mut bytes);
        match read.and_then(|length| disk::refuse_binary(&bytes).map(|()| length)) {
            Ok(1..limits::SOURCE_BYTES) => {
                let text = String::from_utf8_lossy(&bytes);
                let line = text.strip_suffix('\n').unwrap_or(&text);
                batch.extend(line.strip_suffix('\r').unwrap_or(line).split('\r').map(String::from));
            }
            ending => {
                sender.send(Ok(batch)).ok()?;
                let failure = ending.map_or_else(Some, |length| (length > 0).then(disk::too_large))?;
                return sender.send(Err(failure)).ok();
            }
        }
        if batch.len() >= BATCH || !input.buffer().contains(&b'\n') {
            sender.send(Ok(std::mem::take(&mut batch))).ok()?;
        }
    }
}
