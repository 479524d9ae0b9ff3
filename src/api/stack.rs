//! A stack that is large enough for any spec.

use std::ops::Deref;

/// Dropping or comparing a value takes stack in step with its depth, and values nest as deep as calls do.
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

/// Holds values for a caller, whose own stack may be too small to drop them.
#[derive(Clone)]
pub struct Deep<T>(Option<T>);

impl<T> Deep<T> {
    pub fn new(values: T) -> Self {
        Self(Some(values))
    }
}

impl<T> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only dropping takes the values")
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        with_room(|| self.0 = None);
    }
}
