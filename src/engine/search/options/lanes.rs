//! A board for small needs. Each need is one lane with a bit for each of its options, so the whole state is a few
//! vectors, and picking an option is an AND with its row.

use super::board::Board;
use super::{Matrix, TABLE_BYTES};
use crate::bits;
use crate::engine::search::vector::{Aligned, Lane};
use crate::stop::Stop;
use fearless_simd::prelude::*;

/// The most needs that a careful choice looks into.
const COMPARED_NEEDS: usize = 6;

pub struct Lanes<L> {
    /// Lanes in a state: whole blocks, of which the spare lanes are always full.
    length: usize,
    start: Aligned<L>,
    /// By option, the state that has the options that it does not exclude.
    rows: Aligned<L>,
    /// By `need * L::WIDTH + bit`.
    options: Vec<u32>,
}

impl<L: Lane> Lanes<L> {
    /// `None` if the needs or the tables are too large, or the flag is raised.
    pub fn new(matrix: &Matrix, stop: &Stop) -> Option<Self> {
        let (length, count) = (matrix.needs.len().next_multiple_of(L::BLOCK), matrix.meets.len());
        let fits = (0..matrix.needs.len()).all(|need| matrix.need(need).len() <= L::WIDTH);
        if !fits || length * count * size_of::<L>() > TABLE_BYTES {
            return None;
        }
        let (mut start, mut rows) = (Aligned::zeroed(length), Aligned::zeroed(length * count));
        let mut options = vec![0; length * L::WIDTH];
        start.fill(L::of(u64::MAX));
        for need in 0..matrix.needs.len() {
            start[need] = L::of(bits::below(matrix.need(need).len()));
            options[need * L::WIDTH..][..matrix.need(need).len()].copy_from_slice(matrix.need(need));
        }
        for (option, row) in (0..).zip(rows.chunks_exact_mut(length)) {
            stop.check().ok()?;
            row.copy_from_slice(&start);
            let excluded = matrix.excludes[option as usize].iter().flat_map(|&set| &matrix.sets[set as usize]);
            excluded.filter(|&&other| other != option).for_each(|&other| Self::strike(matrix, row, other));
        }
        matrix.dead.iter().for_each(|&option| Self::strike(matrix, &mut start, option));
        Some(Self { length, start, rows, options })
    }

    #[inline(always)]
    fn row(&self, option: u32) -> &[L] {
        &self.rows[option as usize * self.length..][..self.length]
    }

    /// The number of lanes in which the state and the row have at most one bit in common.
    #[inline(always)]
    fn singles<S: Simd>(simd: S, state: &[L], row: &[L]) -> u32 {
        let (width, mut count) = (L::Vector::<S>::LEN, 0);
        for (lanes, row) in state.chunks_exact(width).zip(row.chunks_exact(width)) {
            let lanes = L::Vector::<S>::from_slice(simd, lanes) & L::Vector::<S>::from_slice(simd, row);
            count += (lanes & (lanes - L::of(1))).simd_eq(L::of(0)).to_bitmask().count_ones();
        }
        count
    }
}

impl<L: Lane> Board for Lanes<L> {
    type Word = L;

    fn start(&self) -> &[L] {
        &self.start
    }

    #[inline(always)]
    fn strike(matrix: &Matrix, state: &mut [L], option: u32) {
        for &(need, bit) in &matrix.meets[option as usize] {
            state[need as usize] &= L::of(!(1 << bit));
        }
    }

    /// A picked option keeps its own bits, so two that exclude each other leave an empty lane.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, state: &mut [L], picked: &[u32], _: &[u64], singles: &mut [u64]) -> bool {
        let width = L::Vector::<S>::LEN;
        let (zero, one) = (L::Vector::<S>::splat(simd, L::of(0)), L::Vector::<S>::splat(simd, L::of(1)));
        for &option in picked {
            for (lanes, row) in state.chunks_exact_mut(width).zip(self.row(option).chunks_exact(width)) {
                (L::Vector::<S>::from_slice(simd, lanes) & L::Vector::<S>::from_slice(simd, row)).store_slice(lanes);
            }
        }
        let mut least = one;
        for (lanes, singles) in state.chunks(64).zip(singles) {
            let mut found = 0;
            for (at, lanes) in lanes.chunks_exact(width).enumerate() {
                let lanes = L::Vector::<S>::from_slice(simd, lanes);
                least = least.min(lanes);
                found |= (lanes & (lanes - one)).simd_eq(zero).to_bitmask() << (at * width);
            }
            *singles = found;
        }
        !least.simd_eq(zero).any_true()
    }

    /// Between needs of two options, it prefers one where either option would force much.
    #[inline(always)]
    fn scarcest<S: Simd>(&self, simd: S, state: &[L], open: &[u64], careful: bool) -> usize {
        let width = L::Vector::<S>::LEN;
        let (mut best, mut most, mut compared, mut settled) = (None, 0, 0, None);
        for size in 2..=L::WIDTH as u64 {
            for (word, (lanes, &open)) in state.chunks(64).zip(open).enumerate() {
                let mut found = 0;
                for (at, lanes) in lanes.chunks_exact(width).enumerate() {
                    let sizes = L::Vector::<S>::from_slice(simd, lanes).count_ones();
                    found |= sizes.simd_eq(L::of(size)).to_bitmask() << (at * width);
                }
                for need in bits::ones(found & open).map(|bit| word * 64 + bit) {
                    if !careful || size > 2 || compared == COMPARED_NEEDS {
                        return best.unwrap_or(need);
                    }
                    let before = if let Some(before) = settled { before } else { Self::singles(simd, state, state) };
                    let mut force = 1;
                    for option in self.options(state, need) {
                        force *= 1 + Self::singles(simd, state, self.row(option)) - before;
                    }
                    if force > most {
                        (best, most) = (Some(need), force);
                    }
                    (settled, compared) = (Some(before), compared + 1);
                }
            }
            if best.is_some() {
                break;
            }
        }
        best.unwrap_or_default()
    }

    #[inline(always)]
    fn options(&self, state: &[L], need: usize) -> impl Iterator<Item = u32> {
        bits::ones(state[need].into()).map(move |bit| self.options[need * L::WIDTH + bit])
    }

    fn steps(&self) -> (u64, u64) {
        let blocks = (self.length / L::BLOCK) as u64;
        (3 + blocks / 3, 2 + blocks / 5)
    }
}
