//! Constraints as machines that read their variables one at a time, in the order of the sweep.
//!
//! A machine's state holds only what matters to the variables still to come. The fewer states it has for the same
//! future, the more partial solutions merge.

mod areas;
mod building;
mod conditional;
mod cover;
mod crowding;
mod extreme;
mod loops;
mod margins;
mod memory;
mod minimal;
mod once;
mod pairs;
mod palette;
mod quota;
mod reach;
mod residuals;
mod sequence;
mod slots;
mod sum;
mod trie;

pub use building::{build, minimal, slack};
pub use crowding::crowding;
pub use margins::Margins;
pub use pairs::Pairs;
pub use palette::Palette;
pub use quota::Quota;
pub use reach::Reach;
pub use residuals::Diagram;

use super::problem::Problem;
use crate::model::{IntSet, Lit, Var};
use smallvec::{SmallVec, smallvec};

pub type State = Vec<i64>;
pub type Letter = SmallVec<[i64; 2]>;

/// A *place* is a position in the machine's [`Reading`].
pub trait Machine: Send {
    fn start(&self) -> State;

    /// Reads a value. False means that the constraint can no longer hold; true at the last place, that it holds.
    fn step(&self, place: usize, value: i64, state: &mut State) -> bool;

    /// Two values with the same letter have the same effect on every state.
    fn letter(&self, _place: usize, value: i64) -> Letter {
        smallvec![value]
    }

    /// For how many values this one stands, in a state from which `step` accepts it.
    fn ways(&self, _place: usize, _value: i64, _state: &[i64]) -> u32 {
        1
    }

    /// Whether its states are all a few full words, which a key may hold as they are. Its `ways` are then 1.
    fn is_packed(&self) -> bool {
        false
    }
}

/// The variables that a machine reads: those with one value first, then the rest in the order of the sweep.
pub struct Reading {
    pub vars: Vec<Var>,
    pub domains: Vec<IntSet>,
    places: Vec<(Var, usize)>,
}

impl Reading {
    pub fn new(problem: &Problem, mut vars: Vec<Var>, time: impl Fn(Var) -> Option<usize>) -> Self {
        vars.sort_unstable_by_key(|&var| (time(var), var));
        vars.dedup();
        let mut places: Vec<_> = vars.iter().copied().zip(0..).collect();
        places.sort_unstable();
        Self { domains: vars.iter().map(|&var| problem.domain(var).clone()).collect(), vars, places }
    }

    fn len(&self) -> usize {
        self.vars.len()
    }

    /// Every value that some variable may take.
    pub fn values(&self) -> IntSet {
        IntSet::from_runs(self.domains.iter().flat_map(IntSet::runs).copied().collect())
    }

    fn find(&self, var: Var) -> Option<usize> {
        self.places.binary_search_by_key(&var, |entry| entry.0).ok().map(|at| self.places[at].1)
    }

    fn place(&self, var: Var) -> usize {
        self.find(var).expect("a machine reads every variable of its constraint")
    }

    /// Sorts things into a list for each place.
    fn by_place<T>(&self, things: impl IntoIterator<Item = (Var, T)>) -> Vec<Vec<T>> {
        let mut lists: Vec<Vec<T>> = self.vars.iter().map(|_| vec![]).collect();
        for (var, thing) in things {
            lists[self.place(var)].push(thing);
        }
        lists
    }
}

/// The value, or the truth of the literal if there is one.
fn seen_through(lit: Option<Lit>, value: i64) -> i64 {
    lit.map_or(value, |lit| lit.admits(value).into())
}
