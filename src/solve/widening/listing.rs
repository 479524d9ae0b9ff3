//! Listing round by round.

use super::{Horizon, Widening};
use crate::diagnostic::Halt;
use crate::program::Role;
use crate::solve::Listing;
use crate::solve::listing::{EachSolution, PrintCodes, note, print_and_take};
use crate::solve::stream::Take;
use crate::stop;
use crate::value::Value;
use rustc_hash::FxHashSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;

/// The new solutions of a round are put in order of size, if they are no more than this.
const MOST_ORDERED: usize = 1024;

impl Widening {
    /// As [`crate::solve::Solver::visit`].
    pub fn visit(
        &mut self,
        listing: Listing,
        best: &OnceLock<Value>,
        print: &PrintCodes,
        take: &mut Take,
    ) -> Result<(), Halt> {
        let (puzzle, Listing { limit, sort, up_to_symmetry }) = (self.puzzle.clone(), listing);
        let outcome = self.prepare();
        note(best, self.best.best.as_ref());
        let will_do = match outcome {
            Ok(()) => limit == Some(1) && !sort && !up_to_symmetry,
            Err(Halt::Stopped(_)) => true,
            Err(Halt::Mistake(_)) => false,
        };
        if let Some(codes) = self.best.solutions.first().filter(|_| will_do && puzzle.program.thens.is_empty()) {
            return stop::overriding(|| print_and_take(codes, print, take)).and(outcome);
        }
        outcome?;
        match self.needs_all(up_to_symmetry, sort) {
            Some(question) => self.whole(question)?.visit(listing, best, print, take),
            None => self
                .visit_rounds(Listing { limit: limit.filter(|_| sort), sort, up_to_symmetry: false }, &mut |codes| {
                    print_and_take(codes, print, take)
                }),
        }
    }

    /// It ends only when `take` breaks.
    fn visit_rounds(&mut self, listing: Listing, take: &mut EachSolution) -> Result<(), Halt> {
        let (puzzle, mut horizon) = (self.puzzle.clone(), self.horizon.clone());
        let is_visible =
            |unknown: u32| puzzle.groups[puzzle.unknowns[unknown as usize].group as usize].role != Role::Hidden;
        let capped: Vec<u32> = self.extents.iter().map(|extent| extent.unknown).collect();
        let growing: Vec<u32> = self.unbounded().filter(|&unknown| is_visible(unknown)).collect();
        // A small solution may need a large hidden value, and then only memory tells whether it is new.
        let hides = !horizon.exceeded(&self.extents).all(|it| is_visible(it.0));
        let (mut earlier, mut seen) = (None::<Horizon>, FxHashSet::<Vec<i64>>::default());
        let mut flush = |held: &mut Vec<Vec<i64>>| {
            held.sort_by_cached_key(|codes| growing.iter().map(|&unknown| codes[unknown as usize]).max());
            held.drain(..)
                .map(|codes| take(&codes))
                .find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))))
                .transpose()
        };
        loop {
            let (mut held, mut room, mut ending) = (vec![], if listing.sort { 0 } else { MOST_ORDERED }, None);
            let outcome = self.round(&horizon)?.visit(listing, &OnceLock::new(), &|_, _| Ok(()), &mut |codes, _| {
                let is_past = |(&unknown, &cap): (&u32, &i64)| is_visible(unknown) && codes[unknown as usize] > cap;
                let is_new = if hides {
                    seen.insert((0..).zip(codes).filter(|it| is_visible(it.0)).map(|it| *it.1).collect())
                } else {
                    earlier.as_ref().is_none_or(|earlier| capped.iter().zip(&earlier.caps).any(is_past))
                };
                held.extend(is_new.then(|| codes.to_vec()));
                if held.len() > room {
                    (room, ending) = (0, flush(&mut held)?);
                }
                Ok(ending.unwrap_or(ControlFlow::Continue(())))
            });
            if ending.or(stop::overriding(|| flush(&mut held))?).is_some() {
                return Ok(());
            }
            outcome?;
            earlier = Some(horizon.clone());
            self.widen(&mut horizon)?;
        }
    }
}
