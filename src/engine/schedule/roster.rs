//! The methods that may race on one model, which all of its schedulers share.

use crate::engine::method::{Figure, Goal, Method};
use crate::model::{Model, Role};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Up to this many solutions are counted by visiting them.
const MANY_SOLUTIONS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Options,
    General,
    /// The general method, with the rules on overlapping houses run beside the core.
    Houses,
    Layers,
    /// Layers, asked about one bound on the objective after another.
    Probing,
    Local,
    Learn,
    /// Learning, with symmetries broken.
    Leaders,
    /// Learning, which raises the floor under a sum.
    Raising,
    /// A race of its own, on one case from each orbit.
    Orbits,
    /// A race of its own, on the domains that the best solution so far leaves.
    Narrowing,
    /// The counting engine.
    Count,
    /// Generate and test.
    Generate,
    Naive,
}

impl Kind {
    /// As `--stats` names it.
    pub fn engine(self) -> &'static str {
        match self {
            Self::Options
            | Self::General
            | Self::Houses
            | Self::Layers
            | Self::Probing
            | Self::Local
            | Self::Orbits
            | Self::Narrowing => "search",
            Self::Learn | Self::Leaders | Self::Raising => "learn",
            Self::Count => "count",
            Self::Generate => "generate",
            Self::Naive => "naive",
        }
    }

    pub fn suits(self, goal: Goal) -> bool {
        match self {
            Self::General | Self::Learn | Self::Leaders | Self::Generate | Self::Naive => true,
            Self::Options | Self::Houses | Self::Layers => goal != Goal::Minimize,
            Self::Probing | Self::Narrowing | Self::Raising => goal == Goal::Minimize,
            Self::Local => goal == Goal::Minimize || goal.limit() == Some(1),
            Self::Orbits if goal == Goal::Minimize => true,
            Self::Orbits | Self::Count => {
                matches!(goal, Goal::Count(most) if most.is_none_or(|it| it > MANY_SOLUTIONS))
            }
        }
    }

    pub fn learns(self) -> bool {
        matches!(self, Self::Learn | Self::Leaders | Self::Raising)
    }

    /// Whether it walks a tree, and so can be split.
    pub fn backtracks(self) -> bool {
        matches!(self, Self::Options | Self::General | Self::Houses | Self::Layers | Self::Probing | Self::Naive)
    }

    /// Whether it can find only some of the solutions.
    pub fn is_partial(self) -> bool {
        matches!(self, Self::Local | Self::Leaders)
    }

    /// Whether it goes on with the whole task beside a race on a smaller model, which has no method like it.
    pub fn outlives_a_reduction(self, goal: Goal) -> bool {
        self == Self::Count || self == Self::Generate && goal == Goal::Minimize
    }

    /// Whether what it prepares for one task serves the next.
    pub fn keeps_preparation(self) -> bool {
        self.backtracks() || self == Self::Learn
    }
}

pub struct Entry {
    pub kind: Kind,
    /// About what it costs to prepare. It has no turn until its share has come to that.
    pub fee: u64,
    pub make: Box<dyn Fn() -> Box<dyn Method> + Send + Sync>,
}

impl Entry {
    pub fn new<M: Method + 'static>(kind: Kind, fee: u64, make: impl Fn() -> M + Send + Sync + 'static) -> Self {
        Self { kind, fee, make: Box::new(move || Box::new(make())) }
    }
}

/// Which engine the model's features speak for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Favourite {
    #[default]
    Search,
    /// But learning is a serious rival.
    SearchByLittle,
    Learning,
    LearningByFar,
}

impl Favourite {
    pub fn is_search(self) -> bool {
        matches!(self, Self::Search | Self::SearchByLittle)
    }
}

pub struct Roster {
    pub model: Arc<Model>,
    /// In the order of their turns.
    pub entries: Vec<Entry>,
    pub favourite: Favourite,
    /// What the first method without a fee gets before any other is thought of.
    pub opening: u64,
    /// The variables that a solution covers: the spec's unknowns, and all up to the objective.
    pub(super) width: usize,
    pub(super) visible: Vec<usize>,
    record: Mutex<Record>,
}

/// The work of methods that have been dropped.
#[derive(Clone, Default)]
pub struct Record {
    /// The engines that gave answers.
    pub winners: Vec<&'static str>,
    pub figures: Vec<Figure>,
}

impl Roster {
    pub fn new(model: &Arc<Model>, entries: Vec<Entry>, favourite: Favourite, opening: u64) -> Self {
        let unknowns = model.variables.iter().rposition(|variable| variable.role != Role::Helper);
        let width = unknowns.max(model.objective.map(|var| var as usize)).map_or(0, |last| last + 1);
        let visible = (0..width).filter(|&var| model.variables[var].role == Role::Visible).collect();
        Self { model: model.clone(), entries, favourite, opening, width, visible, record: Mutex::default() }
    }

    pub(super) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Record {
    pub fn add(&mut self, figures: impl IntoIterator<Item = Figure>) {
        for figure in figures {
            match self.figures.iter_mut().find(|known| (known.0, known.1) == (figure.0, figure.1)) {
                Some(known) => known.2 += figure.2,
                None => self.figures.push(figure),
            }
        }
    }
}
