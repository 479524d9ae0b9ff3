//! A move puzzle as variables, actions and tests, which is all that the `plan` engine sees.
//!
//! A state gives each variable a value, counted from 0 in the order of its domain.

mod formula;
mod node;
mod predicate;

pub use formula::Formulas;
pub use node::{Bounds, Formula, Links, Node, Operation, Relation, position};
pub use predicate::{Conditions, Predicate};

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
    pub pitfalls: Vec<Pitfall>,
    /// What every state of a plan satisfies.
    pub rules: Predicate,
    pub goal: Predicate,
    pub formulas: Formulas,
    pub oracle: Arc<dyn Oracle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The highest value.
    pub top: u64,
    /// Variables of one family were declared together or are slots of lists, and a value means the same in each.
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
    /// Whether the guard ensures that the rules still hold afterwards, apart from those that are evaluated.
    pub keeps_rules: bool,
    /// The compiler's number for the passes that it stands for.
    pub passes: u32,
}

/// States in which a move may be a mistake. Only a search that goes forward from them looks.
#[derive(Clone)]
pub struct Pitfall {
    pub guard: Predicate,
    /// What [`Judge::moves`] then fails on.
    pub outcome: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Change(Change),
    /// The next value of some variables, and the cost.
    Computed(Vec<(Var, Formula)>, Formula),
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

impl Outcome {
    /// The variables that it may set, if they are known.
    pub fn targets(&self) -> Option<Vec<Var>> {
        match self {
            Outcome::Change(change) => Some(change.effects.iter().map(|effect| effect.0).collect()),
            Outcome::Computed(effects, _) => Some(effects.iter().map(|effect| effect.0).collect()),
            Outcome::Evaluated(_) => None,
        }
    }
}

impl Action {
    pub fn change(&self) -> Option<&Change> {
        match &self.outcome {
            Outcome::Change(change) => Some(change),
            Outcome::Computed(..) | Outcome::Evaluated(_) => None,
        }
    }

    /// This action where `variable` has one of `values`, or None if the guard allows none of them.
    pub fn restricted(&self, variable: Var, values: &[u64]) -> Option<Self> {
        let mut action = self.clone();
        action.guard.conditions.narrow(variable, values).then_some(())?;
        if let (Outcome::Change(change), Some(value)) = (&mut action.outcome, action.guard.conditions.pinned(variable))
        {
            for (_, source) in change.effects.iter_mut().filter(|effect| effect.1.variable() == Some(variable)) {
                *source = Source::Constant(source.given(value));
            }
        }
        Some(action)
    }

    pub fn is_compiled(&self) -> bool {
        self.guard.evaluated.is_empty() && !matches!(self.outcome, Outcome::Evaluated(_))
    }
}

impl MoveModel {
    /// The values of a variable that some conditions allow.
    pub fn allowed<'a>(&self, conditions: &'a Conditions, variable: Var) -> Box<dyn Iterator<Item = u64> + 'a> {
        conditions.allowed(variable, &self.variables)
    }

    /// By variable, whether some action may set it.
    pub fn changing(&self) -> Vec<bool> {
        let mut changing = vec![false; self.variables.len()];
        for action in &self.actions {
            let Some(targets) = action.outcome.targets() else { return vec![true; changing.len()] };
            for target in targets {
                changing[target] = true;
            }
        }
        changing
    }

    /// Whether nothing is left to the evaluator.
    pub fn is_compiled(&self) -> bool {
        self.actions.iter().all(Action::is_compiled)
            && self.rules.evaluated.is_empty()
            && self.goal.evaluated.is_empty()
    }

    /// Whether some state may show a mistake in the spec.
    pub fn may_fail(&self) -> bool {
        !self.is_compiled() || !self.pitfalls.is_empty()
    }

    /// Every action's guard and change, unless some outcome is no [`Change`].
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

/// Takes the variables that each move sets, with their values, and its cost.
pub type Successors<'a> = dyn FnMut(&mut dyn Iterator<Item = (Var, u64)>, u64) -> Result<(), Halt> + 'a;

pub trait Judge {
    /// Answers one of [`Predicate::evaluated`].
    fn holds(&mut self, test: u32) -> Result<bool, Halt>;

    /// Gives each move of an [`Outcome::Evaluated`], whether or not it keeps the rules.
    fn moves(&mut self, outcome: u32, found: &mut Successors) -> Result<(), Halt>;
}
