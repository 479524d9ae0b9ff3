//! The machines of one puzzle: as many as have run at once.

use super::Machine;
use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, OnceLock};

const MOST_MACHINES: usize = 256;

/// On cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Bay(Mutex<Machine>);

#[derive(Default)]
pub struct Pool(OnceLock<Box<[OnceLock<Box<Bay>>]>>);

thread_local! {
    /// A thread stays with the last machine that it found free.
    static USUAL: Cell<usize> = const { Cell::new(0) };
}

impl Pool {
    /// A thread that already has a machine is given another.
    #[inline]
    pub(super) fn take(&self, has_one: bool) -> Option<MutexGuard<'_, Machine>> {
        let bays = self.0.get_or_init(|| (0..MOST_MACHINES).map(|_| OnceLock::new()).collect());
        let free = |place: usize| bays[place].get_or_init(Box::default).0.try_lock().ok();
        free(USUAL.get()).or_else(|| {
            let (place, machine) = (0..MOST_MACHINES).find_map(|place| Some((place, free(place)?)))?;
            if !has_one {
                USUAL.set(place);
            }
            Some(machine)
        })
    }
}
