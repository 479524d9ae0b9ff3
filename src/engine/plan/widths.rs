//! Makes the planners, in the copy of their code that suits the width of a state.

use super::beam::Beam;
use super::code::Stepper;
use super::deepening::Deepening;
use super::estimate::{Estimating, Estimator};
use super::explore::links::{Links, Steps};
use super::layered::Layered;
use super::orbits::Group;
use super::packing::Packed;
use super::planner::{Planner, Sweeper};
use super::space::Space;
use crate::diagnostic::Halt;
use std::sync::Arc;

type MakeSweeper = fn(&Arc<Space>, &Group, Option<(Estimator, u64)>) -> Result<Box<dyn Sweeper>, Halt>;
type MakeSteps = fn(&Arc<Space>, &Group, Option<Stepper>) -> Box<dyn Links>;

pub struct Makers {
    pub sweeper: MakeSweeper,
    pub beam: fn(&Arc<Space>, &Group, u64) -> Box<dyn Planner>,
    pub deepening: fn(&Arc<Space>, Box<Estimating>) -> Box<dyn Planner>,
    pub steps: MakeSteps,
}

impl Makers {
    /// The browser has one copy fewer to load.
    pub fn for_words(words: usize) -> Self {
        match words {
            1 => Self::of::<[u64; 1]>(),
            #[cfg(not(target_family = "wasm"))]
            2 => Self::of::<[u64; 2]>(),
            2..=4 => Self::of::<[u64; 4]>(),
            _ => Self::of::<Box<[u64]>>(),
        }
    }

    fn of<S: Packed>() -> Self {
        Makers {
            sweeper: |space, group, within| Ok(Box::new(Layered::<S>::new(space, group, within)?)),
            beam: |space, group, cost| Box::new(Beam::<S>::new(space, group, cost)),
            deepening: |space, estimating| Box::new(Deepening::<S>::new(space, estimating)),
            steps: |space, group, backward| Box::new(Steps::<S>::new(space, group, backward)),
        }
    }
}
