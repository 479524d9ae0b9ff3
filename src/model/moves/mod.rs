//! A move puzzle as variables, actions and tests, which is all that the `plan` engine sees.
//!
//! A state gives each variable a value, counted from 0 in the order of its domain.

mod predicate;

pub use predicate::{Conditions, Predicate, Tally};

use crate::diagnostic::Halt;
use std::sync::Arc;

/// A position in [`MoveModel::variables`].
pub type Var = usize;

/// The most values that a variable has if it is to index a table.
pub const TABLE_VALUES: u64 = 1 << 10;

#[derive(Clone)]
pub struct MoveModel {
    pub variables: Vec<Variable>,
    pub start: Vec<u64>,
    /// In any state, those that apply come in the order of the spec's passes, one for each.
    pub actions: Vec<Action>,
    /// What every state of a plan satisfies.
    pub rules: Predicate,
    pub goal: Predicate,
    pub oracle: Arc<dyn Oracle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The highest value.
    pub top: u64,
    /// Variables of one family were declared together, and a value means the same in each.
    pub family: usize,
}

impl Variable {
    pub fn is_small(self) -> bool {
        self.top < TABLE_VALUES
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub guard: Predicate,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Change(Change),
    /// Any number of moves, which [`Judge::moves`] knows by this number.
    Evaluated(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// At most one for each variable. All of them see the state before the move.
    pub effects: Vec<(Var, Source)>,
    pub cost: u64,
}

/// Where a variable's next value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Constant(u64),
    Copy(Var),
    /// By the value of a small variable. Entries for values that the guard excludes mean nothing.
    Table(Var, Arc<[u64]>),
}

impl Source {
    pub fn variable(&self) -> Option<Var> {
        match *self {
            Source::Constant(_) => None,
            Source::Copy(variable) | Source::Table(variable, _) => Some(variable),
        }
    }

    /// The next value, when [`Source::variable`] has this one.
    pub fn given(&self, value: u64) -> u64 {
        match self {
            Source::Constant(constant) => *constant,
            Source::Copy(_) => value,
            Source::Table(_, table) => table[value as usize],
        }
    }
}

impl Action {
    /// Makes constants of the effects whose source the guard allows only one value.
    pub fn new(guard: Predicate, mut change: Change) -> Self {
        for (_, source) in &mut change.effects {
            if let Some(value) = source.variable().and_then(|variable| guard.conditions.pinned(variable)) {
                *source = Source::Constant(source.given(value));
            }
        }
        Action { guard, outcome: Outcome::Change(change) }
    }

    pub fn change(&self) -> Option<&Change> {
        match &self.outcome {
            Outcome::Change(change) => Some(change),
            Outcome::Evaluated(_) => None,
        }
    }

    /// This action where `variable` has one of `values`, or None if the guard allows none of them.
    pub fn restricted(&self, variable: Var, values: &[u64]) -> Option<Self> {
        let guard = Predicate { conditions: self.guard.conditions.with(variable, values)?, ..self.guard.clone() };
        Some(match &self.outcome {
            Outcome::Change(change) => Action::new(guard, change.clone()),
            Outcome::Evaluated(_) => Action { guard, outcome: self.outcome.clone() },
        })
    }

    pub fn is_compiled(&self) -> bool {
        self.guard.evaluated.is_empty() && self.change().is_some()
    }
}

impl MoveModel {
    /// The values of a variable that some conditions allow.
    pub fn allowed<'a>(&self, conditions: &'a Conditions, variable: Var) -> Box<dyn Iterator<Item = u64> + 'a> {
        match conditions.get(variable) {
            Some(values) => Box::new(values.iter().copied()),
            None => Box::new(0..=self.variables[variable].top),
        }
    }

    /// Every action's guard and change, unless the evaluator has to work out some outcome.
    pub fn changes(&self) -> Option<Vec<(&Predicate, &Change)>> {
        self.actions.iter().map(|action| Some((&action.guard, action.change()?))).collect()
    }

    /// Numbers the *facts*, which are the pairs of a variable and a value: the number of each variable's first fact,
    /// and last the number of facts. None if some variable is not small.
    pub fn first_facts(&self) -> Option<Vec<usize>> {
        let mut firsts = vec![0];
        for (index, variable) in self.variables.iter().enumerate() {
            firsts.push(firsts[index] + variable.is_small().then_some(variable.top)? as usize + 1);
        }
        Some(firsts)
    }
}

/// The evaluator, for what was not compiled.
pub trait Oracle: Send + Sync {
    /// Calls `ask` with a judge of one state. Questions to one judge share their work.
    fn consult(&self, state: &[u64], ask: &mut dyn FnMut(&mut dyn Judge) -> Result<(), Halt>) -> Result<(), Halt>;
}

/// Takes each next state, and the cost of the move to it.
pub type Successors<'a> = dyn FnMut(&[u64], u64) -> Result<(), Halt> + 'a;

pub trait Judge {
    /// Answers one of [`Predicate::evaluated`].
    fn holds(&mut self, test: u32) -> Result<bool, Halt>;

    /// Gives each move of an [`Outcome::Evaluated`], whether or not it keeps the rules.
    fn moves(&mut self, outcome: u32, found: &mut Successors) -> Result<(), Halt>;
}
