//! Draws a diagnostic with the source lines that it points at.

use super::{Diagnostic, Severity, Sources, Span, last_line};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};
use std::fmt::{self, Display};

/// The most characters quoted on either side of a label, and the most that a label covers.
const MARGIN: usize = 80;
/// The most characters shown of one line of a message, which may quote a value of any size.
const MESSAGE: usize = 1000;

/// The diagnostic as the terminal shows it, ending with a line break.
pub fn report(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let details = &diagnostic.0;
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for (span, text) in &details.labels {
        if !excerpts.iter_mut().any(|excerpt| excerpt.add_label(*span, text)) {
            excerpts.push(Excerpt::around(*span, text, sources));
        }
    }
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    let heading = match details.severity {
        Severity::Error => paint("error", "1;31", colour),
        Severity::Warning => paint("warning", "1;33", colour),
    };
    let mut lines = vec![format!("{heading}: {}", printable(&details.message))];
    for excerpt in &excerpts {
        let mut drawn = String::new();
        if handler.render_report(&mut drawn, excerpt).is_ok() {
            // The handler starts with the excerpt's own message, which is empty.
            lines.extend(drawn.lines().skip_while(|line| !line.contains('╭')).map(|line| line.trim_end().to_owned()));
        }
    }
    lines.extend(details.notes.iter().map(|note| format!("  {}: {}", paint("note", "1", colour), printable(note))));
    lines.extend(details.help.iter().map(|help| format!("  {}: {}", paint("help", "36", colour), printable(help))));
    lines.join("\n") + "\n"
}

fn paint(word: &str, style: &str, colour: bool) -> String {
    if colour { format!("\x1b[{style}m{word}\x1b[0m") } else { word.to_owned() }
}

/// Shortens each line, and replaces the characters that a terminal would obey.
fn printable(text: &str) -> String {
    let shorten = |line: &str| {
        let ellipsis = line.chars().nth(MESSAGE).map(|_| '…');
        line.chars().take(MESSAGE).map(visible).chain(ellipsis).collect::<String>()
    };
    text.lines().map(shorten).collect::<Vec<_>>().join("\n")
}

fn visible(c: char) -> char {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if (c.is_control() && c != '\t') || reorders { char::REPLACEMENT_CHARACTER } else { c }
}

/// One line of source, or the part of a long line that is near its first label.
#[derive(Debug)]
struct Excerpt {
    name: String,
    /// Of the first label, from 0.
    line: usize,
    column: usize,
    /// What is quoted, as it is in the source.
    span: Span,
    original: String,
    cut_before: bool,
    shown: String,
    labels: Vec<LabeledSpan>,
}

impl Excerpt {
    fn around(span: Span, label: &str, sources: &Sources) -> Self {
        let source = sources.get(span.file);
        let text = &*source.text;
        let at = (0..=text.len().min(span.start as usize)).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let span = Span { start: at as u32, ..span };
        let ((line, column), before) = (sources.position(span), last_line(&text[..at]));
        let after = text[at..].split('\n').next().unwrap_or("").trim_end_matches('\r');
        let kept_before: usize = before.chars().rev().take(MARGIN).map(char::len_utf8).sum();
        let kept_after: usize = after.chars().take(2 * MARGIN).map(char::len_utf8).sum();
        let (start, end) = (at - kept_before, at + kept_after);
        let cut_before = kept_before < before.len();
        let ellipsis = |cut: bool| cut.then_some('…');
        let quoted = text[start..end].chars().map(visible);
        let shown = ellipsis(cut_before).into_iter().chain(quoted).chain(ellipsis(kept_after < after.len()));
        let mut excerpt = Self {
            name: printable(&source.name),
            line: line - 1,
            column: column - 1,
            span: Span { file: span.file, start: start as u32, end: end as u32 },
            original: text[start..end].to_owned(),
            cut_before,
            // The space gives a label at the end of the line something to point at.
            shown: shown.chain([' ']).collect(),
            labels: Vec::new(),
        };
        excerpt.add_label(span, label);
        excerpt
    }

    /// Adds a label that starts within the excerpt, and says whether it does.
    fn add_label(&mut self, span: Span, text: &str) -> bool {
        let inside = span.file == self.span.file && (self.span.start..=self.span.end).contains(&span.start);
        if inside {
            let (start, end) = (self.shown_offset(span.start), self.shown_offset(span.end.max(span.start)));
            let text = (!text.is_empty()).then(|| printable(text));
            self.labels.push(LabeledSpan::new(text, start, end - start));
        }
        inside
    }

    fn shown_offset(&self, offset: u32) -> usize {
        let before = self.original.char_indices().take_while(|&(at, _)| at < (offset - self.span.start) as usize);
        usize::from(self.cut_before) * '…'.len_utf8() + before.map(|(_, c)| visible(c).len_utf8()).sum::<usize>()
    }
}

impl Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl SourceCode for Excerpt {
    fn read_span(&self, _: &SourceSpan, _: usize, _: usize) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let (name, bytes) = (self.name.clone(), self.shown.as_bytes());
        Ok(Box::new(MietteSpanContents::new_named(name, bytes, (0, bytes.len()).into(), self.line, self.column, 1)))
    }
}
