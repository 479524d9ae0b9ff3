//! The kernel for options.

use super::gambling::Gambler;
use super::pieces;
use crate::engine::search::options::Search;
use crate::engine::search::run::{Cut, Estimate, Harvest, Meter, Method, STEPS_PER_UNIT};
use crate::engine::search::searcher::{Piece, Setting, Walker};
use crate::stop::Stopped;

/// The nodes after which a sample of the tree is cheap beside the search so far.
const NODES_BEFORE_SAMPLING: u64 = if cfg!(test) { 2 } else { 256 };
/// The nodes after which a first solution is late, and those in the shortest search that then tries its luck.
const NODES_BEFORE_GAMBLING: u64 = if cfg!(test) { 2 } else { 4096 };
const NODES_IN_A_GAMBLE: u64 = if cfg!(test) { 2 } else { 256 };

#[derive(Default)]
pub struct Picking {
    kernel: Option<Box<dyn Search>>,
    whole: Option<Estimate>,
    nodes: u64,
    steps: u64,
    /// It has every other turn until the first solution, if one is likely to do.
    gambler: Option<Gambler>,
    is_gamblers_turn: bool,
}

impl Walker for Picking {
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let Setting { prepared, task, .. } = on;
        self.kernel = self.kernel.take().or_else(|| prepared.options());
        let kernel = self.kernel.as_mut().ok_or(Cut::Unsuited)?;
        if task.is_new {
            kernel.start(&task.facts);
            (self.whole, self.nodes, self.steps, self.gambler) = (None, 0, 0, None);
        }
        self.is_gamblers_turn = !self.is_gamblers_turn && self.nodes >= NODES_BEFORE_GAMBLING;
        if let Some(gambler) = self.gambler.as_mut().filter(|_| self.is_gamblers_turn && harvest.found == 0) {
            let outcome = gambler.play(&task.facts, meter, harvest);
            // Only the search that has shown a solution knows not to show it again.
            if let Some(winner) = self.gambler.take_if(|_| harvest.found > 0) {
                self.kernel = Some(winner.into_kernel());
            }
            return outcome;
        }
        let outcome = kernel.resume(meter, harvest);
        self.nodes += meter.nodes[Method::Options as usize];
        self.steps += meter.steps;
        let is_due = self.whole.is_none() && !task.is_part && self.nodes >= NODES_BEFORE_SAMPLING;
        if is_due
            && outcome == Err(Cut::Paused)
            && let Some(mut sampler) = prepared.options()
        {
            sampler.start(&task.facts);
            self.whole = Some(sampler.estimate(meter)?);
            let unit = self.steps / self.nodes * NODES_IN_A_GAMBLE;
            self.gambler = (task.goal.limit() == Some(1)).then(|| Gambler::new(sampler, unit));
        }
        outcome
    }

    fn free(&mut self) {
        *self = Self::default();
    }

    fn rate(&self) -> u64 {
        STEPS_PER_UNIT / 2
    }

    fn estimate(&self, _: u128) -> Option<Estimate> {
        self.whole.map(|whole| whole.after(self.steps))
    }

    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped> {
        Ok(pieces(on.prepared.split_for_options(&on.task.facts, parts, meter)?, |_| Self::default()))
    }
}
