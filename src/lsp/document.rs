//! One version of an open file, and the library's answers about it in the protocol's terms.

use super::check::Check;
use super::markup::Markup;
use super::position::Lines;
use super::{FilesIn, uri};
use lsp_types::{
    CompletionItem, CompletionItemKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Documentation,
    Hover, HoverContents, Location, PublishDiagnosticsParams, TextEdit, Uri,
};
use puzzlec::editor::{self, Completion, WordKind};
use puzzlec::{Label, Place, Problem};
use std::fs;
use std::path::Path;
use std::sync::Arc;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub lines: Lines,
    pub spec: Arc<editor::Document>,
    pub check: Option<Check>,
}

impl Document {
    /// One that is not a saved file has no folder, so it can open no files.
    pub fn new(uri: Uri, text: &str, version: i32, files_in: FilesIn) -> Self {
        let folder = uri::to_path(uri.as_str()).as_deref().and_then(Path::parent).map(files_in);
        let lines = Lines::new(text);
        let spec = Arc::new(editor::Document::new(uri.as_str(), &lines.text, folder));
        Self { uri, version, lines, spec, check: None }
    }

    pub fn hover(&self, offset: usize, markup: Markup) -> Option<Hover> {
        let hover = self.spec.hover(offset)?;
        let contents = HoverContents::Markup(markup.content(&hover.description));
        Some(Hover { contents, range: Some(self.lines.range(&hover.bytes)) })
    }

    pub fn completions(&self, offset: usize, markup: Markup) -> Option<Vec<CompletionItem>> {
        let item = |word: Completion| CompletionItem {
            kind: Some(match word.kind {
                WordKind::Keyword => CompletionItemKind::KEYWORD,
                WordKind::Function => CompletionItemKind::FUNCTION,
                WordKind::Constant => CompletionItemKind::CONSTANT,
                _ => CompletionItemKind::VARIABLE,
            }),
            documentation: word
                .detail
                .as_ref()
                .map(|_| Documentation::MarkupContent(markup.content(&word.description))),
            label: word.label,
            detail: word.detail,
            ..CompletionItem::default()
        };
        Some(self.spec.complete(offset)?.into_iter().map(item).collect())
    }

    pub fn definition(&self, offset: usize) -> Option<Location> {
        self.location(&self.spec.definition(offset)?)
    }

    /// The edits that format the document, unless it does not parse.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let text = &*self.lines.text;
        let formatted = puzzlec::format(self.uri.as_str(), text).ok()?;
        let edit = (formatted != text).then(|| TextEdit::new(self.lines.range(&(0..text.len())), formatted));
        Some(edit.into_iter().collect())
    }

    pub fn diagnostics(&self, problems: &[Problem]) -> PublishDiagnosticsParams {
        let diagnostics = problems.iter().map(|problem| self.diagnostic(problem)).collect();
        PublishDiagnosticsParams::new(self.uri.clone(), diagnostics, Some(self.version))
    }

    fn holds(&self, place: &Place) -> bool {
        place.source == self.uri.as_str()
    }

    /// A bundled module has no location.
    fn location(&self, place: &Place) -> Option<Location> {
        if self.holds(place) {
            return Some(Location::new(self.uri.clone(), self.lines.range(&place.bytes)));
        }
        let uri = uri::from_path(&fs::canonicalize(&place.source).ok()?);
        Some(Location::new(uri.parse().ok()?, Lines::new(place.source_text()).range(&place.bytes)))
    }

    /// It is shown at its first label in this document, or else at the top.
    fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let shown = problem.labels.iter().map(|label| &label.place).find(|place| self.holds(place));
        let (own, others): (Vec<&Label>, Vec<_>) = problem.labels.iter().partition(|label| Some(&label.place) == shown);
        let elsewhere = problem.place.iter().filter(|place| !self.holds(place));
        let mut message = vec![problem.message.clone()];
        message.extend(own.iter().map(|label| label.text.clone()).filter(|text| !text.is_empty()));
        message.extend(elsewhere.map(|place| format!("note: this is in {}", place.source)));
        message.extend(problem.notes.iter().map(|note| format!("note: {note}")));
        message.extend(problem.help.iter().map(|help| format!("help: {help}")));
        let related = others.iter().filter_map(|label| {
            let message = if label.text.is_empty() { &problem.message } else { &label.text };
            Some(DiagnosticRelatedInformation { location: self.location(&label.place)?, message: message.clone() })
        });
        Diagnostic {
            range: self.lines.range(shown.map_or(&(0..0), |place| &place.bytes)),
            severity: Some(if problem.is_warning { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR }),
            source: Some(env!("CARGO_PKG_NAME").into()),
            message: message.join("\n"),
            related_information: Some(related.collect()),
            ..Diagnostic::default()
        }
    }
}
