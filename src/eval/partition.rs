//! The solutions of a company, in classes by their view.

use crate::value::Value;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Views are looked up this many at a time, so that the cache misses overlap.
const BATCH: usize = 64;

pub struct Partition {
    classes: FxHashMap<Value, usize>,
    /// By member.
    class_of: Vec<usize>,
    /// Class by class, and where each starts.
    members: Vec<usize>,
    starts: Vec<usize>,
    /// By class, what its call gives.
    pub results: Vec<OnceLock<Value>>,
}

impl Partition {
    pub fn new<E>(size: usize, mut view: impl FnMut(usize) -> Result<Value, E>) -> Result<Self, E> {
        let (mut classes, mut class_of, mut views) = (FxHashMap::default(), Vec::with_capacity(size), vec![]);
        for first in (0..size).step_by(BATCH) {
            for member in first..size.min(first + BATCH) {
                views.push(view(member)?);
            }
            for view in views.drain(..) {
                let new = classes.len();
                class_of.push(*classes.entry(view).or_insert(new));
            }
        }
        // A counting sort.
        let (mut starts, mut members) = (vec![0; classes.len() + 1], vec![0; size]);
        for &class in &class_of {
            starts[class] += 1;
        }
        for class in 1..starts.len() {
            starts[class] += starts[class - 1];
        }
        for (member, &class) in class_of.iter().enumerate().rev() {
            starts[class] -= 1;
            members[starts[class]] = member;
        }
        Ok(Self { results: vec![OnceLock::new(); classes.len()], classes, class_of, members, starts })
    }

    pub fn class_with(&self, view: &Value) -> Option<usize> {
        self.classes.get(view).copied()
    }

    pub fn class_of(&self, member: usize) -> usize {
        self.class_of[member]
    }

    /// Ascending.
    pub fn members(&self, class: usize) -> &[usize] {
        &self.members[self.starts[class]..self.starts[class + 1]]
    }
}
