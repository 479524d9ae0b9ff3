//! One of the nested loops.

use super::bounds::Bound;
use super::narrowing::Narrowing;
use super::rules::Unknowns;
use crate::model::Var;

#[derive(Clone, Default)]
pub struct Level {
    pub var: Var,
    /// Those of the loops around it.
    pub outer: Unknowns,
    /// With the test that it comes from.
    pub formula: Option<(usize, usize)>,
    pub bounds: Vec<Bound>,
    pub narrowing: Narrowing,
    /// It differs from each of these outer unknowns, plus the offset.
    pub unequal: Vec<(Var, i64)>,
    pub trials: Vec<Trial>,
}

/// A test in one loop.
#[derive(Clone, Copy)]
pub struct Trial {
    pub test: usize,
    pub doubt: i64,
}
