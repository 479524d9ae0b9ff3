//! Carries out operations on a batch of nodes, a vector at a time.
//!
//! Lanes are unsigned and wrap, so one comparison tests both ends of a range. What a shift by the lane's width or more
//! gives differs between processors, so the result of each such shift is masked out.

use super::program::{Column, Operand, Operation};
use crate::engine::search::vector::{Aligned, Lane};
use fearless_simd::prelude::*;
use std::ops::Range;

/// Nodes in a full batch. Its columns should stay in the first-level cache.
pub const BATCH: usize = 256;
/// Batches start and end at multiples of this, which is a whole number of any vector.
pub const GRAIN: usize = 16;
/// Lanes in a column: a batch can be added to less than a batch, and vectors may be written past the end.
pub const ROOM: usize = 2 * BATCH + 3 * GRAIN;

type Vector<L, S> = <L as Lane>::Vector<S>;

/// The same lanes of every column.
pub struct Batch<'a, L, S> {
    pub simd: S,
    pub columns: &'a mut [L],
    pub lanes: Range<usize>,
    /// The options of the nodes being made.
    pub options: &'a mut [L],
}

#[inline(always)]
pub fn cells(column: Column, lanes: &Range<usize>) -> Range<usize> {
    column * ROOM + lanes.start..column * ROOM + lanes.end
}

/// An [`Operand`] in vectors.
#[derive(Clone, Copy)]
struct Reader<L: Lane, S: Simd> {
    simd: S,
    flip: Vector<L, S>,
    constant: Vector<L, S>,
}

impl<L: Lane, S: Simd> Reader<L, S> {
    #[inline(always)]
    fn new(simd: S, operand: Operand) -> Self {
        let constant = splat::<L, S>(simd, (operand.constant + i64::from(operand.negated)) as u64);
        Self { simd, flip: all_if::<L, S>(simd, operand.negated), constant }
    }

    #[inline(always)]
    fn read(self, lanes: &[L]) -> Vector<L, S> {
        (load(self.simd, lanes) ^ self.flip) + self.constant
    }
}

#[inline(always)]
pub fn load<L: Lane, S: Simd>(simd: S, lanes: &[L]) -> Vector<L, S> {
    Vector::<L, S>::from_slice(simd, lanes)
}

#[inline(always)]
fn splat<L: Lane, S: Simd>(simd: S, word: u64) -> Vector<L, S> {
    Vector::<L, S>::splat(simd, L::of(word))
}

#[inline(always)]
fn all_if<L: Lane, S: Simd>(simd: S, condition: bool) -> Vector<L, S> {
    splat::<L, S>(simd, if condition { u64::MAX } else { 0 })
}

impl<L: Lane, S: Simd> Batch<'_, L, S> {
    const STEP: usize = Vector::<L, S>::LEN;

    /// Takes the lowest bit from each lane of `untried`, and gives the nodes so made all of `allowed` as options.
    #[inline(always)]
    pub fn choose(&mut self, untried: Column, digit: Column, allowed: u64) {
        let (simd, (lower, digits)) = (self.simd, self.columns.split_at_mut(digit * ROOM));
        let (zero, one, allowed) = (splat::<L, S>(simd, 0), splat::<L, S>(simd, 1), splat::<L, S>(simd, allowed));
        let untried = lower[cells(untried, &self.lanes)].chunks_exact_mut(Self::STEP);
        let digits = digits[self.lanes.clone()].chunks_exact_mut(Self::STEP);
        for ((untried, digits), options) in untried.zip(digits).zip(self.options.chunks_exact_mut(Self::STEP)) {
            let bits = load(simd, untried);
            ((bits - one) & !bits).count_ones().store_slice(digits);
            ((bits - one) & bits).store_slice(untried);
            bits.simd_eq(zero).select(zero, allowed).store_slice(options);
        }
    }

    #[inline(always)]
    pub fn perform(&mut self, operation: &Operation, tables: &[Aligned<L>]) {
        match *operation {
            Operation::Sum { result, left, weight, right } => self.sum(result, left, weight, right),
            Operation::Insert { result, set, place, checked } => self.insert(result, set, place, checked),
            Operation::Ban { set, constant_set, reversed, closed, shift } => {
                self.ban(set, constant_set, reversed, closed, shift);
            }
            Operation::Below { limit, inverted } => self.below(limit, inverted),
            Operation::Lookup { table, index } => self.lookup(&tables[table], index),
            Operation::Tally { result, sum, table, index, tops } => {
                self.tally(result, sum, &tables[table], index, tops);
            }
            Operation::Check { value, span, inverted } => self.check(value, span, inverted),
        }
    }

    #[inline(always)]
    fn sum(&mut self, result: Column, left: Column, weight: i64, right: Column) {
        let (simd, (sources, results)) = (self.simd, self.columns.split_at_mut(result * ROOM));
        let [left, right] = [left, right].map(|column| sources[cells(column, &self.lanes)].chunks_exact(Self::STEP));
        for ((result, left), right) in results[self.lanes.clone()].chunks_exact_mut(Self::STEP).zip(left).zip(right) {
            let (left, right) = (load(simd, left), load(simd, right));
            match weight {
                1 => left + right,
                -1 => left - right,
                _ => left + right * L::of(weight as u64),
            }
            .store_slice(result);
        }
    }

    #[inline(always)]
    fn insert(&mut self, result: Column, set: Column, place: Operand, checked: bool) {
        let (simd, (sources, results)) = (self.simd, self.columns.split_at_mut(result * ROOM));
        let (reader, zero, one) = (Reader::<L, S>::new(simd, place), splat::<L, S>(simd, 0), splat::<L, S>(simd, 1));
        let [sets, places] =
            [set, place.column].map(|column| sources[cells(column, &self.lanes)].chunks_exact(Self::STEP));
        let results = results[self.lanes.clone()].chunks_exact_mut(Self::STEP);
        for (((result, set), place), options) in
            results.zip(sets).zip(places).zip(self.options.chunks_exact_mut(Self::STEP))
        {
            let (set, place) = (load(simd, set), reader.read(place));
            let bit = place.simd_lt(L::of(L::WIDTH as u64)).select(one << place, zero);
            (set | bit).store_slice(result);
            if checked {
                (set & bit).simd_eq(zero).select(load(simd, options), zero).store_slice(options);
            }
        }
    }

    #[inline(always)]
    fn ban(&mut self, set: Column, constant_set: u64, reversed: bool, closed: bool, shift: Operand) {
        let (simd, width) = (self.simd, L::of(L::WIDTH as u64));
        let (reader, zero, flip) =
            (Reader::<L, S>::new(simd, shift), splat::<L, S>(simd, 0), all_if::<L, S>(simd, closed));
        let [sets, shifts] =
            [set, shift.column].map(|column| self.columns[cells(column, &self.lanes)].chunks_exact(Self::STEP));
        for ((options, set), shift) in self.options.chunks_exact_mut(Self::STEP).zip(sets).zip(shifts) {
            let set = (load(simd, set) | L::of(constant_set)) ^ flip;
            let (set, down) = (if reversed { set.reverse_bits() } else { set }, reader.read(shift));
            let up = zero - down;
            let moved = down.simd_lt(width).select(set >> down, up.simd_lt(width).select(set << up, zero));
            (load(simd, options) & !(moved ^ flip)).store_slice(options);
        }
    }

    #[inline(always)]
    fn below(&mut self, limit: Operand, inverted: bool) {
        let (simd, reader) = (self.simd, Reader::<L, S>::new(self.simd, limit));
        let (zero, flip) = (splat::<L, S>(simd, 0), all_if::<L, S>(simd, inverted));
        let limits = self.columns[cells(limit.column, &self.lanes)].chunks_exact(Self::STEP);
        for (options, limit) in self.options.chunks_exact_mut(Self::STEP).zip(limits) {
            let limit = reader.read(limit);
            let all_if_negative = zero - (limit >> (L::WIDTH as u32 - 1));
            let others = limit.simd_lt(L::of(L::WIDTH as u64)).select(!zero << limit, all_if_negative);
            (load(simd, options) & (!others ^ flip)).store_slice(options);
        }
    }

    #[inline(always)]
    fn lookup(&mut self, table: &[L], index: Operand) {
        let (simd, reader) = (self.simd, Reader::<L, S>::new(self.simd, index));
        let indices = self.columns[cells(index.column, &self.lanes)].chunks_exact(Self::STEP);
        for (options, index) in self.options.chunks_exact_mut(Self::STEP).zip(indices) {
            (load(simd, options) & entries(simd, table, reader.read(index))).store_slice(options);
        }
    }

    #[inline(always)]
    fn tally(&mut self, result: Column, sum: Column, table: &[L], index: Operand, tops: u64) {
        let (simd, (sources, results)) = (self.simd, self.columns.split_at_mut(result * ROOM));
        let (reader, zero) = (Reader::<L, S>::new(simd, index), splat::<L, S>(simd, 0));
        let [sums, indices] =
            [sum, index.column].map(|column| sources[cells(column, &self.lanes)].chunks_exact(Self::STEP));
        let results = results[self.lanes.clone()].chunks_exact_mut(Self::STEP);
        for (((result, sum), index), options) in
            results.zip(sums).zip(indices).zip(self.options.chunks_exact_mut(Self::STEP))
        {
            let sum = load(simd, sum) + entries(simd, table, reader.read(index));
            sum.store_slice(result);
            (sum & L::of(tops)).simd_eq(zero).select(load(simd, options), zero).store_slice(options);
        }
    }

    #[inline(always)]
    fn check(&mut self, value: Operand, span: i64, inverted: bool) {
        let (simd, reader) = (self.simd, Reader::<L, S>::new(self.simd, value));
        let flip = all_if::<L, S>(simd, inverted);
        let values = self.columns[cells(value.column, &self.lanes)].chunks_exact(Self::STEP);
        for (options, value) in self.options.chunks_exact_mut(Self::STEP).zip(values) {
            let kept = reader.read(value).simd_le(L::of(span as u64)).select(!flip, flip);
            (load(simd, options) & kept).store_slice(options);
        }
    }
}

/// The table is at least two vectors long. An index beyond it belongs to a node that is dropped anyway.
#[inline(always)]
fn entries<L: Lane, S: Simd>(simd: S, table: &[L], indices: Vector<L, S>) -> Vector<L, S> {
    let step = Vector::<L, S>::LEN;
    // Only the widest vectors have a shuffle across two of them that beats reading the lanes one by one.
    if step == L::BLOCK && table.len() == 2 * step {
        // The positions of each entry's bytes.
        let (stride, bytes) = (L::of(0x0101_0101_0101_0101 * size_of::<L>() as u64), L::of(0x0706_0504_0302_0100));
        let places = (indices * stride + bytes).to_bytes();
        return load(simd, &table[..step]).concat_swizzle_dyn(load(simd, &table[step..]), places);
    }
    let mut entries = indices.min(L::of(table.len() as u64 - 1));
    for entry in entries.as_mut_slice() {
        *entry = table[(*entry).into() as usize];
    }
    entries
}

/// Copies the lanes of `from` whose keys are not 0 to the start of `to`, and returns their number.
#[inline(always)]
pub fn compress<L: Lane, S: Simd>(simd: S, keys: &[L], from: &[L], to: &mut [L]) -> usize {
    let (step, mut kept) = (Vector::<L, S>::LEN, 0);
    for (keys, from) in keys.chunks_exact(step).zip(from.chunks_exact(step)) {
        let mask = load(simd, keys).simd_ne(L::of(0));
        load(simd, from).compress(mask).store_slice(&mut to[kept..kept + step]);
        kept += mask.to_bitmask().count_ones() as usize;
    }
    kept
}

/// The same within one column. Without `keys`, the lanes are their own.
#[inline(always)]
pub fn compress_in_place<L: Lane, S: Simd>(simd: S, keys: Option<&[L]>, lanes: &mut [L]) -> usize {
    let (step, mut kept) = (Vector::<L, S>::LEN, 0);
    for at in (0..lanes.len() / step).map(|vector| vector * step) {
        let mask = load(simd, &keys.unwrap_or(lanes)[at..at + step]).simd_ne(L::of(0));
        load(simd, &lanes[at..at + step]).compress(mask).store_slice(&mut lanes[kept..kept + step]);
        kept += mask.to_bitmask().count_ones() as usize;
    }
    kept
}
