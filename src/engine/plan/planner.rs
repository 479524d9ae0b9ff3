//! What a race asks of a way of planning: to go on for a while, and to say what it has found.

use super::code::Stepper;
use super::estimate::{Estimating, Estimator};
use super::orbits::Group;
use super::turn::Turn;
use super::{Context, Method, Reach, Step, Visitor};
use crate::diagnostic::Halt;
use num_bigint::BigUint;
use std::sync::Arc;

/// What it finds depends only on the turns that it has had. After an error it is of no more use.
pub trait Planner: Send {
    /// Goes on until the budget is about spent, or it has something to tell.
    fn resume(&mut self, turn: &mut Turn) -> Result<Option<Finding>, Halt>;

    /// In ticks. A shorter turn would be wasted.
    fn least_turn(&self) -> u64 {
        0
    }

    /// Whether it has anything more to give.
    fn is_in(&self) -> bool {
        true
    }

    /// Whether most of its work goes on states that it has met before.
    fn is_wasteful(&self) -> bool {
        false
    }

    fn reach(&self) -> Reach {
        Reach::default()
    }
}

/// A planner that keeps every state, and so can count and list the plans once it has found [`Finding::Swept`].
pub trait Sweeper: Planner {
    /// Also searches back from the goals from now on.
    fn turn_back(&mut self, ends: &Ends) -> Result<(), Halt>;

    fn method(&self) -> Method;

    /// A guess at the ticks that it takes, in all, to rule out the plans below some cost.
    fn ticks_to_reach(&self, cost: u64) -> f64;

    /// Any one of the cheapest plans.
    fn one(&self, context: &Context) -> Result<Option<Vec<Step>>, Halt>;

    /// Visits them in order.
    fn list(&self, context: &Context, visit: &mut Visitor) -> Result<(), Halt>;
}

/// What it takes to search back from the goal.
#[derive(Clone)]
pub struct Ends {
    /// Among them is every goal state that can be reached.
    pub goals: Vec<Vec<u64>>,
    pub backward: Arc<Stepper>,
}

pub enum Finding {
    Ends(Ends),
    Symmetries(Group),
    /// Every plan has this cost.
    CommonCost(u64),
    Estimates(Box<Estimating>),
    NoPlan(Method),
    /// A cheapest plan, and any lower bounds that found it.
    Plan(Vec<Step>, Method, Option<Estimator>),
    /// The cost of the cheapest plans, and their number, unless that is huge and was not always wanted.
    Swept(u64, Option<BigUint>),
}
