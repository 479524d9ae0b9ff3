//! How many solutions each candidate has.

use super::Taken;
use crate::diagnostic::Halt;
use crate::engine::capped;
use crate::eval::Puzzle;
use crate::model::Lit;
use crate::setter::visible::{visible_parts, visible_unknowns};
use crate::solve::{Progress, Solver};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::Hasher;
use std::ops::{ControlFlow, Range};

/// Under a limit up to this, solutions are listed, so that each counts for all its candidates.
const SMALL_LIMIT: u64 = if cfg!(test) { 2 } else { 10_000 };
/// A first listing of so many times the limit often has every solution.
const FIRST_LISTING: u64 = if cfg!(test) { 1 } else { 16 };
/// The unknowns of a listed solution that can be checked and tallied in a unit of work.
const UNKNOWNS_PER_UNIT: usize = if cfg!(test) { 1 } else { 8 };

/// No count is above the limit, and one that reaches it stands for at least so many.
pub struct Counts {
    pub limit: Option<u64>,
    pub total: BigUint,
    /// By unknown, in the order of [`Taken::values`].
    pub of_values: Vec<Vec<BigUint>>,
}

/// Solutions with one `answer` count apart, as they differ in their values. There must be a solution.
pub fn counts(solver: &mut Solver, taken: &Taken, limit: Option<u64>, progress: &Progress) -> Result<Counts, Halt> {
    let solver = solver.bounded("`forced`")?;
    let puzzle = solver.puzzle().clone();
    let mut occurrences = Occurrences::new(&puzzle, taken);
    let (total, each) = match limit {
        _ if solver.has_to_compare() || solver.compiled().model.may_fail => occurrences.of_all(solver)?,
        Some(limit) if limit <= SMALL_LIMIT => occurrences.up_to(limit, solver, progress)?,
        _ => {
            let (total, work) = solver.count_under(&[], limit)?;
            let listing = &total * (1 + puzzle.unknowns.len() / UNKNOWNS_PER_UNIT);
            let is_exact = limit.is_none_or(|limit| total < limit.into());
            let choices = occurrences.candidates.len() - visible_unknowns(&puzzle).count();
            if is_exact && listing <= BigUint::from(work) * choices {
                occurrences.of_all(solver)?
            } else {
                let each = one_by_one(solver, &occurrences.candidates, (&total, is_exact), limit, progress)?;
                (total, each)
            }
        }
    };
    let mut of_values = vec![vec![]; puzzle.unknowns.len()];
    for (candidate, count) in occurrences.candidates.iter().zip(each) {
        of_values[candidate.unknown as usize].push(capped(count, limit));
    }
    Ok(Counts { limit, total: capped(total, limit), of_values })
}

struct Candidate {
    unknown: u32,
    facts: Vec<Lit>,
}

/// A count for each candidate, which the counter may give without visiting a solution.
fn one_by_one(
    solver: &mut Solver,
    candidates: &[Candidate],
    (total, is_exact): (&BigUint, bool),
    limit: Option<u64>,
    progress: &Progress,
) -> Result<Vec<BigUint>, Halt> {
    let mut counts: Vec<BigUint> = vec![];
    for own in candidates.chunk_by(|a, b| a.unknown == b.unknown) {
        let (first, is_last_implied) = (counts.len(), is_exact || own.len() == 1);
        for candidate in &own[..own.len() - usize::from(is_last_implied)] {
            progress.set_status(format!("candidate {} of {}", counts.len() + 1, candidates.len()));
            counts.push(solver.count_under(&candidate.facts, limit)?.0);
        }
        let rest = is_last_implied.then(|| total - counts[first..].iter().sum::<BigUint>());
        counts.extend(rest);
    }
    Ok(counts)
}

/// The place of each candidate of one unknown, by the codes that spell it.
type Places = FxHashMap<Vec<i64>, usize>;

/// The listed solutions that have each candidate.
struct Occurrences<'a> {
    puzzle: &'a Puzzle,
    candidates: Vec<Candidate>,
    /// For each visible unknown, where its codes are in a solution.
    places: Vec<(Range<usize>, Places)>,
    counts: Vec<u64>,
}

impl<'a> Occurrences<'a> {
    fn new(puzzle: &'a Puzzle, taken: &Taken) -> Self {
        let (mut candidates, mut places) = (vec![], vec![]);
        for unknown in visible_unknowns(puzzle) {
            let (parts, mut own) = (puzzle.spelling(unknown), FxHashMap::default());
            for codes in taken.spellings(unknown) {
                let facts = parts.clone().zip(&codes).map(|(part, &code)| Lit::is(part, code)).collect();
                own.insert(codes, candidates.len());
                candidates.push(Candidate { unknown, facts });
            }
            places.push((parts.start as usize..parts.end as usize, own));
        }
        Self { puzzle, counts: vec![0; candidates.len()], candidates, places }
    }

    fn add(&mut self, codes: &[i64]) {
        for &place in self.places.iter().filter_map(|(parts, own)| own.get(&codes[parts.clone()])) {
            self.counts[place] += 1;
        }
    }

    fn with_total(&self, total: u64) -> (BigUint, Vec<BigUint>) {
        (total.into(), self.counts.iter().map(|&count| count.into()).collect())
    }

    fn of_all(&mut self, solver: &mut Solver) -> Result<(BigUint, Vec<BigUint>), Halt> {
        let mut total = 0;
        solver.for_each(&mut |codes| {
            total += 1;
            self.add(codes);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(self.with_total(total))
    }

    /// Lists the solutions of each candidate that is short of the limit. A solution is tallied when its hash is new,
    /// so a tally is never too high; one that is too low only makes that candidate's own listing longer.
    fn up_to(&mut self, limit: u64, solver: &mut Solver, progress: &Progress) -> Result<(BigUint, Vec<BigUint>), Halt> {
        let (mut hashes, puzzle) = (FxHashSet::default(), self.puzzle);
        let mut is_new = |codes: &[i64]| {
            let mut hasher = FxHasher::default();
            visible_parts(puzzle).for_each(|part| hasher.write_i64(codes[part as usize]));
            hashes.insert(hasher.finish())
        };
        let (mut total, most) = (0, FIRST_LISTING * limit);
        solver.list_where(&[], most, &mut |codes| {
            is_new(codes);
            self.add(codes);
            total += 1;
            if total < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        for place in (0..self.candidates.len()).filter(|_| total == most) {
            progress.set_share(place, self.candidates.len());
            let (facts, mut listed) = (self.candidates[place].facts.clone(), 0);
            if self.counts[place] < limit {
                solver.list_where(&facts, limit, &mut |codes| {
                    if is_new(codes) {
                        self.add(codes);
                    }
                    listed += 1;
                    self.counts[place] = self.counts[place].max(listed);
                    if self.counts[place] < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
            }
        }
        Ok(self.with_total(total))
    }
}
