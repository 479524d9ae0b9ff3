//! Mistakes and warnings, with positions for an editor.

use crate::diagnostic::{self, Diagnostic, Severity, Sources, Span};
use crate::limits;
use std::fmt::{self, Debug, Display};
use std::ops::Range;
use std::sync::Arc;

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
    /// Every place that it points at, the main one first.
    pub labels: Vec<Label>,
    /// Circumstances, such as the loop values at the time.
    pub notes: Vec<String>,
    origin: Backing<(Diagnostic, Sources)>,
}

/// A place that a [`Problem`] points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where.
    pub place: Place,
    /// What is said of it, which may be nothing.
    pub text: String,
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
    text: Backing<Arc<str>>,
}

/// Whole texts that stand behind a value, and play no part in comparing or debugging it.
#[derive(Clone)]
struct Backing<T>(T);

impl Problem {
    /// The most mistakes that one call reports.
    pub const MOST: usize = limits::MISTAKES;

    /// A mistake of the caller's own, to be shown like the library's.
    #[must_use]
    pub fn mistake(message: impl Into<String>) -> Self {
        Self::new(&Diagnostic::error(message), &Sources::default())
    }

    /// A warning of the caller's own.
    #[must_use]
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(&Diagnostic::warning(message), &Sources::default())
    }

    /// The same problem, with a likely fix.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        let Backing((diagnostic, sources)) = self.origin;
        Self::new(&diagnostic.help(help), &sources)
    }

    /// As it displays, but with a terminal's colours.
    #[must_use]
    pub fn in_colour(&self) -> String {
        self.report(true)
    }

    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let details = &diagnostic.0;
        let label = |(span, text): &(Span, String)| Label { place: Place::new(*span, sources), text: text.clone() };
        let labels: Vec<_> = details.labels.iter().map(label).collect();
        Self {
            is_warning: details.severity == Severity::Warning,
            message: details.message.clone(),
            help: details.help.clone(),
            place: labels.first().map(|label| label.place.clone()),
            labels,
            notes: details.notes.clone(),
            origin: Backing((diagnostic.clone(), sources.clone())),
        }
    }

    pub(super) fn all(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<Self> {
        diagnostics.iter().map(|diagnostic| Self::new(diagnostic, sources)).collect()
    }

    fn report(&self, colour: bool) -> String {
        let Backing((diagnostic, sources)) = &self.origin;
        diagnostic::report(diagnostic, sources, colour).trim_end().into()
    }
}

impl Place {
    /// The whole text that [`Self::bytes`] are offsets into.
    #[must_use]
    pub fn source_text(&self) -> &str {
        &self.text.0
    }

    pub(super) fn new(span: Span, sources: &Sources) -> Self {
        let (source, bytes) = (sources.get(span.file), span.start as usize..span.end as usize);
        let (line, column) = sources.position(span);
        Self { source: source.name.to_string(), bytes, line, column, text: Backing(source.text.clone()) }
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.report(false))
    }
}

impl<T> Debug for Backing<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("..")
    }
}

impl<T> PartialEq for Backing<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Backing<T> {}
