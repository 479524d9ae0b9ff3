//! A stack that is large enough for any spec.

/// Going through a value or an expression takes stack in step with its depth.
#[cfg(not(target_family = "wasm"))]
const BYTES: usize = 64 << 20;

/// Runs `work` on such a stack. Only the part that it uses takes memory.
#[cfg(not(target_family = "wasm"))]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(BYTES / 2, BYTES, work)
}

/// A browser's stack cannot be replaced.
#[cfg(target_family = "wasm")]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    work()
}
