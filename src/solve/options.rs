//! How a job is to be solved.

use super::Progress;
use crate::engine::lineup::EngineChoice;
use crate::engine::method::Resources;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Options {
    pub engine: EngineChoice,
    /// With 0 or 1, no thread is spawned.
    pub threads: usize,
    /// The bytes that the job may use, which bounds its caches.
    pub memory: Option<u64>,
    pub shard: Option<Shard>,
    pub progress: Arc<Progress>,
}

impl Options {
    pub fn resources(&self) -> Resources {
        Resources { threads: self.threads, memory: self.memory }
    }

    /// For the work of one of the threads, which has its share of the memory and reports no progress.
    #[must_use]
    pub fn of_one_thread(&self) -> Self {
        let memory = self.memory.map(|bytes| bytes / self.threads.max(1) as u64);
        Self { threads: 1, memory, progress: Arc::default(), ..*self }
    }
}

/// One of several disjoint parts of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, of: 1 };

    pub fn new(index: u32, of: u32) -> Option<Self> {
        (1..=of).contains(&index).then_some(Self { index, of })
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
        let shard = numbers.and_then(|(index, of)| Self::new(index, of));
        shard.ok_or("write I/N with I from 1 to N, as in `3/64`")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.of)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Listing {
    pub limit: Option<u64>,
    pub sort: bool,
    pub up_to_symmetry: bool,
}
