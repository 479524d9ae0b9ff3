//! What the scheduler asks of a way of solving: to go on with a task for a while, and to say how it stands.

use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;

/// Work is counted from a method's steps and never from the clock, in units of about a microsecond.
#[cfg(not(test))]
pub const MILLISECOND: u64 = 1000;
/// Small random models are to meet every turn of a long race.
#[cfg(test)]
pub const MILLISECOND: u64 = 10;

/// Solutions that agree on the visible variables are one solution. Only `Minimize` looks at the objective.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Up to a limit.
    Count(Option<u64>),
    /// With the number of solutions that are likely to be taken.
    List(Option<u64>),
    #[default]
    Minimize,
}

impl Goal {
    /// How many solutions will do.
    pub fn limit(self) -> Option<u64> {
        match self {
            Self::Count(limit) | Self::List(limit) => limit,
            Self::Minimize => None,
        }
    }

    /// Where a method stands once it has found a solution, if it cannot find them all.
    pub fn after_only_solution(self) -> Status {
        if self == Self::Count(Some(1)) { Status::Finished } else { Status::Withdrawn }
    }
}

/// A way of solving that can be left and resumed. Making and starting one costs next to nothing, as most never get a
/// turn. What it finds depends only on the calls that it has had.
pub trait Method: Send {
    /// Drops the last task for a new one, in which the facts hold.
    fn start(&mut self, goal: Goal, facts: &[Lit]);

    /// Goes on until the budget is about spent or the solutions fill their room. In a listing it shows each solution
    /// once, unless it is split. After an error it must be started again.
    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped>;

    /// The solutions that it has met in this task.
    fn count(&self) -> BigUint;

    /// A shorter turn would be mostly wasted.
    fn least_turn(&self) -> u64 {
        1
    }

    fn prospect(&self) -> Prospect {
        Prospect::Unknown
    }

    /// Started methods for about so many disjoint parts of the task, which take it up from its beginning. It gives
    /// fewer if the budget runs out, and none if it cannot divide the task.
    fn split(&mut self, _parts: usize, _turn: &mut Turn) -> Result<Vec<Box<dyn Method>>, Stopped> {
        Ok(vec![])
    }

    /// Over all its tasks.
    fn figures(&self) -> Vec<Figure> {
        vec![]
    }
}

/// A number for `--stats`: the engine, what was counted, and how many.
pub type Figure = (&'static str, &'static str, u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Unfinished,
    /// No solution is left to find, or when minimising no better one, or a count has reached its limit.
    Finished,
    /// It cannot do the task, or the rest of it.
    Withdrawn,
    /// It has made the task smaller for all the methods that visit solutions, and runs them itself.
    Supersedes,
}

/// What a method expects of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prospect {
    Unknown,
    /// It is doing well, but cannot tell for how long.
    Promising,
    /// It does little for its work.
    Sluggish,
    /// The work that is left, and the solutions in the whole task.
    Needs {
        work: f64,
        solutions: f64,
    },
}

impl Prospect {
    /// 0 if it has no guess.
    pub fn solutions(self) -> f64 {
        if let Self::Needs { solutions, .. } = self { solutions } else { 0.0 }
    }
}

/// What the methods had found out between them when the round began.
#[derive(Default)]
pub struct Known {
    /// The best solution so far, when minimising, with its objective.
    pub best: Option<(i64, Vec<i64>)>,
    /// No better solution has an objective below this.
    pub floor: i64,
    /// Facts that hold of every solution. They are only ever added to.
    pub fixed: Vec<Lit>,
}

impl Known {
    /// The greatest objective that is still wanted.
    pub fn ceiling(&self) -> i64 {
        self.best.as_ref().map_or(i64::MAX, |best| best.0.saturating_sub(1))
    }

    /// The facts, and that the model's objective is one that is still wanted.
    pub fn with_ceiling(&self, model: &Model, facts: &[Lit]) -> Vec<Lit> {
        facts.iter().copied().chain(model.objective.map(|objective| Lit::at_most(objective, self.ceiling()))).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Resources {
    /// With 0 or 1, no thread is spawned.
    pub threads: usize,
    /// The bytes that may be used, if that is known.
    pub memory: Option<u64>,
}

pub struct Turn<'a> {
    pub budget: u64,
    pub resources: Resources,
    pub known: &'a Known,
    pub stop: &'a Stop,
    pub report: Report,
}

impl Turn<'_> {
    /// Takes values by variable, which cover the spec's unknowns and the objective.
    pub fn offer(&mut self, values: &[i64]) {
        // A rule that was being evaluated when the job was stopped may have been taken to hold.
        if self.stop.check().is_ok() {
            self.report.solutions.push(values);
        }
    }

    pub fn budget_left(&self) -> u64 {
        self.budget.saturating_sub(self.report.spent)
    }
}

/// What a turn came to.
pub struct Report {
    pub spent: u64,
    pub solutions: Solutions,
    /// As in [`Known`].
    pub floor: i64,
    pub fixed: Vec<Lit>,
}

impl Report {
    pub fn new(solutions: Solutions) -> Self {
        Self { spent: 0, solutions, floor: i64::MIN, fixed: vec![] }
    }
}

/// The values of the first variables in some solutions.
pub struct Solutions {
    width: usize,
    /// The turn should end when there are this many. With `None`, only the latest is kept.
    room: Option<usize>,
    len: usize,
    values: Vec<i64>,
}

impl Solutions {
    pub fn new(width: usize, room: Option<usize>) -> Self {
        Self { width, room, len: 0, values: vec![] }
    }

    pub fn push(&mut self, values: &[i64]) {
        if self.room.is_none() {
            self.len = 0;
            self.values.clear();
        }
        self.len += 1;
        self.values.extend_from_slice(&values[..self.width]);
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.room.is_some_and(|room| self.len >= room)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[i64]> {
        (0..self.len).map(|at| &self.values[at * self.width..][..self.width])
    }
}
