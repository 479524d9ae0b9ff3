//! What the engines take turns at.

use crate::model::Lit;
use crate::solve::portfolio::{Kind, Portfolio};
use crate::stop::Stopped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Count(Option<u64>),
    /// With the number of solutions that are likely to be wanted.
    List(Option<u64>),
    Minimize,
}

impl Goal {
    /// How many solutions will do.
    pub(super) fn limit(self) -> Option<u64> {
        match self {
            Self::Count(limit) | Self::List(limit) => limit,
            Self::Minimize => None,
        }
    }
}

/// How an engine's turn ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Finished,
    Unfinished,
    /// The engine is finding so many solutions that it should be left to go on.
    Fruitful,
    /// Unfinished, but the engine expects to beat the others.
    Promising,
    /// The engine cannot do this task.
    Withdrawn,
}

impl Turn {
    pub fn after(outcome: Result<(), Stopped>) -> Result<Self, Stopped> {
        match outcome {
            Ok(()) => Ok(Self::Finished),
            Err(Stopped::Budget) => Ok(Self::Unfinished),
            Err(reason) => Err(reason),
        }
    }
}

/// A question that any engine can take up. It keeps its own answer, and whatever unfinished turns have found.
pub trait Task {
    fn goal(&self) -> Goal;
    /// What is assumed of the solutions that are still wanted.
    fn facts(&self) -> &[Lit];
    fn attempt(&mut self, portfolio: &mut Portfolio, kind: Kind, budget: Option<u64>) -> Result<Turn, Stopped>;
}
