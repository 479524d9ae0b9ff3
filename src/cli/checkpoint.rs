//! A count that saves its finished parts in a file, and resumes from them.

use super::wording::grouped;
use super::{Job, console, disk};
use crate::diagnostic::{Diagnostic, Halt};
use crate::solve::{Checkpoint, EngineChoice, Shard, Solver, refuse_parts};
use num_bigint::BigUint;
use sha2::{Digest, Sha256};
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// The least time between two saves.
const INTERVAL: Duration = Duration::from_millis(250);

/// Gives the count, and the finished checkpoint.
pub fn count(job: &mut Job, path: &Path) -> Result<(BigUint, Checkpoint), Halt> {
    refuse_parts(&job.setup.program, "--checkpoint")?;
    if disk::is_stdin(path) {
        return Err(Diagnostic::error("`--checkpoint` needs the name of a file, not `-`").into());
    }
    let mut solver = compile(job)?;
    let stored = stored(path, job)?;
    let mut checkpoint = resume(stored.clone(), path, job)?;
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
    if checkpoint != stored {
        // With no new work to keep, a file that cannot be updated is no reason to hold back its count.
        save(&checkpoint).or_else(|mistake| if saved_at.is_some() { Err(mistake) } else { Ok(()) })?;
    }
    Ok((counted?, checkpoint))
}

/// The same, with no file.
pub fn count_unsaved(job: &mut Job, up_to_symmetry: bool) -> Result<(BigUint, Checkpoint), Halt> {
    refuse_parts(&job.setup.program, "--shard")?;
    let mut solver = compile(job)?;
    let mut checkpoint = fresh(job, if up_to_symmetry { "classes" } else { "" });
    let counted = if up_to_symmetry {
        solver.count_classes_into(&mut checkpoint)
    } else {
        solver.count_resuming(&mut checkpoint, &mut |_| ControlFlow::Continue(()))
    };
    job.stats.record(&solver, &job.setup);
    Ok((counted?, checkpoint))
}

fn compile(job: &mut Job) -> Result<Solver, Halt> {
    let (puzzle, clues) = job.load()?;
    let solver = Solver::new(&puzzle, &clues, &job.options)?;
    job.stats.lap("compile");
    Ok(solver)
}

fn fresh(job: &Job, variant: &str) -> Checkpoint {
    Checkpoint::new(&fingerprint(job, variant), job.options.shard.unwrap_or(Shard::WHOLE))
}

/// What the file holds. One that is missing is made now, to find a place that cannot be written before any work.
fn stored(path: &Path, job: &Job) -> Result<Checkpoint, Diagnostic> {
    match disk::read_bytes(path) {
        Ok(bytes) => Checkpoint::parse(&bytes).map_err(|reason| cannot_resume(path, &reason)),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let fresh = fresh(job, "");
            disk::write_atomically(path, fresh.to_string().as_bytes()).map(|()| fresh)
        }
        Err(error) => Err(disk::cannot("read", path, &error)),
    }
}

fn resume(stored: Checkpoint, path: &Path, job: &Job) -> Result<Checkpoint, Diagnostic> {
    let old_fingerprint = fingerprint(job, &job.options.shard.map(|shard| shard.to_string()).unwrap_or_default());
    let changed = || cannot_resume(path, "the spec, the clues or the options have changed since it was saved");
    let checkpoint = stored.continuing(fresh(job, ""), &old_fingerprint).ok_or_else(changed)?;
    if let (done @ 1.., parts) = checkpoint.parts_done() {
        console::note(&format!("resuming with {} of {} parts done", grouped(done), grouped(parts)));
    }
    Ok(checkpoint)
}

fn cannot_resume(path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot resume from {}: {reason}", path.display()))
        .help("to start again, name another file or delete this one")
}

/// Changes with any input that could change the count, and with the `variant` of the count. Later releases must work
/// it out in the same way, to resume.
fn fingerprint(job: &Job, variant: &str) -> String {
    let engine = match job.options.engine {
        EngineChoice::Auto => "Auto",
        EngineChoice::Search => "Search",
        EngineChoice::Learn => "Learn",
        EngineChoice::Naive => "Naive",
    };
    let options = format!("{engine} {variant}");
    let mut hash = Sha256::new_with_prefix(job.sandbox.digests());
    for text in job.setup.texts().into_iter().chain([options.as_str()]) {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    format!("{:x}", hash.finalize())
}
