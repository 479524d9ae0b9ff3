//! One version of an open file.

use super::check::Check;
use super::position::Lines;
use super::{FilesIn, uri};
use crate::diagnostic::{Diagnostic, Severity, Sources, Span};
use crate::eval::Puzzle;
use crate::files::{Files, NoFiles};
use crate::resolve::{self, Analysis, Target};
use crate::stop::Stop;
use crate::syntax;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, TextEdit, Uri};
use std::cell::OnceCell;
use std::fs;
use std::path::Path;
use std::sync::Arc;

/// The document is the first of any sources that are read for it.
pub const OWN_FILE: u32 = 0;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub lines: Lines,
    pub files: Arc<dyn Files>,
    pub check: Option<Check>,
    /// Once the check has worked out the constants.
    pub puzzle: Option<Arc<Puzzle>>,
    reading: OnceCell<Reading>,
}

/// What can be known of a document without evaluating it.
pub struct Reading {
    pub sources: Sources,
    pub analysis: Analysis,
}

impl Reading {
    /// The name that the cursor is in or just after.
    pub fn reference(&self, offset: usize) -> Option<(Span, Target)> {
        let touching =
            self.analysis.references.iter().filter(|(span, _)| (span.start..=span.end).contains(&(offset as u32)));
        // A word of a `letters` statement also declares its letters.
        touching.max_by_key(|(span, _)| span.end - span.start).copied()
    }

    fn declaration(&self, target: Target) -> Option<Span> {
        match target {
            Target::Local(span) => Some(span),
            Target::Global(id) => Some(self.analysis.program.globals[id as usize].span),
            Target::Builtin(_) | Target::Reasoner(_) => None,
        }
    }
}

impl Document {
    /// One that is not a saved file has no folder, so it can open no files.
    pub fn new(uri: Uri, text: &str, version: i32, files_in: FilesIn) -> Self {
        let files = uri::to_path(uri.as_str())
            .as_deref()
            .and_then(Path::parent)
            .map_or_else(|| Arc::new(NoFiles) as _, files_in);
        let lines = Lines::new(text);
        Self { uri, version, lines, files, check: None, puzzle: None, reading: OnceCell::new() }
    }

    pub fn reading(&self) -> &Reading {
        self.reading.get_or_init(|| {
            let mut sources = self.sources();
            let analysis = resolve::analyse(&mut sources, OWN_FILE, &*self.files, &Stop::default());
            Reading { sources, analysis: analysis.expect("nothing else holds the flag") }
        })
    }

    fn sources(&self) -> Sources {
        let mut sources = Sources::default();
        sources.add(self.uri.as_str(), &self.lines.text);
        sources
    }

    pub fn definition(&self, offset: usize) -> Option<Location> {
        let reading = self.reading();
        self.location(reading.declaration(reading.reference(offset)?.1)?, &reading.sources)
    }

    /// The edits that format the document, unless it does not parse.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let formatted = syntax::format(&self.sources(), OWN_FILE).ok()?;
        let whole = Span { file: OWN_FILE, start: 0, end: self.lines.text.len() as u32 };
        let edit = (formatted != *self.lines.text).then(|| TextEdit::new(self.lines.range(whole), formatted));
        Some(edit.into_iter().collect())
    }

    /// A bundled module has no location.
    fn location(&self, span: Span, sources: &Sources) -> Option<Location> {
        if span.file == OWN_FILE {
            return Some(Location::new(self.uri.clone(), self.lines.range(span)));
        }
        let source = sources.get(span.file);
        let uri = uri::from_path(&fs::canonicalize(&*source.name).ok()?);
        Some(Location::new(uri.parse().ok()?, Lines::new(&source.text).range(span)))
    }

    pub fn diagnostics(&self, sources: &Sources, findings: &[Diagnostic]) -> PublishDiagnosticsParams {
        let diagnostics = findings.iter().map(|finding| self.diagnostic(sources, finding)).collect();
        PublishDiagnosticsParams::new(self.uri.clone(), diagnostics, Some(self.version))
    }

    /// It is shown at its first label in this document, or else at the top.
    fn diagnostic(&self, sources: &Sources, Diagnostic(details): &Diagnostic) -> lsp_types::Diagnostic {
        let mut spans = details.labels.iter().map(|&(span, _)| span);
        let elsewhere = spans.clone().next().filter(|span| span.file != OWN_FILE);
        let shown = spans.find(|span| span.file == OWN_FILE).unwrap_or_default();
        let mut message = vec![details.message.clone()];
        let own_labels = details.labels.iter().filter(|(span, label)| *span == shown && !label.is_empty());
        message.extend(own_labels.map(|(_, label)| label.clone()));
        message.extend(elsewhere.map(|span| format!("note: this is in {}", sources.get(span.file).name)));
        message.extend(details.notes.iter().map(|note| format!("note: {note}")));
        message.extend(details.help.iter().map(|help| format!("help: {help}")));
        let related = details.labels.iter().filter(|(span, _)| *span != shown).filter_map(|(span, label)| {
            let label = if label.is_empty() { &details.message } else { label };
            Some(DiagnosticRelatedInformation { location: self.location(*span, sources)?, message: label.clone() })
        });
        lsp_types::Diagnostic {
            range: self.lines.range(shown),
            severity: Some(match details.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
            }),
            source: Some(env!("CARGO_PKG_NAME").into()),
            message: message.join("\n"),
            related_information: Some(related.collect()),
            ..lsp_types::Diagnostic::default()
        }
    }
}
