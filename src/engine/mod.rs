//! The engines, which find the solutions of a model. They know no syntax and no puzzle.

mod automorphisms;
mod core;
pub mod count;
pub mod generate;
pub mod learn;
pub mod lineup;
mod lists;
mod loading;
mod local;
pub mod method;
mod naive;
mod outlook;
pub mod plan;
mod propagators;
pub mod prover;
mod reduction;
mod relaxation;
pub mod schedule;
pub mod search;
mod symmetry;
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
    /// The work allowed before the call ends with [`Stopped::Budget`], in the units of [`method::MILLISECOND`].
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
