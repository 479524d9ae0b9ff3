//! Searching unknowns that nothing is known to bound, in rounds under caps that grow.
//!
//! A round is an ordinary [`Solver`]. What it says of the whole puzzle is passed on only when the caps cover the proved
//! [`Extent`]s, which the best value so far may shrink.

mod horizon;
mod listing;

pub use horizon::Horizon;

use super::table::Table;
use super::{Options, Solver, Standing};
use crate::compile::{self, Extent, Rivals, unproved_bound};
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::program::Role;
use crate::value::Value;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::Arc;

pub(super) struct Widening {
    puzzle: Arc<Puzzle>,
    pub clues: Vec<Clue>,
    options: Options,
    /// Of the solutions that are no worse than `best`. It is empty until the first question.
    extents: Vec<Extent>,
    /// Where listings start. With an objective, it comes to hold a best solution.
    horizon: Horizon,
    best: Table,
    is_best_proved: bool,
    pub latest: Option<(Horizon, Solver)>,
}

impl Widening {
    pub fn new(puzzle: &Arc<Puzzle>, clues: Vec<Clue>, options: &Options, extents: Vec<Extent>) -> Box<Self> {
        let (puzzle, options, horizon) = (puzzle.clone(), options.clone(), Horizon::first(&extents));
        let best = Table::default();
        Box::new(Self { puzzle, clues, options, extents, horizon, best, is_best_proved: false, latest: None })
    }

    /// A solver that has all the solutions.
    pub fn whole(&mut self, question: &str) -> Result<&mut Solver, Halt> {
        self.prepare()?;
        if let Some(unknown) = self.unbounded().next() {
            return Err(unproved_bound(&self.puzzle, unknown, question).into());
        }
        for (cap, extent) in self.horizon.caps.iter_mut().zip(&self.extents) {
            *cap = extent.max.map_or(*cap, |max| max.max(*cap));
        }
        let (horizon, progress) = (self.horizon.clone(), self.options.progress.clone());
        let solver = self.round(&horizon)?;
        solver.options.progress = progress;
        Ok(solver)
    }

    /// The value of the objective, which no solution beats.
    pub fn best(&mut self) -> Result<Value, Halt> {
        self.prepare()?;
        match self.best.best.clone() {
            Some(best) if self.puzzle.program.thens.is_empty() => Ok(best),
            _ => self.whole("`then`")?.best(),
        }
    }

    pub fn count(&mut self, limit: Option<u64>, up_to_symmetry: bool) -> Result<BigUint, Halt> {
        self.prepare()?;
        if let Some(question) = self.needs_all(up_to_symmetry, false) {
            return self.whole(question)?.count(limit, up_to_symmetry);
        }
        let mut horizon = self.horizon.clone();
        loop {
            let count = self.round(&horizon)?.count(limit, false)?;
            if limit.is_some_and(|limit| count >= limit.into()) {
                return Ok(count);
            }
            self.options.progress.set_solutions(count.to_u64().unwrap_or(u64::MAX));
            self.widen(&mut horizon)?;
        }
    }

    /// Why rounds will not do, if they will not. They are in `--sort` order if only the first unknown grows.
    fn needs_all(&self, up_to_symmetry: bool, sort: bool) -> Option<&'static str> {
        let (program, is_first_visible) = (&self.puzzle.program, self.puzzle.groups[0].role != Role::Hidden);
        let is_out_of_order = self.horizon.exceeded(&self.extents).any(|it| it.0 > 0 || !is_first_visible);
        let questions = [
            (self.unbounded().next().is_none(), "this"),
            (!program.thens.is_empty(), "`then`"),
            (up_to_symmetry && !program.symmetries.is_empty(), "finding classes"),
            (sort && is_out_of_order, "sorting the solutions"),
        ];
        questions.into_iter().find(|question| question.0).map(|question| question.1)
    }

    fn unbounded(&self) -> impl Iterator<Item = u32> + '_ {
        self.extents.iter().filter(|extent| extent.max.is_none()).map(|extent| extent.unknown)
    }

    /// Proves the extents, and any optimum.
    fn prepare(&mut self) -> Result<(), Halt> {
        if self.extents.is_empty() {
            self.extents = compile::extents(&self.puzzle, &self.clues, None)?;
            self.horizon = Horizon::first(&self.extents);
        }
        let (mut better, mut horizon) = (self.extents.clone(), self.horizon.clone());
        while self.puzzle.program.objective.is_some() && !self.is_best_proved {
            let (before, mut table) = (self.best.best.clone(), std::mem::take(&mut self.best));
            let outcome = self.round(&horizon).and_then(|round| round.offer_optimum(&mut table));
            table.solutions.truncate(1);
            self.best = table;
            self.report();
            outcome?;
            if let Some(best) = self.best.best.as_ref().filter(|&best| Some(best) != before.as_ref()) {
                let prove =
                    |are_better| compile::extents(&self.puzzle, &self.clues, Some(Rivals { of: best, are_better }));
                self.extents = tighter(&self.extents, &prove(false)?);
                better = tighter(&self.extents, &prove(true)?);
            }
            self.is_best_proved = horizon.exceeded(&better).next().is_none();
            if !self.is_best_proved {
                self.widen(&mut horizon)?;
            }
            self.horizon = horizon.clone();
        }
        self.options.progress.clear_status();
        self.report();
        Ok(())
    }

    fn report(&self) {
        let (best, is_proved) = (self.best.best.clone(), self.is_best_proved);
        self.options.progress.set_standing(Standing::of(&self.puzzle, best.clone(), best.filter(|_| is_proved)));
    }

    /// It reports no progress, which would be that of a smaller puzzle.
    fn round(&mut self, horizon: &Horizon) -> Result<&mut Solver, Halt> {
        let round = if let Some(latest) = self.latest.take().filter(|latest| latest.0 == *horizon) {
            latest.1
        } else {
            let options = Options { progress: Arc::default(), ..self.options.clone() };
            Solver::within(&self.puzzle, &self.clues, horizon.ranges(&self.extents), &options)?
        };
        Ok(&mut self.latest.insert((horizon.clone(), round)).1)
    }

    /// Says how far the last round went, and moves on.
    fn widen(&self, horizon: &mut Horizon) -> Result<(), Halt> {
        let (unknown, cap) =
            horizon.exceeded(&self.extents).min_by_key(|it| it.1).expect("a round that covers all is the last");
        let name = self.puzzle.name_of(unknown);
        if cap == i64::MAX {
            let error = unproved_bound(&self.puzzle, unknown, "a proof");
            return Err(error
                .note(format!("`{name}` has been searched up to {cap}, which is as far as it can be"))
                .into());
        }
        let ending = if self.unbounded().next().is_some() { ", with no bound proved" } else { "" };
        self.options.progress.set_status(format!("{name} = {cap}{ending}"));
        horizon.widen(&self.extents);
        Ok(())
    }
}

/// Where both hold.
fn tighter(a: &[Extent], b: &[Extent]) -> Vec<Extent> {
    let both =
        |(a, b): (&Extent, &Extent)| Extent { min: a.min.max(b.min), max: a.max.into_iter().chain(b.max).min(), ..*a };
    a.iter().zip(b).map(both).collect()
}
