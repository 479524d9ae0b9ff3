//! A file for each kind of constraint, with its pruning and its reasons side by side.
//!
//! A propagator for a [`crate::model::Shape`] works on domains. One for a [`crate::cnf::Global`] works on bits, and is
//! called a *listener*.

mod areas;
mod automaton;
mod blocks;
mod builder;
mod checked;
mod choice;
mod clause;
mod column;
mod connected;
mod cover;
mod cycles;
mod dispatch;
mod distinct;
mod distinct_sum;
mod dual;
mod element;
mod energy;
mod evaluate;
mod extreme;
mod forest;
mod guarded;
mod hitting;
mod joins;
mod likeness;
mod linear;
mod long_sum;
mod marks;
mod matching;
mod member;
mod pairs;
mod parting;
mod product;
mod reach;
mod same;
mod sum;
mod table;
mod tour;

pub use dispatch::{for_constraints, for_global};
pub use sum::Sum;

use super::core::{
    Conflict, Event, Outcome, Past, Propagator, Pruned, Reason, Scratch, State, Status, Store, Tier, Trail, Watch,
};
use crate::model::{Lit, Test};
use builder::Builder;

fn watch_lits<'a>(lits: impl IntoIterator<Item = &'a Lit>, watch: &mut Watch) {
    for lit in lits {
        watch(lit.var, if matches!(lit.test, Test::Is | Test::IsNot) { Event::Changed } else { Event::Bounds });
    }
}

/// Changes to a listener's state, each with the level at which it was made.
#[derive(Clone)]
struct Journal<T>(Vec<(usize, T)>);

impl<T> Journal<T> {
    fn new() -> Self {
        Self(vec![])
    }

    fn record(&mut self, trail: &Trail, change: T) {
        self.0.push((trail.level(), change));
    }

    /// Removes the latest change if it was made above the level.
    fn pop_above(&mut self, level: usize) -> Option<T> {
        self.0.pop_if(|entry| entry.0 > level).map(|entry| entry.1)
    }
}
