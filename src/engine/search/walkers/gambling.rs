//! Short searches over options, each in a new random order. The time to a first solution has a heavy tail, as one
//! wrong pick near the root can take for ever to undo, and restarts cut that off.

use crate::engine::core::luby;
use crate::engine::search::options::Search;
use crate::engine::search::run::{Cut, Harvest, Meter};
use crate::model::Lit;

pub struct Gambler {
    kernel: Box<dyn Search>,
    /// The steps of the shortest search.
    unit: u64,
    restarts: u64,
    /// The steps that the present search has left.
    left: u64,
}

impl Gambler {
    pub fn new(mut kernel: Box<dyn Search>, unit: u64) -> Self {
        kernel.shuffle(true);
        Self { kernel, unit, restarts: 0, left: 0 }
    }

    /// The present search, to be taken to its end.
    pub fn into_kernel(mut self) -> Box<dyn Search> {
        self.kernel.shuffle(false);
        self.kernel
    }

    /// Ends as [`crate::engine::search::run::Kernel::resume`] does, but with [`Cut::Paused`] at a first solution.
    pub fn play(&mut self, facts: &[Lit], meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let end = meter.pause;
        while meter.steps < end && harvest.found == 0 {
            if self.left == 0 {
                self.restarts += 1;
                self.left = self.unit * luby(self.restarts);
                self.kernel.start(facts);
            }
            let before = meter.steps;
            meter.pause = end.min(before + self.left);
            let outcome = self.kernel.resume(meter, harvest);
            (meter.pause, self.left) = (end, self.left.saturating_sub(meter.steps - before));
            if outcome != Err(Cut::Paused) {
                return outcome;
            }
        }
        Err(Cut::Paused)
    }
}
