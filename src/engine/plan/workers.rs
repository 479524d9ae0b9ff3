//! Sharing independent jobs among threads.

use std::sync::{Mutex, PoisonError};

/// Room for the evaluator, which workers call for what was not compiled.
const STACK_BYTES: usize = 16 << 20;

/// The results of `work` on each job, in the jobs' order. The caller's thread takes part, and does everything if
/// `threads` is 1 or no other can be started.
pub fn map<J: Send, R: Send>(
    threads: usize,
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs: Vec<J> = jobs.into_iter().collect();
    let threads = threads.min(jobs.len());
    if threads <= 1 || cfg!(target_family = "wasm") {
        return jobs.into_iter().map(work).collect();
    }
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        while let Some((job, result)) = next() {
            *result = Some(work(job));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            if std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain).is_err() {
                break;
            }
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
