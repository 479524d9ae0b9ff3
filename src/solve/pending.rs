//! Stand-ins for the compiler and the planner.

pub mod plan {
    use crate::diagnostic::{Diagnostic, Halt};
    use std::ops::ControlFlow;

    pub struct Plan {
        pub labels: Vec<crate::value::Value>,
        pub states: Vec<Vec<i64>>,
    }
    pub enum Planner {}
    impl Planner {
        pub fn new(_: &std::sync::Arc<crate::eval::Puzzle>, _: &crate::solve::Options) -> Result<Self, Halt> {
            Err(Diagnostic::error("moves cannot be solved yet").into())
        }
        pub fn best(&mut self) -> Result<Option<u64>, Halt> {
            match *self {}
        }
        pub fn count(&mut self) -> Result<num_bigint::BigUint, Halt> {
            match *self {}
        }
        pub fn list(&mut self, _: Option<u64>, _: &mut dyn FnMut(&Plan) -> ControlFlow<()>) -> Result<(), Halt> {
            match *self {}
        }
    }
}
