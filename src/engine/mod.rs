//! The engines, which find the solutions of a model. They know no syntax and no puzzle.

mod core;
#[cfg(test)]
mod corner_cases;
pub mod count;
#[cfg(test)]
mod harness;
pub mod learn;
pub mod naive;
pub mod plan;
mod propagators;
mod relaxation;
pub mod search;
pub mod workers;

use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// What one call of an engine is asked about.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// Facts that hold for this call only: clues, a part of the search, a bound on the objective.
    pub assume: &'a [Lit],
    /// The work allowed before the call ends with [`Stopped::Budget`]. A unit takes about a microsecond, but is
    /// counted from the engine's steps and never from the clock.
    pub budget: Option<u64>,
    pub stop: &'a Stop,
}

impl Query<'_> {
    /// Takes work from the budget, as far as it goes.
    pub fn charge(&mut self, units: u64) {
        self.budget = self.budget.map(|left| left.saturating_sub(units));
    }
}

/// Takes a solution as values by variable. It covers the spec's unknowns and the objective, but maybe not the other
/// helpers.
pub type Visitor<'a> = dyn FnMut(&[i64]) -> ControlFlow<()> + 'a;

/// An engine prepared for one model. It runs on one thread; `solve` gives each thread a fork.
///
/// Solutions that agree on the visible variables are one solution. Only `minimize` looks at the objective.
pub trait Engine: Send {
    /// Visits each solution once. The same calls on the same model give the same order.
    fn list(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped>;

    /// The number of solutions, or `limit` if there are at least that many.
    fn count(&mut self, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped>;

    /// Visits solutions with ever smaller objectives. If it is neither stopped nor broken off, the last is the best.
    /// The model must have an objective.
    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped>;

    /// What the latest call of `minimize` proved, however it ended: each solution under its assumptions has an
    /// objective of at least this, or else is no better than the last that was visited.
    fn floor(&self) -> i64;

    /// Further assumptions on visible variables that divide the solutions into about `parts` disjoint parts. The
    /// division depends only on the model and the arguments.
    fn split(&mut self, query: Query, parts: usize) -> Result<Vec<Vec<Lit>>, Stopped>;

    /// An engine for the same model that shares the prepared tables, and has no memory of earlier calls.
    fn fork(&self) -> Box<dyn Engine>;

    /// Figures for `--stats`, such as nodes or conflicts, over all calls so far.
    fn statistics(&self) -> Vec<(&'static str, u64)>;
}

/// The count, or `limit` if it is at least that.
pub fn capped(count: BigUint, limit: Option<u64>) -> BigUint {
    limit.map(BigUint::from).filter(|limit| *limit < count).unwrap_or(count)
}

/// Multiplies by halves, as one factor after another would take quadratic time.
fn product(factors: &[impl Clone + Into<BigUint>], stop: &Stop) -> Result<BigUint, Stopped> {
    stop.check()?;
    if factors.len() <= 8 {
        return Ok(factors.iter().cloned().map(Into::into).product());
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    Ok(product(left, stop)? * product(right, stop)?)
}
