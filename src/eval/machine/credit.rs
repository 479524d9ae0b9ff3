//! Whether remembering its calls is of use to a function.

/// A function whose credit falls this low rests from the memo, and so asks it on about one call in eight, or fewer.
const WORST: i64 = -(1 << 14);
const BEST: i64 = 1 << 22;
const SHORTEST_REST: u32 = 1 << 14;
const LONGEST_REST: u32 = 16 * SHORTEST_REST;

#[derive(Default)]
pub struct Credit {
    /// The calls that it will take without asking the memo.
    pub rest: u32,
    latest_rest: u32,
    /// The ticks that the memo has lately saved it, less those that it has cost.
    balance: i64,
    /// Since its latest rest.
    has_stored: bool,
    has_recalled: bool,
}

impl Credit {
    #[inline]
    pub fn pay(&mut self, ticks: i64) {
        self.balance -= ticks;
    }

    /// For a call that would have taken so many ticks.
    #[inline]
    pub fn recall(&mut self, ticks: u32) {
        (self.balance, self.has_recalled) = ((self.balance + i64::from(ticks)).min(BEST), true);
    }

    /// Beside a long call, the memo costs next to nothing.
    #[inline]
    pub fn store(&mut self, ticks: u64) {
        (self.balance, self.has_stored) = ((self.balance + ticks as i64 / 32).min(BEST), true);
    }

    /// Starts a rest if one is due. Rests double for as long as nothing is recalled.
    #[inline]
    pub fn review(&mut self) {
        if self.balance < WORST {
            let rest = match (self.has_stored, self.has_recalled) {
                (false, _) => LONGEST_REST,
                (true, true) => SHORTEST_REST,
                (true, false) => (2 * self.latest_rest).clamp(SHORTEST_REST, LONGEST_REST),
            };
            *self = Self { rest, latest_rest: rest, ..Self::default() };
        }
    }
}
