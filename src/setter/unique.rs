//! Whether there is exactly one solution, and which clues it could do without.

use super::visible_unknowns;
use crate::diagnostic::Halt;
use crate::eval::Clue;
use crate::render::decoder;
use crate::solve::{Listing, Options, Solver};
use crate::value::Value;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

pub struct Found {
    pub codes: Vec<i64>,
    pub answer: Option<Value>,
}

/// No solution, the only one, or the first two.
pub fn first_two(solver: &mut Solver, up_to_symmetry: bool) -> Result<Vec<Found>, Halt> {
    first(solver, Listing { limit: Some(2), sort: false, up_to_symmetry })
}

fn first(solver: &mut Solver, listing: Listing) -> Result<Vec<Found>, Halt> {
    let mut found = vec![];
    solver.list(listing, &|_, _| Ok(()), &mut |solution, _| {
        found.push(Found { codes: solution.codes.to_vec(), answer: solution.answer.cloned() });
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

/// Solutions by their answers or else their visible values, which mean the same under other params, as codes do not.
#[derive(PartialEq)]
pub(super) struct Solutions(BTreeSet<Vec<Value>>);

impl Solutions {
    pub fn of(solver: &mut Solver, limit: Option<u64>) -> Result<Self, Halt> {
        let found = first(solver, Listing { limit, ..Listing::default() })?;
        let puzzle = solver.puzzle();
        let values = |Found { codes, answer }| {
            answer
                .map_or_else(|| visible_unknowns(puzzle).map(decoder(puzzle, &codes)).collect(), |answer| vec![answer])
        };
        Ok(Self(found.into_iter().map(values).collect()))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn are_all_of(&self, solver: &mut Solver) -> Result<bool, Halt> {
        Ok(Self::of(solver, Some(self.len() as u64 + 1))? == *self)
    }
}

/// The clues that could each be dropped without changing the solutions, of which there should be few: one, or one class
/// up to symmetry. The solver has all the clues.
pub fn redundant(solver: &mut Solver, clues: &[Clue], options: &Options) -> Result<Vec<Clue>, Halt> {
    let solutions = Solutions::of(solver, None)?;
    let can_drop = |solver: &mut Solver, place: usize| {
        solver.assume(&[&clues[..place], &clues[place + 1..]].concat());
        Ok(solutions.are_all_of(solver)?.then_some(clues[place]))
    };
    let mut verdicts: Vec<Result<Option<Clue>, Halt>> = vec![];
    Solver::new(solver.puzzle(), &[], options)?.each(0..clues.len(), can_drop, |verdict| {
        let flow = if verdict.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        verdicts.push(verdict);
        options.progress.set_share(verdicts.len(), clues.len());
        flow
    });
    verdicts.into_iter().filter_map(Result::transpose).collect()
}
