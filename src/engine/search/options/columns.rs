//! A board for large needs, as in tilings. The state is a bit for each option, and each need's options are counted
//! afresh at every node, many needs to a vector.

use super::board::Board;
use super::{Matrix, TABLE_BYTES};
use crate::bits;
use crate::engine::search::vector::{Aligned, Lane};
use fearless_simd::prelude::*;

/// The state is `words` words of live options, and then the size of each need.
pub struct Columns {
    words: usize,
    /// The number of needs, rounded up to whole bands.
    needs: usize,
    start: Aligned<u64>,
    /// By option, the options that it does not exclude.
    rows: Aligned<u64>,
    /// By `word * needs + need`, one word of the need's options.
    members: Aligned<u64>,
    /// Needs are counted in up to 64 *bands* of this many. By word, the bands that have any of its options.
    band: usize,
    bands: Vec<u64>,
    /// The most words of `members` that a node reads.
    reads: usize,
}

impl Columns {
    pub fn new(matrix: &Matrix) -> Option<Self> {
        let band = matrix.needs.len().div_ceil(64).next_power_of_two().max(u64::BLOCK);
        let (count, needs) = (matrix.meets.len(), matrix.needs.len().next_multiple_of(band));
        let words = count.div_ceil(64).next_multiple_of(u64::BLOCK);
        // Rows are read once for a node and `members` largely, so rows may spill from the cache.
        if band > 64 || words * needs * 8 > TABLE_BYTES / 4 || words * count * 8 > 2 * TABLE_BYTES {
            return None;
        }
        let (mut start, mut members) = (Aligned::zeroed(words + needs), Aligned::zeroed(words * needs));
        let mut bands = vec![0; words];
        for option in 0..count {
            bits::insert(&mut start, option);
            for &(need, _) in &matrix.meets[option] {
                members[option / 64 * needs + need as usize] |= 1 << (option % 64);
                bands[option / 64] |= 1 << (need as usize / band);
            }
        }
        let reads = bands.iter().map(|bands: &u64| bands.count_ones() as usize * band).sum();
        if reads * 8 > TABLE_BYTES / 16 {
            return None;
        }
        matrix.dead.iter().for_each(|&option| Self::strike(matrix, &mut start, option));
        Some(Self { words, needs, start, rows: rows(matrix, words), members, band, bands, reads })
    }
}

fn rows(matrix: &Matrix, words: usize) -> Aligned<u64> {
    // A set with more members than words is quicker to take as bits.
    let as_bits = |set: &[u32]| {
        let mut members = vec![0; words];
        for &option in set {
            bits::insert(&mut members, option as usize);
        }
        members
    };
    let dense: Vec<Option<Vec<u64>>> =
        matrix.sets.iter().map(|set| (set.len() > words).then(|| as_bits(set))).collect();
    let mut rows = Aligned::zeroed(words * matrix.excludes.len());
    for (sets, row) in matrix.excludes.iter().zip(rows.chunks_exact_mut(words.max(1))) {
        row.fill(u64::MAX);
        for &set in sets {
            match &dense[set as usize] {
                Some(members) => row.iter_mut().zip(members).for_each(|(word, members)| *word &= !members),
                None => matrix.sets[set as usize].iter().for_each(|&option| bits::remove(row, option as usize)),
            }
        }
    }
    rows
}

impl Board for Columns {
    type Word = u64;

    fn start(&self) -> &[u64] {
        &self.start
    }

    #[inline(always)]
    fn strike(_: &Matrix, state: &mut [u64], option: u32) {
        bits::remove(state, option as usize);
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, state: &mut [u64], picked: &[u32], open: &[u64], singles: &mut [u64]) -> bool {
        let ((live, sizes), width) = (state.split_at_mut(self.words), S::u64s::LEN);
        for &option in picked {
            if !bits::has(live, option as usize) {
                return false;
            }
            let row = &self.rows[option as usize * self.words..][..self.words];
            for (live, row) in live.chunks_exact_mut(width).zip(row.chunks_exact(width)) {
                (S::u64s::from_slice(simd, live) & S::u64s::from_slice(simd, row)).store_slice(live);
            }
        }
        sizes.fill(0);
        let is_open = |first: usize| open[first / 64] >> (first % 64) & bits::below(self.band) != 0;
        let open_bands = (0..self.needs / self.band).fold(0, |all, at| all | u64::from(is_open(at * self.band)) << at);
        for (group, live) in live.chunks(64).enumerate() {
            let mut occupied = 0;
            for (at, live) in live.chunks_exact(width).enumerate() {
                occupied |= S::u64s::from_slice(simd, live).simd_ne(0).to_bitmask() << (at * width);
            }
            for word in bits::ones(occupied) {
                let members = &self.members[(group * 64 + word) * self.needs..][..self.needs];
                for first in bits::ones(self.bands[group * 64 + word] & open_bands).map(|band| band * self.band) {
                    let (sizes, members) = (&mut sizes[first..][..self.band], &members[first..][..self.band]);
                    for (sizes, members) in sizes.chunks_exact_mut(width).zip(members.chunks_exact(width)) {
                        let more = (S::u64s::from_slice(simd, members) & live[word]).count_ones();
                        (S::u64s::from_slice(simd, sizes) + more).store_slice(sizes);
                    }
                }
            }
        }
        for ((sizes, &open), singles) in sizes.chunks(64).zip(open).zip(singles) {
            if of_size(simd, sizes, 0) & open != 0 {
                return false;
            }
            *singles = of_size(simd, sizes, 1);
        }
        true
    }

    #[inline(always)]
    fn scarcest<S: Simd>(&self, _: S, state: &[u64], open: &[u64], _: bool) -> usize {
        let (sizes, mut least) = (&state[self.words..], u64::MAX);
        for (word, &open) in open.iter().enumerate() {
            for need in bits::ones(open).map(|bit| word * 64 + bit) {
                least = least.min(sizes[need] << 32 | need as u64);
            }
        }
        least as u32 as usize
    }

    #[inline(always)]
    fn options(&self, state: &[u64], need: usize) -> impl Iterator<Item = u32> {
        let words = self.members[need..].iter().step_by(self.needs).zip(state).map(|(members, live)| members & live);
        words.enumerate().flat_map(|(at, word)| bits::ones(word).map(move |bit| (at * 64 + bit) as u32))
    }

    fn steps(&self) -> (u64, u64) {
        ((10 + self.needs / 8 + self.reads / 100) as u64, (4 + self.words / 8) as u64)
    }
}

/// A bit for each of up to 64 sizes that equals `size`.
#[inline(always)]
fn of_size<S: Simd>(simd: S, sizes: &[u64], size: u64) -> u64 {
    let mut found = 0;
    for (at, sizes) in sizes.chunks_exact(S::u64s::LEN).enumerate() {
        found |= S::u64s::from_slice(simd, sizes).simd_eq(size).to_bitmask() << (at * S::u64s::LEN);
    }
    found
}
