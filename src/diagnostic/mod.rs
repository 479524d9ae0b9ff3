//! Messages that point at source text.

mod nearest;
mod report;

pub use nearest::nearest;
pub use report::report;

use crate::stop::Stopped;
use std::sync::Arc;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(file: u32, bytes: std::ops::Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub name: Arc<str>,
    pub text: Arc<str>,
    /// The number, from 1, of the text's first line in the file called `name`.
    pub first_line: usize,
}

/// Every text that a span may point into: specs, modules, clue files and command-line values.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Adds a text, and gives the `file` of its spans.
    pub fn add(&mut self, name: &str, text: &str) -> u32 {
        self.add_part(name, text, 1)
    }

    /// Adds some lines from the middle of a file.
    pub fn add_part(&mut self, name: &str, text: &str, first_line: usize) -> u32 {
        self.0.push(Source { name: name.into(), text: text.into(), first_line });
        self.0.len() as u32 - 1
    }

    /// The `file` that the next text to be added will have.
    pub fn next_file(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(&self, file: u32) -> &Source {
        &self.0[file as usize]
    }

    /// The line and the column at which a span starts in its file, from 1.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let source = self.get(span.file);
        let before = source.text.get(..span.start as usize).unwrap_or(&source.text);
        let column = last_line(before).chars().count() + 1;
        (source.first_line.max(1) + before.matches('\n').count(), column)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.file).text[span.start as usize..span.end as usize]
    }
}

/// A byte-order mark takes up no column.
fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text).trim_start_matches('\u{feff}')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A mistake or a warning. It is boxed, so that a `Result` holding one stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(pub Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    /// The first is the primary label. A label's text may be empty.
    pub labels: Vec<(Span, String)>,
    /// Circumstances, such as the loop values at the time.
    pub notes: Vec<String>,
    /// The likely fix.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { severity: Severity::Error, message, labels: vec![], notes: vec![], help: None }))
    }

    pub fn warning(message: impl Into<String>) -> Self {
        let mut warning = Self::error(message);
        warning.0.severity = Severity::Warning;
        warning
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push((span, text.into()));
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

/// Why a phase gave no result.
#[derive(Clone, Debug)]
pub enum Halt {
    Mistake(Diagnostic),
    Stopped(Stopped),
}

impl From<Diagnostic> for Halt {
    fn from(mistake: Diagnostic) -> Self {
        Self::Mistake(mistake)
    }
}

impl From<Stopped> for Halt {
    fn from(reason: Stopped) -> Self {
        Self::Stopped(reason)
    }
}
