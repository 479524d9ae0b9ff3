//! Minimising. The general method runs branch and bound. Between its turns, layers are asked whether any solution
//! lies under some bound, if they suit that question. They are planned afresh for each, as a bound narrows domains.

use super::{Strategy, take_turns};
use crate::engine::search::run::{Cut, Harvest, MILLISECOND, Meter};
use crate::model::{Lit, Var};
use std::ops::ControlFlow;

/// With no more values than this left for the objective, the bound is always just under the best so far.
const NEAR: i64 = 8;
/// A bound far under the best so far is tried if that should take no more than this, or four times the work so far.
const BOLD_STEPS: u64 = 100 * MILLISECOND;

/// The values that the objective of a better solution may have.
struct Gap<'a> {
    given: &'a [Lit],
    objective: Var,
    least: i64,
    greatest: i64,
}

impl Gap<'_> {
    fn facts(&self, at_most: i64) -> Vec<Lit> {
        let floor = self.least.checked_sub(1).map(|below| !Lit::at_most(self.objective, below));
        self.given.iter().copied().chain(floor).chain([Lit::at_most(self.objective, at_most)]).collect()
    }

    /// Runs a search, of which `once` keeps only the first solution, and narrows the gap by what it finds.
    fn reap(
        &mut self,
        once: bool,
        harvest: &mut Harvest,
        search: impl FnOnce(&mut Harvest) -> Result<(), Cut>,
    ) -> Result<Result<(), Cut>, Cut> {
        let mut taken = Ok(());
        let outcome = search(&mut Harvest::listing(&mut |values: &[i64]| {
            let better = values[self.objective as usize].checked_sub(1).filter(|&better| better >= self.least);
            taken = harvest.take(values).and(better.map(|better| self.greatest = better).ok_or(Cut::Enough));
            if taken.is_err() || once { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }));
        taken.map(|()| outcome)
    }
}

impl Strategy {
    /// Reaps ever better solutions.
    pub fn improve(&mut self, given: &[Lit], meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let Some(objective) = self.shared.model.objective else { return self.explore(given, meter, harvest) };
        let mut gap = Gap { given, objective, least: i64::MIN, greatest: i64::MAX };
        let (mut turn, mut bold) = (self.shared.trial.unwrap_or(u64::MAX), true);
        while self.general.start(&gap.facts(gap.greatest), meter)? {
            (gap.least, gap.greatest) = (self.general.store().min(objective), self.general.store().max(objective));
            meter.pause_after(turn);
            match gap.reap(false, harvest, |harvest| self.general.improve(objective, meter, harvest))? {
                Err(Cut::Paused) => {}
                outcome => return outcome,
            }
            let before = meter.steps;
            let asked = self.ask_layers(&mut gap, &mut bold, meter, harvest)?;
            turn = if asked { (meter.steps - before) / 16 } else { turn.max(1).saturating_mul(8) };
        }
        Ok(())
    }

    /// Low bounds are quick to refute, so while `bold` the bound is a quarter of the way up the gap. What is found
    /// there is often the best, so the next bound is just under it. Returns `false` if layers do not suit.
    fn ask_layers(
        &mut self,
        gap: &mut Gap,
        bold: &mut bool,
        meter: &mut Meter,
        harvest: &mut Harvest,
    ) -> Result<bool, Cut> {
        let width = gap.greatest - gap.least;
        let bound = if *bold && width > NEAR { gap.least + width / 4 } else { gap.greatest };
        let facts = gap.facts(bound);
        if self.general.start(&facts, meter)? {
            let Some(plan) = self.choose(&facts, 0, meter)?.plan else { return Ok(false) };
            if bound < gap.greatest && plan.estimate.steps > BOLD_STEPS.max(4 * meter.steps) as f64 {
                *bold = false;
                return self.ask_layers(gap, bold, meter, harvest);
            }
            let Some(mut kernel) = plan.kernel(true, self.shared.kernels.vectors) else { return Ok(false) };
            kernel.start(&[]);
            let search = |harvest: &mut Harvest| {
                take_turns(&mut *kernel, Some(plan.estimate), &mut self.general, &facts, meter, harvest)
            };
            match gap.reap(true, harvest, search)? {
                Ok(()) => {}
                Err(Cut::Enough) => {
                    *bold = !*bold;
                    return Ok(true);
                }
                Err(cut) => return Err(cut),
            }
        }
        gap.least = bound + 1;
        Ok(true)
    }
}
