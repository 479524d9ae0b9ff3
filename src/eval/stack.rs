//! Room for deep recursion.

/// Runs `work` with room on the stack for the deepest expression, growing the stack if need be.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    {
        const ROOM: usize = if cfg!(debug_assertions) { 4 << 20 } else { 1 << 20 };
        stacker::maybe_grow(ROOM, 8 * ROOM, work)
    }
}
