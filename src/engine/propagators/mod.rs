//! A propagator for each [`Global`].

mod areas;
mod connected;
mod cycles;
mod distinct;
mod energy;
mod evaluate;
mod hitting;
mod marks;
mod matching;
mod sum;
mod tour;

pub use sum::Sum;

use super::core::{Outcome, Trail};
use crate::cnf::{Bit, Global, Integer, Ladder};
use crate::model::Model;
use std::sync::Arc;

/// Enforces a constraint by implying bits, each with a reason made of bits that held before it.
///
/// It must reach a conflict at the latest when it has been told of all its watches in an assignment that breaks the
/// constraint. After a conflict it is always asked to undo the current level.
pub trait Propagator: Send {
    /// The propagator sleeps until this holds, and it is added to every reason.
    fn guard(&self) -> Bit {
        Bit::TRUE
    }

    /// The bits to be told of. An event is a position in this list.
    fn watches(&self) -> Vec<Bit>;

    /// Bits that the solver should first try as holding, where otherwise it takes every variable to be false.
    fn first_guesses(&self) -> Vec<Bit> {
        vec![]
    }

    /// Whether it is to be asked to [`suggest`](Self::suggest) decisions.
    fn is_guide(&self) -> bool {
        false
    }

    /// A bit with no value that would be a good decision. Propagation is complete.
    fn suggest(&mut self, _trail: &mut Trail) -> Option<Bit> {
        None
    }

    /// Tells a guide that the objective, which is a view, has a new [ceiling](crate::cnf::Encoder::ceiling).
    fn refine_objective(&mut self, _ceiling: &Ladder) {}

    /// Takes the watches that have come to hold, oldest first. It is called at least once after the guard holds. Other
    /// watches may hold already, and are told of later, as are those that it implies itself.
    fn propagate(&mut self, events: &[u32], trail: &mut Trail) -> Outcome;

    /// Forgets what happened while more than `level` decisions were in force.
    fn undo(&mut self, _level: usize) {}

    /// Adds the reason that was noted for a bit implied at `position` of the trail.
    fn explain(&mut self, _note: u32, _bit: Bit, _position: usize, _trail: &Trail, _reason: &mut Vec<Bit>) {}
}

/// `constraint` is the position in the model of the constraint that the global came from.
pub fn propagator(
    global: &Global,
    constraint: usize,
    model: &Arc<Model>,
    integers: &Arc<[Integer]>,
) -> Box<dyn Propagator> {
    match global.clone() {
        Global::Sum { guard, terms, limit } => Box::new(Sum::new(guard, terms, limit)),
        Global::Distinct { guard, items } => Box::new(distinct::Distinct::new(guard, &items, integers)),
        Global::Connected { guard, network } => Box::new(connected::Connected::new(guard, network)),
        Global::Cycles { guard, graph, edges, one_allowed } => {
            Box::new(cycles::Cycles::new(guard, graph, edges, one_allowed))
        }
        Global::Tour { guard, arcs } => Box::new(tour::Tour::new(guard, &arcs)),
        Global::Areas(areas) => Box::new(areas::Measure::new(areas)),
        Global::Hitting(hitting) => Box::new(hitting::Lookahead::new(hitting)),
        Global::Resource(resource) => Box::new(energy::Energy::new(resource)),
        Global::Matching(choices) => Box::new(matching::Matching::new(&choices)),
        Global::Evaluate => Box::new(evaluate::Evaluate::new(model.clone(), constraint, integers.clone())),
    }
}

/// Propagators with a lower rank run first.
pub fn rank(global: &Global) -> u8 {
    match global {
        Global::Sum { .. } | Global::Cycles { .. } | Global::Tour { .. } => 0,
        Global::Areas(_) | Global::Distinct { .. } | Global::Matching(_) => 1,
        Global::Connected { .. } | Global::Hitting(_) | Global::Resource(_) => 2,
        Global::Evaluate => 3,
    }
}

/// Changes to a propagator's state, each with the level at which it was made.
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

    fn last(&self) -> Option<&T> {
        self.0.last().map(|entry| &entry.1)
    }
}

/// The bits whose coming to hold may settle an integer.
fn settling_bits(integer: &Integer) -> Vec<Bit> {
    match integer {
        Integer::Listed { .. } | Integer::View => integer.bits().to_vec(),
        Integer::Binary { digits, .. } => digits.iter().flat_map(|&digit| [digit, !digit]).collect(),
    }
}
