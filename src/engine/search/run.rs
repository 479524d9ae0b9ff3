//! What every method of search shares during one call: the work allowed, and where solutions go.

use crate::engine::method::Turn;
use crate::engine::schedule::work_left;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};

/// Work is counted in steps of a few nanoseconds. This many make one unit of a budget.
pub const STEPS_PER_UNIT: u64 = 256;
pub const MILLISECOND: u64 = 1000 * STEPS_PER_UNIT;
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// Why a search ended before it had been everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// The caller has all the solutions that it wants.
    Enough,
    /// The turn is over, and the search can go on in the next.
    Paused,
    /// The method does not suit the task.
    Unsuited,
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

/// Counts work, and polls the stop flag.
pub struct Meter<'a> {
    pub steps: u64,
    /// Branches taken, by [`Method`].
    pub nodes: [u64; 3],
    /// The steps after which a search should pause.
    pub pause: u64,
    next_poll: u64,
    stop: &'a Stop,
}

impl<'a> Meter<'a> {
    pub fn new(pause: u64, stop: &'a Stop) -> Self {
        Self { steps: 0, nodes: [0; 3], pause, next_poll: 0, stop }
    }

    /// For work that is shared between calls, and so is charged to none.
    pub fn unlimited(stop: &'a Stop) -> Self {
        Self::new(u64::MAX, stop)
    }

    pub fn stop(&self) -> &'a Stop {
        self.stop
    }

    /// A search calls this where it can be left.
    #[inline]
    pub fn may_pause(&self, harvest: &Harvest) -> Result<(), Cut> {
        if self.steps < self.pause && !harvest.is_full { Ok(()) } else { Err(Cut::Paused) }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stopped> {
        self.steps += steps;
        if self.steps < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
        self.stop.check()
    }
}

/// Counts solutions up to a limit, and offers them to the turn if there is one.
pub struct Harvest<'a, 't> {
    pub found: u128,
    pub limit: Option<u64>,
    turn: Option<&'a mut Turn<'t>>,
    is_full: bool,
}

impl<'a, 't> Harvest<'a, 't> {
    pub fn listing(turn: &'a mut Turn<'t>) -> Self {
        Self { turn: Some(turn), ..Self::counting(None) }
    }

    pub fn counting(limit: Option<u64>) -> Self {
        Self { found: 0, limit, turn: None, is_full: false }
    }

    /// Whether solutions may be passed to [`Self::add`] instead of [`Self::take`].
    pub fn only_counts(&self) -> bool {
        self.turn.is_none()
    }

    #[inline]
    pub fn add(&mut self, solutions: u128) -> Result<(), Cut> {
        self.found += solutions;
        if self.limit.is_some_and(|limit| self.found >= limit.into()) { Err(Cut::Enough) } else { Ok(()) }
    }

    #[inline]
    pub fn take(&mut self, values: &[i64]) -> Result<(), Cut> {
        if let Some(turn) = &mut self.turn {
            turn.offer(values);
            self.is_full = turn.report.solutions.is_full();
        }
        self.add(1)
    }

    /// The last solution that was taken in this turn.
    pub fn latest(&self) -> Option<&[i64]> {
        self.turn.as_ref()?.report.solutions.iter().next_back()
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
    /// What is left of it after so many steps.
    #[must_use]
    pub fn after(self, steps: u64) -> Self {
        Self { steps: work_left(self.steps, steps as f64), ..self }
    }

    /// Whether the search would take minutes or more.
    pub fn is_long(self) -> bool {
        self.steps > 1e5 * MILLISECOND as f64
    }
}
