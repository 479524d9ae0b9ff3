//! A built-in's way back to the evaluator.

use crate::value::{Outcome, Value};

/// What a built-in may ask of the evaluator.
pub trait Host {
    /// The result may hold unknowns.
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Outcome;
    /// A call that stands where a truth is required. It is false if an unknown makes the call undefined.
    fn test(&mut self, function: &Value, arguments: &[Value]) -> Outcome<bool>;
    /// The value with every unknown in it read.
    fn read(&mut self, value: &Value) -> Outcome;
    /// A quicker [`Self::read`] for the commonest unknowns. With `None`, nothing was read.
    fn read_integer(&mut self, _unknown: u32) -> Option<i64> {
        None
    }
    fn read_file(&mut self, path: &str) -> Outcome<String>;
    /// Fails if the job has been told to stop. Long loops call it now and then.
    fn poll(&mut self) -> Outcome<()>;
}
