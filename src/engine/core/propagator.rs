//! What the core asks of a propagator.

use super::{Conflict, Event, Past, State, Trail};
use crate::cnf::{Bit, Ladder};
use crate::model::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its own changes may let it do more. A listener always says this.
    Open,
    /// It can remove no more until someone else changes a domain.
    Stable,
    /// The constraint holds whichever of the remaining values are taken.
    Entailed,
}

pub type Outcome = Result<Status, Conflict>;

/// Takes a variable, and the least event on it that is to wake the propagator.
pub type Watch<'a> = dyn FnMut(Var, Event) + 'a;

/// A propagator waits until none of an earlier tier is due.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Cheap,
    Costly,
    /// It goes through much of a large constraint.
    Sweeping,
    Last,
}

/// Enforces a constraint, with learning on or off. It watches either variables or bits.
pub trait Propagator: dyn_clone::DynClone + Send + Sync {
    /// Removes values that are in no solution of the constraint, or implies bits, each with a reason made of bits that
    /// held before it. Once all that it watches is settled, it must conflict unless the constraint holds.
    fn propagate(&mut self, state: &mut State) -> Outcome;

    /// It may be put in a later tier for its [steps](Self::steps).
    fn tier(&self) -> Tier {
        Tier::Cheap
    }

    /// Names every variable that it reads. What it wants undone, it keeps in cells of the store.
    fn watch(&self, _watch: &mut Watch) {}

    /// The usual cost of one call, given how many variables it watches.
    fn steps(&self, watched: usize) -> usize {
        watched
    }

    /// Whether the constraint is sure to hold or sure to fail. It may be `None` whenever `propagate` would not conflict.
    fn truth(&mut self, state: &mut State) -> Option<bool> {
        let (events, mark) = (state.store.events.len(), state.store.mark());
        let outcome = self.propagate(state);
        let unchanged = state.store.events.len() == events;
        state.store.undo(mark);
        outcome.map_or(Some(false), |status| (unchanged && status == Status::Entailed).then_some(true))
    }

    /// The constraint cannot hold on the past's domains. It blames facts that are enough for that: the fewer, the better.
    fn blame(&self, past: &mut Past) {
        past.blame_scope(self);
    }

    /// For a listener, the bits to be told of. It is called at least once after its guard holds.
    fn bits(&self) -> Option<Vec<Bit>> {
        None
    }

    /// A listener sleeps until this holds, and it is added to every reason.
    fn guard(&self) -> Bit {
        Bit::TRUE
    }

    /// Tells a listener to forget what happened while more than `level` levels were open, as always after a conflict.
    fn undo(&mut self, _level: usize) {}

    /// Adds the reason that a listener noted for a bit implied at `position` of the trail.
    fn explain(&mut self, _note: u32, _bit: Bit, _position: usize, _trail: &Trail, _reason: &mut Vec<Bit>) {}

    /// Bits that learning should first try as holding, where otherwise it takes every variable to be false.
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
}

dyn_clone::clone_trait_object!(Propagator);

/// Working memory that propagators share, so that none allocates once the search is under way.
#[derive(Clone, Default)]
pub struct Scratch {
    pub words: Vec<u64>,
    pub numbers: Vec<u32>,
}

impl Scratch {
    /// Zeroed.
    pub fn words(&mut self, length: usize) -> &mut [u64] {
        self.words.clear();
        self.words.resize(length, 0);
        &mut self.words
    }

    /// `N` zeroed arrays of one length.
    pub fn arrays<const N: usize>(&mut self, length: usize) -> [&mut [u32]; N] {
        self.numbers.clear();
        self.numbers.resize(N * length, 0);
        let mut rest = &mut self.numbers[..];
        std::array::from_fn(|_| rest.split_off_mut(..length).unwrap_or_default())
    }
}
