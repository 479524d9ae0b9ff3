//! Counting the solutions of a model.

use super::checkpoint::Ledger;
use super::job::Job;
use super::pool::{Outlet, stream_in_order};
use super::{Checker, Checkpoint, Options};
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::capped;
use crate::engine::method::Goal;
use crate::engine::schedule::Scheduler;
use crate::model::{Lit, Role};
use crate::stop::Stopped;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// Told of each part that is finished. It breaks to end the count.
pub type Save<'a> = dyn FnMut(&Checkpoint) -> ControlFlow<()> + 'a;

/// Gives the count of one part.
type CountPart<'a> = dyn Fn(Job, &mut Scheduler) -> Result<BigUint, Halt> + Sync + 'a;

impl Job<'_> {
    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, scheduler: &mut Scheduler, limit: Option<u64>) -> Result<BigUint, Halt> {
        if self.options.shard.is_some() {
            return self.count_shard(scheduler, limit);
        }
        let progress = &self.options.progress;
        let mut watch = |scheduler: &mut Scheduler| {
            if let Some(headway) = self.report_headway(scheduler) {
                progress.set_solutions(scheduler.counted().to_u64().unwrap_or(u64::MAX));
                if headway.solutions >= 1.0 {
                    progress.set_estimate(headway.solutions);
                }
            }
            ControlFlow::Continue(())
        };
        scheduler.run(Goal::Count(limit), self.query(), &mut |_| ControlFlow::Continue(()), &mut watch)?;
        Ok(scheduler.counted())
    }

    fn count_shard(&self, scheduler: &Scheduler, limit: Option<u64>) -> Result<BigUint, Halt> {
        let mut ledger = Ledger::new(self.division()?.parts);
        self.report(&ledger);
        let count_part = |part: Job, scheduler: &mut Scheduler| Ok(scheduler.count(part.query(), limit)?);
        self.count_parts(scheduler, ledger.left.clone(), &count_part, &mut |count| {
            ledger.add(count);
            self.report(&ledger);
            let is_enough = limit.is_some_and(|limit| ledger.solutions >= limit.into());
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(capped(ledger.solutions, limit))
    }

    /// Counts the parts that the checkpoint lacks, and keeps it up to date. With a checker, it is shown every solution.
    pub fn count_resuming(
        &self,
        scheduler: &Scheduler,
        checker: Option<&Checker>,
        checkpoint: &mut Checkpoint,
        save: &mut Save,
    ) -> Result<BigUint, Halt> {
        if checkpoint.ledger.done == 0 {
            checkpoint.begin(self.division()?);
        }
        let variables = &scheduler.model().variables;
        let fits = |fact: &Lit| variables.get(fact.var as usize).is_some_and(|variable| variable.role == Role::Visible);
        if !checkpoint.ledger.left.iter().flatten().all(fits) {
            return Err(Diagnostic::error("cannot resume: the checkpoint is about unknowns that the spec lacks").into());
        }
        let count_part = |part: Job, scheduler: &mut Scheduler| match checker {
            Some(checker) => part.count_checked(scheduler, &mut checker.clone()),
            None => Ok(scheduler.count(part.query(), None)?),
        };
        self.report(&checkpoint.ledger);
        self.count_parts(scheduler, checkpoint.ledger.left.clone(), &count_part, &mut |count| {
            checkpoint.ledger.add(count);
            self.report(&checkpoint.ledger);
            save(checkpoint)
        })?;
        let Ledger { solutions, left, .. } = &checkpoint.ledger;
        if left.is_empty() { Ok(solutions.clone()) } else { Err(Stopped::Interrupted.into()) }
    }

    fn count_checked(&self, scheduler: &Scheduler, checker: &mut Checker) -> Result<BigUint, Halt> {
        let mut count = 0_u64;
        self.stream(scheduler, checker, None, &|_, _, _| Ok(true), &mut |_, _| {
            count += 1;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(count.into())
    }

    /// Counts the parts on all threads, and gives their counts to `take` in order.
    fn count_parts(
        &self,
        scheduler: &Scheduler,
        parts: VecDeque<Vec<Lit>>,
        count_part: &CountPart,
        take: &mut dyn FnMut(BigUint) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let (stop, mut outcome) = (self.stop.child(), Ok(ControlFlow::Continue(())));
        let options = Options { shard: None, ..self.options.of_one_thread() };
        let work = |scheduler: &mut Scheduler, part: Vec<Lit>, send: &mut Outlet<_>| {
            send(count_part(
                Job { facts: &[self.facts, &part].concat(), options: &options, stop: &stop, ..*self },
                scheduler,
            ))
        };
        stream_in_order(
            self.options.threads,
            parts.into_iter(),
            scheduler.forker(options.resources()),
            work,
            |count| {
                outcome = count.map(&mut *take);
                outcome.as_ref().unwrap_or(&ControlFlow::Break(())).map_break(|()| stop.raise(Stopped::Interrupted))
            },
        );
        outcome.map(drop)
    }

    fn report(&self, ledger: &Ledger) {
        let (progress, (done, parts)) = (&self.options.progress, ledger.parts_done());
        progress.set_share(done, parts);
        progress.set_solutions(ledger.solutions.to_u64().unwrap_or(u64::MAX));
        if done > 0 {
            progress.set_estimate(ledger.solutions.to_f64().unwrap_or(f64::INFINITY) * parts as f64 / done as f64);
        }
    }
}
