//! The spec's rules, as generate and test sees them.

use super::algebra::{Algebra, Atom};
use crate::model::Var;
use crate::stop::Stopped;
use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

/// A bit for each of some unknowns.
pub type Unknowns = u64;

/// Values for the unknowns, of which only the known ones count.
#[derive(Clone, Copy)]
pub struct Choice<'c> {
    pub values: &'c [Cell<i64>],
    pub known: Unknowns,
}

impl<'c> Choice<'c> {
    pub fn new(values: &'c mut [i64], known: Unknowns) -> Self {
        Self { values: Cell::from_mut(values).as_slice_of_cells(), known }
    }
}

/// Makes a tester, which may be one of many. They all number the tests and the formulas alike.
pub type Rules = dyn Fn(bool) -> Box<dyn Tester> + Send + Sync;

/// A choice of values is a solution if it passes every test. As for a judge, an error is not `false`.
pub trait Tester: Send {
    fn tests(&self) -> usize;

    /// Keeps those values of a known unknown for which the test does not fail.
    fn sift(&mut self, test: usize, choice: Choice, var: Var, values: &mut Vec<i64>) -> Result<Sifted, Stopped>;

    fn formulas(&self) -> Vec<Formula>;

    /// What a formula gives, and the unknowns that it read.
    fn apply(&mut self, formula: usize, choice: Choice) -> Result<(Candidates, Unknowns), Stopped>;

    /// Some of what the tests imply. It takes work to find.
    fn algebra(&mut self) -> Arc<Algebra>;

    /// The value of one of its parts if that is an integer, and the unknowns that it read.
    fn part(&mut self, part: Atom, choice: Choice) -> Result<(Option<i64>, Unknowns), Stopped>;

    /// `Less` if the objective beats the best that it has been shown, or is the first to fail. It is then the best.
    fn rank(&mut self, choice: Choice) -> Result<Ordering, Stopped>;

    /// Has each later evaluation stop, for lack of budget, after so many ticks.
    fn limit(&mut self, ticks: u64);

    /// Whether most of its work is spared by the calls that it remembers, which another tester would lack.
    fn relies_on_memory(&self) -> bool;

    /// The work so far.
    fn ticks(&self) -> u64;

    /// The part of that which has gone into tables, and so is done only once.
    fn tabled_ticks(&self) -> u64;
}

pub const TICKS_PER_UNIT: u64 = 64;

/// What a test did on some values.
#[derive(Default)]
pub struct Sifted {
    pub reads: Unknowns,
    /// How many were kept for lack of an unknown's value, and the unknowns that were lacking.
    pub undecided: usize,
    pub needs: Unknowns,
}

/// A test equates it with an unknown.
#[derive(Clone, Copy)]
pub struct Formula {
    pub var: Var,
    pub test: usize,
}

/// The values that a formula leaves its unknown.
pub enum Candidates {
    None,
    /// It passes the formula's test.
    One(i64),
    All,
}
