//! Why a call failed.

use super::setup::Rejection;
use super::{Problem, Reason};
use crate::diagnostic::{Diagnostic, Halt, Sources};
use std::fmt::{self, Display};

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The spec, a param or the clues are at fault. There is at least one.
    Mistakes(Vec<Problem>),
    /// [`Cancel::cancel`](super::Cancel::cancel) was called.
    Cancelled,
    /// The search needed a larger table than it could get, or was cancelled for [`Reason::Memory`].
    OutOfMemory,
    /// It was cancelled for [`Reason::Time`].
    OutOfTime,
}

impl Error {
    /// The mistakes. There are none if the call was stopped.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        if let Self::Mistakes(mistakes) = self { mistakes } else { &[] }
    }

    /// Why the call was stopped, unless it met a mistake.
    #[must_use]
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Mistakes(_) => None,
            Self::Cancelled => Some(Reason::Interrupt),
            Self::OutOfMemory => Some(Reason::Memory),
            Self::OutOfTime => Some(Reason::Time),
        }
    }

    pub(super) fn new(halt: impl Into<Halt>, sources: &Sources) -> Self {
        match halt.into() {
            Halt::Mistake(mistake) => Problem::new(&mistake, sources).into(),
            Halt::Stopped(stopped) => Reason::of(stopped).into(),
        }
    }

    /// For a mistake that points at no source.
    pub(super) fn unplaced(mistake: Diagnostic) -> Self {
        Self::new(mistake, &Sources::default())
    }

    pub(super) fn rejected(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Mistakes(mistakes, sources) => Self::Mistakes(Problem::all(&mistakes, &sources)),
            Rejection::Stopped(stopped) => Reason::of(stopped).into(),
        }
    }
}

impl From<Problem> for Error {
    fn from(mistake: Problem) -> Self {
        Self::Mistakes(vec![mistake])
    }
}

impl From<Reason> for Error {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Interrupt => Self::Cancelled,
            Reason::Time => Self::OutOfTime,
            Reason::Memory => Self::OutOfMemory,
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mistakes(all) => out.write_str(&all.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")),
            Self::Cancelled => out.write_str("cancelled"),
            Self::OutOfMemory => out.write_str("out of memory"),
            Self::OutOfTime => out.write_str("out of time"),
        }
    }
}

impl std::error::Error for Error {}
