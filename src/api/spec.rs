//! A loaded spec, and the questions that can be asked of it.

use super::review::review;
use super::search;
use super::setup::Setup;
use super::solution::{Context, Found};
use super::{Error, Problem, Solution};
use crate::diagnostic::Halt;
use crate::files::{File, Files, NoFiles};
use crate::setter;
use crate::solve::plan::Planner;
use crate::solve::{Listing, Options, Solver, default_limit};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;

/// A spec, with any params and clues that have been replaced. Cloning is cheap.
#[derive(Clone)]
pub struct Spec {
    setup: Setup,
    threads: usize,
    cancel: Cancel,
}

/// Ends the calls on a [`Spec`] from another thread. Clones share their state, and it cannot be undone.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Stop);

/// Which solutions are wanted. By default, all of them.
#[derive(Clone, Copy, Debug, Default)]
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

    /// Loads a spec whose `use` and `read` get their files from `read`. That is given each path as the spec wrote it,
    /// and gives the text or the reason for refusing.
    ///
    /// # Errors
    /// If it has mistakes of syntax or naming.
    pub fn with_files(
        name: &str,
        source: &str,
        read: impl Fn(&str) -> Result<String, String> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::load(name, source, Arc::new(Reader(read)))
    }

    fn load(name: &str, source: &str, files: Arc<dyn Files>) -> Result<Self, Error> {
        let setup = Setup::new(name, source, files, &Stop::default()).map_err(Error::rejected)?;
        Ok(Self { setup, threads: 1, cancel: Cancel::default() })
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
        Ok(())
    }

    /// Replaces the clues of a param or a map of unknowns by the contents of a file of clues, as `--given` does. With
    /// no name, they go to the param `clues`, or the map that has a `given`, or the only map.
    ///
    /// # Errors
    /// If there is no such place for them, or they are in another program's format and break its rules.
    pub fn set_clues(&mut self, name: Option<&str>, clues: &str) -> Result<(), Error> {
        let target = self.setup.clue_target(name).map_err(|mistake| self.error(mistake))?;
        let file = self.setup.sources.add("clues", clues);
        self.setup.give(target, file, &self.cancel.0).map(drop).map_err(|halt| self.error(halt))
    }

    /// Searches on this many threads. With one, the default, no thread is spawned. Results do not depend on it.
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
        let findings = review(&self.setup, &self.cancel.0).map_err(|reason| self.error(reason))?;
        let problems: Vec<_> = findings.iter().map(|finding| Problem::new(finding, &self.setup.sources)).collect();
        if problems.iter().all(|problem| problem.is_warning) { Ok(problems) } else { Err(Error::Mistakes(problems)) }
    }

    /// The solutions that `puzzlec run` prints unless told otherwise: as many as `find` says, one for an objective or
    /// moves, or else all.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn usual(&self) -> Result<Which, Error> {
        let limit = self.setup.load(&[], &self.cancel.0).and_then(|(puzzle, _)| default_limit(&puzzle));
        Ok(Which { limit: limit.map_err(|halt| self.error(halt))?, ..Which::default() })
    }

    /// The exact number of solutions, found without listing them where that is possible.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn count(&self, which: Which) -> Result<BigUint, Error> {
        let count = self.setup.load(&[], &self.cancel.0).and_then(|(puzzle, clues)| {
            search::prepare(&puzzle, &clues, &self.options())?.count(which.limit, which.up_to_symmetry)
        });
        count.map_err(|halt| self.error(halt))
    }

    /// Gives each solution to `visit` as it is found, on the calling thread, until that breaks.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn for_each(&self, which: Which, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<(), Error> {
        let mut list = || {
            let (puzzle, clues) = self.setup.load(&[], &self.cancel.0)?;
            let context =
                Arc::new(Context { puzzle: puzzle.clone(), clues: clues.clone(), sources: self.setup.sources.clone() });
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
        };
        list().map_err(|halt: Halt| self.error(halt))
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

    /// The easiest next deduction from the clues in one sentence, or why there is none.
    ///
    /// # Errors
    /// On a mistake, for a spec that `puzzlec hint` cannot serve, or if it is cancelled.
    pub fn hint(&self) -> Result<String, Error> {
        let loaded = self.setup.load(&[], &self.cancel.0);
        let hint = loaded.and_then(|(puzzle, clues)| setter::next_hint(&puzzle, &clues, &self.setup.sources));
        hint.map_err(|halt| self.error(halt))
    }

    fn options(&self) -> Options {
        Options { threads: self.threads, ..Options::default() }
    }

    fn error(&self, halt: impl Into<Halt>) -> Error {
        Error::new(halt, &self.setup.sources)
    }
}

struct Reader<F>(F);

impl<F: Fn(&str) -> Result<String, String> + Send + Sync> Files for Reader<F> {
    fn read(&self, path: &str, _: Option<&str>) -> Result<File, String> {
        let text = self.0(path).map_err(|reason| format!("cannot read \"{path}\": {reason}"))?;
        Ok(File { name: path.into(), text })
    }
}
