//! Work, counted in ticks of about ten nanoseconds, and the reasons to break it off.

use crate::stop::{Stop, Stopped};

pub const TICKS_PER_UNIT: u64 = 100;
/// Checking a small constraint on given values.
pub const CHECK: u64 = 3;
/// One step of a machine, with finding its new state.
pub const STEP: u64 = 8;
/// Adding to a count in a layer.
pub const ADD: u64 = 3;

/// How many times the ticks in hand may be spent on credit.
const CREDIT: i64 = 8;

pub enum Break {
    Stopped(Stopped),
    /// The work needs more ticks than there are.
    Spent,
    /// The work needs too much memory, or is of a kind that does not suit.
    Declined,
}

pub type Metered<T> = Result<T, Break>;

impl From<Stopped> for Break {
    fn from(reason: Stopped) -> Self {
        Self::Stopped(reason)
    }
}

pub struct Meter<'a> {
    /// Negative for a debt.
    pub ticks: i64,
    pub stop: &'a Stop,
}

impl Meter<'_> {
    /// Pays for work that is about to be done.
    pub fn spend(&mut self, ticks: u64) -> Metered<()> {
        self.stop.check()?;
        self.ticks = self.ticks.checked_sub_unsigned(ticks).filter(|&left| left >= 0).ok_or(Break::Spent)?;
        Ok(())
    }

    /// Lets work that would have to start afresh run into debt, so that little of it is done twice.
    pub fn on_credit<T>(&mut self, work: impl FnOnce(&mut Meter) -> Metered<T>) -> Metered<T> {
        self.spend(1)?;
        let allowed = self.ticks.saturating_mul(CREDIT);
        let mut meter = Meter { ticks: allowed, stop: self.stop };
        let outcome = work(&mut meter);
        self.ticks -= allowed - meter.ticks;
        outcome
    }
}
