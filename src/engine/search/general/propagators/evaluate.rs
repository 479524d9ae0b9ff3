//! A rule that can only be evaluated. It sleeps until the variable that blocked its evaluation is fixed.

use super::{Builder, Conflict, Event, Outcome, Propagator, Scratch, Status, Store, Watch};
use crate::model::{Judge, Var, Verdict};
use std::sync::Arc;

const EVALUATION_STEPS: u64 = 256;
/// The blocking variable is filtered until this many of its values have left the rule undecided.
const UNDECIDED_VALUES: u32 = 8;
/// Larger domains are left to the search, which can be stopped between values.
const FILTERED_VALUES: u64 = 1 << 12;

pub fn post(judge: &Arc<dyn Judge>, builder: &mut Builder) {
    let blocker = builder.store.add_cells([u64::MAX]);
    builder.add(Evaluate { judge: judge.clone(), blocker });
}

struct Evaluate {
    judge: Arc<dyn Judge>,
    /// The cell that holds the blocking variable, once there is one.
    blocker: usize,
}

impl Propagator for Evaluate {
    fn watch(&self, watch: &mut Watch) {
        self.judge.scope().iter().for_each(|&var| watch(var, Event::Fixed));
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let old = Var::try_from(store.cells()[self.blocker]).ok().filter(|&var| !store.is_fixed(var));
        // The search tends to fix early variables first, so an open one is found sooner from the end.
        let is_last = |var| self.judge.scope().iter().rev().all(|&other| other == var || store.is_fixed(other));
        let blocker = match old {
            Some(var) if is_last(var) => var,
            Some(_) => return Ok(Status::Stable),
            None => {
                scratch.extra_steps += EVALUATION_STEPS;
                match self.judge.judge(&|var| store.fixed(var)) {
                    Verdict::Holds => return Ok(Status::Entailed),
                    Verdict::Fails => return Err(Conflict),
                    Verdict::Needs(var) => var,
                }
            }
        };
        store.set_cell(self.blocker, blocker.into());
        if !store.is_listed(blocker) || store.size(blocker) > FILTERED_VALUES {
            return Ok(Status::Stable);
        }
        let mut undecided = 0;
        store.retain(blocker, |store, value| {
            if undecided == UNDECIDED_VALUES {
                return true;
            }
            scratch.extra_steps += EVALUATION_STEPS;
            let verdict = self.judge.judge(&|var| if var == blocker { Some(value) } else { store.fixed(var) });
            undecided += u32::from(matches!(verdict, Verdict::Needs(_)));
            verdict != Verdict::Fails
        })?;
        Ok(if undecided == 0 { Status::Entailed } else { Status::Open })
    }

    fn steps(&self, _: usize) -> usize {
        64
    }
}
