//! Seeded random choices.

use crate::int_set::IntSet;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use std::ops::Range;

/// The seeds that a property test runs: `usual` of them from 0, unless `PUZZLEC_SEED` sets the first or
/// `PUZZLEC_CASES` how many.
pub fn seeds(usual: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("a whole number"));
    let first = setting("PUZZLEC_SEED").unwrap_or(0);
    first..first + setting("PUZZLEC_CASES").unwrap_or(usual)
}

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    /// Both ends are included.
    pub fn int(&mut self, min: i64, max: i64) -> i64 {
        self.0.random_range(min..=max)
    }

    /// Both ends are included.
    pub fn size(&mut self, min: usize, max: usize) -> usize {
        self.int(min as i64, max as i64) as usize
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.size(0, end - 1)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        items.shuffle(&mut self.0);
        items
    }

    /// Keeps each item with this probability.
    pub fn some<T>(&mut self, items: impl IntoIterator<Item = T>, probability: f64) -> Vec<T> {
        items.into_iter().filter(|_| self.chance(probability)).collect()
    }

    /// A member of a set, or 0 if it is empty.
    pub fn member(&mut self, set: &IntSet) -> i64 {
        set.nth(self.below(set.len().clamp(1, i64::MAX as u64) as usize) as u64).unwrap_or(0)
    }
}
