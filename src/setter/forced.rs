//! The values that each unknown takes over all solutions.

use super::visible_unknowns;
use crate::diagnostic::Halt;
use crate::eval::Puzzle;
use crate::model::Lit;
use crate::solve::Solver;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use std::collections::{BTreeSet, VecDeque};
use std::ops::ControlFlow;

/// By unknown, the codes that it has in the solutions seen.
type Taken = Vec<BTreeSet<i64>>;

/// The codes of each unknown, which are none for a hidden one. `None` if there is no solution.
pub fn forced(solver: &mut Solver) -> Result<Option<Taken>, Halt> {
    let puzzle = solver.puzzle().clone();
    let (mut taken, mut is_solvable) = (vec![BTreeSet::new(); puzzle.unknowns.len()], false);
    if solver.has_to_compare() {
        solver.for_each(&mut |codes| {
            note(&puzzle, codes, &mut taken);
            is_solvable = true;
            Ok(ControlFlow::Continue(()))
        })?;
    } else if note_example(solver, &[], &mut taken)? {
        is_solvable = true;
        seek_the_rest(solver, &mut taken)?;
    }
    Ok(is_solvable.then_some(taken))
}

fn note(puzzle: &Puzzle, codes: &[i64], taken: &mut Taken) {
    visible_unknowns(puzzle).for_each(|unknown| _ = taken[unknown as usize].insert(codes[unknown as usize]));
}

/// Says whether there is a solution in which the facts hold.
fn note_example(solver: &mut Solver, facts: &[Lit], taken: &mut Taken) -> Result<bool, Halt> {
    let Some(codes) = solver.example(facts)? else { return Ok(false) };
    solver.confirm(&codes)?;
    note(solver.puzzle(), &codes, taken);
    Ok(true)
}

/// Asks for solutions with new values. A question takes time in step with the whole puzzle, so it is about as many
/// unknowns at once as have lately gone together. Only a question about one unknown rules values out.
fn seek_the_rest(solver: &mut Solver, taken: &mut Taken) -> Result<(), Halt> {
    let model = &solver.compiled().model;
    let doubts = |unknown| Doubts { unknown, intervals: model.domain(unknown).runs().to_vec() };
    let mut waiting: Vec<Doubts> = visible_unknowns(solver.puzzle()).map(doubts).collect();
    // Unknowns that are declared side by side are the most likely to clash.
    waiting.shuffle(&mut Pcg64::seed_from_u64(0));
    let (mut waiting, mut batch) = (VecDeque::from(waiting), 1);
    while !waiting.is_empty() {
        let (mut asked, mut facts) = (vec![], vec![]);
        while asked.len() < batch
            && let Some(mut doubts) = waiting.pop_front()
        {
            if let Some(wish) = doubts.next_question(&taken[doubts.unknown as usize]) {
                facts.extend(wish);
                asked.push(doubts);
            }
        }
        match &mut asked[..] {
            [] => {}
            granted if note_example(solver, &facts, taken)? => batch = (3 * granted.len()).div_ceil(2),
            [only] => _ = only.intervals.pop(),
            several => batch = several.len() / 2,
        }
        waiting.extend(asked);
    }
    Ok(())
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
