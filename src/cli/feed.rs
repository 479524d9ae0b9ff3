//! The lines of a file or a pipe, read ahead by a thread of their own, so that waiting for them holds nothing up.

use super::{console, disk};
use puzzlec::Line;
use puzzlec::input::{MOST_BYTES, too_large};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// A wait this long for the next line is a lull.
const LULL: Duration = Duration::from_millis(10);
/// The most lines that travel together.
const BATCH: usize = 1024;

/// All that a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

/// Each line, with U+FFFD for whatever is not valid text.
pub struct Feed {
    batches: Receiver<io::Result<Vec<String>>>,
    ready: std::vec::IntoIter<String>,
    was_lull: bool,
}

impl Feed {
    pub fn open(path: &Path) -> io::Result<Self> {
        let lines = BufReader::with_capacity(BUFFER_BYTES, disk::decoded(disk::open(path)?));
        let (sender, batches) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || read_ahead(lines, &sender))?;
        Ok(Self { batches, ready: vec![].into_iter(), was_lull: false })
    }

    /// Waits a little for more lines.
    fn receive(&mut self) -> Option<Line> {
        // After a lull everything has been answered, and the writer may be waiting to see that.
        if self.was_lull {
            console::flush();
        }
        match self.batches.recv_timeout(LULL) {
            Ok(Ok(lines)) => self.ready = lines.into_iter(),
            Ok(Err(failure)) => return Some(Line::Failure(disk::reason(&failure))),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return None,
        }
        self.was_lull = self.ready.len() == 0;
        Some(self.ready.next().map_or(Line::Lull, Line::Text))
    }
}

impl Iterator for Feed {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        self.ready.next().map(Line::Text).or_else(|| self.receive())
    }
}

/// Sends the lines that it has before any read that could wait.
fn read_ahead(mut input: BufReader<impl Read>, sender: &SyncSender<io::Result<Vec<String>>>) -> Option<()> {
    let (mut batch, mut bytes) = (vec![], vec![]);
    loop {
        bytes.clear();
        let read = (&mut input).take(MOST_BYTES as u64).read_until(b'\n', &mut bytes);
        match read.and_then(|length| disk::refuse_binary(&bytes).map(|()| length)) {
            Ok(1..MOST_BYTES) => {
                let text = String::from_utf8_lossy(&bytes);
                let line = text.strip_suffix('\n').unwrap_or(&text);
                batch.extend(line.strip_suffix('\r').unwrap_or(line).split('\r').map(String::from));
            }
            ending => {
                sender.send(Ok(batch)).ok()?;
                let failure = ending.map_or_else(Some, |length| (length > 0).then(too_large))?;
                return sender.send(Err(failure)).ok();
            }
        }
        if batch.len() >= BATCH || !input.buffer().contains(&b'\n') {
            sender.send(Ok(std::mem::take(&mut batch))).ok()?;
        }
    }
}
