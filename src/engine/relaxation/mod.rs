//! Bounds from the linear relaxation, as *surrogate constraints*.
//!
//! To bound a long sum, its least value is sought under all the other rules, with every bit free to lie between 0 and 1.
//! The dual solution gives a multiplier for each rule. The sum plus those multiples is one linear constraint, whose
//! weights are the reduced costs, and it prunes far more than the sum alone. That covers sums over `distinct`s, and lower
//! bounds for objectives.
//!
//! The multipliers are rounded and the rows added up exactly, so the result holds however poor the floating-point
//! solution was.

mod cliques;
mod pdhg;
mod program;
mod subtours;

use crate::cnf::{Bit, Encoder, Ladder};
use crate::model::Model;
use crate::stop::{Stop, Stopped};
use pdhg::Solution;
use program::{Program, Row, Side};

/// What the target's own multiplier is, so that the others can be whole numbers.
const SCALE: i128 = 1 << 12;
/// Terms that span less than this part of a unit of the target are left out.
const NEGLIGIBLE: i128 = 64;
/// No weight or partial total of a surrogate may be further from 0.
const MAGNITUDE: i128 = 1 << 60;
/// How often cuts are added and the relaxation solved again.
const CUT_ROUNDS: usize = 12;

/// The terms add up to at most the limit.
pub struct Surrogate {
    pub terms: Vec<Ladder>,
    pub limit: i64,
    /// The bits that mostly hold in the relaxed solution.
    pub leaning: Vec<Bit>,
}

pub struct Relaxation {
    program: Program,
    /// The sides of rows that have yet to be bounded, the most promising last.
    targets: Vec<Side>,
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
        Ok(Self { program, targets })
    }

    pub fn is_done(&self) -> bool {
        self.targets.is_empty()
    }

    /// Bounds the next target, and adds the steps that it took to `work`. Gives nothing if no better bound was found.
    pub fn advance(&mut self, work: &mut u64, stop: &Stop) -> Result<Option<Surrogate>, Stopped> {
        let Some(target) = self.targets.pop() else { return Ok(None) };
        let mut solution = Solution::default();
        for round in 0..=CUT_ROUNDS {
            pdhg::improve(&mut solution, &self.program, target, work, stop)?;
            let cuts = if round < CUT_ROUNDS { subtours::violated(&self.program, &solution.shares) } else { vec![] };
            if cuts.is_empty() {
                break;
            }
            self.program.rows.extend(cuts);
        }
        Ok(self.surrogate(target, &solution))
    }

    fn surrogate(&self, target: Side, solution: &Solution) -> Option<Surrogate> {
        let Program { columns, rows, .. } = &self.program;
        let (mut weights, mut limit) = (vec![0_i128; columns.len()], 0_i128);
        let mut add = |row: &Row, multiplier: i128| {
            let bound = if multiplier > 0 { row.high } else { row.low };
            limit = limit.checked_add(multiplier.checked_mul(bound?.into())?)?;
            row.terms.iter().try_for_each(|&(column, weight)| {
                weights[column] = weights[column].checked_add(multiplier.checked_mul(weight.into())?)?;
                Some(())
            })
        };
        add(&rows[target.row], i128::from(target.sign) * SCALE)?;
        for (row, multiplier) in rows.iter().zip(&solution.multipliers) {
            match (multiplier * SCALE as f64).round() as i128 {
                0 => {}
                multiplier => add(row, multiplier)?,
            }
        }
        let (mut terms, mut reach) = (vec![], 0_i128);
        for (column, weight) in columns.iter().zip(weights).filter(|term| term.1 != 0) {
            let ends = [weight.checked_mul(column.min().into())?, weight.checked_mul(column.max().into())?];
            limit = limit.checked_sub(ends[0].min(ends[1]))?;
            let span = ends[0].checked_sub(ends[1])?.checked_abs()?;
            reach = reach.saturating_add(span).max(ends[0].saturating_abs()).max(ends[1].saturating_abs());
            if reach > MAGNITUDE {
                return None;
            } else if span * NEGLIGIBLE >= SCALE {
                terms.push(column.times(weight as i64).plus(-ends[0].min(ends[1]) as i64));
            }
        }
        let is_tighter = limit < reach && limit < (i128::from(target.slack) - 1) * SCALE + SCALE / 2;
        let shares = columns.iter().zip(&solution.shares).filter(|(column, _)| column.rungs.len() == 2);
        let leaning = shares.map(|(column, &share)| column.rungs[1].1.negated_if(share < 0.5)).collect();
        is_tighter.then(|| Surrogate { terms, limit: limit.max(-1) as i64, leaning })
    }
}
