//! Settles candidates by questions to the scheduler, which serves any domain and races every engine.

use super::{Taken, Turn};
use crate::diagnostic::Halt;
use crate::model::Lit;
use crate::setter::visible::visible_unknowns;
use crate::solve::Solver;
use crate::stop::Stopped;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use std::collections::{BTreeSet, VecDeque};

/// Asks for solutions with new values. A question takes time in step with the whole puzzle, so it is about as many
/// unknowns at once as have lately gone together. Only a question about one unknown rules values out.
pub struct Questions {
    waiting: VecDeque<Doubts>,
    batch: usize,
}

impl Questions {
    pub fn new(solver: &Solver) -> Self {
        let model = &solver.compiled().model;
        let doubts = |unknown| Doubts { unknown, intervals: model.domain(unknown).runs().to_vec() };
        let mut waiting: Vec<Doubts> = visible_unknowns(solver.puzzle()).map(doubts).collect();
        // Unknowns that are declared side by side are the most likely to clash.
        waiting.shuffle(&mut Pcg64::seed_from_u64(0));
        Self { waiting: waiting.into(), batch: 1 }
    }

    pub fn skip(&mut self, is_settled: impl Fn(u32) -> bool) {
        self.waiting.retain(|doubts| !is_settled(doubts.unknown));
    }

    pub fn resume(&mut self, solver: &mut Solver, taken: &mut Taken, mut budget: Option<u64>) -> Result<Turn, Halt> {
        let (seen, mut ruled_out) = (taken.seen, 0);
        while !self.waiting.is_empty() || !taken.is_solvable {
            let (mut asked, mut facts) = (vec![], vec![]);
            while taken.is_solvable
                && asked.len() < self.batch
                && let Some(mut doubts) = self.waiting.pop_front()
            {
                if let Some(wish) = doubts.next_question(&taken.codes[doubts.unknown as usize]) {
                    facts.extend(wish);
                    asked.push(doubts);
                }
            }
            if taken.is_solvable && asked.is_empty() {
                break;
            }
            match (solver.example_within(&facts, &mut budget), &mut asked[..]) {
                (Ok(Some(codes)), granted) => {
                    taken.confirm_and_note(solver, &codes)?;
                    self.batch = (3 * granted.len()).div_ceil(2).max(1);
                }
                (Ok(None), []) => break,
                (Ok(None), [only]) => ruled_out += usize::from(only.intervals.pop().is_some()),
                (Ok(None), several) => self.batch = several.len() / 2,
                (Err(Halt::Stopped(Stopped::Budget)), _) => {
                    self.batch = self.batch.div_ceil(2);
                    self.waiting.extend(asked);
                    return Ok(Turn::Settled(taken.seen - seen + ruled_out));
                }
                (Err(halt), _) => return Err(halt),
            }
            self.waiting.extend(asked);
        }
        Ok(Turn::Finished)
    }
}

/// The codes of an unknown that have not been ruled out, and may not have been seen.
struct Doubts {
    unknown: u32,
    intervals: Vec<(i64, i64)>,
}

impl Doubts {
    /// Rids the last interval of the codes seen, and gives the facts that hold the unknown to it.
    fn next_question(&mut self, seen: &BTreeSet<i64>) -> Option<Vec<Lit>> {
        loop {
            let &(min, max) = self.intervals.last()?;
            let Some(&code) = seen.range(min..=max).next() else { return Some(between(self.unknown, min, max)) };
            self.intervals.pop();
            self.intervals.extend((code < max).then(|| (code + 1, max)));
            self.intervals.extend((min < code).then(|| (min, code - 1)));
        }
    }
}

fn between(unknown: u32, min: i64, max: i64) -> Vec<Lit> {
    if min == max {
        return vec![Lit::is(unknown, min)];
    }
    let floor = min.checked_sub(1).map(|below| !Lit::at_most(unknown, below));
    floor.into_iter().chain([Lit::at_most(unknown, max)]).collect()
}
