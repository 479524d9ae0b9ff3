//! The built-in functions and constants.

mod call;

pub use call::arrange;

use crate::value::{Outcome, Value};

static TOPICS: &[&[Entry]] = &[];

/// Every built-in, topic by topic.
pub fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    TOPICS.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.name == name)
}

/// One built-in. The same entry feeds the evaluator, `puzzlec doc`, the editor and the reference.
pub struct Entry {
    pub name: &'static str,
    pub topic: &'static str,
    pub parameters: &'static [Parameter],
    pub arity: Arity,
    /// A call of a built-in that gives a truth is a test.
    pub gives_truth: bool,
    pub doc: &'static str,
    /// An expression that is true.
    pub example: &'static str,
    /// Takes one argument for each parameter, read as deeply as the parameter asks.
    pub run: fn(&mut dyn Host, &[Option<Value>]) -> Outcome,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    /// A name for a value, such as `pi`.
    Constant,
    Fixed,
    /// Two or more positional arguments are gathered into a list, as the first: `max(a, b)`.
    ItemsOrList,
    /// The positional arguments are always gathered into a list: `zip(xs, ys)`.
    Gathered,
}

pub struct Parameter {
    pub name: &'static str,
    pub need: Need,
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    /// May be left out, but not named.
    Optional,
    /// May be left out or named. Holds the default as the manual shows it.
    Named(&'static str),
}

/// How much of an argument is read before the call. What lies deeper may be [`Value::Unknown`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Nothing,
    /// The value itself, but not its items: the function only moves them, or reads them through [`Host::read`].
    Outline,
    /// The value and the outline of each item.
    Items,
    Whole,
}

/// What a built-in may ask of the evaluator.
pub trait Host {
    /// The result may hold unknowns.
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Outcome;
    /// The value with every unknown in it read.
    fn read(&mut self, value: &Value) -> Outcome;
    fn read_file(&mut self, path: &str) -> Outcome<String>;
    /// Fails if the job has been told to stop. Long loops call it now and then.
    fn poll(&mut self) -> Outcome<()>;
}
