//! The polynomial equations and inequalities that the tests imply.

use super::rules::Unknowns;
use crate::model::Var;

/// An integer in a polynomial. The first are the unknowns.
pub type Atom = usize;

/// The least and the greatest value, where there is one.
pub type Ends = [Option<i128>; 2];

#[derive(Default)]
pub struct Algebra {
    /// By atom.
    pub ranges: Vec<Ends>,
    /// The atoms that are the values of expressions, which the tester can give. Of the rest it is known only that they
    /// exist, as a quotient does.
    pub parts: Vec<Atom>,
    pub relations: Vec<Relation>,
}

/// The sum of its terms is 0, or else at least 0.
pub struct Relation {
    /// A weight and ascending atoms, for each.
    pub terms: Vec<(i128, Vec<Atom>)>,
    pub is_equation: bool,
    /// It holds only if these parts turn out to be integers.
    pub provisos: Vec<Atom>,
}

impl Relation {
    /// With repeats.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().flat_map(|term| &term.1).chain(&self.provisos).copied()
    }
}

/// The atoms that have values once some unknowns do.
#[derive(Clone, Copy)]
pub struct Known<'k> {
    /// By atom, the unknowns that it was seen to read.
    pub reads: &'k [Option<Unknowns>],
    pub unknowns: Unknowns,
}

impl Known<'_> {
    pub fn has(self, atom: Atom) -> bool {
        self.reads[atom].is_some_and(|reads| reads & !self.unknowns == 0)
    }

    /// Whether it is an equation that lacks only this unknown.
    pub fn solves(self, relation: &Relation, var: Var) -> bool {
        let is_own = |atom: Atom| atom == var as usize;
        relation.is_equation && relation.atoms().any(is_own) && relation.atoms().all(|it| is_own(it) || self.has(it))
    }
}
