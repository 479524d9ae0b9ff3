//! Standard output and standard error, shared by the command and the threads that watch it.
//!
//! Whatever they are connected to may pass text on to a terminal, so neither carries a spec's control characters.

use super::{Status, progress};
use puzzlec::{Error, Problem};
use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// The most bytes of results that wait to be written to a file.
const FILE_BYTES: usize = 64 << 10;
/// A pipe takes this many bytes whole or not at all, so ending the process while one is blocked cuts no line short.
const PIPE_BYTES: usize = 4 << 10;

static PENDING: Mutex<String> = Mutex::new(String::new());
static WRITING: AtomicBool = AtomicBool::new(false);
static HOLDING: AtomicBool = AtomicBool::new(false);
static WRITES: AtomicU64 = AtomicU64::new(0);
static DESTINATION: LazyLock<Destination> = LazyLock::new(Destination::inspect);
static STDERR_IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());

/// What standard output is connected to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Terminal,
    /// Or anything else whose reader can hold up a write for ever.
    Pipe,
    /// Or a device such as `/dev/null`.
    File,
}

impl Destination {
    fn inspect() -> Self {
        if io::stdout().is_terminal() {
            return Self::Terminal;
        }
        #[cfg(unix)]
        {
            use std::os::{fd::AsFd, unix::fs::FileTypeExt};
            let about = io::stdout().as_fd().try_clone_to_owned().and_then(|it| std::fs::File::from(it).metadata());
            if about.is_ok_and(|about| about.is_file() || about.file_type().is_char_device()) {
                return Self::File;
            }
        }
        Self::Pipe
    }
}

pub fn destination() -> Destination {
    *DESTINATION
}

/// Adds whole lines to the results, which wait until the next [`flush`] at most. If they cannot be written, the
/// process ends.
pub fn print(text: &str) {
    let capacity = if destination() == Destination::File { FILE_BYTES } else { PIPE_BYTES };
    let mut pending = pending();
    if pending.len() + text.len() > capacity {
        write_pending(&mut pending);
    }
    if text.len() > capacity {
        write_out(&harmless(text));
    } else {
        pending.push_str(text);
    }
}

/// Prints the text of a spec, which must reach a file or an editor unchanged.
pub fn print_source(text: &str) {
    if destination() == Destination::Terminal {
        return print(&text.replace("\r\n", "\n"));
    }
    let mut pending = pending();
    write_pending(&mut pending);
    write_out(text);
}

pub fn flush() {
    write_pending(&mut pending());
}

/// Flushes, and keeps every thread from starting another write, as the process is about to end.
pub fn close() {
    let mut pending = pending();
    write_pending(&mut pending);
    std::mem::forget(pending);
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
    write_error(&harmless(line));
}

pub fn report(problem: &Problem) {
    flush();
    write_error(&if is_interactive() && wants_colour() { problem.in_colour() } else { problem.to_string() });
}

/// Reports the mistakes of work that cannot be stopped.
pub fn refuse(mistakes: impl Into<Error>) -> Status {
    mistakes.into().problems().iter().for_each(report);
    Status::Mistake
}

/// Prints the one result of such work, or refuses.
pub fn conclude(result: Result<impl AsRef<str>, Error>) -> Status {
    result.map(|text| print(text.as_ref())).map_or_else(refuse, |()| Status::Done)
}

/// Whether a person is watching standard error.
pub fn is_interactive() -> bool {
    *STDERR_IS_TERMINAL
}

fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Whether results are being written now.
pub fn is_writing() -> bool {
    WRITING.load(Ordering::Relaxed)
}

/// Runs work that may take a while to put results in order before it prints any, so is worth waiting for.
pub fn holding_results<T>(work: impl FnOnce() -> T) -> T {
    HOLDING.store(true, Ordering::Relaxed);
    let outcome = work();
    HOLDING.store(false, Ordering::Relaxed);
    outcome
}

pub fn is_holding_results() -> bool {
    HOLDING.load(Ordering::Relaxed)
}

/// How many writes of results have ended.
pub fn writes() -> u64 {
    WRITES.load(Ordering::Relaxed)
}

/// With U+FFFD for each character that a terminal would obey.
pub fn harmless(text: &str) -> Cow<'_, str> {
    // Every such character starts with one of these bytes. With no early exit, the scan uses vector instructions.
    let is_suspect = |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\t') || byte == 0x7f || byte == 0xc2;
    if text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}").into()
    } else {
        text.into()
    }
}

fn pending() -> MutexGuard<'static, String> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_pending(pending: &mut String) {
    if !pending.is_empty() {
        write_out(&harmless(pending));
        pending.clear();
    }
}

/// The caller holds the lock on [`PENDING`].
fn write_out(text: &str) {
    WRITING.store(true, Ordering::Relaxed);
    let written = match destination() {
        Destination::Terminal => progress::hidden(|| write_in_pieces(text.as_bytes(), PIPE_BYTES)),
        Destination::Pipe => write_in_pieces(text.as_bytes(), PIPE_BYTES),
        Destination::File => write_in_pieces(text.as_bytes(), usize::MAX),
    };
    WRITING.store(false, Ordering::Relaxed);
    if let Err(error) = written {
        progress::clear();
        if error.kind() == io::ErrorKind::BrokenPipe {
            Status::Done.exit();
        }
        note_at_once(&format!("error: cannot write the results: {error}"));
        Status::Mistake.exit();
    }
}

/// A piece ends where a line does, unless one line is longer than `most` bytes.
fn write_in_pieces(mut bytes: &[u8], most: usize) -> io::Result<()> {
    let mut out = io::stdout().lock();
    while !bytes.is_empty() {
        let window = &bytes[..most.min(bytes.len())];
        let length = window.iter().rposition(|&byte| byte == b'\n').map_or(window.len(), |at| at + 1);
        out.write_all(&bytes[..length])?;
        WRITES.fetch_add(1, Ordering::Relaxed);
        bytes = &bytes[length..];
    }
    out.flush()
}

fn write_error(line: &str) {
    // There is nowhere to report a failure to.
    progress::hidden(|| _ = io::stderr().write_all(format!("{line}\n").as_bytes()));
}
