//! A loaded spec, and the questions that can be asked of it.

use super::caller_files::{CallerFiles, as_read};
use super::review::review;
use super::setup::Setup;
use super::solution::{Context, Found};
use super::{Count, Error, Problem, Solution, search, stack};
use crate::diagnostic::{Halt, Sources};
use crate::eval::{Clue, Puzzle};
use crate::files::{Files, NoFiles};
use crate::render::{Format, Printer};
use crate::setter;
use crate::solve::plan::Planner;
use crate::solve::{Listing, Options, Solver, default_limit};
use crate::stop::{Stop, Stopped};
use std::fmt::{self, Debug};
use std::ops::ControlFlow;
use std::sync::Arc;

/// A spec, with any params and clues that have been replaced. Cloning is cheap.
#[derive(Clone)]
pub struct Spec {
    setup: Setup,
    /// The spec and the files that it uses.
    own_sources: Sources,
    threads: usize,
    cancel: Cancel,
}

/// Ends the calls on a [`Spec`] from another thread. Clones share their state, and it cannot be undone.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Stop);

/// Which solutions are wanted. By default, all of them.
///
/// ```
/// let mut which = puzzlec::Which::default();
/// which.limit = Some(2);
/// let spec = puzzlec::Spec::new("mine", "var x in 1..9")?;
/// assert_eq!(spec.solutions(which)?.len(), 2);
/// # Ok::<(), puzzlec::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Which {
    /// At most this many.
    pub limit: Option<u64>,
    /// In ascending order of the visible unknowns.
    pub sorted: bool,
    /// One from each class of the spec's symmetries.
    pub up_to_symmetry: bool,
}

impl Cancel {
    /// Makes calls in progress, and later ones, give [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.raise(Stopped::Interrupted);
    }
}

impl Spec {
    /// Loads a spec that can `use` the bundled modules but open no file. Messages call it `name`.
    ///
    /// # Errors
    /// If it has mistakes of syntax or naming.
    pub fn new(name: &str, source: &str) -> Result<Self, Error> {
        Self::load(name, source, Arc::new(NoFiles))
    }

    /// Loads a spec whose `use` and `read` get their files from `read`, which gives a file's text or the reason for
    /// refusing it. Each path starts from the spec's folder, has `/` between its names, and has no `.` or `..`; one
    /// that would leave the folder is refused first. Whether to follow links, and how large a file may be, is up to
    /// `read`. A byte-order mark is dropped from the text, and every line ending becomes `\n`.
    ///
    /// # Errors
    /// If it has mistakes of syntax or naming.
    pub fn with_files(
        name: &str,
        source: &str,
        read: impl Fn(&str) -> Result<String, String> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::load(name, source, Arc::new(CallerFiles(read)))
    }

    fn load(name: &str, source: &str, files: Arc<dyn Files>) -> Result<Self, Error> {
        let setup = Setup::new(name, source, files, &Stop::default()).map_err(Error::rejected)?;
        Ok(Self { own_sources: setup.sources.clone(), setup, threads: 1, cancel: Cancel::default() })
    }

    /// What its `puzzle` statement calls it.
    #[must_use]
    pub fn title(&self) -> Option<&str> {
        self.setup.program.title.as_deref()
    }

    /// Replaces a param. For a text param the value is taken as it is, and otherwise as an expression.
    ///
    /// # Errors
    /// If there is no such param. A mistake in the value is reported by the calls that solve.
    pub fn set(&mut self, param: &str, value: &str) -> Result<(), Error> {
        let target = self.setup.param(param).map_err(|mistake| self.error(mistake))?;
        let file = self.setup.sources.add(param, value);
        self.setup.replace(target, file);
        self.setup.drop_unused_sources(&self.own_sources);
        Ok(())
    }

    /// Replaces the clues of a param or a map of unknowns by the contents of a file of clues, as `--given` does. With
    /// no name, they go to the param `clues`, or the map that has a `given`, or the only map.
    ///
    /// # Errors
    /// If there is no such place for them, or they are in another program's format and break its rules.
    pub fn set_clues(&mut self, name: Option<&str>, clues: &str) -> Result<(), Error> {
        let target = self.setup.clue_target(name).map_err(|mistake| self.error(mistake))?;
        let file = self.setup.sources.add("clues", as_read(clues).trim_end_matches('\n'));
        let given = self.setup.give(target, file, &self.cancel.0).map(drop).map_err(|halt| self.error(halt));
        self.setup.drop_unused_sources(&self.own_sources);
        given
    }

    /// Searches on this many threads. With 0, or 1 as by default, no thread is spawned. Results do not depend on it.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Makes later calls obey this handle, in place of any earlier one.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// Finds what can be found without solving, and gives the warnings.
    ///
    /// # Errors
    /// On mistakes, or if it is cancelled.
    pub fn check(&self) -> Result<Vec<Problem>, Error> {
        let findings = stack::with_room(|| review(&self.setup, &self.cancel.0)).map_err(|reason| self.error(reason))?;
        let problems: Vec<_> = findings.iter().map(|finding| Problem::new(finding, &self.setup.sources)).collect();
        if problems.iter().all(|problem| problem.is_warning) { Ok(problems) } else { Err(Error::Mistakes(problems)) }
    }

    /// The solutions that `puzzlec run` prints unless told otherwise: as many as `find` says, one for an objective or
    /// moves, or else all.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn usual(&self) -> Result<Which, Error> {
        Ok(Which { limit: self.ask(|puzzle, _| default_limit(&puzzle))?, ..Which::default() })
    }

    /// The exact number of solutions, found without listing them where that is possible.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn count(&self, which: Which) -> Result<Count, Error> {
        self.ask(|puzzle, clues| {
            search::prepare(&puzzle, &clues, &self.options())?.count(which.limit, which.up_to_symmetry).map(Count)
        })
    }

    /// Gives each solution to `visit` as it is found, on the calling thread, until that breaks.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn for_each(&self, which: Which, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<(), Error> {
        self.ask(|puzzle, clues| {
            let context = Arc::new(Context::new(&puzzle, &clues, &self.setup.sources));
            let mut offer = |found| visit(Solution { context: context.clone(), found });
            if !puzzle.program.moves.is_empty() {
                let mut planner = Planner::new(&puzzle, &self.options())?;
                return planner.list(which.limit, &mut |plan| offer(Found::Plan(plan.clone())));
            }
            let listing = Listing { limit: which.limit, sort: which.sorted, up_to_symmetry: which.up_to_symmetry };
            Solver::new(&puzzle, &clues, &self.options())?.list(listing, &|_, _| Ok(()), &mut |solution, _| {
                offer(Found::Codes(solution.codes.to_vec(), solution.answer.cloned()))
            })?;
            Ok(())
        })
    }

    /// Collects the solutions.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn solutions(&self, which: Which) -> Result<Vec<Solution>, Error> {
        let mut solutions = vec![];
        self.for_each(which, |solution| {
            solutions.push(solution);
            ControlFlow::Continue(())
        })?;
        Ok(solutions)
    }

    /// What `puzzlec run` prints after the last solution, in whole lines: the `show`s that name a figure such as
    /// `solutions`. Those take a search of their own. If there are none, it is empty.
    ///
    /// # Errors
    /// On a mistake, as when `best` is shown and there is no solution, or if it is cancelled.
    pub fn closing(&self) -> Result<String, Error> {
        if !self.setup.program.shows.iter().any(|show| show.at_end) {
            return Ok(String::new());
        }
        self.ask(|puzzle, clues| {
            search::closing(
                &mut *search::prepare(&puzzle, &clues, &self.options())?,
                &Printer::new(&puzzle, Format::Text),
            )
        })
    }

    /// The easiest next deduction from the clues in one sentence, or why there is none.
    ///
    /// # Errors
    /// On a mistake, for a spec that `puzzlec hint` cannot serve, or if it is cancelled.
    pub fn hint(&self) -> Result<String, Error> {
        self.ask(|puzzle, clues| setter::next_hint(&puzzle, &clues, &self.setup.sources))
    }

    fn ask<T>(&self, question: impl FnOnce(Arc<Puzzle>, Vec<Clue>) -> Result<T, Halt>) -> Result<T, Error> {
        let load = || self.cancel.0.check().map_err(Halt::from).and_then(|()| self.setup.load(&[], &self.cancel.0));
        stack::with_room(|| load().and_then(|(puzzle, clues)| question(puzzle, clues))).map_err(|halt| self.error(halt))
    }

    fn options(&self) -> Options {
        Options { threads: self.threads, ..Options::default() }
    }

    fn error(&self, halt: impl Into<Halt>) -> Error {
        Error::new(halt, &self.setup.sources)
    }
}

impl Debug for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Spec").field("title", &self.title()).field("threads", &self.threads).finish_non_exhaustive()
    }
}
