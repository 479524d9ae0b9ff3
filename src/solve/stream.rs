//! Listing the solutions of a model, in an order that does not depend on the number of threads.

use super::checker::Checker;
use super::job::Job;
use super::pool::{Outlet, stream_in_order};
use crate::diagnostic::Halt;
use crate::engine::method::Goal;
use crate::engine::schedule::Scheduler;
use crate::engine::{Query, Visitor};
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs on a worker for each checked solution. It says whether to keep the solution, and may append text for it.
pub type Prepare<'a> = dyn Fn(&mut Checker, &[i64], &mut String) -> Result<bool, Halt> + Sync + 'a;
/// Runs on the calling thread for each solution that was kept, with its text.
pub type Take<'a> = dyn FnMut(&[i64], &str) -> Result<ControlFlow<()>, Halt> + 'a;

/// The most codes that travel from a worker together.
const BATCH_CODES: usize = 8192;
/// A batch holds one solution for every so many that have been taken.
const TAKEN_PER_BATCHED: usize = 16;

/// Solutions on their way from a worker.
#[derive(Default)]
struct Batch {
    codes: Vec<i64>,
    text: String,
    /// Where each solution's text ends.
    ends: Vec<usize>,
    /// How the part ended, if this is its last batch.
    ending: Option<Result<(), Halt>>,
}

/// What one call of [`Job::stream`] shares with its workers.
struct Stream<'a> {
    job: Job<'a>,
    unknowns: usize,
    prepare: &'a Prepare<'a>,
    /// Solutions taken so far. Batches grow with it, so that rare solutions are passed on at once.
    taken: AtomicUsize,
}

impl Job<'_> {
    /// Checks, prepares and takes each solution. `wanted` is how many the caller is likely to take.
    pub fn stream(
        &self,
        scheduler: &Scheduler,
        checker: &mut Checker,
        wanted: Option<u64>,
        prepare: &Prepare,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let unknowns = checker.unknowns();
        let stream = Stream { job: *self, unknowns, prepare, taken: AtomicUsize::new(0) };
        if self.options.shard.is_some() {
            let fork = scheduler.forker(self.options.of_one_thread().resources());
            let list = |part: Vec<Lit>, stop: &Stop, visit: &mut Visitor| {
                fork().list(Query { assume: &[self.facts, &part].concat(), budget: None, stop }, wanted, visit)
            };
            return stream.in_parts(self.division()?.parts, list, checker, take);
        }
        let (mut text, mut outcome) = (String::new(), Ok(ControlFlow::Continue(())));
        let mut visit = |values: &[i64]| {
            text.clear();
            outcome = stream
                .keeps(checker, values, &mut text)
                .and_then(|kept| if kept { take(&values[..unknowns], &text) } else { Ok(ControlFlow::Continue(())) });
            *outcome.as_ref().unwrap_or(&ControlFlow::Break(()))
        };
        let mut rest = None;
        scheduler.fork().run(Goal::List(wanted), self.query(), &mut visit, &mut |scheduler| {
            self.report_headway(scheduler);
            rest = scheduler.hand_over();
            if rest.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let (ControlFlow::Continue(()), Some((handover, parts))) = (outcome?, rest) else { return Ok(()) };
        stream.in_parts(parts, |part, stop, visit| handover.list(part, stop, visit), checker, take)
    }
}

impl Stream<'_> {
    fn keeps(&self, checker: &mut Checker, values: &[i64], text: &mut String) -> Result<bool, Halt> {
        checker.confirm(&values[..self.unknowns])?;
        (self.prepare)(checker, &values[..self.unknowns], text)
    }

    fn in_parts<Part: Send>(
        &self,
        parts: Vec<Part>,
        list: impl Fn(Part, &Stop, &mut Visitor) -> Result<(), Stopped> + Sync,
        checker: &Checker,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let (stop, all) = (self.job.stop.child(), parts.len());
        let list_part = |checker: &mut Checker, part: Part, send: &mut Outlet<Batch>| {
            let (mut batch, mut flow) = (Batch::default(), ControlFlow::Continue(()));
            let mut visit = |values: &[i64]| {
                flow = self.add(&mut batch, checker, values, send);
                flow
            };
            let outcome = list(part, &stop, &mut visit);
            flow?;
            send(Batch { ending: Some(outcome.map_err(Halt::from)), ..batch })
        };
        let (mut outcome, mut done) = (Ok(ControlFlow::Continue(())), 0);
        let take_batch = |batch: Batch| {
            done += usize::from(matches!(batch.ending, Some(Ok(()))));
            self.job.options.progress.set_share(done, all);
            outcome = self.unpack(batch, take);
            let flow = *outcome.as_ref().unwrap_or(&ControlFlow::Break(()));
            flow.map_break(|()| stop.raise(Stopped::Interrupted))
        };
        stream_in_order(self.job.options.threads, parts.into_iter(), || checker.clone(), list_part, take_batch);
        outcome.map(|_| ())
    }

    fn add(
        &self,
        batch: &mut Batch,
        checker: &mut Checker,
        values: &[i64],
        send: &mut Outlet<Batch>,
    ) -> ControlFlow<()> {
        match self.keeps(checker, values, &mut batch.text) {
            Ok(false) => ControlFlow::Continue(()),
            Ok(true) => {
                batch.codes.extend_from_slice(&values[..self.unknowns]);
                batch.ends.push(batch.text.len());
                let full = batch.codes.len() >= BATCH_CODES
                    || batch.ends.len() > self.taken.load(Ordering::Relaxed) / TAKEN_PER_BATCHED;
                if full { send(std::mem::take(batch)) } else { ControlFlow::Continue(()) }
            }
            Err(halt) => {
                send(Batch { ending: Some(Err(halt)), ..std::mem::take(batch) })?;
                ControlFlow::Break(())
            }
        }
    }

    fn unpack(&self, batch: Batch, take: &mut Take) -> Result<ControlFlow<()>, Halt> {
        self.taken.fetch_add(batch.ends.len(), Ordering::Relaxed);
        let mut start = 0;
        for (place, &end) in batch.ends.iter().enumerate() {
            if take(&batch.codes[place * self.unknowns..][..self.unknowns], &batch.text[start..end])?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            start = end;
        }
        batch.ending.unwrap_or(Ok(())).map(ControlFlow::Continue)
    }
}
