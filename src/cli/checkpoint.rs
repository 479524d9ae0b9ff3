//! The file in which a long count saves its finished parts.

use super::{console, disk};
use puzzlec::wording::grouped;
use puzzlec::{Count, Error, LongCount, Problem, Shard, Spec};
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// The least time between two saves.
const INTERVAL: Duration = Duration::from_millis(250);

/// Gives the count, and the finished checkpoint.
pub fn count(spec: &Spec, shard: Option<Shard>, path: &Path) -> Result<(Count, String), Error> {
    if disk::is_stdin(path) {
        return Err(Problem::mistake("`--checkpoint` needs the name of a file, not `-`").into());
    }
    let mut count = spec.long_count(shard)?;
    let stored = stored(path, &count)?;
    count.resume(&disk::name_of(path), &stored)?;
    if let (done @ 1.., parts) = count.parts_done() {
        console::note(&format!("resuming with {} of {} parts done", grouped(done), grouped(parts)));
    }
    let save = |checkpoint: &str| disk::write_atomically(path, checkpoint.as_bytes());
    let (mut saved, mut saved_at) = (Ok(()), None::<Instant>);
    let counted = count.count(|checkpoint| {
        if saved_at.is_none_or(|time| time.elapsed() >= INTERVAL) {
            (saved, saved_at) = (save(&checkpoint.to_string()), Some(Instant::now()));
        }
        if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    saved?;
    let checkpoint = count.checkpoint();
    if checkpoint.as_bytes() != stored {
        // With no new work to keep, a file that cannot be updated is no reason to hold back its count.
        save(&checkpoint).or_else(|mistake| if saved_at.is_some() { Err(mistake) } else { Ok(()) })?;
    }
    Ok((counted?, checkpoint))
}

/// What the file holds. One that is missing is made now, to find a place that cannot be written before any work.
fn stored(path: &Path, count: &LongCount) -> Result<Vec<u8>, Error> {
    match disk::read_bytes(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let fresh = count.checkpoint().into_bytes();
            disk::write_atomically(path, &fresh).map(|()| fresh)
        }
        read => read.map_err(|error| disk::cannot("read", path, &error)),
    }
}
