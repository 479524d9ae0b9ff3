//! The graph that every planner searches.

use super::Step;
use super::code::{Check, Move, Stepper};
use super::packing::{Layout, Packed};
use crate::diagnostic::Halt;
use crate::model::moves::{Judge, MoveModel};

pub struct Space {
    pub model: MoveModel,
    pub layout: Layout,
    pub forward: Stepper,
    pub goal: Check,
}

impl Space {
    pub fn new(model: MoveModel) -> Self {
        let layout = Layout::new(&model.variables);
        Space {
            forward: Stepper::forward(&model, &layout),
            goal: Check::new(&model.goal, &model.formulas, &layout),
            model,
            layout,
        }
    }

    pub fn start<S: Packed>(&self) -> S {
        self.layout.pack(&self.model.start)
    }

    pub fn start_keeps_rules(&self) -> Result<bool, Halt> {
        let rules = Check::new(&self.model.rules, &self.model.formulas, &self.layout);
        rules.holds(&self.start::<Box<[u64]>>(), &mut rules.registers(), self)
    }

    pub fn consult(&self, state: &[u64], ask: &mut dyn FnMut(&mut dyn Judge) -> Result<(), Halt>) -> Result<(), Halt> {
        self.model.oracle.consult(&self.layout.unpack(state), ask)
    }

    pub fn passes(&self, taken: Move) -> u32 {
        self.model.actions[taken.action as usize].passes
    }

    /// The first of the moves that are like this one and lead to this state.
    pub fn step(&self, state: &[u64], taken: Move) -> Step {
        Step { state: self.layout.unpack(state), cost: taken.cost, passes: self.passes(taken), twin: 0 }
    }
}
