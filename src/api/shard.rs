//! A part of a search, for one of several machines.

use crate::solve;
use std::fmt::{self, Display};
use std::str::FromStr;

/// One of several disjoint parts of a search, the same on every machine. It is written like `3/64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard(pub(super) solve::Shard);

impl Shard {
    /// `None` unless `index` is from 1 to `of`.
    #[must_use]
    pub fn new(index: u32, of: u32) -> Option<Self> {
        solve::Shard::new(index, of).map(Self)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
