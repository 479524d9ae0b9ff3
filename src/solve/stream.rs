//! Listing the solutions of a model, in an order that does not depend on the number of threads.

use super::auto::{self, Goal, Start, Task, Turn};
use super::checker::Checker;
use super::division::Division;
use super::job::Job;
use super::pool::{Outlet, stream_in_order};
use super::portfolio::{Kind, Portfolio};
use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::model::{Lit, Role};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs on a worker for each checked solution. It says whether to keep the solution, and may append text for it.
pub type Prepare<'a> = dyn Fn(&mut Checker, &[i64], &mut String) -> Result<bool, Halt> + Sync + 'a;
/// Runs on the calling thread for each solution that was kept, with its text.
pub type Take<'a> = dyn FnMut(&[i64], &str) -> Result<ControlFlow<()>, Halt> + 'a;

/// An engine that lists this many solutions within its budgets is left to go on.
const FRUITFUL: usize = 512;
/// A turn that finds this many new solutions is worth following with a longer one.
const PROMISING: usize = 3;
/// The most codes that travel from a worker together.
const BATCH_CODES: usize = 8192;
/// A batch holds one solution for every so many that have been taken.
const TAKEN_PER_BATCHED: usize = 16;

/// The visible values of solutions.
type Seen = FxHashSet<Vec<i64>>;

/// The task of showing each solution to `visit` once, whichever engines take turns at it.
struct Visiting<'a> {
    facts: &'a [Lit],
    wanted: Option<u64>,
    stop: &'a Stop,
    visible: &'a [usize],
    /// What was listed before the task was divided.
    earlier: &'a Seen,
    /// What turns that may run out have listed.
    seen: Seen,
    visit: &'a mut dyn FnMut(&[i64]) -> ControlFlow<()>,
}

impl Task for Visiting<'_> {
    fn goal(&self) -> Goal {
        Goal::List(self.wanted)
    }

    fn facts(&self) -> &[Lit] {
        self.facts
    }

    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped> {
        let seen_before = self.seen.len();
        let (mut key, mut fruitful) = (vec![], false);
        let query = Query { assume: self.facts, budget, stop: self.stop };
        let outcome = portfolio.engine(kind, self.stop)?.list(query, &mut |values| {
            key.clear();
            key.extend(self.visible.iter().map(|&var| values[var]));
            if self.earlier.contains(&key) || self.seen.contains(&key) {
                return ControlFlow::Continue(());
            }
            (self.visit)(values)?;
            fruitful = budget.is_some() && self.seen.insert(key.clone()) && self.seen.len() >= FRUITFUL;
            if fruitful { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(match Turn::after(outcome) {
            _ if fruitful => Turn::Fruitful,
            Ok(Turn::Unfinished) if self.seen.len() >= seen_before + PROMISING => Turn::Promising,
            turn => turn?,
        })
    }
}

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
    wanted: Option<u64>,
    unknowns: usize,
    visible: Vec<usize>,
    prepare: &'a Prepare<'a>,
    /// Solutions taken so far. Batches grow with it, so that rare solutions are passed on at once.
    taken: AtomicUsize,
}

impl Job<'_> {
    /// Checks, prepares and takes each solution. `wanted` is how many the caller is likely to take.
    pub fn stream(
        &self,
        portfolio: &Portfolio,
        checker: &mut Checker,
        wanted: Option<u64>,
        prepare: &Prepare,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let (unknowns, roles) = (checker.unknowns(), &portfolio.model().variables);
        let visible = (0..unknowns).filter(|&var| roles[var].role == Role::Visible).collect();
        let stream = Stream { job: *self, wanted, unknowns, visible, prepare, taken: AtomicUsize::new(0) };
        let (mut text, mut outcome) = (String::new(), Ok(ControlFlow::Continue(())));
        let mut visit = |values: &[i64]| {
            text.clear();
            outcome = stream
                .keeps(checker, values, &mut text)
                .and_then(|kept| if kept { take(&values[..unknowns], &text) } else { Ok(ControlFlow::Continue(())) });
            *outcome.as_ref().unwrap_or(&ControlFlow::Break(()))
        };
        let nothing = Seen::default();
        let mut task = stream.task(self.facts, &nothing, self.stop, &mut visit);
        let rest = self.begin(&mut portfolio.fork(), &mut task)?;
        let seen = task.seen;
        match (outcome?, rest) {
            (ControlFlow::Continue(()), Some((division, start))) => {
                stream.in_parts(portfolio, checker, &division, start, &seen, take)
            }
            _ => Ok(()),
        }
    }
}

impl Stream<'_> {
    fn task<'a>(
        &'a self,
        facts: &'a [Lit],
        earlier: &'a Seen,
        stop: &'a Stop,
        visit: &'a mut dyn FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Visiting<'a> {
        Visiting { facts, wanted: self.wanted, stop, visible: &self.visible, earlier, seen: Seen::default(), visit }
    }

    fn keeps(&self, checker: &mut Checker, values: &[i64], text: &mut String) -> Result<bool, Halt> {
        checker.confirm(&values[..self.unknowns])?;
        (self.prepare)(checker, &values[..self.unknowns], text)
    }

    fn in_parts(
        &self,
        portfolio: &Portfolio,
        checker: &Checker,
        division: &Division,
        start: Start,
        earlier: &Seen,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let (stop, fork) = (self.job.stop.child(), portfolio.forker());
        let list_part = |checker: &mut Checker, part: &Vec<Lit>, send: &mut Outlet<Batch>| {
            let (mut batch, mut flow) = (Batch::default(), ControlFlow::Continue(()));
            let mut visit = |values: &[i64]| {
                flow = self.add(&mut batch, checker, values, send);
                flow
            };
            let facts = [self.job.facts, part].concat();
            let outcome = auto::finish(&mut fork(), &mut self.task(&facts, earlier, &stop, &mut visit), start);
            flow?;
            send(Batch { ending: Some(outcome.map_err(Halt::from)), ..batch })
        };
        let (mut outcome, mut done) = (Ok(ControlFlow::Continue(())), 0);
        let take_batch = |batch: Batch| {
            done += usize::from(matches!(batch.ending, Some(Ok(()))));
            self.job.options.progress.set_share(done, division.parts.len());
            outcome = self.unpack(batch, take);
            let flow = *outcome.as_ref().unwrap_or(&ControlFlow::Break(()));
            flow.map_break(|()| stop.raise(Stopped::Interrupted))
        };
        stream_in_order(self.job.options.threads, division.parts.iter(), || checker.clone(), list_part, take_batch);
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
