//! Whether there is exactly one solution.

use super::visible::visible_unknowns;
use crate::diagnostic::Halt;
use crate::eval::{Clue, Puzzle};
use crate::render::decoder;
use crate::solve::{Listing, Options, Solver};
use crate::value::Value;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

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

    /// Whether they are still all the solutions under other clues. Clues that the spec refuses have none.
    pub fn survive(&self, loaded: Result<(Arc<Puzzle>, Vec<Clue>), Halt>, options: &Options) -> Result<bool, Halt> {
        let verdict = loaded.and_then(|(puzzle, clues)| self.are_all_of(&mut Solver::new(&puzzle, &clues, options)?));
        if let Err(Halt::Mistake(_)) = verdict { Ok(false) } else { verdict }
    }
}
