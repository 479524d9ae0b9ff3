//! Adds up the ways to reach each key of a layer.

use super::layer::{Layer, hash};
use super::meter::{Break, Metered};
use crate::stop::Stop;

/// A layer under construction: a hash table with linear probing, in which keys are compared in full.
pub struct Tally<'a> {
    table: Layer,
    /// The keys of the groups that have ended.
    ended: Layer,
    slots: usize,
    filled: usize,
    /// Differs from layer to layer, so that keys do not arrive in the order of their slots.
    seed: u64,
    /// Room for keys yet to be added, each with a count and a factor. Adding many at once overlaps their cache misses.
    keys: Vec<u64>,
    amounts: [(&'a [u64], u64); BATCH],
    waiting: usize,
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
/// Between looks at the stop flag, this many cells are cleared, and this many keys are moved.
const CELLS_AT_ONCE: usize = 1 << 20;
const KEYS_AT_ONCE: usize = 1 << 12;

/// The hot loops are compiled for each small number of words in a key. `WORDS` is that number, or 0 for any.
#[inline]
pub const fn known<const WORDS: usize>(words: usize) -> usize {
    if WORDS == 0 { words } else { WORDS }
}

impl<'a> Tally<'a> {
    /// For the layer after `previous`, which is in so many groups.
    pub fn new(previous: &Layer, groups: usize, words: usize, seed: u64, room: u64, stop: &'a Stop) -> Metered<Self> {
        let [table, ended] = [(); 2].map(|()| Layer { cells: vec![], words, limbs: previous.limbs });
        let batch = (BATCH_LIMBS / previous.limbs).clamp(1, BATCH);
        let (keys, amounts) = (vec![0; batch * words], [(&[][..], 0); BATCH]);
        let mut tally = Self { table, ended, slots: 0, filled: 0, seed, keys, amounts, waiting: 0, batch, stop, room };
        tally.rebuild(2 * previous.len() / groups + 2 * batch, previous.limbs)?;
        Ok(tally)
    }

    pub fn bytes(&self) -> u64 {
        self.table.bytes() + self.ended.bytes()
    }

    #[inline]
    fn home(&self, key: &[u64]) -> usize {
        ((u128::from(hash(self.seed, key.iter().copied())) * self.slots as u128) >> 64) as usize
    }

    /// Where the count of a key starts, after entering the key if it is new.
    #[inline]
    fn locate<const WORDS: usize>(&mut self, key: &[u64], mut slot: usize) -> usize {
        let key = &key[..known::<WORDS>(key.len())];
        loop {
            let start = slot * self.table.stride();
            let found = &mut self.table.cells[start..start + key.len()];
            let (is_new, mut difference) = (found[0] == 0, 0);
            for (at, word) in key.iter().enumerate() {
                difference |= found[at] ^ word;
            }
            // Whether a key is new is hard to predict, so both cases take the same branch.
            if difference & u64::from(is_new).wrapping_sub(1) == 0 {
                found.copy_from_slice(key);
                self.filled += usize::from(is_new);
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
            let at = self.locate::<0>(key, self.home(key));
            self.table.cells[at..at + count.len()].copy_from_slice(count);
        }
        Ok(())
    }

    /// Where to write the key for the next call of `add`.
    #[inline]
    pub fn next_key<const WORDS: usize>(&mut self) -> &mut [u64] {
        let words = known::<WORDS>(self.table.words);
        &mut self.keys[self.waiting * words..][..words]
    }

    /// Adds `count * factor` to the count of the key just written.
    #[inline]
    pub fn add<const WORDS: usize>(&mut self, count: &'a [u64], factor: u64) -> Metered<()> {
        self.amounts[self.waiting] = (count, factor);
        self.waiting += 1;
        if self.waiting == self.batch { self.flush::<WORDS>() } else { Ok(()) }
    }

    fn flush<const WORDS: usize>(&mut self) -> Metered<()> {
        self.stop.check()?;
        if 10 * (self.filled + self.batch) > FULL_TENTHS * self.slots {
            self.rebuild(2 * self.slots, self.table.limbs)?;
        }
        let (keys, mut homes, mut touched) = (std::mem::take(&mut self.keys), [0; BATCH], 0);
        let (words, homes) = (known::<WORDS>(self.table.words), &mut homes[..std::mem::take(&mut self.waiting)]);
        // Touches every home first, so that the loads are in flight together.
        for (number, home) in homes.iter_mut().enumerate() {
            *home = self.home(&keys[number * words..][..words]);
            touched |= self.table.cells[*home * self.table.stride()];
        }
        std::hint::black_box(touched);
        for (number, &home) in homes.iter().enumerate() {
            let (key, (count, factor)) = (&keys[number * words..][..words], self.amounts[number]);
            let at = self.locate::<WORDS>(key, home);
            let carry = add_multiple(&mut self.table.cells[at..at + self.table.limbs], count, factor);
            if carry != 0 {
                self.rebuild(self.slots, self.table.limbs + 1)?;
                let top = self.locate::<0>(key, home) + self.table.limbs - 1;
                self.table.cells[top] = carry;
            }
        }
        self.keys = keys;
        Ok(())
    }

    /// No key that has been added will come again, so the table can be used afresh.
    pub fn end_group(&mut self) -> Metered<()> {
        self.close_gaps()?;
        if self.bytes() + 2 * self.table.bytes() > self.room {
            return Err(Break::Declined);
        }
        self.ended.append(&self.table)?;
        let is_oversized = self.slots > 8 * (self.filled + self.batch);
        (self.slots, self.filled) = (if is_oversized { self.slots / 2 } else { self.slots }, 0);
        self.table.cells.clear();
        self.table.cells.resize(self.slots * self.table.stride(), 0);
        Ok(())
    }

    pub fn finish(mut self) -> Metered<Layer> {
        self.close_gaps()?;
        if self.ended.len() > 0 {
            self.ended.append(&self.table)?;
            self.table = self.ended;
        }
        self.table.cells.shrink_to_fit();
        Ok(self.table)
    }

    fn close_gaps(&mut self) -> Metered<()> {
        self.flush::<0>()?;
        let (stride, cells) = (self.table.stride(), &mut self.table.cells);
        let kept = match stride {
            2 => close_gaps::<2>(cells, stride),
            3 => close_gaps::<3>(cells, stride),
            4 => close_gaps::<4>(cells, stride),
            _ => close_gaps::<0>(cells, stride),
        };
        cells.truncate(kept);
        Ok(())
    }
}

/// Adds `count * factor` to a number with no fewer limbs, and gives the carry.
#[inline]
fn add_multiple(limbs: &mut [u64], count: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    if let ([limb], [part]) = (&mut *limbs, count) {
        carry = u128::from(*limb) + u128::from(*part) * u128::from(factor);
        *limb = carry as u64;
        return (carry >> 64) as u64;
    }
    for (place, limb) in limbs.iter_mut().enumerate() {
        carry += u128::from(*limb) + count.get(place).map_or(0, |&part| u128::from(part) * u128::from(factor));
        *limb = carry as u64;
        carry >>= 64;
    }
    carry as u64
}

/// Moves the filled entries to the front, and gives their length.
fn close_gaps<const WORDS: usize>(cells: &mut [u64], stride: usize) -> usize {
    let (stride, mut kept) = (known::<WORDS>(stride), 0);
    for slot in 0..cells.len() / stride {
        let is_filled = cells[slot * stride] != 0;
        for offset in 0..stride {
            cells[kept + offset] = cells[slot * stride + offset];
        }
        kept += stride * usize::from(is_filled);
    }
    kept
}
