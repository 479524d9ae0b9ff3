//! Numbers for the states of one machine at one place.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// States are numbered from 0 as they come, and kept as zigzag variable-length integers.
#[derive(Default)]
pub struct States {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Each number, with half of its state's hash.
    index: HashTable<(u32, u32)>,
}

/// Spreads half a hash over a whole one.
fn widen(half: u32) -> u64 {
    u64::from(half).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl States {
    pub fn only(state: &[i64]) -> Self {
        let mut states = Self::default();
        states.number(state);
        states
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> u64 {
        (self.bytes.capacity() + 8 * self.ends.capacity() + 10 * self.index.capacity()) as u64
    }

    fn span(ends: &[usize], number: usize) -> std::ops::Range<usize> {
        number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]
    }

    /// Gives a new state the next number.
    pub fn number(&mut self, state: &[i64]) -> u32 {
        let start = self.bytes.len();
        for &value in state {
            let mut rest = ((value << 1) ^ (value >> 63)) as u64;
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
        }
        let written = &self.bytes[start..];
        let hash = FxBuildHasher.hash_one(written) as u32;
        let is_same =
            |entry: &(u32, u32)| entry.1 == hash && self.bytes[Self::span(&self.ends, entry.0 as usize)] == *written;
        if let Some(&(number, _)) = self.index.find(widen(hash), is_same) {
            self.bytes.truncate(start);
            return number;
        }
        let number = self.ends.len() as u32;
        self.index.insert_unique(widen(hash), (number, hash), |entry| widen(entry.1));
        self.ends.push(self.bytes.len());
        number
    }

    /// Frees what only `number` needs.
    pub fn seal(&mut self) {
        self.index = HashTable::new();
    }

    pub fn read(&self, number: usize, state: &mut Vec<i64>) {
        state.clear();
        let (mut value, mut shift) = (0, 0);
        for &byte in &self.bytes[Self::span(&self.ends, number)] {
            value |= u64::from(byte & 0x7F) << shift;
            shift += 7;
            if byte < 0x80 {
                state.push((value >> 1) as i64 ^ -((value & 1) as i64));
                (value, shift) = (0, 0);
            }
        }
    }
}
