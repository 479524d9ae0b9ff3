//! The relaxation as a propagator, which bounds its target at the nodes of the search and fixes columns by their reduced
//! costs. Floating point only proposes multipliers: whatever is implied follows from their exact surrogate.

use super::program::{Program, Side};
use super::scaled::{Problem, Scaled};
use super::simplex::{Simplex, Status};
use super::subtours;
use crate::cnf::{Bit, Ladder};
use crate::engine::core::{self, Outcome, Propagator, Pruned, State, Tier, Trail};

/// The most rows, cuts included. The inverse of the basis has an entry for each pair.
pub const MOST_ROWS: usize = 1000;
/// The most steps in one call. The next goes on from there.
const CALL_STEPS: u64 = 500_000;
/// It runs only while it has credit, in steps. It earns a reward with each conflict, and one step for so many of the rest
/// of the search.
const REWARD: i64 = 30_000;
const TITHE: u64 = 16;
/// For an objective it starts with full credit: this much for each column, and at least the second figure.
const COLUMN_CREDIT: i64 = 10_000;
const FULL_CREDIT: i64 = 5_000_000;
/// A relaxation whose bound gets this much of the way to the objective's limit is tight, and a conflict fills its credit.
const TIGHT: f64 = 0.8;

#[derive(Clone)]
pub struct Bound {
    program: Program,
    target: Side,
    simplex: Simplex,
    /// For each column, its least and its greatest value, each with the bit that says so.
    ranges: Vec<[(i64, Bit); 2]>,
    credit: i64,
    full_credit: i64,
    /// The least [`Self::rise`] of any solution so far.
    least_rise: f64,
    /// The trail's work when the last call ended.
    work_before: u64,
    is_solved: bool,
}

impl Bound {
    pub fn new(program: Program, target: Side) -> Self {
        let simplex = Simplex::new(Problem::new(&program, target));
        let full_credit = FULL_CREDIT.max(COLUMN_CREDIT * program.columns.len() as i64);
        Self {
            full_credit,
            least_rise: f64::INFINITY,
            program,
            target,
            simplex,
            ranges: vec![],
            credit: if target.bounds_objective { full_credit } else { REWARD },
            work_before: 0,
            is_solved: false,
        }
    }

    /// How far the objective's sum is above what it would be with no rows.
    fn rise(&self) -> Option<f64> {
        let (objective, terms) = (self.program.objective?, self.simplex.problem.costs.iter().zip(&self.simplex.values));
        Some(
            terms
                .enumerate()
                .filter(|it| it.0 != objective)
                .map(|(_, (cost, share))| cost * share - cost.min(0.0))
                .sum(),
        )
    }

    fn read_ranges(&mut self, trail: &mut Trail) {
        self.ranges.clear();
        for (column, bounds) in self.program.columns.iter().zip(&mut self.simplex.bounds) {
            let range = [trail.floor(column), trail.ceiling(column)];
            *bounds = range.map(|end| (end.0 - column.min()) as f64 / (column.max() - column.min()).max(1) as f64);
            self.ranges.push(range);
        }
        trail.work += 2 * self.ranges.len() as u64;
    }

    fn solve_with_cuts(&mut self, work: &mut u64) -> Status {
        let limit = *work + CALL_STEPS;
        loop {
            let (status, rows) = (self.simplex.solve(work, limit), self.program.rows.len());
            if status == Status::Optimal && rows < MOST_ROWS {
                self.program.rows.extend(subtours::violated(&self.program, &self.simplex.values, work));
            }
            if rows == self.program.rows.len() {
                return status;
            }
            (rows..self.program.rows.len()).for_each(|row| self.simplex.add_row(Scaled::new(&self.program, row)));
        }
    }

    fn tighten(&mut self, trail: &mut Trail) -> Pruned {
        self.read_ranges(trail);
        let status = self.solve_with_cuts(&mut trail.work);
        self.is_solved = status == Status::Optimal;
        let slack = self.simplex.slack() / self.simplex.problem.unit;
        let columns = self.simplex.reduced.iter().zip(&self.simplex.bounds).zip(&self.program.columns);
        let mut bits = columns.filter(|it| it.1.rungs.len() == 2).map(|it| it.0);
        if status != Status::Exceeded
            && slack >= 0.0
            && !bits.any(|(cost, [low, high])| cost.abs() * (high - low) > slack)
        {
            return Ok(());
        }
        let sum = self.program.combine(self.target, &self.simplex.multipliers(), &mut trail.work);
        sum.map_or(Ok(()), |(weights, limit)| self.enforce(&weights, limit, trail))
    }

    /// Propagates a sum over the columns, in which each counts from its cheaper end.
    fn enforce(&self, weights: &[i64], limit: i64, trail: &mut Trail) -> Pruned {
        let columns = || self.program.columns.iter().zip(&self.ranges).zip(weights).filter(|it| *it.1 != 0);
        let mut rises = vec![];
        for ((column, [floor, ceiling]), &weight) in columns() {
            let (end, bit) =
                if weight > 0 { (floor.0 - column.min(), floor.1) } else { (ceiling.0 - column.max(), ceiling.1) };
            rises.extend((end != 0).then_some((weight * end, bit)));
        }
        trail.work += 2 * weights.len() as u64;
        let slack = limit - rises.iter().map(|rise| rise.0).sum::<i64>();
        // What the reason can do without, and still imply everything.
        let (mut spare, mut implied) = (if slack < 0 { -slack - 1 } else { i64::MAX }, vec![]);
        for ((column, [floor, ceiling]), &weight) in columns().filter(|_| slack >= 0) {
            let reach = slack / weight.abs();
            if reach < ceiling.0 - floor.0 && (column.rungs.len() == 2 || trail.level() == 0) {
                implied.push(if weight > 0 {
                    column.at_most(floor.0 + reach)
                } else {
                    column.at_least(ceiling.0 - reach)
                });
                spare = spare.min((reach + 1) * weight.abs() - slack - 1);
            }
        }
        implied.extend((slack < 0).then_some(Bit::FALSE));
        if implied.is_empty() {
            return Ok(());
        }
        rises.retain(|rise| trail.level_of(rise.1) > 0);
        rises.sort_unstable();
        rises.retain(|rise| {
            spare -= rise.0;
            spare < 0
        });
        let reason = trail.because(rises.iter().map(|rise| rise.1));
        implied.into_iter().try_for_each(|bit| trail.imply(bit, reason))
    }
}

impl Propagator for Bound {
    fn bits(&self) -> Option<Vec<Bit>> {
        Some(
            self.program
                .columns
                .iter()
                .flat_map(|column| &column.rungs[1..])
                .flat_map(|rung| [rung.1, !rung.1])
                .collect(),
        )
    }

    fn tier(&self) -> Tier {
        Tier::Last
    }

    fn is_guide(&self) -> bool {
        self.target.bounds_objective
    }

    fn refine_objective(&mut self, ceiling: &Ladder) {
        if let Some(column) = self.program.objective {
            self.program.columns[column].clone_from(ceiling);
        }
    }

    /// The open bit that most nearly holds in the relaxed solution, without quite doing so if there is one.
    fn suggest(&mut self, trail: &mut Trail) -> Option<Bit> {
        if !self.is_solved {
            return None;
        }
        trail.work += self.program.columns.len() as u64;
        let shares = self.program.columns.iter().zip(&self.simplex.values).filter(|it| it.0.rungs.len() == 2);
        let open =
            shares.map(|(column, &share)| (column.rungs[1].1, share)).filter(|it| !trail.is_assigned(it.0.variable()));
        let score = |share: f64| if share > 0.999 { 0.001 } else { share };
        open.max_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|(bit, share)| bit.negated_if(share < 0.001))
    }

    fn propagate(&mut self, State { trail, .. }: &mut State) -> Outcome {
        let (start, mut outcome) = (trail.work, Ok(()));
        self.credit += (start.saturating_sub(self.work_before) / TITHE) as i64;
        self.is_solved = false;
        if self.credit > 0 {
            outcome = self.tighten(trail);
            self.credit -= (trail.work - start) as i64;
            match (outcome.is_err(), self.rise()) {
                (true, Some(rise)) if self.least_rise >= TIGHT * rise => self.credit = self.full_credit,
                (true, _) => self.credit += REWARD,
                (false, Some(rise)) if self.is_solved => self.least_rise = self.least_rise.min(rise),
                (false, _) => {}
            }
        }
        (self.credit, self.work_before) = (self.credit.min(self.full_credit), trail.work);
        outcome.map(|()| core::Status::Open)
    }
}
