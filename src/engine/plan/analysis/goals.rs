//! Listing the goal states, when they are few.

use super::Tokens;
use super::held::values_held;
use crate::diagnostic::Halt;
use crate::int_set::IntSet;
use crate::model::moves::{Conditions, MoveModel, Var};
use crate::stop::{Stop, Stopped};

/// The most goal states that are listed.
const GOALS: usize = 1 << 12;
/// The values tried before giving up. A question to the evaluator counts as [`QUESTION`] of them.
const TRIES: usize = 1 << 21;
const QUESTION: usize = 128;
/// The search recurses once for each variable.
const VARIABLES: usize = 1 << 10;

/// Goal states that keep the rules, among them all that can be reached. None if they are many or hard to find.
pub fn goal_states(model: &MoveModel, tokens: &Tokens, stop: &Stop) -> Result<Option<Vec<Vec<u64>>>, Stopped> {
    if model.variables.len() > VARIABLES {
        return Ok(None);
    }
    let mut choices = model.goal.conditions.clone();
    for (variable, values) in values_held(model).into_iter().flatten().enumerate() {
        choices.narrow(variable, &Vec::from_iter(values));
    }
    let mut order: Vec<Var> = (0..model.variables.len()).collect();
    order.sort_by_key(|&variable| choices.get(variable).map_or(usize::MAX, <[u64]>::len));
    let mut search = Search {
        model,
        tokens,
        stop,
        choices: &choices,
        terms: vec![vec![]; model.variables.len()],
        ranges: vec![],
        spare: tokens.pools.iter().map(|pool| pool.census.clone()).collect(),
        state: vec![0; order.len()],
        found: vec![],
        tries: 0,
    };
    for tally in model.goal.tallies.iter().chain(&model.rules.tallies) {
        let mut range = Range { least: 0, most: 0, totals: &tally.totals };
        for (variable, weights) in &tally.terms {
            let (least, most) =
                weights.iter().fold((i64::MAX, i64::MIN), |(a, b), &weight| (a.min(weight), b.max(weight)));
            (range.least, range.most) = (range.least + least, range.most + most);
            search.terms[*variable].push(Term { tally: search.ranges.len(), weights, least, most });
        }
        search.ranges.push(range);
    }
    if !search.ranges.iter().all(Range::is_open) {
        return Ok(Some(vec![]));
    }
    match search.extend(&order) {
        Ok(()) => Ok(Some(search.found)),
        Err(Halt::Stopped(Stopped::Budget) | Halt::Mistake(_)) => stop.check().map(|()| None),
        Err(Halt::Stopped(reason)) => Err(reason),
    }
}

/// The totals that a tally can still come to, and those that it should.
struct Range<'a> {
    least: i64,
    most: i64,
    totals: &'a IntSet,
}

impl Range<'_> {
    fn is_open(&self) -> bool {
        self.totals.runs().iter().any(|run| run.0 <= self.most && self.least <= run.1)
    }
}

#[derive(Clone, Copy)]
struct Term<'a> {
    tally: usize,
    weights: &'a [i64],
    least: i64,
    most: i64,
}

struct Search<'a> {
    model: &'a MoveModel,
    tokens: &'a Tokens,
    stop: &'a Stop,
    choices: &'a Conditions,
    /// By variable.
    terms: Vec<Vec<Term<'a>>>,
    ranges: Vec<Range<'a>>,
    /// The tokens of each pool that are not yet placed.
    spare: Vec<Vec<usize>>,
    state: Vec<u64>,
    found: Vec<Vec<u64>>,
    tries: usize,
}

impl Search<'_> {
    /// Tries the values of the variables that have none yet.
    fn extend(&mut self, open: &[Var]) -> Result<(), Halt> {
        let (model, Some((&variable, rest))) = (self.model, open.split_first()) else { return self.finish() };
        let pool = self.tokens.pools.iter().position(|pool| pool.contains(variable));
        for value in model.allowed(self.choices, variable) {
            self.tries += 1 + self.terms[variable].len() / 8;
            if self.tries > TRIES || self.found.len() > GOALS {
                return Err(Stopped::Budget.into());
            }
            if !model.rules.conditions.allows(variable, value)
                || pool.is_some_and(|pool| self.spare[pool][value as usize] == 0)
            {
                continue;
            }
            self.account(variable, value, pool, 1);
            if self.terms[variable].iter().all(|term| self.ranges[term.tally].is_open()) {
                self.state[variable] = value;
                self.extend(rest)?;
            }
            self.account(variable, value, pool, -1);
        }
        Ok(())
    }

    /// Counts a value in, with a `sign` of 1, or out again.
    fn account(&mut self, variable: Var, value: u64, pool: Option<usize>, sign: i64) {
        for term in &self.terms[variable] {
            let (range, weight) = (&mut self.ranges[term.tally], term.weights[value as usize]);
            range.least += sign * (weight - term.least);
            range.most += sign * (weight - term.most);
        }
        if let Some(pool) = pool {
            let spare = &mut self.spare[pool][value as usize];
            *spare = spare.wrapping_add_signed(-sign as isize);
        }
    }

    fn finish(&mut self) -> Result<(), Halt> {
        self.stop.check()?;
        let mut holds = true;
        for &test in self.model.rules.evaluated.iter().chain(&self.model.goal.evaluated) {
            self.tries += QUESTION;
            self.model.oracle.consult(&self.state, &mut |judge| {
                holds = holds && judge.holds(test)?;
                Ok(())
            })?;
        }
        self.found.extend(holds.then(|| self.state.clone()));
        Ok(())
    }
}
