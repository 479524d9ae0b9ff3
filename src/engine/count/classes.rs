//! Sorting things into classes that are alike in every respect asked about.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// A partition of `0..n`. Classes are numbered in the order of their first members.
pub struct Classes {
    numbers: Vec<u32>,
    count: usize,
}

impl Classes {
    pub fn new(things: usize) -> Self {
        Self { numbers: vec![0; things], count: things.min(1) }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Separates things that differ in a feature.
    pub fn refine<F: Hash + Eq>(&mut self, feature: impl Fn(usize) -> F) {
        if self.count == self.numbers.len() {
            return;
        }
        let mut finer = FxHashMap::default();
        for (thing, number) in self.numbers.iter_mut().enumerate() {
            let next = finer.len() as u32;
            *number = *finer.entry((*number, feature(thing))).or_insert(next);
        }
        self.count = finer.len();
    }

    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![vec![]; self.count];
        for (thing, &number) in self.numbers.iter().enumerate() {
            members[number as usize].push(thing);
        }
        members
    }

    pub fn into_numbers(self) -> Vec<u32> {
        self.numbers
    }
}
