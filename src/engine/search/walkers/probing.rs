//! Minimising by layers, which are asked whether any solution lies under some bound. They are planned afresh for each,
//! as a bound narrows domains.

use super::backtracking::halves;
use super::{LAYERS_RATE, pieces};
use crate::engine::search::general::Descent;
use crate::engine::search::prepared::LEAST_ORDERS;
use crate::engine::search::run::{Cut, Estimate, Harvest, Kernel, MILLISECOND, Meter};
use crate::engine::search::searcher::{Piece, Setting, Walker};
use crate::model::{Lit, Var};
use crate::stop::Stopped;

/// A bound under the best so far by more than 1 is tried only if that should take at most this many steps, or
/// `GROWTH` times the work so far.
const BOLD_STEPS: u64 = 4 * MILLISECOND;
const GROWTH: u64 = 2;
/// The low bounds that are considered for one question.
const BOLD_BOUNDS: usize = 4;
/// Where layers do not suit, they wait for so many times the work so far, or their last turn.
const WAIT: u64 = 4;

#[derive(Default)]
pub struct Probing {
    /// The values that the objective of a better solution may have.
    least: i64,
    greatest: i64,
    /// Low bounds are quick to refute, so they come first. What is found there is often the best, so the next bound is
    /// then just under it.
    is_bold: bool,
    question: Option<Question>,
    steps: u64,
    least_steps: u64,
}

struct Question {
    bound: i64,
    asked: Asked,
    expected: Estimate,
    steps: u64,
    /// The steps after which it is dropped.
    allowed: u64,
}

enum Asked {
    Layers(Box<dyn Kernel>),
    General(Box<Descent>),
}

impl Probing {
    fn facts(&self, on: Setting, objective: Var, bound: i64) -> Vec<Lit> {
        let floor = self.least.checked_sub(1).map(|below| !Lit::at_most(objective, below));
        on.task.facts.iter().copied().chain(floor).chain([Lit::at_most(objective, bound)]).collect()
    }

    /// Poses a question, or narrows the gap at once, or pauses for a long while. `false` if the gap is closed.
    fn ask(&mut self, on: Setting, objective: Var, meter: &mut Meter) -> Result<bool, Cut> {
        let mut general = on.prepared.general.clone();
        if !general.start(&self.facts(on, objective, self.greatest), meter)? {
            return Ok(false);
        }
        (self.least, self.greatest) = (general.store().min(objective), general.store().max(objective));
        let allowed = BOLD_STEPS.max(GROWTH * self.steps);
        let rises = std::iter::successors(Some(self.greatest.abs_diff(self.least) / 4), |rise| Some(rise / 2));
        let rises = rises.take_while(|&rise| self.is_bold && rise > 0).take(BOLD_BOUNDS);
        for bound in rises.map(|rise| self.least + rise as i64).chain([self.greatest]).collect::<Vec<_>>() {
            let facts = self.facts(on, objective, bound);
            if !general.start(&facts, meter)? {
                self.least = bound + 1;
                return Ok(true);
            }
            let choice = on.prepared.choose(&facts, 0, meter)?;
            let cost = choice.plan.as_ref().map(|plan| plan.estimate).or(choice.usual);
            let is_cheap = cost.is_some_and(|cost| cost.steps <= allowed as f64);
            if bound < self.greatest && !is_cheap {
                continue;
            }
            let (asked, allowed) = match choice.plan.and_then(|plan| plan.kernel(true, on.prepared.kernels.vectors)) {
                Some(mut kernel) => {
                    kernel.start(&[]);
                    (Asked::Layers(kernel), if bound < self.greatest { WAIT * allowed } else { u64::MAX })
                }
                None if is_cheap || on.task.is_part => {
                    let mut descent = Box::new(Descent::new(general));
                    descent.start(&facts, None, true);
                    (Asked::General(descent), if on.task.is_part { u64::MAX } else { allowed })
                }
                None => break,
            };
            self.question = Some(Question { bound, asked, expected: cost.unwrap_or_default(), steps: 0, allowed });
            return Ok(true);
        }
        Err(self.wait(meter))
    }

    fn wait(&mut self, meter: &Meter) -> Cut {
        (self.question, self.least_steps) = (None, WAIT.saturating_mul(meter.pause.max(self.steps + meter.steps)));
        Cut::Paused
    }

    fn close_gap(&mut self, on: Setting, objective: Var, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        (self.least, self.greatest) = (self.least.max(on.known.floor), self.greatest.min(on.known.ceiling()));
        while self.least <= self.greatest {
            meter.may_pause(harvest)?;
            let Some(question) = self.question.as_mut().filter(|it| (self.least..=self.greatest).contains(&it.bound))
            else {
                self.question = None;
                if !self.ask(on, objective, meter)? {
                    break;
                }
                continue;
            };
            let before = meter.steps;
            (harvest.found, harvest.limit) = (0, Some(1));
            let outcome = match &mut question.asked {
                Asked::Layers(kernel) => kernel.resume(meter, harvest),
                Asked::General(descent) => descent.resume(meter, harvest),
            };
            question.steps += meter.steps - before;
            match outcome {
                Ok(()) if question.bound == self.greatest => break,
                Ok(()) => self.least = question.bound + 1,
                Err(Cut::Enough) => {
                    meter.stop().check()?;
                    let better = harvest.latest().and_then(|values| values[objective as usize].checked_sub(1));
                    self.greatest = better.ok_or(Cut::Enough)?;
                    self.is_bold = !self.is_bold && !on.task.is_part;
                }
                Err(Cut::Paused) if question.steps > question.allowed => return Err(self.wait(meter)),
                Err(cut) => return Err(cut),
            }
            self.question = None;
        }
        Ok(())
    }
}

impl Walker for Probing {
    fn resume(&mut self, on: Setting, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let (objective, order_steps) = on.prepared.model.objective.zip(on.prepared.order_steps).ok_or(Cut::Unsuited)?;
        if on.task.is_new {
            let (least, greatest, is_bold) = (i64::MIN, i64::MAX, !on.task.is_part);
            let least_steps = if on.task.is_part { 0 } else { LEAST_ORDERS / 2 * order_steps };
            *self = Self { least, greatest, is_bold, question: None, steps: 0, least_steps };
        }
        if meter.pause < self.least_steps {
            return Err(Cut::Paused);
        }
        self.least_steps = 0;
        let outcome = self.close_gap(on, objective, meter, harvest);
        self.steps += meter.steps;
        outcome
    }

    fn least_steps(&self) -> u64 {
        self.least_steps
    }

    fn free(&mut self) {
        *self = Self::default();
    }

    fn rate(&self) -> u64 {
        LAYERS_RATE
    }

    fn estimate(&self, _: u128) -> Option<Estimate> {
        self.question.as_ref().map(|question| question.expected.after(question.steps))
    }

    fn floor(&self) -> i64 {
        self.least
    }

    fn split(&self, on: Setting, parts: usize, meter: &mut Meter) -> Result<Vec<Piece>, Stopped> {
        Ok(pieces(halves(on, parts, meter)?, |_| Self::default()))
    }
}
