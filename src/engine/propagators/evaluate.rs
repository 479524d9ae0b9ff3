//! A rule that can only be evaluated. It sleeps until the variable that blocked its evaluation is fixed, or is the last
//! one open. The reason for a failure is the values that were read.

use super::{Builder, Conflict, Event, Outcome, Past, Propagator, State, Status, Tier, Watch};
use crate::model::{Judge, Var, Verdict};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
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

#[derive(Clone)]
struct Evaluate {
    judge: Arc<dyn Judge>,
    /// The cell that holds the blocking variable, once there is one.
    blocker: usize,
}

impl Propagator for Evaluate {
    fn tier(&self) -> Tier {
        Tier::Last
    }

    fn watch(&self, watch: &mut Watch) {
        self.judge.scope().iter().for_each(|&var| watch(var, Event::Never));
    }

    fn propagate(&mut self, State { trail, store, awaited, .. }: &mut State) -> Outcome {
        let old = Var::try_from(store.cells()[self.blocker]).ok().filter(|&var| !store.is_fixed(var));
        let blocker = if let Some(var) = old {
            var
        } else {
            trail.work += EVALUATION_STEPS;
            match self.judge.judge(&|var| store.fixed(var)) {
                Verdict::Holds => return Ok(Status::Entailed),
                Verdict::Fails => return Err(Conflict),
                Verdict::Needs(var) => var,
            }
        };
        store.set_cell(self.blocker, blocker.into());
        // The search tends to fix early variables first, so the last open one stays open longest.
        let other = self.judge.scope().iter().copied().rfind(|&var| var != blocker && !store.is_fixed(var));
        if (old.is_none() || other.is_none()) && store.is_listed(blocker) && store.size(blocker) <= FILTERED_VALUES {
            let mut undecided = 0;
            store.retain(blocker, |store, value| {
                if undecided == UNDECIDED_VALUES {
                    return true;
                }
                trail.work += EVALUATION_STEPS;
                let verdict = self.judge.judge(&|var| if var == blocker { Some(value) } else { store.fixed(var) });
                undecided += u32::from(matches!(verdict, Verdict::Needs(_)));
                verdict != Verdict::Fails
            })?;
            if undecided == 0 {
                return Ok(Status::Entailed);
            }
        }
        awaited.extend(old.is_none().then_some(blocker).into_iter().chain(other));
        Ok(Status::Open)
    }

    fn steps(&self, _: usize) -> usize {
        16
    }

    fn blame(&self, past: &mut Past) {
        let (read, evaluations) = (RefCell::new(BTreeMap::new()), Cell::new(0));
        let verdict = |trial: Option<(Var, i64)>| {
            evaluations.set(evaluations.get() + 1);
            self.judge.judge(&|var| {
                let known = *read.borrow_mut().entry(var).or_insert_with(|| past.fixed(var));
                trial.filter(|it| it.0 == var).map(|it| it.1).or(known)
            })
        };
        let fails = match verdict(None) {
            Verdict::Needs(var) => {
                past.values(var).is_some_and(|all| all.iter().all(|&it| verdict(Some((var, it))) == Verdict::Fails))
            }
            verdict => verdict == Verdict::Fails,
        };
        past.steps += EVALUATION_STEPS * evaluations.get();
        if fails {
            read.into_inner().into_keys().for_each(|var| past.blame_domain(var));
        } else {
            past.blame_scope(self);
        }
    }
}
