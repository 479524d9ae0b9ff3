//! Rounds of counted work, whatever is raced in them: methods on a model, or planners on a move puzzle.

use crate::engine::method::MILLISECOND;
use crate::engine::workers;
use crate::stop::{Stop, Stopped};
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// A round adds a quarter to the work so far, within these bounds.
const SHORTEST_ROUND: u64 = MILLISECOND / 5;
const LONGEST_ROUND: u64 = 250 * MILLISECOND;
/// Turns run side by side if that would save this much.
const WORTH_THREADS: u64 = MILLISECOND / 2;

/// One method's work.
#[derive(Default)]
pub struct Account {
    /// What it has been granted and not yet done, or a debt.
    pub credit: i64,
    pub spent: u64,
}

impl Account {
    pub fn owing(fee: u64) -> Self {
        Self { credit: -(fee as i64), spent: 0 }
    }

    pub fn affords(&self, turn: u64) -> bool {
        u64::try_from(self.credit).is_ok_and(|credit| credit >= turn.max(1))
    }

    pub fn charge(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
        self.credit = self.credit.saturating_sub_unsigned(work);
    }
}

/// A method's part of a round, beside the weights of the others. It is granted once for each thread.
pub struct Share {
    pub weight: f64,
    pub threads: usize,
}

/// Some methods that work on one task. They learn of each other's findings only between rounds.
pub trait Race {
    /// The work that has been granted.
    fn clock(&mut self) -> &mut u64;

    /// Those of the methods that are still in, in the order of their turns.
    fn accounts(&mut self) -> impl Iterator<Item = &mut Account>;

    /// Readies each method that can afford a turn, and says whether there is one.
    fn start_those_due(&mut self) -> bool;

    /// May give a method the first turn to itself, and says whether it did.
    fn open(&mut self, _until: u64) -> bool {
        false
    }

    /// One for each account.
    fn shares(&mut self, stop: &Stop) -> Result<Vec<Share>, Stopped>;

    /// Shares out work until a method is due. It fails with [`Stopped::Budget`] rather than let the clock pass `until`.
    fn grant_until_due(&mut self, until: u64, stop: &Stop) -> Result<(), Stopped> {
        stop.check()?;
        while !self.start_those_due() {
            let clock = *self.clock();
            if clock >= until {
                return Err(Stopped::Budget);
            }
            if let [alone] = &mut self.accounts().take(2).collect::<SmallVec<[_; 2]>>()[..] {
                alone.credit = alone.credit.max(0);
            }
            if self.open(until) {
                continue;
            }
            let (work, shares) =
                ((clock / 4).clamp(SHORTEST_ROUND, LONGEST_ROUND).min(until - clock), self.shares(stop)?);
            let all: f64 = shares.iter().map(|share| share.weight).sum();
            for (account, Share { weight, threads }) in self.accounts().zip(shares) {
                account.credit += (work as f64 * threads as f64 * weight / all).round() as i64;
            }
            *self.clock() += work;
        }
        Ok(())
    }
}

/// Runs the turns of a round, side by side if that is worth it, and gives `take` their results in order until it breaks.
pub fn take_turns<J: Send, R: Send, B>(
    threads: usize,
    jobs: SmallVec<[J; 4]>,
    budget: impl Fn(&J) -> u64,
    run: impl Fn(J) -> R + Sync,
    take: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let saving = jobs.iter().map(&budget).sum::<u64>() - jobs.iter().map(&budget).max().unwrap_or(0);
    if threads > 1 && saving >= WORTH_THREADS {
        workers::map(threads, jobs, run).into_iter().try_for_each(take)
    } else {
        jobs.into_iter().map(run).try_for_each(take)
    }
}
