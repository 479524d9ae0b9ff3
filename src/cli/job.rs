//! One spec, set up as the command line says.

use super::arguments::{Inputs, Subject};
use super::sandbox::Sandbox;
use super::spec_file::SpecFile;
use super::stats::Stats;
use super::watchdog::Watchdog;
use super::{Status, console, disk};
use crate::api::formats;
use crate::api::search::{self, Search};
use crate::api::setup::{Rejection, Setup, Target};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Clue, Puzzle};
use crate::slips;
use crate::solve::Options;
use crate::stop::Stop;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Job {
    pub setup: Setup,
    pub sandbox: Arc<Sandbox>,
    pub options: Options,
    pub stop: Stop,
    pub stats: Stats,
    started: Instant,
    /// What the command line has named a file of clues for.
    given: Vec<Target>,
}

impl Job {
    /// Runs a command on its one spec.
    pub fn on(subject: &Subject, command: impl FnOnce(&mut Self) -> Result<Status, Halt>) -> Status {
        let watchdog = Watchdog::start(&subject.resources);
        Self::run(SpecFile::read(&subject.spec), &subject.inputs, &watchdog, command)
    }

    /// Sets up a spec, runs a command on it, and reports whatever goes wrong.
    pub fn run(
        spec: Result<SpecFile, Diagnostic>,
        inputs: &Inputs,
        watchdog: &Watchdog,
        command: impl FnOnce(&mut Self) -> Result<Status, Halt>,
    ) -> Status {
        let (started, mut stats) = (Instant::now(), Stats::new(watchdog.wants_stats));
        let spec = match spec {
            Ok(spec) => spec,
            Err(mistake) => return console::refuse(&mistake),
        };
        let sandbox = Arc::new(Sandbox::new(spec.folder.as_deref(), &inputs.allow_read));
        let setup = match Setup::new(&spec.name, &spec.text, sandbox.clone(), &watchdog.stop) {
            Ok(setup) => setup,
            Err(Rejection::Stopped(reason)) => return watchdog.announce(reason),
            Err(Rejection::Mistakes(mistakes, sources)) => {
                for mistake in &mistakes {
                    console::report(mistake, &sources);
                }
                return Status::Mistake;
            }
        };
        stats.lap("parse");
        let (options, stop) = (watchdog.options.clone(), watchdog.stop.clone());
        let mut job = Self { setup, sandbox, options, stop, stats, started, given: vec![] };
        let status = match job.apply(inputs).and_then(|()| command(&mut job)) {
            Ok(status) => status,
            Err(Halt::Mistake(mistake)) => {
                console::report(&mistake, &job.setup.sources);
                return Status::Mistake;
            }
            Err(Halt::Stopped(reason)) => {
                console::flush();
                watchdog.announce(reason)
            }
        };
        job.stats.report();
        status
    }

    pub fn load(&mut self) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> {
        let loaded = self.setup.load(&[], &self.stop).inspect(|loaded| warn_of_slips(&loaded.0, &self.setup));
        self.stats.lap("load");
        loaded
    }

    /// Loads and compiles the puzzle, and asks a question of it.
    pub fn search<T>(
        &mut self,
        ask: impl FnOnce(&Self, &Arc<Puzzle>, &[Clue], &mut dyn Search) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let (puzzle, clues) = self.load()?;
        let mut search = search::prepare(&puzzle, &clues, &self.options)?;
        self.stats.lap("compile");
        let answer = ask(self, &puzzle, &clues, &mut *search);
        self.stats.record(&*search, &self.setup);
        // The process is about to end, and freeing large tables would only delay that.
        std::mem::forget((search, puzzle));
        answer
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Splits `[NAME=]FILE`. A second file for one name is refused, as the first would count for nothing.
    pub fn clue_file(&mut self, argument: &Path) -> Result<(Target, PathBuf), Diagnostic> {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let (name, path) = match argument.to_str().and_then(|text| text.split_once('=')) {
            Some((name, path)) if is_name(name) && !argument.exists() => (Some(name), Path::new(path)),
            _ => (None, argument),
        };
        let target = self.setup.clue_target(name)?;
        if self.given.contains(&target) {
            let name = &self.setup.program.globals[target.global() as usize].name;
            return Err(Diagnostic::error(format!("there are two files of clues for `{name}`"))
                .help("put the clues in one file, or say what each is for, as in `NAME=FILE`"));
        }
        self.given.push(target);
        Ok((target, path.into()))
    }

    fn apply(&mut self, inputs: &Inputs) -> Result<(), Halt> {
        if let Some((path, error)) = inputs.allow_read.iter().find_map(|path| Some((path, path.metadata().err()?))) {
            return Err(disk::cannot("allow reading of", path, &error).into());
        }
        for (name, value) in &inputs.set {
            let param = self.setup.param(name)?;
            if let Some(path) = value.strip_prefix('@').map(Path::new) {
                let file = self.setup.sources.add(&disk::name_of(path), disk::read(path)?.trim_end_matches('\n'));
                self.setup.replace_by_file(param, file);
            } else {
                let file = self.setup.sources.add(&format!("--set {name}"), value);
                self.setup.replace(param, file);
            }
        }
        for argument in &inputs.given {
            let (target, path) = self.clue_file(argument)?;
            let is_instance = |typed| !matches!(formats::decode(typed, Span::default(), &self.stop), Ok(None));
            let file = match path.to_str() {
                Some(typed) if !disk::is_stdin(&path) && !path.exists() && is_instance(typed) => {
                    self.setup.sources.add("--given", typed)
                }
                _ => self.setup.sources.add(&disk::name_of(&path), disk::read_leniently(&path)?.trim_end_matches('\n')),
            };
            if let Some(warning) = self.setup.give(target, file, &self.stop)? {
                console::report(&warning, &self.setup.sources);
            }
        }
        Ok(())
    }
}

pub fn warn_of_slips(puzzle: &Puzzle, setup: &Setup) {
    for warning in slips::warnings(puzzle) {
        console::report(&warning, &setup.sources);
    }
}
