//! Why a call failed, with positions for an editor.

use super::setup::Rejection;
use crate::diagnostic::{self, Diagnostic, Halt, Severity, Sources, Span};
use crate::stop::Stopped;
use std::fmt::{self, Display};
use std::ops::Range;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The spec, a param or the clues are at fault. There is at least one.
    Mistakes(Vec<Problem>),
    /// [`Cancel::cancel`](super::Cancel::cancel) was called.
    Cancelled,
    /// The search needed a larger table than it could get.
    OutOfMemory,
}

/// A mistake or a warning. It displays as the command prints it, with the source quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether the spec can be solved all the same.
    pub is_warning: bool,
    /// The cause, in one sentence.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
    /// What it is mainly about.
    pub place: Option<Place>,
    report: String,
}

/// A stretch of source text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the spec, of a file that it uses, or of the param or clues that were replaced.
    pub source: String,
    /// Offsets into that text: as it was passed for the spec or a param, and with `\n` endings and no byte-order mark
    /// for a file or clues. Clues may also have been decoded, or had a frame taken off.
    pub bytes: Range<usize>,
    /// Of the start, from 1.
    pub line: usize,
    /// Of the start, in characters from 1.
    pub column: usize,
}

impl Error {
    pub(super) fn new(halt: impl Into<Halt>, sources: &Sources) -> Self {
        match halt.into() {
            Halt::Mistake(mistake) => Self::Mistakes(vec![Problem::new(&mistake, sources)]),
            Halt::Stopped(Stopped::Memory) => Self::OutOfMemory,
            Halt::Stopped(_) => Self::Cancelled,
        }
    }

    pub(super) fn rejected(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Mistakes(mistakes, sources) => {
                Self::Mistakes(mistakes.iter().map(|mistake| Problem::new(mistake, &sources)).collect())
            }
            Rejection::Stopped(_) => Self::Cancelled,
        }
    }
}

impl Problem {
    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let details = &diagnostic.0;
        Self {
            is_warning: details.severity == Severity::Warning,
            message: details.message.clone(),
            help: details.help.clone(),
            place: details.labels.first().map(|label| Place::new(label.0, sources)),
            report: diagnostic::report(diagnostic, sources, false),
        }
    }
}

impl Place {
    fn new(span: Span, sources: &Sources) -> Self {
        let source = sources.get(span.file);
        let (line, column) = sources.position(span);
        Self { source: source.name.to_string(), bytes: span.start as usize..span.end as usize, line, column }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.report.trim_end())
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mistakes(all) => out.write_str(&all.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")),
            Self::Cancelled => out.write_str("cancelled"),
            Self::OutOfMemory => out.write_str("out of memory"),
        }
    }
}

impl std::error::Error for Error {}
