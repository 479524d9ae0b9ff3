//! Stand-ins for the planner and the clue reader.
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Puzzle};
use crate::value::Value;
use std::ops::ControlFlow;
#[derive(Clone)]
pub struct Plan {
    pub cost: u64,
    pub labels: Vec<Value>,
    pub states: Vec<Vec<i64>>,
}
pub enum Planner {}
impl Planner {
    pub fn new(_: &std::sync::Arc<Puzzle>, _: &crate::solve::Options) -> Result<Self, Halt> {
        Err(Diagnostic::error("moves cannot be solved yet").into())
    }
    pub fn best(&mut self) -> Result<Option<u64>, Halt> {
        match *self {}
    }
    pub fn figure(&mut self, _: crate::program::Figure) -> Result<Value, Halt> {
        match *self {}
    }
    pub fn reached(&self) -> String {
        match *self {}
    }
    pub fn statistics(&self) -> Vec<(String, String)> {
        match *self {}
    }
    pub fn count(&mut self) -> Result<num_bigint::BigUint, Halt> {
        match *self {}
    }
    pub fn list(&mut self, _: Option<u64>, _: &mut dyn FnMut(&Plan) -> ControlFlow<()>) -> Result<(), Halt> {
        match *self {}
    }
}
