//! The `learn` engine: clause learning, on a model's clauses and a propagator for each rule that they cannot say.

mod listing;
mod oracle;
mod raising;
mod session;
mod tariff;
#[cfg(test)]
mod tests;

pub use oracle::{Answer, Oracle, Preference};
pub use raising::Raising;

use super::Query;
use super::method::{Figure, Goal, MILLISECOND, Method, Prospect, Status, Turn};
use crate::cnf::Integer;
use crate::model::{IntSet, Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use listing::Listing;
use num_bigint::BigUint;
use session::{Encoding, Session};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

/// Each turn begins with a restart, so turns are made longer until they have this many conflicts.
const CONFLICTS_IN_A_TURN: u64 = 100;

/// With more work than this for each conflict or solution, the encoding is too heavy for learning to be of much use.
const SLUGGISH_PACE: u64 = MILLISECOND / 5;

/// A model, which is encoded by the first method to need it.
pub struct Source {
    model: Arc<Model>,
    encoding: OnceLock<Arc<Encoding>>,
}

impl Source {
    pub fn new(model: &Arc<Model>) -> Arc<Self> {
        Arc::new(Self { model: model.clone(), encoding: OnceLock::new() })
    }

    fn oracle(&self, stop: &Stop) -> Result<Oracle, Stopped> {
        let encoding = self.encoding.get().cloned().map_or_else(|| Encoding::new(&self.model, stop), Ok)?;
        Ok(Oracle { session: Session::new(self.encoding.get_or_init(|| encoding).clone()) })
    }

    /// Further facts about visible variables that divide the solutions into about so many disjoint parts.
    pub fn split(&self, facts: &[Lit], parts: usize, stop: &Stop) -> Result<Vec<Vec<Lit>>, Stopped> {
        let domains = self.oracle(stop)?.probe(Query { assume: facts, budget: None, stop })?;
        Ok(domains.map_or_else(|| vec![vec![]], |domains| self.model.divide(&domains, parts)))
    }

    /// The visible variables that no constraint mentions, with the values that the assumptions leave them.
    fn free_variables(&self, assume: &[Lit]) -> Vec<(Var, IntSet)> {
        let variables = self.model.variables.iter();
        let mut free: Vec<Option<IntSet>> =
            variables.map(|variable| (variable.role == Role::Visible).then(|| variable.domain.clone())).collect();
        let mut left = free.iter().flatten().count();
        for constraint in &self.model.constraints {
            if left == 0 {
                break;
            }
            left -= constraint.scope().into_iter().filter_map(|var| free[var as usize].take()).count();
        }
        for lit in assume {
            if let Some(domain) = &mut free[lit.var as usize] {
                *domain = domain.intersection(&lit.values());
            }
        }
        (0..).zip(free).filter_map(|(var, domain)| Some((var, domain?))).collect()
    }
}

pub struct Learn {
    source: Arc<Source>,
    /// Made at the first turn. What it learns is kept from task to task.
    oracle: Option<Oracle>,
    /// By variable, whether the scheduler has been told its only value.
    is_reported: Vec<bool>,
    /// About what one descent costs.
    shortest_turn: u64,
    task: Task,
}

#[derive(Default)]
struct Task {
    goal: Goal,
    facts: Vec<Lit>,
    listing: Option<Listing>,
    /// The solutions that each one found stands for.
    copies: BigUint,
    found: u64,
    /// The objective of the best solution that it has seen or been shown.
    best: Option<i64>,
    least_turn: u64,
    /// The work and the conflicts of its turns.
    spent: u64,
    conflicts: u64,
}

impl Learn {
    pub fn new(source: &Arc<Source>, encoding_cost: u64) -> Self {
        let shortest_turn = MILLISECOND / 5 + encoding_cost / 2;
        Self { source: source.clone(), oracle: None, is_reported: vec![], shortest_turn, task: Task::default() }
    }

    fn report_fixed(&mut self, turn: &mut Turn) -> Result<(), Stopped> {
        let Some(Oracle { session }) = &mut self.oracle else { return Ok(()) };
        let (encoding, core) = (session.encoding.clone(), session.core(turn.stop)?);
        self.is_reported.resize(encoding.integers().len(), false);
        for ((var, integer), is_reported) in (0..).zip(encoding.integers()).zip(&mut self.is_reported) {
            if !*is_reported && let Some(value) = integer.read(|bit| core.is_fact(bit)) {
                *is_reported = true;
                turn.report.fixed.extend((encoding.model.domain(var).len() > 1).then(|| Lit::is(var, value)));
            }
        }
        Ok(())
    }
}

impl Task {
    fn list(
        &mut self,
        source: &Source,
        oracle: &mut Oracle,
        query: &mut Query,
        turn: &mut Turn,
    ) -> Result<bool, Stopped> {
        let is_counting = matches!(self.goal, Goal::Count(_));
        if self.listing.is_none() {
            let free = if is_counting { source.free_variables(&self.facts) } else { vec![] };
            self.copies = super::product(&free.iter().map(|it| it.1.exact_len()).collect::<Vec<_>>(), query.stop)?;
            let fixed = free.iter().map(|(var, domain)| Lit::is(*var, domain.min()));
            self.listing =
                Some(Listing::new(&mut oracle.session, &self.facts.iter().copied().chain(fixed).collect::<Vec<_>>()));
        }
        let Self { listing: Some(listing), found, copies, goal, .. } = self else { return Ok(false) };
        let is_enough = |found: u64| matches!(*goal, Goal::Count(Some(limit)) if &*copies * found >= limit.into());
        let is_complete = listing.resume(&mut oracle.session, query, &mut |values| {
            *found += 1;
            if !is_counting {
                turn.offer(&values());
            }
            if turn.report.solutions.is_full() || is_enough(*found) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(is_complete || is_enough(*found))
    }

    /// Asks for ever greater improvements while they come, and halves the step when one does not.
    fn minimize(
        &mut self,
        objective: Var,
        oracle: &mut Oracle,
        query: &mut Query,
        turn: &mut Turn,
    ) -> Result<bool, Stopped> {
        if let Some((cost, values)) = turn.known.best.as_ref().filter(|it| self.best.is_none_or(|best| it.0 < best)) {
            let encoding = &oracle.session.encoding;
            let has_bits = |at: usize| !matches!(encoding.integers()[at], Integer::View);
            let unknowns =
                (0..values.len()).filter(|&at| encoding.model.variables[at].role != Role::Helper && has_bits(at));
            let mut near = Preference::of(unknowns.map(|at| Lit::is(at as Var, values[at])));
            oracle.prefer(&mut near, query.stop)?;
            self.best = Some(*cost);
        }
        let (mut floor, mut step) = (i128::from(turn.known.floor), 1);
        loop {
            let above = self.best.map_or(i128::from(i64::MAX) + 1, i128::from);
            if above <= floor {
                return Ok(true);
            }
            step = step.min((above - floor + 1) / 2);
            let target = (above - step) as i64;
            let assume = [&self.facts[..], &[Lit::at_most(objective, target)]].concat();
            let mut attempt = Query { assume: &assume, ..*query };
            let answer = oracle.solve_within(&mut attempt);
            query.budget = attempt.budget;
            match answer? {
                Answer::Solution(values) => {
                    turn.offer(&values);
                    step = if self.best.is_some() { 2 * step + 1 } else { 1 };
                    self.best = Some(values[objective as usize]);
                }
                Answer::Core(_) => (floor, turn.report.floor) = (i128::from(target) + 1, target.saturating_add(1)),
            }
        }
    }
}

impl Method for Learn {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        if let (Some(listing), Some(oracle)) = (self.task.listing.take(), &mut self.oracle) {
            listing.end(&mut oracle.session);
        }
        self.is_reported.clear();
        self.task = Task { goal, facts: facts.to_vec(), least_turn: self.shortest_turn, ..Task::default() };
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let oracle = match &mut self.oracle {
            Some(oracle) => oracle,
            empty => empty.insert(self.source.oracle(turn.stop)?),
        };
        let (task, conflicts) = (&mut self.task, |oracle: &Oracle| oracle.session.counts()[0]);
        let (before, mut query) =
            (conflicts(oracle), Query { assume: &[], budget: Some(turn.budget), stop: turn.stop });
        let outcome = match self.source.model.objective.filter(|_| task.goal == Goal::Minimize) {
            Some(objective) => task.minimize(objective, oracle, &mut query, turn),
            None => task.list(&self.source, oracle, &mut query, turn),
        };
        turn.report.spent = turn.budget - query.budget.unwrap_or(0);
        task.spent += turn.report.spent;
        task.conflicts += conflicts(oracle) - before;
        match outcome {
            Ok(true) => Ok(Status::Finished),
            Ok(false) => Ok(Status::Unfinished),
            Err(Stopped::Budget) => {
                let is_short = conflicts(oracle) - before < CONFLICTS_IN_A_TURN;
                task.least_turn =
                    if is_short { turn.budget.saturating_mul(2) } else { task.least_turn.min(turn.budget) };
                self.report_fixed(turn).map(|()| Status::Unfinished)
            }
            Err(reason) => Err(reason),
        }
    }

    fn count(&self) -> BigUint {
        &self.task.copies * self.task.found
    }

    fn least_turn(&self) -> u64 {
        self.task.least_turn
    }

    fn prospect(&self) -> Prospect {
        let Task { spent, conflicts, found, .. } = self.task;
        // A relaxation prunes with few conflicts.
        let is_relaxed = self.oracle.as_ref().is_some_and(|oracle| oracle.session.surrogates > 1);
        let is_slow = spent > SLUGGISH_PACE * (CONFLICTS_IN_A_TURN + conflicts + found);
        if is_slow && !is_relaxed { Prospect::Sluggish } else { Prospect::Unknown }
    }

    fn figures(&self) -> Vec<Figure> {
        self.oracle.iter().flat_map(Oracle::figures).collect()
    }
}
