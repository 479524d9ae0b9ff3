//! Bounds from the linear relaxation, as *surrogate constraints*.
//!
//! To bound a long sum, its least value is sought under all the other rules, with every bit free to lie between 0 and 1.
//! The dual solution gives a multiplier for each rule. The sum plus those multiples is one linear constraint, whose
//! weights are the reduced costs, and it prunes far more than the sum alone. That covers sums over `distinct`s, and lower
//! bounds for objectives.
//!
//! The multipliers are rounded and the rows added up exactly, so the result holds however poor the floating-point
//! solution was. A first-order method finds them at the root, and the dual simplex method at the nodes of the search.

mod bound;
mod pdhg;
mod program;
mod scaled;
mod simplex;
mod subtours;
mod surrogate;

use super::core::Propagator;
use super::propagators::Sum;
use crate::cnf::{Bit, Encoder};
use crate::model::Model;
use crate::stop::{Stop, Stopped};
use bound::{Bound, MOST_ROWS};
use program::{Program, Side};
use scaled::{Problem, Solution};

/// The largest program that is solved inside the search.
const MOST_CELLS: usize = 20_000_000;
/// How often cuts are added and the relaxation solved again.
const CUT_ROUNDS: usize = 12;
/// The sums that are bounded at the root before the relaxation joins a search that has no objective to bound.
const ROOT_TURNS: usize = if cfg!(test) { 1 } else { 6 };

/// A propagator to add, and bits that the search should lean towards.
pub type Finding = (Box<dyn Propagator>, Vec<Bit>);

pub struct Relaxation {
    program: Program,
    /// The sides of rows that have yet to be bounded, the most promising last.
    targets: Vec<Side>,
    /// The side that is yet to be bounded inside the search, and the turns until then.
    inner: Option<(Side, usize)>,
}

impl Relaxation {
    /// `holds` tells the bits that hold in every solution.
    pub fn new(
        model: &Model,
        encoder: &mut Encoder,
        holds: &dyn Fn(Bit) -> bool,
        stop: &Stop,
    ) -> Result<Self, Stopped> {
        let (program, targets) = Program::of(model, encoder, holds, stop)?;
        let wait = |side: Side| (side, if side.bounds_objective { 0 } else { ROOT_TURNS.min(targets.len()) });
        let inner = targets
            .last()
            .copied()
            .filter(|_| program.rows.len() < MOST_ROWS && program.cells() < MOST_CELLS)
            .map(wait);
        Ok(Self { program, targets, inner })
    }

    /// The steps that the search should have before the first target is bounded. Only an objective is worth it at once.
    pub fn first_wait(&self) -> u64 {
        let terms = self.program.rows.iter().map(|row| row.terms.len()).sum();
        if cfg!(test) || self.targets.last().is_none_or(|it| it.bounds_objective) {
            0
        } else {
            pdhg::usual_steps(terms)
        }
    }

    pub fn is_done(&self) -> bool {
        self.targets.is_empty() && self.inner.is_none()
    }

    /// Bounds the next target, and adds the steps that it took to `work`. Gives nothing if no better bound was found.
    pub fn advance(&mut self, work: &mut u64, stop: &Stop) -> Result<Option<Finding>, Stopped> {
        if let Some((target, _)) = self.inner.take_if(|inner| inner.1 == 0) {
            *work += (self.program.cells() / 8 + 50 * self.program.columns.len()) as u64;
            return Ok(Some((Box::new(Bound::new(self.program.clone(), target)), vec![])));
        }
        self.inner = self.inner.map(|(side, turns)| (side, turns - 1));
        let Some(target) = self.targets.pop() else { return Ok(None) };
        let mut solution = Solution::default();
        for round in 0..=CUT_ROUNDS {
            pdhg::improve(&mut solution, &Problem::new(&self.program, target), work, stop)?;
            let cuts =
                if round < CUT_ROUNDS { subtours::violated(&self.program, &solution.shares, work) } else { vec![] };
            if cuts.is_empty() {
                break;
            }
            self.program.rows.extend(cuts);
        }
        let surrogate = self.program.surrogate(target, &solution, work);
        Ok(surrogate.map(|it| (Box::new(Sum::new(Bit::TRUE, it.terms, it.limit)) as _, it.leaning)))
    }
}
