//! The engine for move puzzles: the cheapest plans, and their exact number.
//!
//! `strategy` decides what to try. `layered` sweeps the states and counts, `beam` and `deepening` find one plan without
//! keeping every state, and `analysis` works out from the actions alone what may be used to do either faster.

mod analysis;
mod beam;
mod check;
mod deepening;
mod layered;
mod orbits;
mod packing;
mod paths;
mod patterns;
mod shard;
mod space;
mod stepper;
mod strategy;
mod sweep;
mod transition;
mod walk;

pub use analysis::simplified;

use crate::diagnostic::Halt;
use crate::model::moves::MoveModel;
use crate::stop::Stop;
use num_bigint::BigUint;
use packing::{AnyWidth, Layout};
use space::Space;
use std::ops::ControlFlow;
use strategy::Strategist;

/// A good value for [`Context::patience`].
pub const PATIENCE: usize = 1 << 13;

/// What a search may use, and where it reports. No answer depends on `threads`.
pub struct Context {
    pub threads: usize,
    /// The bytes that the whole job may take, if there is a limit.
    pub memory: Option<u64>,
    /// The states that are searched plainly, before analysis or threads are worth their start-up. At least 1.
    pub patience: usize,
    pub stop: Stop,
    pub progress: Box<dyn Fn(Reach) + Send + Sync>,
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
    /// How many earlier passes lead to the same state at the same cost.
    pub twin: usize,
}

pub type Visitor<'a> = dyn FnMut(&[Step]) -> Result<ControlFlow<()>, Halt> + 'a;

/// The end of one turn at finding a cheapest plan.
enum Attempt {
    Found(Vec<Step>),
    NoPlan,
    Unfinished,
}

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

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub methods: Vec<Method>,
    /// The symmetries in use, other than the identity.
    pub symmetries: usize,
    pub words: usize,
}

/// A search of one model. It keeps what it has found for later questions.
pub trait PlanEngine: Send {
    /// The cost of the cheapest plans, if there are any.
    fn best(&mut self) -> Result<Option<u64>, Halt>;

    fn count(&mut self) -> Result<BigUint, Halt>;

    /// Any one of the cheapest plans.
    fn one(&mut self) -> Result<Option<Vec<Step>>, Halt>;

    /// Visits the cheapest plans in the order of their actions.
    fn list(&mut self, visit: &mut Visitor) -> Result<(), Halt>;

    fn statistics(&self) -> Statistics;
}

pub fn prepare(model: MoveModel, context: Context) -> Box<dyn PlanEngine> {
    let layout = Layout::new(&model.variables);
    match layout.words {
        1 => Box::new(Strategist::<[u64; 1]>::new(Space::new(model, layout), context)),
        2 => Box::new(Strategist::<[u64; 2]>::new(Space::new(model, layout), context)),
        _ => Box::new(Strategist::<AnyWidth>::new(Space::new(model, layout), context)),
    }
}
