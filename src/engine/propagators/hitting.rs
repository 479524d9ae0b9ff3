//! A hitting set of limited size. When few picks are left, every way to finish is tried on bitsets, and the bits that
//! are in none are ruled out. The reason is just the picks so far, where clause learning would list all the rest.

use super::{Outcome, Propagator, State, Status, Tier};
use crate::bits::{self, members};
use crate::cnf::{Bit, Hitting, Ladder};

/// The most picks that are looked ahead, and the most partial ways to try in one call.
const PICKS: usize = 3;
const TRIES: u64 = 5000;

/// Equally long bitsets.
#[derive(Clone)]
struct Matrix {
    words: usize,
    cells: Vec<u64>,
}

impl Matrix {
    fn new(rows: usize, columns: usize) -> Self {
        Self { words: columns.div_ceil(64), cells: vec![0; rows * columns.div_ceil(64)] }
    }

    fn insert(&mut self, row: usize, column: usize) {
        bits::insert(&mut self.cells[row * self.words..], column);
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.cells[row * self.words..][..self.words]
    }
}

type Set = smallvec::SmallVec<[u64; 4]>;

fn without(set: &[u64], other: &[u64]) -> Set {
    set.iter().zip(other).map(|(a, b)| a & !b).collect()
}

#[derive(Clone)]
pub struct Lookahead {
    bits: Vec<Bit>,
    most: Ladder,
    /// For each set, its bits. The smallest sets come first.
    hitters: Matrix,
    /// For each bit, its sets.
    hits: Matrix,
    every_set: Set,
}

impl Lookahead {
    pub fn new(Hitting { bits, mut sets, most }: Hitting) -> Self {
        sets.sort_by_cached_key(Vec::len);
        let (mut hitters, mut hits) = (Matrix::new(sets.len(), bits.len()), Matrix::new(bits.len(), sets.len()));
        let mut every_set = Matrix::new(1, sets.len());
        for (set, places) in sets.iter().enumerate() {
            every_set.insert(0, set);
            for &place in places {
                hitters.insert(set, place as usize);
                hits.insert(place as usize, set);
            }
        }
        Self { bits, most, hitters, hits, every_set: every_set.cells.into() }
    }

    /// Adds to `useful` the bits of every way to hit the open sets with this many picks, and says if there is a way.
    /// `None` if a pick can be spared, so that any bit will do, or if the tries run out.
    fn finish(&self, open: &[u64], picks: usize, useful: &mut [u64], tries: &mut u64) -> Option<bool> {
        *tries = tries.checked_sub(1)?;
        let Some(first) = members(open).next() else { return (picks == 0).then_some(true) };
        if picks == 1 {
            let mut last = Set::from_slice(self.hitters.row(first));
            for set in members(open) {
                last.iter_mut().zip(self.hitters.row(set)).for_each(|(word, other)| *word &= other);
                if last.iter().all(|&word| word == 0) {
                    return Some(false);
                }
            }
            useful.iter_mut().zip(last).for_each(|(word, other)| *word |= other);
            return Some(true);
        }
        let mut possible = false;
        for bit in members(self.hitters.row(first)).filter(|_| picks > 0) {
            if self.finish(&without(open, self.hits.row(bit)), picks - 1, useful, tries)? {
                bits::insert(useful, bit);
                possible = true;
            }
        }
        Some(possible)
    }
}

impl Propagator for Lookahead {
    fn bits(&self) -> Option<Vec<Bit>> {
        Some(self.bits.iter().copied().chain(self.most.rungs[1..].iter().map(|rung| !rung.1)).collect())
    }

    fn tier(&self) -> Tier {
        Tier::Sweeping
    }

    fn propagate(&mut self, State { trail, .. }: &mut State) -> Outcome {
        let (most, bound) = trail.ceiling(&self.most);
        let picked: Vec<usize> = (0..self.bits.len()).filter(|&at| trail.holds(self.bits[at])).collect();
        trail.work += self.bits.len() as u64;
        let Ok(picks @ 1..=PICKS) = usize::try_from(most - picked.len() as i64) else { return Ok(Status::Open) };
        let open = picked.iter().fold(self.every_set.clone(), |open, &bit| without(&open, self.hits.row(bit)));
        let (mut useful, mut tries) = (vec![0; self.hitters.words], TRIES);
        let possible = self.finish(&open, picks, &mut useful, &mut tries);
        trail.work += 5 * (TRIES - tries) * useful.len() as u64;
        let Some(possible) = possible else { return Ok(Status::Open) };
        let reason = trail.because(picked.iter().map(|&at| self.bits[at]).chain([bound]));
        if !possible {
            return trail.imply(Bit::FALSE, reason).map(|()| Status::Open);
        }
        let is_useless = |&at: &usize| !bits::has(&useful, at) && !picked.contains(&at);
        (0..self.bits.len())
            .filter(is_useless)
            .try_for_each(|at| trail.imply(!self.bits[at], reason))
            .map(|()| Status::Open)
    }
}
