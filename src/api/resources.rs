//! What a spec's calls may use, and who may watch or stop them.

use super::{Cancel, Error, Problem, Progress, Spec};
use crate::engine::search;
use crate::solve::EngineChoice;

impl Spec {
    /// Searches on this many threads. With 0, or 1 as by default, no thread is spawned. Results do not depend on it.
    pub fn set_threads(&mut self, threads: usize) {
        self.options.threads = threads.max(1);
    }

    /// Chooses how to solve. It may change the order of the solutions, but not which they are.
    pub fn set_engine(&mut self, engine: EngineChoice) {
        self.options.engine = engine;
    }

    /// Sizes caches and tables to fit in so many bytes. The library cannot measure a process, so for a hard limit the
    /// caller watches that, and cancels for [`Reason::Memory`](super::Reason::Memory).
    pub fn set_memory(&mut self, bytes: Option<u64>) {
        self.options.memory = bytes;
    }

    /// Makes later calls obey this handle, in place of any earlier one.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.stop = cancel.0.clone();
    }

    /// Makes later calls report to this handle, in place of any earlier one.
    pub fn set_progress(&mut self, progress: &Progress) {
        self.options.progress = progress.0.clone();
        self.setup.activity = progress.0.activity.clone();
    }
}

/// Holds the whole process to one set of vector instructions, in place of the best that the processor has.
///
/// # Errors
/// If the processor has none of that name, or the choice has been made, as it is by the first search.
pub fn force_vectors(name: &str) -> Result<(), Error> {
    search::force_vectors(name).map_err(|reason| Problem::mistake(reason).into())
}
