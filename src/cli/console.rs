//! Standard output and standard error, shared by the command and the threads that watch it.

use super::{Status, progress};
use crate::diagnostic::{self, Diagnostic, Sources};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Results wait until there are this many bytes of them, or until the next [`flush`].
const BUFFER_BYTES: usize = 64 << 10;

static PENDING: Mutex<String> = Mutex::new(String::new());
static WRITING: AtomicBool = AtomicBool::new(false);
static WRITES: AtomicU64 = AtomicU64::new(0);
static STDOUT_IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
static STDERR_IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());

/// Adds whole lines to the results. If they cannot be written, the process ends.
pub fn print(text: &str) {
    let mut pending = pending();
    pending.push_str(text);
    if pending.len() >= BUFFER_BYTES {
        write_out(&mut pending);
    }
}

pub fn flush() {
    write_out(&mut pending());
}

/// For a thread that must not wait behind a blocked write.
pub fn flush_unless_busy() {
    if let Ok(mut pending) = PENDING.try_lock() {
        write_out(&mut pending);
    }
}

/// Leaves the terminal ready for the process to end.
pub fn finish() {
    progress::clear();
    flush();
}

/// Writes a line to standard error, after the results so far.
pub fn note(line: &str) {
    flush();
    note_at_once(line);
}

/// Does not wait for standard output, which may be blocked.
pub fn note_at_once(line: &str) {
    // There is nowhere to report a failure to.
    progress::hidden(|| _ = io::stderr().write_all(format!("{line}\n").as_bytes()));
}

pub fn report(diagnostic: &Diagnostic, sources: &Sources) {
    note(describe(diagnostic, sources).trim_end());
}

/// Reports a mistake that points at no source.
pub fn refuse(mistake: &Diagnostic) -> Status {
    report(mistake, &Sources::default());
    Status::Mistake
}

/// A diagnostic as standard error would show it.
pub fn describe(diagnostic: &Diagnostic, sources: &Sources) -> String {
    diagnostic::report(diagnostic, sources, is_interactive() && wants_colour())
}

/// Whether a person is watching standard error.
pub fn is_interactive() -> bool {
    *STDERR_IS_TERMINAL
}

fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether results are being written now, and how many writes there have been.
pub fn activity() -> (bool, u64) {
    (WRITING.load(Ordering::Relaxed), WRITES.load(Ordering::Relaxed))
}

fn pending() -> MutexGuard<'static, String> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_out(pending: &mut String) {
    if pending.is_empty() {
        return;
    }
    let write = |text: &str| io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
    WRITING.store(true, Ordering::Relaxed);
    let written = if *STDOUT_IS_TERMINAL {
        // A spec's texts must not be able to give the terminal orders.
        let harmless = pending.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}");
        progress::hidden(|| write(&harmless))
    } else {
        write(pending)
    };
    WRITES.fetch_add(1, Ordering::Relaxed);
    WRITING.store(false, Ordering::Relaxed);
    pending.clear();
    if let Err(error) = written {
        progress::clear();
        if error.kind() == io::ErrorKind::BrokenPipe {
            std::process::exit(Status::Done as i32);
        }
        note_at_once(&format!("error: cannot write the results: {error}"));
        std::process::exit(Status::Mistake as i32);
    }
}
