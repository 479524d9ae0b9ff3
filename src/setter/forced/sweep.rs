//! Settles the candidates of small domains on one clause-learning core, so that each question helps the next.

use super::{Taken, Turn};
use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::engine::learn::{Answer, Oracle};
use crate::model::Lit;
use crate::setter::visible::visible_unknowns;
use crate::solve::Solver;
use crate::stop::Stopped;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

/// After this many candidates in a row have been ruled out, one proof is tried for all the rest.
const STREAK: u32 = 2;
/// The candidates that can be looked through in a unit of work.
const LOOKS_PER_UNIT: usize = 32;
/// How much of a start's record is left after each use, and the share of the work that the worse start keeps.
const MEMORY: f64 = 0.8;
const LEAST_SHARE: u64 = 8;

pub struct Sweep {
    oracle: Oracle,
    /// What holds of every solution.
    facts: Vec<Lit>,
    /// The candidates that are neither seen nor ruled out, by unknown.
    open: Vec<Lit>,
    streak: u32,
    /// By [`Start`].
    records: [Record; 2],
    random: Pcg64,
}

/// The values that a search tries first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    /// Open candidates, so that one solution settles many.
    Unseen,
    /// Those of the last search, so that a solution is soon found.
    Near,
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// Of late.
    settled: f64,
    spent: f64,
    spent_in_all: u64,
}

impl Sweep {
    /// `None` if there is no optimum, and so no solution.
    pub fn new(solver: &mut Solver) -> Result<Option<Self>, Halt> {
        let Some((oracle, facts)) = solver.oracle()? else { return Ok(None) };
        let listed = visible_unknowns(solver.puzzle()).flat_map(|unknown| {
            oracle.listed_values(unknown).into_iter().flatten().map(move |&code| Lit::is(unknown, code))
        });
        let (open, random) = (listed.collect(), Pcg64::seed_from_u64(0));
        Ok(Some(Self { oracle, facts, open, streak: 0, records: Default::default(), random }))
    }

    /// Whether the unknown's candidates are its business.
    pub fn covers(&self, unknown: u32) -> bool {
        self.oracle.listed_values(unknown).is_some()
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    pub fn resume(&mut self, solver: &mut Solver, taken: &mut Taken, budget: u64) -> Result<Turn, Halt> {
        let stop = solver.puzzle().stop.clone();
        self.open.retain(|&candidate| !taken.has(candidate));
        let (mut query, at_first) = (Query { assume: &[], budget: Some(budget), stop: &stop }, self.open.len());
        loop {
            match self.ask(solver, taken, &mut query) {
                Ok(false) => {}
                Ok(true) => return Ok(Turn::Finished),
                Err(Halt::Stopped(Stopped::Budget)) => return Ok(Turn::Settled(at_first - self.open.len())),
                Err(halt) => return Err(halt),
            }
        }
    }

    /// Asks one question, and says whether all is settled.
    fn ask(&mut self, solver: &mut Solver, taken: &mut Taken, query: &mut Query) -> Result<bool, Halt> {
        // The hardest goes first, as its solution settles easy ones on the way.
        let hardest = self.oracle.most_contested(&mut self.open, query.stop)?.filter(|_| taken.is_solvable);
        if taken.is_solvable && hardest.is_none() {
            return Ok(true);
        }
        let (target, start) = (hardest.filter(|_| self.streak < STREAK), self.start());
        if target.is_some() && start == Start::Unseen {
            let unseen = self.open.chunk_by(|a, b| a.var == b.var).filter_map(|own| own.choose(&mut self.random));
            self.oracle.lean(unseen.map(|candidate| (candidate.var, candidate.value)), query.stop)?;
        }
        let assume: Vec<Lit> = self.facts.iter().copied().chain(target).collect();
        let (mut attempt, (open, budget)) = (Query { assume: &assume, ..*query }, (self.open.len(), query.budget));
        attempt.charge((open / LOOKS_PER_UNIT) as u64);
        let answer = match (target, hardest) {
            (None, Some(_)) => self.oracle.solve_within_with(&mut attempt, &self.open),
            _ => self.oracle.solve_within(&mut attempt),
        };
        query.budget = attempt.budget;
        match (answer?, target) {
            (Answer::Core(_), None) => return Ok(true),
            (Answer::Core(_), Some(target)) => {
                self.open.retain(|&candidate| candidate != target);
                self.streak += 1;
            }
            (Answer::Solution(values), _) => {
                taken.confirm_and_note(solver, &values[..taken.codes.len()])?;
                self.open.retain(|candidate| !candidate.holds(&values));
                self.streak = 0;
                let spent = budget.zip(query.budget).map_or(0, |(before, after)| before - after);
                target.inspect(|_| self.records[start as usize].add(open - self.open.len(), spent));
            }
        }
        Ok(false)
    }

    /// The one that has lately settled more for its work, unless the other is owed a try.
    fn start(&self) -> Start {
        let [unseen, near] = self.records;
        let is_owed = |one: Record, other: Record| LEAST_SHARE * one.spent_in_all < other.spent_in_all;
        let is_better = unseen.settled * near.spent >= near.settled * unseen.spent;
        if is_owed(unseen, near) || is_better && !is_owed(near, unseen) { Start::Unseen } else { Start::Near }
    }
}

impl Record {
    fn add(&mut self, settled: usize, spent: u64) {
        self.settled = MEMORY * self.settled + settled as f64;
        self.spent = MEMORY * self.spent + spent as f64;
        self.spent_in_all += spent;
    }
}
