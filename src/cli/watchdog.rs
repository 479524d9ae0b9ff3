//! Enforces the time limit, the memory limit and Ctrl-C from threads of their own.
//!
//! It first raises the stop flag, so that the command can print what it has. If the command is inside a step that
//! does not look at the flag, such as one huge multiplication, or is writing to a reader that has stalled, the
//! watchdog then ends the process.

use super::arguments::Resources;
use super::console::Destination;
use super::machine::{Machine, resident_memory};
use super::wording::{approximately, duration, grouped, mebibytes};
use super::{Status, console, disk, ending, interrupt, progress};
use crate::solve::{Aim, Options, Progress, Standing};
use crate::stop::{Stop, Stopped};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);
/// How long a command has to stop by itself, from the flag or from its latest output.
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
    pub stop: Stop,
    pub options: Options,
    pub wants_stats: bool,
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
        let options = Options {
            engine: resources.engine,
            threads: resources.threads.map_or_else(|| machine.threads(), usize::from),
            memory: resources.memory.into_iter().chain(machine.usable_memory()).min(),
            ..Options::default()
        };
        let (started, timeout, wants_stats) = (Instant::now(), resources.timeout, resources.stats);
        let (stop, announcement, interrupted) = (Stop::default(), Once::new(), Arc::default());
        let watchdog = Arc::new(Self { stop, options, wants_stats, started, timeout, interrupted, announcement });
        let watcher = watchdog.clone();
        if spawn(move || watcher.watch()) {
            interrupt::catch(&watchdog.interrupted);
        } else if resources.timeout.is_some() || resources.memory.is_some() {
            ending::for_lack_of("a thread to enforce the limits");
        }
        watchdog
    }

    /// Says why the results are incomplete, and how far the job got.
    pub fn announce(&self, reason: Stopped) -> Status {
        self.announcement.call_once(|| {
            progress::clear();
            console::note_at_once(&self.explanation(reason, &self.options.progress));
        });
        status_for(reason)
    }

    fn explanation(&self, reason: Stopped, progress: &Progress) -> String {
        let cause = match (reason, self.options.memory) {
            (Stopped::Interrupted, _) => "interrupted".into(),
            (Stopped::Memory, Some(limit)) => format!("stopped at the memory limit of {}", mebibytes(limit)),
            (Stopped::Memory, None) => "stopped for lack of memory".into(),
            (Stopped::Timeout | Stopped::Budget, _) => "stopped at the time limit".into(),
        };
        let mut lines = vec![format!("{cause} after {}: the result is incomplete", duration(self.started.elapsed()))];
        lines.extend(progress.status().map(|status| format!("  reached: {status}")));
        lines.extend(progress.standing().iter().flat_map(standing_lines));
        if let found @ 1.. = progress.solutions() {
            lines.push(format!("  found so far: {}", grouped(found)));
        }
        if let (Some(estimate), Some(share)) = (progress.estimate(), progress.share()) {
            let (estimate, percent) = (approximately(estimate), 100.0 * share);
            lines.push(format!("  estimate, not exact: about {estimate} in all, from {percent:.2}% of the search"));
        }
        lines.join("\n")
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
        self.stop.raise(reason);
        self.wait_for_command(reason);
        self.end_process(reason);
    }

    /// Lasts as long as the command goes on printing what it found, unless the user will not wait for that: Ctrl-C
    /// says so if the results are filling the terminal, or if the job has already been stopped.
    fn wait_for_command(&self, reason: Stopped) {
        let destination = console::destination();
        let has_spare_time = destination == Destination::File || reason == Stopped::Memory;
        let is_flooding = destination == Destination::Terminal && reason == Stopped::Interrupted;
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
    fn end_process(self: Arc<Self>, reason: Stopped) -> ! {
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
            drop(sender);
        };
        if !spawn(last_words.clone()) && !is_stalled {
            last_words();
        }
        let _ = finished.recv_timeout(if is_stalled { LAST_WORDS_IF_STALLED } else { LAST_WORDS });
        ending::exit(status_for(reason))
    }

    fn reason_to_stop(&self) -> Option<Stopped> {
        if self.interrupted.swap(false, Ordering::Relaxed) {
            Some(Stopped::Interrupted)
        } else if self.timeout.is_some_and(|timeout| self.started.elapsed() >= timeout) {
            Some(Stopped::Timeout)
        } else {
            self.is_over_memory(0).then_some(Stopped::Memory)
        }
    }

    fn is_over_memory(&self, margin: u64) -> bool {
        self.options.memory.is_some_and(|limit| resident_memory() > Some(limit.saturating_add(margin)))
    }

    /// This has a thread to itself, because writing may block.
    fn refresh(&self) {
        loop {
            console::flush();
            let elapsed = self.started.elapsed();
            let is_wanted = console::is_interactive() && !disk::reads_terminal();
            if is_wanted && elapsed >= PROGRESS_DELAY && self.stop.check().is_ok() {
                progress::show(&self.options.progress, elapsed);
            }
            thread::sleep(REFRESH);
        }
    }
}

fn standing_lines(Standing { aim, best, bound }: &Standing) -> Vec<String> {
    let limit = match aim {
        Aim::Minimum => "no solution is below",
        Aim::Maximum => "no solution is above",
        Aim::CheapestPlan => "no plan costs less than",
    };
    let best = format!("  best so far: {}", best.as_ref().map_or("none".into(), |best| best.brief().to_string()));
    [best].into_iter().chain(bound.as_ref().map(|bound| format!("  proved: {limit} {}", bound.brief()))).collect()
}

fn status_for(reason: Stopped) -> Status {
    if reason == Stopped::Interrupted { Status::Interrupted } else { Status::Limit }
}

/// Says whether the thread started.
fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).is_ok()
}
