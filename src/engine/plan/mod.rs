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
mod walk;
mod widths;

pub use analysis::simplified;
pub use explore::{Explorer, Layers};
pub use scramble::{Scrambler, Shortfall};

use crate::diagnostic::Halt;
use crate::model::moves::MoveModel;
use crate::stop::Stop;
use lineup::Lineup;
use num_bigint::BigUint;
use packing::Layout;
use space::Space;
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

/// A search of one model. It keeps what it has found for later questions.
pub struct PlanEngine {
    space: Arc<Space>,
    context: Context,
    /// None at first, and after a stop or a mistake has left a search half done.
    lineup: Option<Lineup>,
    statistics: Statistics,
}

impl PlanEngine {
    pub fn new(model: MoveModel, context: Context) -> Self {
        let layout = Layout::new(&model.variables);
        PlanEngine {
            space: Space::new(model, layout, context.stop.clone()).into(),
            context,
            lineup: None,
            statistics: Statistics::default(),
        }
    }

    fn settle(&mut self, needs_all: bool) -> Result<(&Lineup, &Context), Halt> {
        let mut lineup = self.lineup.take().map_or_else(|| Lineup::new(&self.space, self.context.tuning), Ok)?;
        let outcome = lineup.settle(needs_all, &self.context);
        self.statistics.clone_from(&lineup.statistics);
        outcome.map(|()| (&*self.lineup.insert(lineup), &self.context))
    }

    /// The cost of the cheapest plans, if there are any.
    pub fn best(&mut self) -> Result<Option<u64>, Halt> {
        Ok(self.settle(false)?.0.best())
    }

    pub fn count(&mut self) -> Result<BigUint, Halt> {
        Ok(self.settle(true)?.0.verdict.clone().and_then(|verdict| verdict.1).unwrap_or_default())
    }

    /// Any one of the cheapest plans.
    pub fn one(&mut self) -> Result<Option<Vec<Step>>, Halt> {
        let (lineup, context) = self.settle(false)?;
        match (&lineup.plan, lineup.best()) {
            (Some(plan), _) => Ok(Some(plan.0.clone())),
            (None, best) => best.map_or(Ok(None), |_| lineup.sweeper.one(context)),
        }
    }

    /// Visits the cheapest plans in the order of their actions.
    pub fn list(&mut self, visit: &mut Visitor) -> Result<(), Halt> {
        let (lineup, context) = self.settle(true)?;
        lineup.best().map_or(Ok(()), |_| lineup.sweeper.list(context, visit))
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Another search of the same model.
    #[must_use]
    pub fn anew(&self, context: Context) -> Self {
        PlanEngine { space: self.space.clone(), context, lineup: None, statistics: Statistics::default() }
    }

    pub fn explorer(&self, context: Context) -> Explorer {
        Explorer::new(self.space.model.clone(), context)
    }

    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    pub fn words_per_state(&self) -> usize {
        self.space.layout.words
    }
}
