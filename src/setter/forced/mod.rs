//! The values that each unknown takes over all solutions: its true candidates.
//!
//! Two ways of finding them take turns and share their solutions, a [`Sweep`] and [`Questions`].

mod counts;
mod questions;
mod sweep;

pub use counts::{Counts, counts};

use super::visible::visible_unknowns;
use crate::diagnostic::Halt;
use crate::engine::method::MILLISECOND;
use crate::eval::{Composite, Puzzle};
use crate::model::Lit;
use crate::solve::Solver;
use crate::value::Value;
use questions::Questions;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use sweep::Sweep;

/// The leader's first turn, which doubles with each round. Small random specs are to see several.
const FIRST_TURN: u64 = if cfg!(test) { 8 } else { 200 * MILLISECOND };
/// The leader has so many times its rival's work. The rival takes over if it settles twice as much for its own.
const LEAD: u64 = 8;

/// What the visible unknowns are in the solutions seen.
pub struct Taken {
    /// By unknown.
    pub codes: Vec<BTreeSet<i64>>,
    /// The values of each composite, with the codes of its parts.
    lists: BTreeMap<u32, BTreeMap<Value, Vec<i64>>>,
    /// How many codes there are in all.
    seen: usize,
    is_solvable: bool,
}

enum Turn {
    Finished,
    /// The work ran out when about so many candidates had been seen or ruled out.
    Settled(usize),
}

impl Taken {
    /// Ascending.
    pub fn values(&self, puzzle: &Puzzle, unknown: u32) -> Vec<Value> {
        let decoded = || self.codes[unknown as usize].iter().map(|&code| puzzle.decode(unknown, code)).collect();
        self.lists.get(&unknown).map_or_else(decoded, |lists| lists.keys().cloned().collect())
    }

    /// For each of those values, the codes that spell it.
    fn spellings(&self, unknown: u32) -> Vec<Vec<i64>> {
        let plain = || self.codes[unknown as usize].iter().map(|&code| vec![code]).collect();
        self.lists.get(&unknown).map_or_else(plain, |lists| lists.values().cloned().collect())
    }

    /// By unknown, the code of each that is part of a forced value.
    pub fn backbone(&self, puzzle: &Puzzle) -> Vec<Option<i64>> {
        let mut codes = vec![None; self.codes.len()];
        for unknown in visible_unknowns(puzzle) {
            if let [only] = &self.spellings(unknown)[..] {
                codes[unknown as usize] = self.codes[unknown as usize].first().copied();
                puzzle.spelling(unknown).zip(only).for_each(|(part, &code)| codes[part as usize] = Some(code));
            }
        }
        codes
    }

    fn has(&self, candidate: Lit) -> bool {
        self.codes[candidate.var as usize].contains(&candidate.value)
    }

    fn confirm_and_note(&mut self, solver: &mut Solver, codes: &[i64]) -> Result<(), Halt> {
        solver.confirm(codes).map(|()| self.note(solver.puzzle(), codes))
    }

    fn note(&mut self, puzzle: &Puzzle, codes: &[i64]) {
        self.is_solvable = true;
        for unknown in visible_unknowns(puzzle) {
            self.seen += usize::from(self.codes[unknown as usize].insert(codes[unknown as usize]));
            if puzzle.composite(unknown).is_some() {
                let parts = puzzle.spelling(unknown).map(|part| codes[part as usize]).collect();
                self.lists.entry(unknown).or_default().insert(puzzle.value_in(codes, unknown), parts);
            }
        }
    }
}

/// `None` if there is no solution.
pub fn forced(solver: &mut Solver) -> Result<Option<Taken>, Halt> {
    let solver = solver.bounded("`forced`")?;
    let puzzle = solver.puzzle().clone();
    let codes = vec![BTreeSet::new(); puzzle.unknowns.len()];
    let mut taken = Taken { codes, lists: BTreeMap::new(), seen: 0, is_solvable: false };
    if solver.has_to_compare() {
        solver.for_each(&mut |codes| {
            taken.note(&puzzle, codes);
            Ok(ControlFlow::Continue(()))
        })?;
    } else {
        seek_codes(solver, &mut taken)?;
        for composite in visible_unknowns(&puzzle).filter_map(|unknown| puzzle.composite(unknown)) {
            if taken.is_solvable {
                seek_lists(solver, composite, &mut taken)?;
            }
        }
    }
    Ok(taken.is_solvable.then_some(taken))
}

fn seek_codes(solver: &mut Solver, taken: &mut Taken) -> Result<(), Halt> {
    let mut questions = Questions::new(solver);
    let Some((is_favoured, fee)) = solver.outlook_for_learning() else {
        return questions.resume(solver, taken, None).map(drop);
    };
    let (mut sweep, mut sweep_leads, mut work): (Option<Sweep>, _, _) = (None, is_favoured, FIRST_TURN);
    let is_swept = 'race: loop {
        let mut settled = [0, 0];
        for (rank, (is_sweep, budget)) in [(sweep_leads, work), (!sweep_leads, work / LEAD)].into_iter().enumerate() {
            let turn = match &mut sweep {
                _ if !is_sweep => questions.resume(solver, taken, Some(budget))?,
                Some(sweep) => sweep.resume(solver, taken, budget)?,
                None if budget < fee => Turn::Settled(0),
                None => match Sweep::new(solver)? {
                    Some(new) => sweep.insert(new).resume(solver, taken, budget)?,
                    None => return Ok(()),
                },
            };
            match turn {
                Turn::Finished => break 'race is_sweep,
                Turn::Settled(candidates) => settled[rank] = candidates as u64,
            }
        }
        sweep_leads ^= LEAD * settled[1] > 2 * settled[0];
        work = work.saturating_mul(2);
    };
    let Some(sweep) = sweep else { return Ok(()) };
    solver.record(sweep.oracle());
    if is_swept && taken.is_solvable {
        questions.skip(|unknown| sweep.covers(unknown));
        questions.resume(solver, taken, None)?;
    }
    Ok(())
}

/// Finds each choice for a composite's parts once, by Lawler's method: those that are left after one are divided by the
/// first part in which they differ from it.
fn seek_lists(solver: &mut Solver, Composite { layout, parts, .. }: &Composite, taken: &mut Taken) -> Result<(), Halt> {
    let mut pending = vec![vec![]];
    while let Some(mut facts) = pending.pop() {
        let Some(codes) = solver.example(&facts)? else { continue };
        taken.confirm_and_note(solver, &codes)?;
        for part in parts.clone().filter(|&part| !layout.is_cover() || codes[part as usize] != 0) {
            let fact = Lit::is(part, codes[part as usize]);
            if !facts.contains(&fact) {
                pending.push([&facts[..], &[!fact]].concat());
                facts.push(fact);
            }
        }
    }
    Ok(())
}
