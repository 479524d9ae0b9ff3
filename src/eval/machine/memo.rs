//! The results of calls, by their keys, in bounded memory.
//!
//! There are two generations. When the young one is full, and can be given no more room, it becomes the old one, which
//! is dropped.

use super::heap::Heap;
use super::key::{Key, split_off};
use super::word::Word;
use crate::bits::mix;
use crate::eval::weight;
use crate::value::Value;
use hashbrown::HashTable;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The room of a generation, and the step by which it grows.
const RATION_BYTES: usize = if cfg!(test) { 1 << 12 } else { 8 << 20 };
/// The further rations that some memos have between them.
const SPARE_RATIONS: usize = if cfg!(test) { 3 } else { 13 };
/// A table may be under half full.
const ENTRY_BYTES: usize = 2 * size_of::<Entry>();
/// Calls that differ only in these bits of their last integer tend to come together, so their entries are kept close.
const NEAR: u64 = 1023;
/// They are three places apart, which leaves room for others between them. The table takes its tags from the top of a
/// `usize`, and those differ too.
const NEAR_STEP: u64 = 3 | 0x25 << 25 | 0x25 << 57;

#[derive(Clone, Copy)]
struct Entry {
    /// A key of two words. For a longer one, its hash made odd, and then its place and length in `long_keys`.
    head: [u64; 2],
    /// If it is boxed, that is among the generation's `values`.
    result: Word,
    /// The only run for which it holds, or 0.
    run: u32,
    ticks: u32,
}

#[derive(Default)]
struct Generation {
    entries: HashTable<Entry>,
    long_keys: Vec<u64>,
    values: Vec<Value>,
    /// The arguments that keys know by address, which nothing else must then be given.
    pinned: FxHashMap<usize, Value>,
    bytes: usize,
}

/// Room that goes to whichever memo needs it first.
#[derive(Clone)]
pub struct Reserve(Arc<AtomicUsize>);

impl Default for Reserve {
    fn default() -> Self {
        Self(Arc::new(SPARE_RATIONS.into()))
    }
}

impl Reserve {
    fn take_ration(&self) -> bool {
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_ok()
    }
}

#[derive(Default)]
pub struct Memo {
    pub reserve: Option<Reserve>,
    /// Those that it has taken from there.
    rations: usize,
    /// What the arrays of its functions hold, and the rations that they have taken beyond their first.
    array_bytes: usize,
    array_rations: usize,
    pub key: Key,
    young: Generation,
    old: Generation,
    /// The ticks that calls which it answered would have taken. It wraps.
    pub spared: u64,
    /// The ticks within the calls that it has stored.
    pub covered: u64,
}

/// What a call came to.
pub struct Recollection {
    pub result: Word,
    /// The only run for which it holds, or 0.
    pub run: u32,
    /// Its work if nothing were remembered. It saturates.
    pub ticks: u32,
}

impl Recollection {
    pub fn suits_an_array(&self) -> bool {
        self.run == 0 && !self.result.is_boxed() && !self.result.is_sequence()
    }
}

#[inline]
fn hash_of(key: &[u64]) -> u64 {
    let &[a, b] = key else { return key.iter().fold(0, |hash, &word| mix(hash ^ word)) | 1 };
    let ([a, b], near) = split_off([a, b], NEAR);
    mix(mix(a) ^ b).wrapping_add(near.wrapping_mul(NEAR_STEP))
}

impl Entry {
    fn hash(&self) -> u64 {
        if self.head[0] & 1 == 0 { hash_of(&self.head) } else { self.head[0] }
    }

    #[inline]
    fn has(&self, key: &[u64], hash: u64, long_keys: &[u64]) -> bool {
        if let &[a, b] = key {
            return self.head == [a, b];
        }
        self.head[0] == hash && long_keys[(self.head[1] >> 32) as usize..][..self.head[1] as u32 as usize] == *key
    }
}

impl Memo {
    /// The call whose key starts at this place.
    #[inline]
    pub fn recall(&self, start: usize, run: u32, heap: &mut Heap) -> Option<Recollection> {
        let key = &self.key.words[start..];
        let hash = hash_of(key);
        for Generation { entries, long_keys, values, .. } in [&self.young, &self.old] {
            if let Some(entry) = entries.find(hash, |entry| entry.has(key, hash, long_keys))
                && (entry.run == 0 || entry.run == run)
            {
                let result =
                    if entry.result.is_boxed() { heap.import(&values[entry.result.place()]) } else { entry.result };
                return Some(Recollection { result, run: entry.run, ticks: entry.ticks });
            }
        }
        None
    }

    /// Stores the call whose key, and whose pinned values, start at these places.
    pub fn store(&mut self, (start, first_pinned): (usize, usize), call: &Recollection, heap: &Heap) {
        if self.young.bytes > (1 + self.rations) * RATION_BYTES {
            if self.reserve.as_ref().is_some_and(Reserve::take_ration) {
                self.rations += 1;
            } else {
                self.old = std::mem::take(&mut self.young);
            }
        }
        let Generation { entries, long_keys, values, pinned, bytes } = &mut self.young;
        let (key, mut result) = (&self.key.words[start..], call.result);
        let hash = hash_of(key);
        let mut held = |value: Value| {
            // A table that is passed to every call must leave room for the calls.
            let items = weight(&value).max(value.items_within() as usize).min(RATION_BYTES / 4 / size_of::<Value>());
            *bytes += (4 + items) * size_of::<Value>();
            value
        };
        for (address, value) in &self.key.pinned[first_pinned..] {
            pinned.entry(*address).or_insert_with(|| held(value.clone()));
        }
        if result.is_boxed() || result.is_sequence() {
            values.push(held(heap.export(result)));
            result = Word::boxed(values.len() - 1);
        }
        if let Some(stale) = entries.find_mut(hash, |entry| entry.has(key, hash, long_keys)) {
            (stale.result, stale.run, stale.ticks) = (result, call.run, call.ticks);
            return;
        }
        let head = if let &[a, b] = key {
            [a, b]
        } else {
            long_keys.extend_from_slice(key);
            *bytes += size_of_val(key);
            [hash, ((long_keys.len() - key.len()) as u64) << 32 | key.len() as u64]
        };
        *bytes += ENTRY_BYTES;
        entries.insert_unique(hash, Entry { head, result, run: call.run, ticks: call.ticks }, Entry::hash);
    }

    /// Whether an array may have so many more bytes.
    pub fn grant(&mut self, bytes: usize) -> bool {
        while self.array_bytes + bytes > (1 + self.array_rations) * RATION_BYTES {
            if !self.reserve.as_ref().is_some_and(Reserve::take_ration) {
                return false;
            }
            self.array_rations += 1;
        }
        self.array_bytes += bytes;
        true
    }

    pub fn clear(&mut self) {
        (self.young, self.old) = <_>::default();
    }

    /// Drops the keys from these places on.
    #[inline]
    pub fn forget_key(&mut self, (start, first_pinned): (usize, usize)) {
        self.key.words.truncate(start);
        if self.key.pinned.len() > first_pinned {
            self.key.pinned.truncate(first_pinned);
        }
    }
}
