//! Ends the process when it cannot go on.

use super::{Status, console, disk};
use signal_hook::consts::SIGABRT;
use std::io;
use std::panic::{self, PanicHookInfo};
use std::sync::Arc;

/// Ends a command that the system has denied something that it cannot do without.
pub fn for_lack_of(resource: &str) -> ! {
    disk::close();
    console::finish();
    console::note_at_once(&format!("stopped for lack of {resource}: the result is incomplete"));
    Status::Limit.exit()
}

/// Gives a panic or an abort the exit status for its cause.
pub fn catch_failures() {
    // Rust aborts, with a message, when the system refuses it memory.
    let _ = signal_hook::flag::register_conditional_shutdown(SIGABRT, Status::Limit as i32, Arc::new(true.into()));
    panic::set_hook(Box::new(|panic| {
        if is_out_of_memory(panic) {
            for_lack_of("memory");
        }
        eprintln!("internal error: {}", console::harmless(&panic.to_string()));
        eprintln!("This is a fault in puzzlec. Please report it, with the spec.");
        Status::Bug.exit()
    }));
}

/// Where a stack cannot be mapped, `stacker` and a new thread can only panic. Both quote the system's error.
fn is_out_of_memory(panic: &PanicHookInfo) -> bool {
    let error = io::Error::last_os_error();
    let quotes_it = |message: &String| message.contains(&error.to_string());
    error.kind() == io::ErrorKind::OutOfMemory && panic.payload().downcast_ref().is_some_and(quotes_it)
}
