//! A loaded spec, and the questions that can be asked of it.

use super::event::{Event, Observer};
use super::input::Folder;
use super::opener::{Opener, PlainFolder};
use super::setup::Setup;
use super::solution::{Context, Found};
use super::{Cancel, Count, Error, Problem, Shard, Solution, stack, with_stack};
use crate::diagnostic::{Halt, Sources};
use crate::eval::{Clue, Puzzle};
use crate::links::Address;
use crate::links::fpuzzles::Shared;
use crate::solve::plan::Planner;
use crate::solve::{Listing, Options, Solver, default_limit};
use crate::stop::Stop;
use std::fmt::{self, Debug};
use std::ops::ControlFlow;
use std::sync::Arc;

/// A spec, with any params and clues that have been replaced. Cloning is cheap.
#[derive(Clone)]
pub struct Spec {
    pub(super) setup: Setup,
    /// The spec and the files that it uses.
    pub(super) own_sources: Sources,
    /// It remembers the files that the spec uses. Those that a call reads go through the setup's.
    pub(super) opener: Arc<Opener>,
    pub(super) options: Options,
    pub(super) stop: Stop,
    pub(super) observer: Observer,
    /// The warning about the address that it was loaded from, which came before any observer.
    pub(super) doubt: Option<Problem>,
}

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

impl Which {
    pub(super) fn listing(self) -> Listing {
        Listing { limit: self.limit, sort: self.sorted, up_to_symmetry: self.up_to_symmetry }
    }
}

impl Spec {
    /// Loads a spec that can `use` the bundled modules but open no file. Messages call it `name`. Here and in the
    /// other ways to load one, a puzz.link address stands for the bundled spec of its genre, with its clues, and
    /// an address of f-puzzles or SudokuPad, or its JSON, for a spec that is written from it.
    ///
    /// # Errors
    /// If it has mistakes of syntax or naming, or is an address that cannot be read.
    pub fn new(name: &str, source: &str) -> Result<Self, Error> {
        Self::in_folder(name, source, None, &Cancel::default())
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
        Self::in_folder(name, source, Some(Arc::new(PlainFolder(read))), &Cancel::default())
    }

    /// Loads a spec that opens its files through `folder`, if it has one. The loading and later calls obey `cancel`.
    ///
    /// # Errors
    /// If it has mistakes of syntax or naming, or if it is cancelled.
    pub fn in_folder(
        name: &str,
        source: &str,
        folder: Option<Arc<dyn Folder>>,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        if let Some(address) = Address::alone_in(source) {
            return Self::of_address(&address, (name, source), |name, source| {
                Self::in_folder(name, source, folder, cancel)
            });
        }
        if let Some(shared) = Shared::alone_in(source) {
            return Self::of_variant(&shared, (name, source), &cancel.0, |name, source| {
                Self::in_folder(name, source, folder, cancel)
            });
        }
        let (opener, stop) = (Arc::new(Opener::new(folder)), cancel.0.clone());
        let mut setup = Setup::new(name, source, opener.clone(), &stop).map_err(Error::rejected)?;
        setup.files = Arc::new(opener.fork());
        let options = Options { threads: 1, ..Options::default() };
        Ok(Self {
            own_sources: setup.sources.clone(),
            setup,
            opener,
            options,
            stop,
            observer: Observer::default(),
            doubt: None,
        })
    }

    /// What its `puzzle` statement calls it.
    #[must_use]
    pub fn title(&self) -> Option<&str> {
        self.setup.program.title.as_deref()
    }

    /// Whether it is a move puzzle, whose solutions are plans. Of the setter's tools, only hints and
    /// [`Self::generate_starts`] serve one.
    #[must_use]
    pub fn has_moves(&self) -> bool {
        !self.setup.program.moves.is_empty()
    }

    /// Whether it is a move puzzle with no goal, which has positions but no plans.
    #[must_use]
    pub fn lacks_goal(&self) -> bool {
        self.has_moves() && self.setup.program.goals.is_empty()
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
        with_stack(|| self.search(None)?.count(which))?
    }

    /// Gives each solution to `visit` as it is found, on the calling thread, until that breaks.
    ///
    /// # Errors
    /// On a mistake, or if it is cancelled.
    pub fn for_each(&self, which: Which, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<(), Error> {
        self.ask(|puzzle, clues| {
            let context = Arc::new(Context::new(&puzzle, &clues, &self.setup.sources));
            let mut offer = |found| visit(Solution { context: context.clone(), found });
            if self.has_moves() {
                let mut planner = Planner::new(&puzzle, &self.options)?;
                self.observer.phase_ended("compile");
                let listed = planner.list(which.limit, &mut |plan| offer(Found::Plan(plan.clone())));
                self.observer.search_ended(&planner, &self.setup);
                return listed;
            }
            let mut solver = self.solver(&puzzle, &clues)?;
            let listed = solver.list(which.listing(), &|_, _| Ok(()), &mut |solution, _| offer(Found::of(solution)));
            self.observer.search_ended(&solver, &self.setup);
            listed.map(drop)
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
        with_stack(|| self.search(None)?.closing())?
    }

    /// Runs `work` with room on the stack, and points its mistake into the sources.
    pub(super) fn attempt<T>(&self, work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Error> {
        stack::with_room(work).map_err(|halt| self.error(halt))
    }

    /// The same, for work that adds sources or replaces clues.
    pub(super) fn attempt_on_copy<T>(&self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Error> {
        let mut copy = self.clone();
        stack::with_room(|| work(&mut copy)).map_err(|halt| copy.error(halt))
    }

    pub(super) fn ask<T>(&self, question: impl FnOnce(Arc<Puzzle>, Vec<Clue>) -> Result<T, Halt>) -> Result<T, Error> {
        self.attempt(|| self.load().and_then(|(puzzle, clues)| question(puzzle, clues)))
    }

    pub(super) fn load(&self) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> {
        let loaded = self.stop.check().map_err(Halt::from).and_then(|()| self.setup.load(&[], &self.stop));
        let loaded = loaded.inspect(|(puzzle, _)| self.observer.warn_of_slips(puzzle, &self.setup.sources));
        self.observer.phase_ended("load");
        loaded
    }

    pub(super) fn solver(&self, puzzle: &Arc<Puzzle>, clues: &[Clue]) -> Result<Solver, Halt> {
        Solver::new(puzzle, clues, &self.options).inspect(|_| self.observer.phase_ended("compile"))
    }

    pub(super) fn for_shard(&self, shard: Option<Shard>) -> Self {
        let mut spec = self.clone();
        spec.options.shard = shard.map(|shard| shard.0);
        spec
    }

    pub(super) fn error(&self, halt: impl Into<Halt>) -> Error {
        Error::new(halt, &self.setup.sources)
    }

    /// Has later calls tell `observe` of warnings, phases and statistics, from any of their threads. If the spec came
    /// from an address, it is told at once of anything in that which was left out.
    pub fn set_observer(&mut self, observe: impl Fn(Event) + Send + Sync + 'static) {
        self.doubt.iter().for_each(|doubt| observe(Event::Warning(doubt)));
        self.observer = Observer::new(observe);
    }

    /// Has later calls tell no one, which spares them the search for slips.
    pub fn remove_observer(&mut self) {
        self.observer = Observer::default();
    }
}

impl Debug for Spec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Spec")
            .field("title", &self.title())
            .field("threads", &self.options.threads)
            .finish_non_exhaustive()
    }
}
