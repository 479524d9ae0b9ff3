//! Whether there is exactly one solution, and which clues it could do without.

use super::visible_unknowns;
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::solve::{Listing, Options, Solver};
use crate::value::Value;
use std::ops::ControlFlow;
use std::sync::Arc;

pub struct Found {
    pub codes: Vec<i64>,
    pub answer: Option<Value>,
}

/// No solution, the only one, or the first two.
pub fn first_two(solver: &mut Solver, up_to_symmetry: bool) -> Result<Vec<Found>, Halt> {
    let mut found = vec![];
    solver.list(Listing { limit: Some(2), sort: false, up_to_symmetry }, &|_, _| Ok(()), &mut |solution, _| {
        found.push(Found { codes: solution.codes.to_vec(), answer: solution.answer.cloned() });
        ControlFlow::Continue(())
    })?;
    Ok(found)
}

impl Found {
    /// Whether this is still the only solution. The solver's puzzle may have other params.
    pub(super) fn is_only_solution(
        &self,
        of: &Puzzle,
        solver: &mut Solver,
        up_to_symmetry: bool,
    ) -> Result<bool, Halt> {
        let values = |puzzle: &Puzzle, codes: &[i64]| -> Vec<Value> {
            let decode = |unknown: u32| puzzle.unknowns[unknown as usize].domain.coding.decode(codes[unknown as usize]);
            visible_unknowns(puzzle).map(decode).collect()
        };
        Ok(match &first_two(solver, up_to_symmetry)?[..] {
            [only] if self.answer.is_some() => only.answer == self.answer,
            [only] => values(solver.puzzle(), &only.codes) == values(of, &self.codes),
            _ => false,
        })
    }
}

/// The clues that could each be dropped from a puzzle whose only solution is given.
pub fn redundant(
    puzzle: &Arc<Puzzle>,
    clues: &[Clue],
    only: &Found,
    up_to_symmetry: bool,
    options: &Options,
) -> Result<Vec<Clue>, Halt> {
    let can_drop = |solver: &mut Solver, place: usize| {
        solver.assume(&[&clues[..place], &clues[place + 1..]].concat());
        Ok(only.is_only_solution(puzzle, solver, up_to_symmetry)?.then_some(clues[place]))
    };
    let mut verdicts: Vec<Result<Option<Clue>, Halt>> = vec![];
    Solver::new(puzzle, &[], options)?.each(0..clues.len(), can_drop, |verdict| {
        let flow = if verdict.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        verdicts.push(verdict);
        options.progress.set_share(verdicts.len(), clues.len());
        flow
    });
    verdicts.into_iter().filter_map(Result::transpose).collect()
}
