//! A puzzle as integer variables and constraints, which is all that an engine sees.

mod check;
mod circuit;
mod congruence;
mod division;
pub mod innies;
pub mod moves;
mod shape;
mod terrain;

pub use crate::int_set::IntSet;
pub use circuit::circuit_exits;
pub use congruence::{Congruence, Motions, Plane, Square};
pub use shape::*;
pub use terrain::{Joints, Region, Terrain};

/// A position in [`Model::variables`].
pub type Var = u32;

/// No value in a constraint other than `Clause`, `In` and `Evaluate`, and no partial total of a [`Linear`],
/// is further than this from 0.
pub const MAGNITUDE: i64 = 1 << 61;

/// The first variables are the spec's unknowns, in order, and their values are the unknowns' codes.
/// A solution gives every variable a value, and two that agree on the visible variables are the same solution.
#[derive(Clone, Default)]
pub struct Model {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    /// The variable to make as small as possible.
    pub objective: Option<Var>,
    /// Some solutions may make a rule fail with an error, so a count has to show each to the evaluator.
    pub may_fail: bool,
}

#[derive(Clone)]
pub struct Variable {
    /// May be empty, may be a single value, and may span all of `i64`.
    pub domain: IntSet,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Visible,
    Hidden,
    /// Made by the compiler. The constraints leave it at most one value once the spec's unknowns all have theirs.
    Helper,
}

/// A variable may occur more than once in a constraint, except where the shape says otherwise.
#[derive(Clone)]
pub struct Constraint {
    pub shape: Shape,
    pub mode: Mode,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Always,
    /// The shape must hold when the literal does.
    If(Lit),
    /// The shape holds exactly when the literal does.
    Iff(Lit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The rule instance with this number.
    Rule(u32),
    /// Gives helpers their values, and rules out no choice of the unknowns.
    Definition,
    /// Follows from the other constraints. An engine may leave it out.
    Implied,
}

/// A fact about one variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit {
    pub var: Var,
    pub test: Test,
    pub value: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Test {
    Is,
    IsNot,
    AtMost,
    Above,
}

impl Lit {
    pub fn is(var: Var, value: i64) -> Self {
        Self { var, test: Test::Is, value }
    }

    pub fn at_most(var: Var, value: i64) -> Self {
        Self { var, test: Test::AtMost, value }
    }

    /// Whether the fact is true when the variable has this value.
    #[inline]
    pub fn admits(self, value: i64) -> bool {
        match self.test {
            Test::Is => value == self.value,
            Test::IsNot => value != self.value,
            Test::AtMost => value <= self.value,
            Test::Above => value > self.value,
        }
    }

    /// Every value for which the fact is true.
    pub fn values(self) -> IntSet {
        match self.test {
            Test::Is => IntSet::single(self.value),
            Test::AtMost => IntSet::range(i64::MIN, self.value),
            Test::IsNot | Test::Above => (!self).values().complement(),
        }
    }
}

impl std::ops::Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        let test = match self.test {
            Test::Is => Test::IsNot,
            Test::IsNot => Test::Is,
            Test::AtMost => Test::Above,
            Test::Above => Test::AtMost,
        };
        Self { test, ..self }
    }
}

impl Constraint {
    /// Takes the constraint into a domain if it plainly only limits one variable's values, and says whether it did.
    pub fn absorb_into(&self, domains: &mut [IntSet]) -> bool {
        let (var, values) = match (&self.shape, self.mode) {
            (Shape::In(var, values), Mode::Always) => (*var, values),
            (Shape::Clause(lits), Mode::Always) if lits.len() == 1 => (lits[0].var, &lits[0].values()),
            _ => return false,
        };
        domains[var as usize] = domains[var as usize].intersection(values);
        true
    }
}

impl Model {
    pub fn add_variable(&mut self, domain: IntSet, role: Role) -> Var {
        self.variables.push(Variable { domain, role });
        self.variables.len() as Var - 1
    }

    pub fn domain(&self, var: Var) -> &IntSet {
        &self.variables[var as usize].domain
    }

    /// By variable, the values that the facts leave it.
    pub fn domains_under(&self, facts: &[Lit]) -> Vec<IntSet> {
        let mut domains: Vec<IntSet> = self.variables.iter().map(|variable| variable.domain.clone()).collect();
        for fact in facts {
            domains[fact.var as usize] = domains[fact.var as usize].intersection(&fact.values());
        }
        domains
    }

    /// The model of the solutions in which the facts hold, with the rules on one variable taken into its domain.
    #[must_use]
    pub fn under(&self, facts: &[Lit]) -> Self {
        let mut domains = self.domains_under(facts);
        let constraints = self.constraints.iter().filter(|it| !it.absorb_into(&mut domains)).cloned().collect();
        let variables = self.variables.iter().zip(domains).map(|(variable, domain)| Variable { domain, ..*variable });
        Self { variables: variables.collect(), constraints, ..*self }
    }
}
