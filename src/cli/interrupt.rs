//! Ctrl-C: it is held back while the command prints what it found, and then ends the process.
//!
//! A shell leaves a loop or a script only if its child dies of the signal. An exit status of 130 is not enough.

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

/// Once Ctrl-C is being caught, whether there has ever been one.
static RECEIVED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Has each Ctrl-C raise the flag, unless the process was started with it ignored, as a background job is.
pub fn catch(pending: &Arc<AtomicBool>) {
    if !action::is_ignored() {
        // Where a signal cannot be handled, its default action is the best there is.
        let _ = flag::register(SIGINT, RECEIVED.get_or_init(Arc::default).clone());
        let _ = flag::register(SIGINT, pending.clone());
    }
}

/// Dies of a Ctrl-C that was caught, even one that came too late to stop the job, and of any that follows.
pub fn release() {
    if let Some(received) = RECEIVED.get() {
        action::restore_default();
        if cfg!(unix) && received.load(Ordering::SeqCst) {
            let _ = signal_hook::low_level::raise(SIGINT);
        }
    }
}

/// `signal_hook` cannot read a signal's action, and its way to the default one aborts a container's first process.
#[cfg(unix)]
mod action {
    pub fn is_ignored() -> bool {
        previous(false) == libc::SIG_IGN
    }

    pub fn restore_default() {
        previous(true);
    }

    #[expect(unsafe_code)]
    fn previous(resets: bool) -> libc::sighandler_t {
        // SAFETY: `sigaction` is plain data, in which all zeros mean the default action, so no code is installed. The
        // call is given pointers to live locals, or null, and keeps neither.
        unsafe {
            let [default, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            libc::sigaction(
                libc::SIGINT,
                if resets { &raw const default } else { std::ptr::null() },
                &raw mut previous,
            );
            previous.sa_sigaction
        }
    }
}

#[cfg(not(unix))]
mod action {
    pub fn is_ignored() -> bool {
        false
    }

    pub fn restore_default() {}
}
