//! Sharing independent jobs among threads.

use std::sync::{Mutex, PoisonError};
use std::thread::{self, Scope};

/// Room for the evaluator, which workers call to check solutions and for what was not compiled.
const STACK_BYTES: usize = 8 << 20;

/// Starts a worker, and says whether the system allowed it.
pub fn spawn<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_ok()
}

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
    thread::scope(|scope| {
        for _ in 1..threads {
            if !spawn(scope, drain) {
                break;
            }
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
