//! What describes a built-in, and a short way to write one.

use super::host::Host;
use super::{Callback, Kernel};
use crate::value::{Outcome, Value};

/// One for each parameter. Only a parameter that may be left out can lack its argument.
pub type Arguments = [Option<Value>];

type Run = fn(&mut dyn Host, &Arguments) -> Outcome;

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
    pub run: Run,
    pub kernel: Kernel,
    pub callback: Callback,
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
    /// Whether its argument may be passed by name.
    pub is_named: bool,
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

/// A heading in the manual.
pub(super) struct Topic(pub &'static str);

impl Topic {
    pub const fn function(&self, name: &'static str, parameters: &'static [Parameter], run: Run) -> Entry {
        let (arity, kernel, callback) = (Arity::Fixed, Kernel::None, Callback::None);
        Entry {
            name,
            topic: self.0,
            parameters,
            arity,
            gives_truth: false,
            doc: "",
            example: "",
            run,
            kernel,
            callback,
        }
    }

    /// A function that gives a truth.
    pub const fn test(&self, name: &'static str, parameters: &'static [Parameter], run: Run) -> Entry {
        Entry { gives_truth: true, ..self.function(name, parameters, run) }
    }

    pub const fn constant(&self, name: &'static str, run: Run) -> Entry {
        self.function(name, &[], run).arity(Arity::Constant)
    }
}

impl Entry {
    pub(super) const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    pub(super) const fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    pub(super) const fn callback(self, callback: Callback) -> Self {
        Self { callback, ..self }
    }

    pub(super) const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub(super) const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }
}

/// A required parameter that is read in full.
pub(super) const fn whole(name: &'static str) -> Parameter {
    Parameter { name, need: Need::Required, depth: Depth::Whole, is_named: false }
}

/// A required parameter whose items are left unread.
pub(super) const fn outline(name: &'static str) -> Parameter {
    whole(name).depth(Depth::Outline)
}

pub(super) const fn optional(name: &'static str) -> Parameter {
    Parameter { need: Need::Optional, ..whole(name) }
}

pub(super) const fn named(name: &'static str, default: &'static str) -> Parameter {
    Parameter { need: Need::Named(default), ..whole(name).or_by_name() }
}

impl Parameter {
    pub(super) const fn or_by_name(self) -> Self {
        Self { is_named: true, ..self }
    }

    pub(super) const fn depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }
}
