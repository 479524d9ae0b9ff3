//! Does what `puzzlec check` does to a document, on another thread.

use super::document::Document;
use crate::api::review::review;
use crate::api::setup::{Rejection, Setup};
use crate::api::stack;
use crate::diagnostic::{Diagnostic, Sources};
use crate::eval::Puzzle;
use crate::stop::{Stop, Stopped};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(2);

pub enum Progress {
    /// The constants have their values.
    Loaded(Arc<Puzzle>),
    Finished(Sources, Vec<Diagnostic>),
}

/// A check in progress. Dropping it tells it to stop.
pub struct Check {
    pub number: u64,
    pub deadline: Instant,
    stop: Stop,
}

impl Check {
    pub fn start(number: u64, document: &Document, tell: impl Fn(Progress) + Send + 'static) -> Self {
        let check = Self { number, deadline: Instant::now() + TIME_LIMIT, stop: Stop::default() };
        let (name, text, files) =
            (document.uri.as_str().to_owned(), document.lines.text.clone(), document.files.clone());
        let stop = check.stop.clone();
        let work = move || -> Result<(), Stopped> {
            let setup = match Setup::new(&name, &text, files, &stop) {
                Ok(setup) => setup,
                Err(Rejection::Mistakes(mistakes, sources)) => {
                    tell(Progress::Finished(sources, mistakes));
                    return Ok(());
                }
                Err(Rejection::Stopped(reason)) => return Err(reason),
            };
            if let Ok((puzzle, _)) = setup.load(&[], &stop) {
                tell(Progress::Loaded(puzzle));
            }
            review(&setup, &stop).map(|findings| tell(Progress::Finished(setup.sources, findings)))
        };
        // A check that gets no thread or no stack runs into its deadline like any other that does not finish.
        let _ = thread::Builder::new().spawn(|| stack::with_room(work));
        check
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.stop.raise(Stopped::Interrupted);
    }
}

pub fn out_of_time() -> Diagnostic {
    let seconds = TIME_LIMIT.as_secs();
    Diagnostic::warning(format!(
        "this spec could not be evaluated within {seconds} seconds, so only its text was checked"
    ))
    .help("`puzzlec check` has no time limit")
}
