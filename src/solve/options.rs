//! How a job is to be solved.

use super::Progress;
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    #[default]
    Auto,
    Search,
    Learn,
    Naive,
}

/// One of several disjoint parts of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub of: u32,
}
