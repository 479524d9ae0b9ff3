//! Keys with counts of any size: the states of a sweep after some variables, and the ways to reach each.

use super::meter::{Break, Metered};
use crate::stop::Stop;
use num_bigint::BigUint;

/// Entries of `words` of key and `limbs` of count, least significant first. Bit 0 of every key is set.
pub struct Layer {
    cells: Vec<u64>,
    pub words: usize,
    limbs: usize,
}

impl Layer {
    /// The layer before any variable: one way to reach the empty key.
    pub fn first() -> Self {
        Self { cells: vec![1, 1], words: 1, limbs: 1 }
    }

    fn stride(&self) -> usize {
        self.words + self.limbs
    }

    pub fn len(&self) -> usize {
        self.cells.len() / self.stride()
    }

    pub fn bytes(&self) -> u64 {
        8 * self.cells.len() as u64
    }

    pub fn entries(&self) -> std::slice::ChunksExact<'_, u64> {
        self.cells.chunks_exact(self.stride())
    }

    pub fn total(&self) -> BigUint {
        let count =
            |entry: &[u64]| entry[self.words..].iter().rfold(BigUint::ZERO, |high, &limb| (high << 64u8) + limb);
        self.entries().map(count).sum()
    }

    /// About how many ways lead to each key.
    pub fn sharing(&self) -> f64 {
        let count =
            |entry: &[u64]| entry[self.words..].iter().rfold(0.0, |high, &limb| high * 2f64.powi(64) + limb as f64);
        let sample = self.entries().take(SAMPLE);
        sample.clone().map(count).sum::<f64>() / sample.len().max(1) as f64
    }
}

/// A layer under construction: a hash table with linear probing, in which keys are compared in full.
pub struct Tally<'a> {
    table: Layer,
    slots: usize,
    filled: usize,
    /// Differs from layer to layer, so that keys do not arrive in the order of their slots.
    seed: u64,
    /// Keys yet to be added, each with a count and a factor. Adding many at once overlaps their cache misses.
    keys: Vec<u64>,
    amounts: Vec<(&'a [u64], u64)>,
    /// How many keys wait at most.
    batch: usize,
    stop: &'a Stop,
    /// The bytes that it may take.
    pub room: u64,
}

/// The most keys that wait to be added, and the most limbs in their counts. The table keeps room for them, which
/// would be most of the work in a small layer of very long counts.
const BATCH: usize = 64;
const BATCH_LIMBS: usize = 256;
/// The table grows when more than this many tenths of it might be filled.
const FULL_TENTHS: usize = 7;
/// How many keys stand for a layer in an estimate.
const SAMPLE: usize = 4096;
/// Between looks at the stop flag, this many cells are cleared, and this many keys are moved.
const CELLS_AT_ONCE: usize = 1 << 20;
const KEYS_AT_ONCE: usize = 1 << 12;

impl<'a> Tally<'a> {
    /// For the layer after `previous`.
    pub fn new(previous: &Layer, words: usize, seed: u64, room: u64, stop: &'a Stop) -> Metered<Self> {
        let table = Layer { cells: vec![], words, limbs: previous.limbs };
        let batch = (BATCH_LIMBS / previous.limbs).clamp(1, BATCH);
        let mut tally = Self { table, slots: 0, filled: 0, seed, keys: vec![], amounts: vec![], batch, stop, room };
        tally.rebuild(2 * previous.len() + 2 * batch, previous.limbs)?;
        Ok(tally)
    }

    pub fn bytes(&self) -> u64 {
        self.table.bytes()
    }

    #[inline]
    fn home(&self, key: &[u64]) -> usize {
        let mix = |hash: u64, &word: &u64| {
            let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
            (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
        };
        ((u128::from(key.iter().fold(self.seed, mix)) * self.slots as u128) >> 64) as usize
    }

    /// Where the count of a key starts, after entering the key if it is new.
    #[inline]
    fn locate(&mut self, key: &[u64], mut slot: usize) -> usize {
        loop {
            let start = slot * self.table.stride();
            let found = &mut self.table.cells[start..start + key.len()];
            if found[0] == 0 {
                found.iter_mut().zip(key).for_each(|(cell, word)| *cell = *word);
                self.filled += 1;
                return start + key.len();
            }
            if found.iter().zip(key).all(|(a, b)| a == b) {
                return start + key.len();
            }
            slot = if slot + 1 == self.slots { 0 } else { slot + 1 };
        }
    }

    fn rebuild(&mut self, slots: usize, limbs: usize) -> Metered<()> {
        let (words, mut cells) = (self.table.words, vec![]);
        let length = slots as u64 * (words + limbs) as u64;
        let is_too_large = self.bytes() + 8 * length > self.room;
        if is_too_large || cells.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX)).is_err() {
            return Err(Break::Declined);
        }
        while cells.len() < length as usize {
            self.stop.check()?;
            cells.resize((cells.len() + CELLS_AT_ONCE).min(length as usize), 0);
        }
        let old = std::mem::replace(&mut self.table, Layer { cells, words, limbs });
        (self.slots, self.filled) = (slots, 0);
        for entry in old.entries().filter(|entry| entry[0] != 0) {
            if self.filled.is_multiple_of(KEYS_AT_ONCE) {
                self.stop.check()?;
            }
            let (key, count) = entry.split_at(words);
            let at = self.locate(key, self.home(key));
            self.table.cells[at..].iter_mut().zip(count).for_each(|(cell, limb)| *cell = *limb);
        }
        Ok(())
    }

    /// Adds `count * factor` to a key's count. Gives the key's words to be completed before the next call.
    #[inline]
    pub fn add(&mut self, key: &[u64], count: &'a [u64], factor: u64) -> Metered<&mut [u64]> {
        if self.amounts.len() == self.batch {
            self.flush()?;
        }
        let start = self.keys.len();
        self.keys.extend(key.iter().copied());
        self.amounts.push((count, factor));
        Ok(&mut self.keys[start..])
    }

    fn flush(&mut self) -> Metered<()> {
        self.stop.check()?;
        if 10 * (self.filled + self.batch) > FULL_TENTHS * self.slots {
            self.rebuild(2 * self.slots, self.table.limbs)?;
        }
        let (mut keys, mut homes) = (std::mem::take(&mut self.keys), [0; BATCH]);
        let words = self.table.words;
        for (home, key) in homes.iter_mut().zip(keys.chunks_exact(words)) {
            *home = self.home(key);
        }
        // Touches every home first, so that the loads are in flight together.
        std::hint::black_box(homes.iter().fold(0, |any, home| any | self.table.cells[home * self.table.stride()]));
        for (number, key) in keys.chunks_exact(words).enumerate() {
            let (at, (count, factor)) = (self.locate(key, homes[number]), self.amounts[number]);
            let mut carry = 0;
            for (place, limb) in self.table.cells[at..at + self.table.limbs].iter_mut().enumerate() {
                carry += u128::from(*limb) + count.get(place).map_or(0, |&part| u128::from(part) * u128::from(factor));
                *limb = carry as u64;
                carry >>= 64;
            }
            if carry != 0 {
                self.rebuild(self.slots, self.table.limbs + 1)?;
                let top = self.locate(key, homes[number]) + self.table.limbs - 1;
                self.table.cells[top] = carry as u64;
            }
        }
        keys.clear();
        self.keys = keys;
        self.amounts.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Metered<Layer> {
        self.flush()?;
        let (stride, cells, mut kept) = (self.table.stride(), &mut self.table.cells, 0);
        for start in (0..cells.len()).step_by(stride) {
            let is_filled = cells[start] != 0;
            for offset in 0..stride {
                cells[kept + offset] = cells[start + offset];
            }
            kept += stride * usize::from(is_filled);
        }
        cells.truncate(kept);
        cells.shrink_to_fit();
        Ok(self.table)
    }
}
