//! Does what `puzzlec check` does to a document, on another thread.

use puzzlec::editor::Document;
use puzzlec::{Cancel, Problem};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(2);

/// A check in progress. Dropping it tells it to stop.
pub struct Check {
    pub number: u64,
    pub deadline: Instant,
    cancel: Cancel,
}

impl Check {
    pub fn start(number: u64, document: Arc<Document>, tell: impl FnOnce(Vec<Problem>) + Send + 'static) -> Self {
        let check = Self { number, deadline: Instant::now() + TIME_LIMIT, cancel: Cancel::default() };
        let cancel = check.cancel.clone();
        // A check that gets no thread or no stack runs into its deadline like any other that does not finish.
        let _ = thread::Builder::new().spawn(|| puzzlec::with_stack(move || document.check(&cancel).map(tell)));
        check
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

pub fn out_of_time() -> Problem {
    let seconds = TIME_LIMIT.as_secs();
    Problem::warning(format!("this spec could not be evaluated within {seconds} seconds, so only its text was checked"))
        .with_help("`puzzlec check` has no time limit")
}
