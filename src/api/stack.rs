//! A stack that is large enough for any spec.

use super::Error;
use crate::stop::Stopped;

/// Runs `work` on a stack that is large enough for any spec. Every call that needs one makes its own, unless it is
/// within this, so a program that makes many small calls saves time.
///
/// # Errors
/// If there is no address space for the stack.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    with_room(|| Ok(work())).map_err(|_: Stopped| Error::OutOfMemory)
}

/// Going through a value or an expression takes stack in step with its depth.
#[cfg(not(target_family = "wasm"))]
const BYTES: usize = 64 << 20;

/// Runs `work` on such a stack, unless there is no address space for one. Only the part that it uses takes memory.
#[cfg(not(target_family = "wasm"))]
pub fn with_room<T, E: From<Stopped>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    if stacker::remaining_stack().is_some_and(|left| left >= BYTES / 2) {
        return work();
    }
    // `stacker` panics if it cannot map a stack and its guard pages, so the space is tried first.
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(BYTES + (1 << 20)).map_err(|_| Stopped::Memory)?;
    drop(std::hint::black_box(trial));
    stacker::grow(BYTES, work)
}

/// A browser's stack cannot be replaced.
#[cfg(target_family = "wasm")]
pub fn with_room<T, E: From<Stopped>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    work()
}
