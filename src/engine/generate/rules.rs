//! The spec's rules, as generate and test sees them.

use crate::model::{Var, Verdict};
use crate::stop::Stopped;
use std::cmp::Ordering;

/// The value of each unknown that has one.
pub type Values<'v> = dyn Fn(Var) -> Option<i64> + 'v;

/// Makes a tester. They all number the tests and the formulas alike.
pub type Rules = dyn Fn() -> Box<dyn Tester> + Send + Sync;

/// A choice of values is a solution if it passes every test. As for a judge, an error is not `false`.
pub trait Tester: Send {
    fn tests(&self) -> usize;

    fn test(&mut self, test: usize, values: &Values) -> Result<Verdict, Stopped>;

    /// For each formula, the unknown that a rule equates with it.
    fn formulas(&self) -> Vec<Var>;

    fn apply(&mut self, formula: usize, values: &Values) -> Result<Candidates, Stopped>;

    /// `Less` if the objective beats the best that it has been shown, or is the first to fail. It is then the best.
    fn rank(&mut self, values: &Values) -> Result<Ordering, Stopped>;

    /// Has each later evaluation stop, for lack of budget, after so many ticks.
    fn limit(&mut self, ticks: u64);

    /// Whether most of its work is spared by what it remembers, which another tester would lack.
    fn relies_on_memory(&self) -> bool;

    /// The work so far.
    fn ticks(&self) -> u64;
}

pub const TICKS_PER_UNIT: u64 = 64;

/// The values that a formula leaves its unknown.
pub enum Candidates {
    None,
    One(i64),
    All,
}
