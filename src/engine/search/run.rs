//! What every method of search shares during one call: the work allowed, and where solutions go.

use crate::engine::{Query, Visitor};
use crate::model::Lit;
use crate::stop::{Stop, Stopped};

/// Work is counted in steps of a few nanoseconds. This many make one unit of [`Query::budget`].
const STEPS_PER_UNIT: u64 = 256;
pub const MILLISECOND: u64 = 1000 * STEPS_PER_UNIT;
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// Why a search ended before it had been everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The caller has all the solutions that it wants.
    Enough,
    /// The steps set by [`Meter::pause_after`] have been taken.
    Paused,
    Stopped(Stopped),
}

impl From<Stopped> for Cut {
    fn from(reason: Stopped) -> Self {
        Self::Stopped(reason)
    }
}

#[derive(Clone, Copy)]
pub enum Method {
    General,
    Options,
    Layers,
}

/// Counts work against the budget, and polls the stop flag.
pub struct Meter<'a> {
    pub steps: u64,
    /// Branches taken, by [`Method`].
    pub nodes: [u64; 3],
    pause: u64,
    next_poll: u64,
    allowed: u64,
    stop: &'a Stop,
}

impl<'a> Meter<'a> {
    pub fn new(query: Query<'a>) -> Self {
        let allowed = query.budget.map_or(u64::MAX, |units| units.saturating_mul(STEPS_PER_UNIT));
        Self { steps: 0, nodes: [0; 3], pause: u64::MAX, next_poll: 0, allowed, stop: query.stop }
    }

    /// For work that is shared between calls, and so is charged to none.
    pub fn unlimited(stop: &'a Stop) -> Self {
        Self::new(Query { assume: &[], budget: None, stop })
    }

    pub fn stop(&self) -> &'a Stop {
        self.stop
    }

    pub fn affords(&self, steps: u64) -> bool {
        steps <= self.allowed.saturating_sub(self.steps)
    }

    pub fn pause_after(&mut self, steps: u64) {
        self.pause = self.steps.saturating_add(steps);
    }

    /// A search calls this where it can be left.
    #[inline]
    pub fn may_pause(&self) -> Result<(), Cut> {
        if self.steps < self.pause { Ok(()) } else { Err(Cut::Paused) }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stopped> {
        self.steps += steps;
        if self.steps < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.next_poll = (self.steps + STEPS_BETWEEN_POLLS).min(self.allowed);
        self.stop.check()?;
        if self.steps > self.allowed { Err(Stopped::Budget) } else { Ok(()) }
    }
}

/// Counts solutions up to a limit, and shows them to the visitor if there is one.
pub struct Harvest<'a, 'v> {
    pub found: u128,
    limit: Option<u64>,
    visit: Option<&'a mut Visitor<'v>>,
    remembers: bool,
}

impl<'a, 'v> Harvest<'a, 'v> {
    pub fn listing(visit: &'a mut Visitor<'v>) -> Self {
        Self { found: 0, limit: None, visit: Some(visit), remembers: false }
    }

    /// A listing whose visitor can tell if a later search shows it the same solutions.
    pub fn remembering(visit: &'a mut Visitor<'v>) -> Self {
        Self { remembers: true, ..Self::listing(visit) }
    }

    pub fn counting(limit: Option<u64>) -> Self {
        Self { found: 0, limit, visit: None, remembers: false }
    }

    /// Whether the search may be given up, and begun again by another method.
    pub fn allows_restart(&self) -> bool {
        self.found == 0 || self.visit.is_none() || self.remembers
    }

    /// Whether the search is sure to be run to its end.
    pub fn wants_all(&self) -> bool {
        self.visit.is_none() && self.limit.is_none()
    }

    /// Whether solutions may be passed to [`Self::add`] instead of [`Self::take`].
    pub fn only_counts(&self) -> bool {
        self.visit.is_none()
    }

    #[inline]
    pub fn add(&mut self, solutions: u128) -> Result<(), Cut> {
        self.found += solutions;
        if self.limit.is_some_and(|limit| self.found >= limit.into()) { Err(Cut::Enough) } else { Ok(()) }
    }

    #[inline]
    pub fn take(&mut self, values: &[i64]) -> Result<(), Cut> {
        self.add(1)?;
        if self.visit.as_mut().is_some_and(|visit| visit(values).is_break()) { Err(Cut::Enough) } else { Ok(()) }
    }
}

/// A search specialised to some kind of model. It can go on after [`Cut::Paused`].
pub trait Kernel: Send {
    /// Goes back to the root and assumes these facts.
    fn start(&mut self, facts: &[Lit]);

    fn resume(&mut self, meter: &mut Meter, harvest: &mut Harvest) -> Result<(), Cut>;

    /// The steps that a search from the start would take, from a sample. It must be started again afterwards.
    fn estimate(&mut self, meter: &mut Meter) -> Result<Estimate, Stopped>;
}

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub steps: f64,
    pub solutions: f64,
}

impl Estimate {
    /// Whether the search would take minutes or more.
    pub fn is_long(self) -> bool {
        self.steps > 1e5 * MILLISECOND as f64
    }
}
