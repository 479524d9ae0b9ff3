//! The engines in a contest, and the budget that each is allowed.

use super::FIRST_BUDGET;
use super::task::{Goal, Task, Turn};
use crate::solve::portfolio::{Kind, Portfolio};
use crate::stop::Stopped;
use smallvec::{SmallVec, smallvec};

/// As a rival, each has the favourite's budget divided by this.
const SEARCH_HANDICAP: u64 = 5;
const LEARNING_HANDICAP: u64 = 8;
const COUNTING_HANDICAP: u64 = 16;
/// Up to this many solutions are counted by visiting them.
const MANY_SOLUTIONS: u64 = 100_000;

pub struct Entrant {
    pub kind: Kind,
    pub is_favourite: bool,
    last: Turn,
    spent: u64,
    /// What preparing the learning engine would add to the task.
    entry_cost: u64,
}

/// The engines that take turns, the favourite first.
pub fn field(favourite: Kind, goal: Goal, entry_cost: u64) -> SmallVec<[Entrant; 3]> {
    let mut kinds: SmallVec<[Kind; 3]> = smallvec![Kind::Search, Kind::Learn];
    if matches!(goal, Goal::Count(limit) if limit.is_none_or(|limit| limit > MANY_SOLUTIONS)) {
        kinds.insert(0, Kind::Count);
    }
    kinds.sort_by_key(|&kind| kind != favourite);
    kinds
        .into_iter()
        .map(|kind| Entrant { is_favourite: kind == favourite, entry_cost, ..Entrant::alone(kind) })
        .collect()
}

impl Entrant {
    pub fn alone(kind: Kind) -> Self {
        Self { kind, is_favourite: true, last: Turn::Unfinished, spent: 0, entry_cost: 0 }
    }

    /// Its budget in a round where the favourite has this one.
    pub fn share(&self, budget: u64) -> u64 {
        match self.kind {
            _ if self.is_favourite => budget,
            Kind::Search | Kind::Naive => budget / SEARCH_HANDICAP,
            Kind::Learn => budget / LEARNING_HANDICAP,
            Kind::Count => budget / COUNTING_HANDICAP,
        }
    }

    /// Takes its share of the budget. The counting engine resumes where it left off, and goes on up to `if_promising`
    /// while it makes good progress. Learning, as a rival, waits for a budget that would pay for its clauses.
    pub fn take_turn(
        &mut self,
        portfolio: &mut Portfolio,
        task: &mut dyn Task,
        budget: u64,
        if_promising: u64,
    ) -> Result<Turn, Stopped> {
        let allowed = self.share(budget);
        match self.kind {
            Kind::Count => {
                while self.spent < self.ceiling(allowed, if_promising) {
                    let slice = (self.spent / 2).max(FIRST_BUDGET / 2);
                    self.last = task.attempt(portfolio, self.kind, Some(slice))?;
                    self.spent = self.spent.saturating_add(slice);
                }
            }
            Kind::Learn if !self.is_favourite && allowed < self.entry_cost => {}
            _ => {
                self.last = task.attempt(portfolio, self.kind, Some(allowed))?;
            }
        }
        if self.last == Turn::Finished {
            portfolio.credit(self.kind);
        }
        Ok(self.last)
    }

    fn ceiling(&self, allowed: u64, if_promising: u64) -> u64 {
        match self.last {
            Turn::Promising => if_promising,
            Turn::Unfinished => allowed,
            _ => 0,
        }
    }
}
