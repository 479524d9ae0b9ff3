//! The graph that every strategy searches.

use super::check::Check;
use super::orbits::Orbits;
use super::packing::{Layout, Packed};
use super::stepper::Stepper;
use crate::diagnostic::Halt;
use crate::model::moves::MoveModel;

pub struct Space<S> {
    pub model: MoveModel,
    pub layout: Layout,
    pub start: S,
    pub forward: Stepper<S>,
    /// The symmetries that have been proved so far.
    pub orbits: Orbits<S>,
    goal: Check<S>,
}

impl<S: Packed> Space<S> {
    pub fn new(model: MoveModel, layout: Layout) -> Self {
        Space {
            start: layout.pack(&model.start),
            forward: Stepper::forward(&model, &layout),
            orbits: Orbits::new(&[], &layout),
            goal: Check::new(&model.goal, &layout),
            model,
            layout,
        }
    }

    pub fn start_keeps_rules(&self) -> Result<bool, Halt> {
        Check::new(&self.model.rules, &self.layout).holds(&self.start, &self.layout, &*self.model.oracle)
    }

    #[inline]
    pub fn is_goal(&self, state: &S) -> Result<bool, Halt> {
        self.goal.holds(state, &self.layout, &*self.model.oracle)
    }
}
