//! Functions as values.

use super::stack::deeper;
use super::{Argument, Arguments, Frame};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::Entry;
use crate::program::{Lambda, Pattern};
use crate::value::Value;
use std::sync::Arc;

/// What a [`Value::Function`] holds.
pub enum Callable {
    Builtin(&'static Entry),
    /// A lambda with the frame that it was made in, or a `def` with an empty one.
    Closure(Arc<Lambda>, Frame),
}

impl From<Callable> for Value {
    fn from(callable: Callable) -> Self {
        Self::Function(Arc::new(callable))
    }
}

/// A closure may hold another, and so on to any depth.
impl Drop for Callable {
    fn drop(&mut self) {
        if let Self::Closure(_, frame) = self {
            deeper(|| frame.locals.clear());
        }
    }
}

impl Callable {
    pub fn builtin(&self) -> Option<&'static Entry> {
        if let Self::Builtin(entry) = self { Some(entry) } else { None }
    }

    pub fn within(value: &Value) -> Option<&Self> {
        if let Value::Function(function) = value { function.downcast_ref() } else { None }
    }

    pub fn of(value: &Value, span: Span) -> Result<&Self, Diagnostic> {
        Self::within(value).ok_or_else(|| {
            let help = if value.is_sequence() {
                "to look something up, use square brackets: `x[1]`"
            } else {
                "to multiply, write `*`"
            };
            Diagnostic::error(format!("this is {}, not a function", value.kind_name())).at(span).help(help)
        })
    }
}

impl Lambda {
    pub(super) fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| "this function".into(), |name| format!("`{name}`"))
    }

    /// One argument for each parameter, with `None` only where there is a default.
    pub fn arrange(&self, (positional, named): Arguments, span: Span) -> Result<Vec<Option<Argument>>, Diagnostic> {
        let mistake = |text: String| Diagnostic::error(text).at(span);
        let (wanted, given) = (self.parameters.len(), positional.len());
        if given > wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(mistake(format!("{} takes {wanted} argument{plural}, but is given {given}", self.title())));
        }
        let mut arguments: Vec<_> = positional.into_iter().map(Some).collect();
        arguments.resize_with(wanted, || None);
        for (name, argument) in named {
            let has_name = |(pattern, _): &(Pattern, _)| matches!(pattern, Pattern::Name(_, own) if **own == *name);
            let place = self.parameters.iter().position(has_name);
            let place = place.ok_or_else(|| mistake(format!("{} has no parameter `{name}`", self.title())))?;
            if arguments[place].replace(argument).is_some() {
                return Err(mistake(format!("{} is given `{name}` twice", self.title())));
            }
        }
        match self
            .parameters
            .iter()
            .zip(&arguments)
            .find(|((_, default), argument)| default.is_none() && argument.is_none())
        {
            Some(((Pattern::Name(_, name), _), _)) => {
                Err(mistake(format!("{} needs a value for `{name}`", self.title())))
            }
            Some(_) => Err(mistake(format!("{} takes {wanted} arguments, but is given {given}", self.title()))),
            None => Ok(arguments),
        }
    }
}
