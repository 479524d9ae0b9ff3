//! A count that saves its finished parts in a file, and resumes from them.

use super::wording::grouped;
use super::{Job, console, disk};
use crate::diagnostic::{Diagnostic, Halt};
use crate::solve::{Checkpoint, EngineChoice, Solver, refuse_parts};
use num_bigint::BigUint;
use sha2::{Digest, Sha256};
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// The least time between two saves.
const INTERVAL: Duration = Duration::from_millis(250);

pub fn count(job: &mut Job, path: &Path) -> Result<BigUint, Halt> {
    refuse_parts(&job.setup.program, "--checkpoint")?;
    if disk::is_stdin(path) {
        return Err(Diagnostic::error("`--checkpoint` needs the name of a file, not `-`").into());
    }
    let (puzzle, clues) = job.load()?;
    let mut solver = Solver::new(&puzzle, &clues, &job.options)?;
    job.stats.lap("compile");
    let mut checkpoint = resume(path, &fingerprint(job))?;
    let save = |checkpoint: &Checkpoint| disk::write_atomically(path, checkpoint.to_string().as_bytes());
    let (mut saved, mut saved_at) = (Ok(()), None::<Instant>);
    let counted = solver.count_resuming(&mut checkpoint, &mut |checkpoint| {
        if saved_at.is_none_or(|time| time.elapsed() >= INTERVAL) {
            (saved, saved_at) = (save(checkpoint), Some(Instant::now()));
        }
        if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    job.stats.record(&solver, &job.setup);
    saved?;
    if saved_at.is_some() {
        save(&checkpoint)?;
    }
    counted
}

fn resume(path: &Path, fingerprint: &str) -> Result<Checkpoint, Diagnostic> {
    let bytes = match disk::read_bytes(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // A place that cannot be written is better found now than after the first part.
            let fresh = Checkpoint::new(fingerprint);
            return disk::write_atomically(path, fresh.to_string().as_bytes()).map(|()| fresh);
        }
        bytes => bytes.map_err(|error| disk::cannot("read", path, &error))?,
    };
    let checkpoint = Checkpoint::parse(&bytes, fingerprint).map_err(|reason| {
        Diagnostic::error(format!("cannot resume from {}: {reason}", path.display()))
            .help("to start again, name another file or delete this one")
    })?;
    if let (done @ 1.., parts) = checkpoint.parts_done() {
        console::note(&format!("resuming with {} of {} parts done", grouped(done), grouped(parts)));
    }
    Ok(checkpoint)
}

/// Changes with any input that could change the count. Later releases must work it out in the same way, to resume.
fn fingerprint(job: &Job) -> String {
    let shard = job.options.shard.map(|shard| format!("{}/{}", shard.index, shard.of)).unwrap_or_default();
    let engine = match job.options.engine {
        EngineChoice::Auto => "Auto",
        EngineChoice::Search => "Search",
        EngineChoice::Learn => "Learn",
        EngineChoice::Naive => "Naive",
    };
    let options = format!("{engine} {shard}");
    let mut hash = Sha256::new_with_prefix(job.sandbox.digests());
    for text in job.setup.texts().into_iter().chain([options.as_str()]) {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    format!("{:x}", hash.finalize())
}
