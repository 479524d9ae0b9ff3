//! Why an operation gave no value.

use super::Value;
use std::borrow::Cow;

/// Why an operation gave no value. The evaluator adds the span.
#[derive(Clone, Debug)]
pub enum Failure {
    /// An undefined operation, which makes the nearest test false if an unknown caused it.
    Undefined(Message),
    /// A mistake whatever caused it, such as a wrong kind or a limit passed.
    Mistake(Message),
    /// The evaluator gave up during a callback, and holds the reason. Pass it on unchanged.
    Abandoned,
}

#[derive(Clone, Debug)]
pub struct Message {
    pub text: Cow<'static, str>,
    pub help: Option<Cow<'static, str>>,
}

pub type Outcome<T = Value> = Result<T, Failure>;

impl Message {
    pub fn new(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), help: None }
    }

    #[must_use]
    pub fn help(self, help: impl Into<Cow<'static, str>>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Failure {
    /// Search meets these by the million, so a fixed text is better than a formatted one where it says enough.
    pub fn undefined(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Undefined(Message::new(text))
    }

    #[cold]
    pub fn mistake(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Mistake(Message::new(text))
    }

    /// A value of the wrong kind. `wanted` has its article: "a number".
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Self {
        Self::mistake(format!("expected {wanted}, but found {}", found.described()))
    }

    #[must_use]
    pub fn help(self, help: impl Into<Cow<'static, str>>) -> Self {
        match self {
            Self::Undefined(message) => Self::Undefined(message.help(help)),
            Self::Mistake(message) => Self::Mistake(message.help(help)),
            Self::Abandoned => self,
        }
    }
}
