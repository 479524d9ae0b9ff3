//! A planner's share of one round of the race.

use super::Context;

/// Planners count their steps in ticks of about a nanosecond. So many make the scheduler's unit of work.
pub const TICKS_PER_UNIT: u64 = 1000;

pub struct Turn<'a> {
    pub context: &'a Context,
    /// No plan is cheaper, by all that the planners had found when the round began.
    pub floor: u64,
    /// Whether the plans are to be counted or listed.
    pub needs_all: bool,
    pub budget: u64,
    pub spent: u64,
}

impl Turn<'_> {
    pub fn spend(&mut self, ticks: u64) {
        self.spent = self.spent.saturating_add(ticks);
    }

    pub fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }
}
