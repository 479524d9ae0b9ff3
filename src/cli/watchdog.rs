//! Enforces the time limit, the memory limit and Ctrl-C from threads of their own.
//!
//! It first cancels the job, so that the command can print what it has. If the command is inside a step that
//! cannot be cancelled, such as one huge multiplication, or is writing to a reader that has stalled, the
//! watchdog then ends the process.

use super::arguments::Resources;
use super::console::Destination;
use super::machine::{Machine, mebibytes, resident_memory};
use super::{Status, console, disk, ending, interrupt, progress};
use puzzlec::wording::duration;
use puzzlec::{Cancel, EngineChoice, Error, Progress, Reason, Spec};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);
/// How long a command has to stop by itself, from the cancelling or from its latest output.
const GRACE: Duration = Duration::from_millis(120);
/// How long standard error has to take the last message. It gets less when the results are stalled, as it may well
/// share their reader.
const LAST_WORDS: Duration = Duration::from_secs(1);
const LAST_WORDS_IF_STALLED: Duration = Duration::from_millis(30);
/// How far past the memory limit a command may go while it stops.
const OVERDRAFT: u64 = 48 << 20;
/// How often waiting results are written and the progress line is redrawn.
const REFRESH: Duration = Duration::from_millis(50);
/// Shorter jobs show no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const STACK_BYTES: usize = 256 << 10;

pub struct Watchdog {
    pub cancel: Cancel,
    pub wants_stats: bool,
    progress: Progress,
    engine: EngineChoice,
    threads: usize,
    memory: Option<u64>,
    started: Instant,
    timeout: Option<Duration>,
    /// Whether there has been a Ctrl-C that is yet to be acted on.
    interrupted: Arc<AtomicBool>,
    announcement: Once,
}

impl Watchdog {
    /// A process has one.
    pub fn start(resources: &Resources) -> Arc<Self> {
        let machine = Machine::inspect();
        let watchdog = Arc::new(Self {
            cancel: Cancel::default(),
            wants_stats: resources.stats,
            progress: Progress::default(),
            engine: resources.engine,
            threads: resources.threads.map_or_else(|| machine.threads(), usize::from),
            memory: resources.memory.into_iter().chain(machine.usable_memory()).min(),
            started: Instant::now(),
            timeout: resources.timeout,
            interrupted: Arc::default(),
            announcement: Once::new(),
        });
        let watcher = watchdog.clone();
        if spawn(move || watcher.watch()) {
            interrupt::catch(&watchdog.interrupted);
        } else if resources.timeout.is_some() || resources.memory.is_some() {
            ending::for_lack_of("a thread to enforce the limits");
        }
        watchdog
    }

    /// Gives a spec the resources that the command line allows.
    pub fn govern(&self, spec: &mut Spec) {
        spec.set_engine(self.engine);
        spec.set_threads(self.threads);
        spec.set_memory(self.memory);
        spec.set_progress(&self.progress);
    }

    /// Reports the mistakes or the stop that ended a job, after its results so far.
    pub fn report(&self, error: &Error) -> Status {
        console::flush();
        error.problems().iter().for_each(console::report);
        error.reason().map_or(Status::Mistake, |reason| self.announce(reason))
    }

    /// Says why the results are incomplete, and how far the job got.
    pub fn announce(&self, reason: Reason) -> Status {
        self.announcement.call_once(|| {
            progress::clear();
            console::note_at_once(&self.explanation(reason));
        });
        status_for(reason)
    }

    fn explanation(&self, reason: Reason) -> String {
        let cause = match (reason, self.memory) {
            (Reason::Memory, Some(limit)) => format!("stopped at the memory limit of {}", mebibytes(limit)),
            (Reason::Memory, None) => "stopped for lack of memory".into(),
            (Reason::Time, _) => "stopped at the time limit".into(),
            _ => "interrupted".into(),
        };
        let heading = format!("{cause} after {}: the result is incomplete", duration(self.started.elapsed()));
        [vec![heading], self.progress.findings()].concat().join("\n  ")
    }

    fn watch(self: Arc<Self>) {
        thread::sleep(TICK);
        let display = self.clone();
        spawn(move || display.refresh());
        let reason = loop {
            if let Some(reason) = self.reason_to_stop() {
                break reason;
            }
            thread::sleep(TICK);
        };
        self.cancel.cancel_for(reason);
        self.wait_for_command(reason);
        self.end_process(reason);
    }

    /// Lasts as long as the command goes on printing what it found, unless the user will not wait for that: Ctrl-C
    /// says so if the results are filling the terminal, or if the job has already been stopped.
    fn wait_for_command(&self, reason: Reason) {
        let destination = console::destination();
        let has_spare_time = destination == Destination::File || reason == Reason::Memory;
        let is_flooding = destination == Destination::Terminal && reason == Reason::Interrupt;
        // Arranging the results may take as long again as finding them did.
        let search_time = self.started.elapsed();
        let (mut quiet_since, mut writes) = (Instant::now(), console::writes());
        while quiet_since.elapsed() < GRACE && !self.is_over_memory(OVERDRAFT) {
            thread::sleep(TICK);
            let is_arranging = console::is_holding_results() && self.started.elapsed() < 2 * search_time;
            let is_about_to_print = if console::is_writing() { has_spare_time } else { is_arranging };
            let is_printing = console::writes() != writes || is_about_to_print;
            if is_printing && !is_flooding && !self.interrupted.load(Ordering::Relaxed) {
                (quiet_since, writes) = (Instant::now(), console::writes());
            }
        }
    }

    /// Leaves no file half written. Writing to anything else may block, so that is left to another thread.
    fn end_process(self: Arc<Self>, reason: Reason) -> ! {
        disk::close();
        let is_to_file = console::destination() == Destination::File;
        if is_to_file {
            console::close();
        }
        let is_stalled = console::is_writing();
        let (sender, finished) = mpsc::channel::<()>();
        let last_words = move || {
            self.announce(reason);
            if is_stalled {
                console::note_at_once("  some of what was found has not been written");
            } else if !is_to_file {
                console::close();
            }
            let _ = sender.send(());
        };
        if !spawn(last_words.clone()) && !is_stalled {
            last_words();
        }
        let _ = finished.recv_timeout(if is_stalled { LAST_WORDS_IF_STALLED } else { LAST_WORDS });
        status_for(reason).exit()
    }

    fn reason_to_stop(&self) -> Option<Reason> {
        if self.interrupted.swap(false, Ordering::Relaxed) {
            Some(Reason::Interrupt)
        } else if self.timeout.is_some_and(|timeout| self.started.elapsed() >= timeout) {
            Some(Reason::Time)
        } else {
            self.is_over_memory(0).then_some(Reason::Memory)
        }
    }

    fn is_over_memory(&self, margin: u64) -> bool {
        self.memory.is_some_and(|limit| resident_memory() > Some(limit.saturating_add(margin)))
    }

    /// This has a thread to itself, because writing may block.
    fn refresh(&self) {
        loop {
            console::flush();
            let elapsed = self.started.elapsed();
            let is_wanted = console::is_interactive() && !disk::reads_terminal();
            if is_wanted && elapsed >= PROGRESS_DELAY && self.cancel.reason().is_none() {
                progress::show(&self.progress, elapsed);
            }
            thread::sleep(REFRESH);
        }
    }
}

fn status_for(reason: Reason) -> Status {
    if reason == Reason::Interrupt { Status::Interrupted } else { Status::Limit }
}

/// Says whether the thread started.
fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).is_ok()
}
