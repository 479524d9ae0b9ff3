//! Questions for the engine about a candidate. Each has a budget, and may go unanswered.

use super::geometry::point_of_unknown;
use super::trial::{Candidate, Filling};
use crate::compile;
use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::engine::learn::{Answer, Oracle};
use crate::eval::Puzzle;
use crate::model::{Lit, Model};
use crate::setter::visible::visible_parts;
use crate::stop::Stopped;
use std::sync::Arc;

/// After so many rivals, or so many questions with no answer, every guess that is left is taken to be free.
const MOST_RIVALS: usize = 10;
const MOST_UNANSWERED: usize = 2;
/// How much longer a question may take if it is all that stands between a puzzle and its proof.
const LAST_EFFORT: u64 = 8;

/// Work is counted in units of about a microsecond, and never by the clock.
#[derive(Default)]
pub struct Meter(pub u64);

pub struct Engine {
    puzzle: Arc<Puzzle>,
    oracle: Oracle,
}

/// How far a puzzle is from having one solution.
#[derive(Clone, Default)]
pub struct Looseness {
    /// The unknowns that could take another value, when those before them in reading order have the solution's. It
    /// is about the logarithm of the number of solutions, and 0 only if there is just one.
    pub free: usize,
    /// Some other solutions, each close to the first.
    pub rivals: Vec<Filling>,
}

/// A rule that cannot be compiled under some clues only rules those clues out.
pub fn compiled(puzzle: &Arc<Puzzle>, options: &compile::Options) -> Result<Option<Model>, Stopped> {
    match compile::compile(puzzle, options) {
        Ok(compiled) => Ok(Some(compiled.model)),
        Err(Halt::Mistake(_)) => Ok(None),
        Err(Halt::Stopped(reason)) => Err(reason),
    }
}

impl Engine {
    pub fn new(candidate: &Candidate, meter: &mut Meter) -> Result<Option<Self>, Stopped> {
        let options = compile::Options { clues: &candidate.clues, has_budget: true, ..compile::Options::default() };
        compiled(&candidate.puzzle, &options)?.map(|model| Self::on(candidate, &Arc::new(model), meter)).transpose()
    }

    pub fn on(candidate: &Candidate, model: &Arc<Model>, meter: &mut Meter) -> Result<Self, Stopped> {
        let oracle = Oracle::new(model, &candidate.puzzle.stop)?;
        meter.0 += (200 + 10 * candidate.demands() + 3 * model.constraints.len() + oracle.size() / 3) as u64;
        Ok(Self { puzzle: candidate.puzzle.clone(), oracle })
    }

    /// Looks for a solution near these codes. `None` if the budget runs out.
    pub fn ask(
        &mut self,
        assume: &[Lit],
        near: &[i64],
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Option<Answer>, Stopped> {
        self.within(near, budget, meter, |oracle, query| {
            let mut own = Query { assume, ..*query };
            let answer = oracle.solve_within(&mut own);
            query.budget = own.budget;
            answer
        })
    }

    /// Looks for another solution than this.
    pub fn rival(&mut self, solution: &[i64], budget: u64, meter: &mut Meter) -> Result<Option<Answer>, Stopped> {
        let changes: Vec<Lit> = visible_parts(&self.puzzle).map(|it| !Lit::is(it, solution[it as usize])).collect();
        self.within(solution, budget, meter, |oracle, query| oracle.solve_within_with(query, &changes))
    }

    fn within(
        &mut self,
        near: &[i64],
        budget: u64,
        meter: &mut Meter,
        ask: impl FnOnce(&mut Oracle, &mut Query) -> Result<Answer, Stopped>,
    ) -> Result<Option<Answer>, Stopped> {
        let mut query = Query { assume: &[], budget: Some(budget), stop: &self.puzzle.stop };
        self.oracle.lean((0..).zip(near.iter().copied()), query.stop)?;
        let answer = ask(&mut self.oracle, &mut query);
        meter.0 += budget - query.budget.unwrap_or(0) + near.len() as u64 / 8;
        match answer {
            Err(Stopped::Budget) => Ok(None),
            answer => answer.map(Some),
        }
    }

    pub fn filling(&self, mut values: Vec<i64>) -> Filling {
        values.truncate(self.puzzle.unknowns.len());
        Filling { puzzle: self.puzzle.clone(), codes: values }
    }

    pub fn solution(&mut self, near: &[i64], budget: u64, meter: &mut Meter) -> Result<Option<Filling>, Stopped> {
        Ok(if let Some(Answer::Solution(values)) = self.ask(&[], near, budget, meter)? {
            Some(self.filling(values))
        } else {
            None
        })
    }

    /// `None` if more than `most` unknowns are free.
    pub fn looseness(
        &mut self,
        solution: &[i64],
        most: usize,
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Option<Looseness>, Stopped> {
        let mut facts: Vec<Lit> = visible_parts(&self.puzzle).map(|it| Lit::is(it, solution[it as usize])).collect();
        facts.sort_by_cached_key(|fact| point_of_unknown(&self.puzzle, fact.var));
        let mut guesses = self.oracle.guesses(Query { assume: &facts, budget: None, stop: &self.puzzle.stop })?;
        let mut found = Looseness::default();
        while found.free <= most
            && found.rivals.len() < MOST_RIVALS
            && found.free - found.rivals.len() < MOST_UNANSWERED
            && let Some(guess) = guesses.pop()
        {
            let effort = if found.free == 0 { LAST_EFFORT } else { 1 };
            match self.ask(&[&guesses[..], &[!guess]].concat(), solution, effort * budget, meter)? {
                Some(Answer::Core(_)) => continue,
                Some(Answer::Solution(values)) => found.rivals.push(self.filling(values)),
                None => {}
            }
            found.free += 1;
        }
        found.free += guesses.len();
        Ok((found.free <= most).then_some(found))
    }
}
