//! The answer to a setter's question, in a word or two.

use crate::render::json;
use std::fmt::{self, Display};

/// The answer to a setter's question. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The rules and clues clash.
    NoSolution,
    /// There is exactly one solution.
    Unique,
    /// There are several.
    NotUnique,
    /// There is at least one.
    Solvable,
    /// The claim is true of every solution.
    Holds,
    /// It fails in some solution.
    DoesNotHold,
    /// The hints have given every value.
    Solved,
}

impl Verdict {
    /// As the text and the JSON say it, such as "not unique".
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::NoSolution => "no solution",
            Self::Unique => "unique",
            Self::NotUnique => "not unique",
            Self::Solvable => "solvable",
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::Solved => "solved",
        }
    }

    /// Whether it is what a setter hopes for.
    #[must_use]
    pub fn is_good(self) -> bool {
        !matches!(self, Self::NoSolution | Self::NotUnique | Self::DoesNotHold)
    }

    pub(in crate::api) fn of_solutions(count: u64) -> Self {
        match count {
            0 => Self::NoSolution,
            1 => Self::Unique,
            _ => Self::NotUnique,
        }
    }

    /// As a field of a JSON object.
    pub(in crate::api) fn field(self) -> (&'static str, String) {
        ("verdict", json::string(self.name()))
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
