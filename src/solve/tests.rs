//! Jobs on random models, against brute force.

use super::checkpoint::Ledger;
use super::job::Job;
use super::{Checkpoint, EngineChoice, Options, Shard};
use crate::engine::lineup::Lineup;
use crate::engine::schedule::Scheduler;
use crate::model::{Constraint, IntSet, Judge, Lit, Mode, Model, Origin, Role, Shape, Var, Verdict};
use crate::stop::{Stop, Stopped};
use crate::testing::models::{Case, for_cases};
use num_bigint::BigUint;
use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

fn on<T>(case: &Case, options: &Options, ask: impl FnOnce(Job, &mut Scheduler) -> T) -> T {
    on_model(&case.model, options, &Stop::default(), ask)
}

fn on_model<T>(model: &Arc<Model>, options: &Options, stop: &Stop, ask: impl FnOnce(Job, &mut Scheduler) -> T) -> T {
    let Lineup { mut scheduler, splitter } = Lineup::new(model, options.engine);
    scheduler.resources = options.resources();
    ask(Job { facts: &[], options, splitter: &splitter, stop }, &mut scheduler)
}

fn agree<T: PartialEq + std::fmt::Debug>(found: &T, right: &T) -> Result<(), String> {
    if found == right { Ok(()) } else { Err(format!("found {found:?}, not {right:?}")) }
}

#[test]
fn the_counts_of_shards_add_up() {
    for_cases(46, |case| {
        let engine = [EngineChoice::Auto, EngineChoice::Search, EngineChoice::Learn][case.seed as usize % 3];
        let count = |index| {
            let options = Options { engine, threads: 2, shard: Some(Shard { index, of: 3 }), ..Options::default() };
            on(case, &options, |job, scheduler| job.count(scheduler, None).unwrap())
        };
        agree(&(1..=3).map(count).sum::<BigUint>(), &case.visible_solutions(&[]).len().into())
    });
}

#[test]
fn a_count_that_is_broken_off_resumes_from_its_checkpoint() {
    for_cases(23, |case| {
        let mut saved = Checkpoint::new("f", Shard::WHOLE).to_string();
        loop {
            let mut checkpoint = Checkpoint::parse(saved.as_bytes())?;
            let save = &mut |state: &Checkpoint| {
                saved = state.to_string();
                let (done, parts) = state.parts_done();
                if done.is_multiple_of(parts / 3 + 1) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if let Ok(count) = on(case, &Options::default(), |job, scheduler| {
                job.count_resuming(scheduler, None, &mut checkpoint, save)
            }) {
                return agree(&count, &case.visible_solutions(&[]).len().into());
            }
        }
    });
}

#[test]
fn a_checkpoint_about_other_unknowns_is_refused() {
    for_cases(1, |case| {
        let mut checkpoint = Checkpoint::new("f", Shard::WHOLE);
        checkpoint.ledger =
            Ledger { done: 1, ..Ledger::new(vec![vec![Lit::is(case.model.variables.len() as u32, 0)]]) };
        let resumed = on(case, &Options::default(), |job, scheduler| {
            job.count_resuming(scheduler, None, &mut checkpoint, &mut |_| ControlFlow::Continue(()))
        });
        agree(&format!("{resumed:?}").contains("cannot resume"), &true)
    });
}

#[test]
fn minimizing_finds_one_best_solution_on_any_number_of_threads() {
    for_cases(100, |case| {
        let Some(objective) = case.model.objective else { return Ok(()) };
        let best = |threads| {
            let options = Options { threads, ..Options::default() };
            let (bounds, outcome) = on(case, &options, |job, scheduler| job.minimize(scheduler, objective, &|_| {}));
            outcome.unwrap();
            bounds.incumbent.map(|values| (values[objective as usize], case.visible(&values)))
        };
        agree(&best(1).map(|best| best.0), &case.solutions.iter().map(|values| values[objective as usize]).min())?;
        agree(&best(3), &best(1))
    });
}

/// A rule on one variable, whose evaluation takes until the job is stopped.
struct Endless(Stop);

impl Judge for Endless {
    fn scope(&self) -> &[Var] {
        &[0]
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        value(0).map_or(Verdict::Needs(0), |_| {
            self.0.raise(Stopped::Timeout);
            Verdict::Holds
        })
    }
}

#[test]
fn a_choice_whose_evaluation_was_stopped_is_not_the_best_so_far() {
    for engine in [EngineChoice::Search, EngineChoice::Learn, EngineChoice::Naive] {
        let (mut model, stop) = (Model::default(), Stop::default());
        model.objective = Some(model.add_variable(IntSet::range(0, 1_000_000), Role::Visible));
        let shape = Shape::Evaluate(Arc::new(Endless(stop.clone())));
        model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
        let options = Options { engine, ..Options::default() };
        let (bounds, outcome) =
            on_model(&Arc::new(model), &options, &stop, |job, scheduler| job.minimize(scheduler, 0, &|_| {}));
        assert_eq!((outcome, bounds.incumbent, bounds.floor), (Err(Stopped::Timeout), None, 0), "{engine:?}");
    }
}

/// A rule that always holds, and stops the job when it has been judged on a value of its variable so many times.
struct Fuse([Var; 1], AtomicU32, Stop);

impl Judge for Fuse {
    fn scope(&self) -> &[Var] {
        &self.0
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        value(self.0[0]).map_or(Verdict::Needs(self.0[0]), |_| {
            if self.1.fetch_sub(1, Ordering::Relaxed) == 1 {
                self.2.raise(Stopped::Timeout);
            }
            Verdict::Holds
        })
    }
}

#[test]
fn wherever_minimizing_is_stopped_the_best_lies_between_its_bounds() {
    let stops = Cell::new(0);
    for_cases(200, |case| {
        let Some(objective) = case.model.objective else { return Ok(()) };
        let Some(best) = case.solutions.iter().map(|values| values[objective as usize]).min() else { return Ok(()) };
        let engine = [EngineChoice::Auto, EngineChoice::Search, EngineChoice::Learn][case.seed as usize % 3];
        for length in [1, 2, 3, 5, 9] {
            let (mut model, stop) = (Model::clone(&case.model), Stop::default());
            let shape = Shape::Evaluate(Arc::new(Fuse([0], length.into(), stop.clone())));
            model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(0) });
            let options = Options { engine, threads: 2, ..Options::default() };
            let (bounds, outcome) =
                on_model(&Arc::new(model), &options, &stop, |job, it| job.minimize(it, objective, &|_| {}));
            stops.set(stops.get() + usize::from(outcome.is_err()));
            let ceiling = bounds.incumbent.map_or(i64::MAX, |values| values[objective as usize]);
            if !(bounds.floor..=ceiling).contains(&best) || outcome.is_ok() && bounds.floor != ceiling {
                return Err(format!("{outcome:?} with the bounds {}..{ceiling}, and the best is {best}", bounds.floor));
            }
        }
        Ok(())
    });
    assert!(stops.get() > 0);
}
