//! Working space that is costly to make, kept for whichever thread needs it next.

use std::sync::{Mutex, PoisonError};

pub struct Spares<T>(Mutex<Vec<T>>);

impl<T> Spares<T> {
    pub fn new() -> Self {
        Spares(Mutex::new(vec![]))
    }

    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let spares = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = spares().pop();
        let mut spare = spare.unwrap_or_else(make);
        let result = work(&mut spare);
        spares().push(spare);
        result
    }
}
