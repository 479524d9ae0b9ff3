//! The engine for move puzzles: the cheapest plans, and their exact number.
//!
//! `lineup` enters the planners in the scheduler's race. `layered` sweeps the states and counts, `beam` and `deepening`
//! find one plan without keeping every state, and `analyst` works out from the actions alone what may be used to do
//! either faster. `explore` maps the whole space, and `scramble` makes new starts. They all step through `code`.

mod analysis;
mod analyst;
mod beam;
mod code;
mod deepening;
mod engine;
mod estimate;
mod explore;
mod layered;
mod lineup;
mod orbits;
mod packing;
mod paths;
mod planner;
mod scramble;
mod shard;
mod space;
mod spares;
mod sweep;
mod turn;
mod walk;
mod widths;

pub use analysis::simplified;
pub use engine::PlanEngine;
pub use explore::{Explorer, Layers};
pub use scramble::{Scrambler, Shortfall};

use crate::diagnostic::Halt;
use crate::stop::Stop;
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;

/// What a search may use, and where it reports. No answer depends on `threads`.
#[derive(Clone)]
pub struct Context {
    pub threads: usize,
    /// The bytes that the whole job may take, if there is a limit.
    pub memory: Option<u64>,
    pub tuning: Tuning,
    pub stop: Stop,
    pub progress: Arc<dyn Fn(Reach) + Send + Sync>,
}

/// Other values than the default make small puzzles meet what is meant for large ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// A sweep of up to so many states is too small for threads, or for any plan but the first in order to be worth it.
    pub patience: u64,
    /// How many times the work of the sweep is counted, and that of its rival.
    pub handicaps: [u64; 2],
}

impl Default for Tuning {
    fn default() -> Self {
        Tuning { patience: 1 << 10, handicaps: [1, 1] }
    }
}

impl Context {
    fn report(&self, reach: Reach) {
        (self.progress)(reach);
    }
}

/// How far one search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// No plan is cheaper.
    pub depth: u64,
    /// The cost of the cheapest plan seen.
    pub cheapest: Option<u64>,
    pub states: u64,
    pub bytes: u64,
}

/// One move of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The state after it.
    pub state: Vec<u64>,
    pub cost: u64,
    /// As in [`crate::model::moves::Action`].
    pub passes: u32,
    /// How many earlier ones of those passes lead to the same state at the same cost.
    pub twin: usize,
}

pub type Visitor<'a> = dyn FnMut(&[Step]) -> Result<ControlFlow<()>, Halt> + 'a;

/// What settled a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Invariant,
    Forward,
    BothEnds,
    Beam,
    Deepening,
    /// A forward sweep of only the states that the pattern databases allow.
    Bounded,
}

#[derive(Clone, Debug)]
pub struct Statistics {
    pub methods: Vec<Method>,
    /// The symmetries in use, the identity included.
    pub symmetries: BigUint,
}

impl Default for Statistics {
    fn default() -> Self {
        Statistics { methods: vec![], symmetries: 1_u8.into() }
    }
}
