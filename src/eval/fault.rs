//! Why an expression has no value.

use super::Frame;
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::program::{Lambda, Pattern};
use crate::stop::Stopped;
use crate::value::{Failure, Message, Outcome, Value};

#[derive(Clone, Debug)]
pub enum Fault {
    /// An operation failed because of an unknown's value. The nearest test is false.
    Undefined(Diagnostic),
    Halt(Halt),
    /// This unknown has no value yet.
    Needs(u32),
}

pub type Evaluated<T = Value> = Result<T, Fault>;

/// Loop values beyond this many are left out of a message, as in a deep recursion.
const MOST_NOTES: usize = 8;

impl Fault {
    pub(super) fn diagnostic(&mut self) -> Option<&mut Diagnostic> {
        match self {
            Self::Undefined(diagnostic) | Self::Halt(Halt::Mistake(diagnostic)) => Some(diagnostic),
            _ => None,
        }
    }

    /// Records the values that a clause had bound when the fault arose.
    #[must_use]
    pub fn during(mut self, pattern: &Pattern, frame: &Frame) -> Self {
        if let Some(diagnostic) = self.diagnostic()
            && diagnostic.0.notes.len() < MOST_NOTES
        {
            let known = frame.bindings(pattern).into_iter().filter(|(_, value)| !value.has_unknowns());
            let values: Vec<String> = known.map(|(name, value)| format!("{name} = {}", value.brief())).collect();
            if !values.is_empty() {
                diagnostic.0.notes.insert(0, format!("when {}", values.join(", ")));
            }
        }
        self
    }

    /// Points at the outermost call too, since the fault may lie in a function far from it. A fault within a
    /// bundled module points only there.
    #[must_use]
    pub fn in_call(mut self, function: &Lambda, span: Span) -> Self {
        let is_within =
            |it: &Diagnostic| it.0.labels.first().is_some_and(|label| label.0.file == function.body.span.file);
        if let Some(diagnostic) = self.diagnostic().filter(|it| function.is_bundled && is_within(it)) {
            (diagnostic.0.labels, diagnostic.0.notes) = (vec![(span, String::new())], vec![]);
        } else if let Self::Halt(Halt::Mistake(mistake)) = &mut self {
            const TEXT: &str = "in this call";
            mistake.0.labels.retain(|label| label.1 != TEXT);
            let apart = |at: &Span| at.file != span.file || at.end <= span.start || span.end <= at.start;
            if mistake.0.labels.iter().all(|label| apart(&label.0)) {
                mistake.0.labels.push((span, TEXT.into()));
            }
        }
        self
    }
}

pub fn explain(message: Message, span: Span) -> Diagnostic {
    let mut diagnostic = Diagnostic::error(message.text).at(span);
    diagnostic.0.help = message.help.map(Into::into);
    diagnostic
}

/// Gives its place to a check of a limit, which fails as a mistake whatever it depends on.
#[inline]
pub(super) fn limited<T>(checked: Outcome<T>, span: Span) -> Evaluated<T> {
    checked.map_err(|failure| match failure {
        Failure::Mistake(message) => explain(message, span).into(),
        _ => unreachable!("a check of a limit calls nothing, and is never undefined"),
    })
}

/// Turns an undefined operation into `false`, as every test does.
pub(super) fn as_test(outcome: Evaluated) -> Evaluated {
    if let Err(Fault::Undefined(_)) = outcome { Ok(Value::Bool(false)) } else { outcome }
}

pub fn not_a_truth(kind: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("this must be true or false, but it is {kind}"))
        .at(span)
        .help("compare it with something, as in `… == 1` or `… != 0`")
}

impl From<Diagnostic> for Fault {
    fn from(mistake: Diagnostic) -> Self {
        Self::Halt(Halt::Mistake(mistake))
    }
}

impl From<Stopped> for Fault {
    fn from(reason: Stopped) -> Self {
        Self::Halt(Halt::Stopped(reason))
    }
}

impl From<Halt> for Fault {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Undefined(diagnostic) => Self::Mistake(diagnostic),
            Fault::Halt(halt) => halt,
            Fault::Needs(_) => Diagnostic::error("a constant is needed here, but this depends on an unknown").into(),
        }
    }
}
