//! `--each`: one answer for each of many sets of clues, in the order of their file.

use super::entries::EntryFile;
use super::feed::Arrival;
use super::spacer::Spacer;
use super::wording::counted;
use super::{Job, Status, console, disk};
use crate::api::clue_file::MapReader;
use crate::api::formats;
use crate::api::search::{self, Search};
use crate::api::setup::{Setup, Target};
use crate::clues::Entry;
use crate::diagnostic::{Diagnostic, Halt, Sources, Span};
use crate::render::{Format, Printer};
use crate::solve::{Options, Progress, Solver, map_in_order};
use crate::stop::{Stop, Stopped};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Once};

/// Once there are this many answers, the progress line counts them in steps of this size.
const PROGRESS_STEP: u64 = 1000;

/// Whole lines to print, and the status that they call for.
pub type Answer = (String, Status);
/// Runs on any thread.
pub type Ask<'a> = dyn Fn(&mut dyn Search, &Printer) -> Result<Answer, Halt> + Sync + 'a;

enum Outcome {
    Answered(Answer),
    Faulty(Diagnostic, Sources),
    Stopped(Stopped),
}

pub fn answer_each(job: &mut Job, argument: &Path, format: Format, ask: &Ask) -> Result<Status, Halt> {
    let (target, path) = job.clue_file(argument)?;
    let mut file = EntryFile::open(&path, &job.stop)?;
    let batch = Batch { target, path: &path, format, ask, stop: job.stop.clone(), warned: Once::new() };
    let mut results = Results::new(format, job.options.progress.clone());
    if !matches!(formats::decode(file.first_line(), Span::default(), &job.stop), Ok(None)) {
        batch.compiling_each(job, file.single_lines(), &mut results);
    } else if let Target::Param(param) = target {
        let setup = job.setup.clone();
        setup.with_division(param, &batch.stop, |division| {
            batch.compiling_each(job, file.sections(division), &mut results);
        })?;
    } else {
        batch.compiling_once(job, &mut file, &mut results)?;
    }
    if let Some(reason) = results.stopped.or(job.stop.check().err()) {
        job.options.progress.set_status(format!("{} answered", counted(results.count, "puzzle")));
        return Err(reason.into());
    }
    file.finish(results.count)?;
    Ok(results.worst)
}

/// Hands on each run of entries that arrive with no lull between them. Threads take many entries before they answer
/// any, so this is what lets a program send one puzzle and wait for its answer.
fn in_bursts<T>(
    mut arrivals: impl Iterator<Item = Arrival<T>>,
    results: &mut Results,
    answer: impl Fn(&mut dyn Iterator<Item = T>, &mut Results),
) {
    while results.stopped.is_none()
        && let Some(first) = arrivals.find_map(Arrival::item)
    {
        answer(&mut std::iter::once(first).chain(arrivals.by_ref().map_while(Arrival::item)).fuse(), results);
        console::flush();
    }
}

struct Batch<'a> {
    target: Target,
    path: &'a Path,
    format: Format,
    ask: &'a Ask<'a>,
    stop: Stop,
    /// The spec's own warnings come once, with the first puzzle.
    warned: Once,
}

impl Batch<'_> {
    fn compiling_once(&self, job: &mut Job, file: &mut EntryFile, results: &mut Results) -> Result<(), Halt> {
        job.setup.clear(self.target);
        let (puzzle, clues) = job.load()?;
        let solver = Solver::new(&puzzle, &clues, &job.options)?;
        job.stats.lap("compile");
        let (map, printer) = (MapReader::new(&puzzle, self.target.global()), Printer::new(&puzzle, self.format));
        // An entry joins the sources, as the next, only if a mistake has to be shown.
        let (sources, next_source) = (&job.setup.sources, job.setup.sources.next_file());
        let answer = |solver: &mut Solver, entry: &Entry| {
            self.stop.check()?;
            let clues = map.clues(map.reader.entry(entry), next_source)?;
            solver.assume(&clues);
            match self.format {
                Format::Svg => (self.ask)(solver, &Printer::with_clues(&puzzle, self.format, &clues)),
                _ => (self.ask)(solver, &printer),
            }
        };
        let outcome = |solver: &mut Solver, entry: Entry| {
            Outcome::of(answer(solver, &entry), next_source, || {
                let mut sources = sources.clone();
                sources.add_part(&disk::name_of(self.path), &entry.text, entry.line);
                sources
            })
        };
        in_bursts(file.grids(&map.reader), results, |entries, results| {
            solver.each(entries, outcome, |outcome| results.take(outcome));
        });
        job.stats.record(&solver, &job.setup);
        Ok(())
    }

    fn compiling_each(&self, job: &mut Job, entries: impl Iterator<Item = Arrival<Entry>>, results: &mut Results) {
        let (threads, base) = (job.options.threads, &job.setup);
        let memory = job.options.memory.map(|bytes| bytes / threads as u64);
        let options = Options { threads: 1, memory, progress: Arc::default(), ..job.options.clone() };
        let answer = |entry: Entry| {
            let mut setup = base.clone();
            let file = setup.sources.add_part(&disk::name_of(self.path), &entry.text, entry.line);
            let sound = entry.check_division().map_err(|error| error.into_diagnostic(|bytes| Span::of(file, bytes)));
            let answer = sound.map_err(Halt::from).and_then(|()| self.answer(&mut setup, file, &options));
            Outcome::of(answer, file, || setup.sources)
        };
        in_bursts(entries, results, |entries, results| map_in_order(threads, entries, answer, |it| results.take(it)));
        job.stats.lap("solve");
    }

    fn answer(&self, setup: &mut Setup, file: u32, options: &Options) -> Result<Answer, Halt> {
        if let Some(warning) = setup.give(self.target, file, &self.stop)? {
            console::report(&warning, &setup.sources);
        }
        let (puzzle, clues) = setup.load(&[], &self.stop)?;
        self.warned.call_once(|| super::job::warn_of_slips(&puzzle, setup));
        (self.ask)(&mut *search::prepare(&puzzle, &clues, options)?, &Printer::with_clues(&puzzle, self.format, &clues))
    }
}

impl Outcome {
    /// A mistake is made to point at its entry, which is the source `file`, if it does not already.
    fn of(answer: Result<Answer, Halt>, file: u32, sources: impl FnOnce() -> Sources) -> Self {
        let blame = |mistake: Diagnostic| {
            let points_at_entry = mistake.0.labels.iter().any(|label| label.0.file >= file);
            if points_at_entry { mistake } else { mistake.label(Span { file, start: 0, end: 0 }, "for these clues") }
        };
        match answer {
            Ok(answer) => Self::Answered(answer),
            Err(Halt::Mistake(mistake)) => Self::Faulty(blame(mistake), sources()),
            Err(Halt::Stopped(reason)) => Self::Stopped(reason),
        }
    }
}

/// Prints the outcomes, and sums them up.
struct Results {
    format: Format,
    spacer: Spacer,
    progress: Arc<Progress>,
    count: u64,
    worst: Status,
    stopped: Option<Stopped>,
}

impl Results {
    fn new(format: Format, progress: Arc<Progress>) -> Self {
        Self { format, spacer: Spacer::new(format), progress, count: 0, worst: Status::Done, stopped: None }
    }

    fn take(&mut self, outcome: Outcome) -> ControlFlow<()> {
        let (text, status) = match outcome {
            Outcome::Answered(answer) => answer,
            Outcome::Faulty(mistake, sources) => {
                console::report(&mistake, &sources);
                (Printer::remark(self.format, "error"), Status::Mistake)
            }
            Outcome::Stopped(reason) => {
                self.stopped = Some(reason);
                return ControlFlow::Break(());
            }
        };
        self.spacer.print(if text.is_empty() { "\n" } else { &text });
        (self.count, self.worst) = (self.count + 1, self.worst.max(status));
        if console::is_interactive() && (self.count < PROGRESS_STEP || self.count.is_multiple_of(PROGRESS_STEP)) {
            self.progress.set_status(format!("{} answered", counted(self.count, "puzzle")));
        }
        ControlFlow::Continue(())
    }
}
