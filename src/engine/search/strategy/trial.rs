//! A short run of the usual method, which is all that most calls need.

use super::{Strategy, turns};
use crate::engine::search::run::{Cut, Harvest, Meter};
use crate::model::{Lit, Role};
use std::ops::ControlFlow;

/// A trial of a listing ends once it has shown this many solutions.
const SHOWN_SOLUTIONS: usize = 32;

/// The visible values of the solutions that a trial showed, ascending. Another method must not show them again.
#[derive(Default)]
pub struct Shown(Vec<Vec<i64>>);

impl Shown {
    pub fn skip_in(
        &self,
        harvest: &mut Harvest,
        search: impl FnOnce(&mut Harvest) -> Result<(), Cut>,
    ) -> Result<(), Cut> {
        let Some(visible) = self.0.first().map(Vec::len) else { return search(harvest) };
        search(&mut Harvest::listing(&mut |values: &[i64]| {
            let is_new = self.0.binary_search_by(|shown| shown[..].cmp(&values[..visible])).is_err();
            if is_new && harvest.take(values).is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }))
    }
}

impl Strategy {
    /// `None` if it reached the end of the search. Otherwise a count is left as it was.
    pub(super) fn try_usual(
        &mut self,
        facts: &[Lit],
        meter: &mut Meter,
        harvest: &mut Harvest,
    ) -> Result<Option<Shown>, Cut> {
        if harvest.only_counts() {
            let outcome = self.run_trial(facts, meter, harvest);
            if outcome != Err(Cut::Paused) {
                return outcome.map(|()| None);
            }
            harvest.found = 0;
            return Ok(Some(Shown::default()));
        }
        let visible = self.shared.model.variables.iter().rposition(|variable| variable.role == Role::Visible);
        let (mut shown, mut taken) = (vec![], Ok(()));
        let mut note = |values: &[i64]| {
            shown.push(values[..visible.map_or(0, |last| last + 1)].to_vec());
            taken = harvest.take(values);
            if taken.is_ok() && shown.len() < SHOWN_SOLUTIONS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let outcome = self.run_trial(facts, meter, &mut Harvest::remembering(&mut note));
        taken?;
        shown.sort_unstable();
        match outcome {
            Err(Cut::Paused | Cut::Enough) => Ok(Some(Shown(shown))),
            outcome => outcome.map(|()| None),
        }
    }

    fn run_trial(&mut self, facts: &[Lit], meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut> {
        let trial = self.shared.trial.unwrap_or(u64::MAX);
        let Some(kernel) = &mut self.options else {
            return turns::run_general(&mut self.general, facts, trial, meter, harvest);
        };
        kernel.start(facts);
        meter.pause_after(trial);
        kernel.resume(meter, harvest)
    }
}
