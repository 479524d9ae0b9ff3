//! Minimising. The general method runs branch and bound. Between its turns, layers are asked whether any solution
//! lies under some bound, if they suit that question. They are planned afresh for each, as a bound narrows domains.

use super::Strategy;
use super::turns::{run_general, take_turns};
use crate::engine::search::run::{Cut, Harvest, MILLISECOND, Meter};
use crate::model::{Lit, Var};
use std::ops::ControlFlow;

/// A bound under the best so far by more than 1 is tried only if that should take at most this many steps, or
/// `GROWTH` times the work so far.
const BOLD_STEPS: u64 = 4 * MILLISECOND;
const GROWTH: u64 = 2;
/// The low bounds that are considered at one turn of layers.
const BOLD_BOUNDS: usize = 4;
/// After layers have answered, the general method gets their steps divided by this.
const HANDICAP: u64 = 16;
/// Where they do not suit, its turn grows so many times.
const TURN_GROWTH: u64 = 8;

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

    /// Runs a search, of which `once` keeps only the first solution, and narrows the gap by what it finds. The
    /// outer error ends the minimising, and the inner one is the search's own.
    fn reap(
        &mut self,
        once: bool,
        harvest: &mut Harvest,
        search: impl FnOnce(&mut Harvest) -> Result<(), Cut>,
    ) -> Result<Result<(), Cut>, Cut> {
        let mut taken = Ok(());
        let outcome = search(&mut Harvest::remembering(&mut |values: &[i64]| {
            let better = values[self.objective as usize].checked_sub(1).filter(|&better| better >= self.least);
            taken = harvest.take(values).and(better.map(|better| self.greatest = better).ok_or(Cut::Enough));
            if taken.is_err() || once { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }));
        taken.map(|()| outcome)
    }
}

impl Strategy {
    /// Reaps ever better solutions, and leaves in `floor` the least objective that a better one still might have.
    pub fn improve(
        &mut self,
        given: &[Lit],
        floor: &mut i64,
        meter: &mut Meter,
        harvest: &mut Harvest,
    ) -> Result<(), Cut> {
        let Some(objective) = self.shared.model.objective else { return self.explore(given, meter, harvest) };
        let mut gap = Gap { given, objective, least: i64::MIN, greatest: i64::MAX };
        let outcome = self.close(&mut gap, meter, harvest);
        *floor = gap.least;
        outcome
    }

    fn close(&mut self, gap: &mut Gap, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let objective = gap.objective;
        let (mut turn, mut bold) = (self.shared.trial.unwrap_or(u64::MAX), true);
        while self.general.start(&gap.facts(gap.greatest), meter)? {
            (gap.least, gap.greatest) = (self.general.store().min(objective), self.general.store().max(objective));
            meter.pause_after(turn);
            match gap.reap(false, harvest, |harvest| self.general.improve(objective, meter, harvest))? {
                Err(Cut::Paused) => {}
                outcome => return outcome,
            }
            let before = meter.steps;
            let asked = self.ask_layers(gap, &mut bold, meter, harvest)?;
            turn = if asked { (meter.steps - before) / HANDICAP } else { turn.max(1).saturating_mul(TURN_GROWTH) };
        }
        Ok(())
    }

    /// Low bounds are quick to refute, so while `bold` the bound is up to a quarter of the way up the gap. What is
    /// found there is often the best, so the next bound is just under it. Returns `false` if layers do not suit.
    fn ask_layers(
        &mut self,
        gap: &mut Gap,
        bold: &mut bool,
        meter: &mut Meter,
        harvest: &mut Harvest,
    ) -> Result<bool, Cut> {
        let allowed = BOLD_STEPS.max(GROWTH * meter.steps) as f64;
        let rises = std::iter::successors(Some((gap.greatest - gap.least) / 4), |rise| Some(rise / 2));
        let bounds: Vec<i64> =
            rises.take_while(|&rise| *bold && rise > 0).take(BOLD_BOUNDS).map(|rise| gap.least + rise).collect();
        for bound in bounds.into_iter().chain([gap.greatest]) {
            let facts = gap.facts(bound);
            if !self.general.start(&facts, meter)? {
                gap.least = bound + 1;
                break;
            }
            let choice = self.choose(&facts, 0, meter)?;
            let cost = choice.plan.as_ref().map(|plan| plan.estimate).or(choice.usual);
            if bound < gap.greatest && cost.is_some_and(|cost| cost.steps > allowed) {
                continue;
            }
            let vectors = self.shared.kernels.vectors;
            let mut kernel = match choice.plan.and_then(|plan| plan.kernel(true, vectors)) {
                None if cost.is_none_or(|cost| cost.steps > allowed) => return Ok(false),
                kernel => kernel,
            };
            let search = |harvest: &mut Harvest| match &mut kernel {
                Some(kernel) => {
                    kernel.start(&[]);
                    take_turns(&mut **kernel, cost, &mut self.general, &facts, meter, harvest)
                }
                None => run_general(&mut self.general, &facts, allowed as u64, meter, harvest),
            };
            match gap.reap(true, harvest, search)? {
                Ok(()) => gap.least = bound + 1,
                Err(Cut::Enough) => *bold = !*bold,
                Err(Cut::Paused) => return Ok(false),
                Err(cut) => return Err(cut),
            }
            break;
        }
        Ok(true)
    }
}
