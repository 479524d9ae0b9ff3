//! Tidies the space between tokens, and changes nothing else. Where lines break is the author's choice.

use super::layout::{self, Blocks, is_text};
use super::spacing::{self, Spaced};
use super::token::{Token, TokenKind, Tokens};
use super::{statements, with_room};
use crate::diagnostic::{Diagnostic, Sources};

const INDENT: usize = 2;
const TAB: usize = 4;
/// The least space before a comment that ends a line.
const BEFORE_COMMENT: usize = 2;

/// The text of `file`, formatted. Fails on the first statement that does not parse.
pub fn format(sources: &Sources, file: u32) -> Result<String, Diagnostic> {
    let text = &*sources.get(file).text;
    with_room(|| statements(text, file)?.try_for_each(|parsed| parsed.map(drop).map_err(|broken| broken.mistake)))?;
    let mut page = Page::new(text);
    let mut margin = None;
    for block in Blocks::of_statements(text, file) {
        let margin = *margin.get_or_insert_with(|| width(&block.tokens[0]));
        page.statement(&spacing::space(&whole_texts(&block.tokens, text)), margin);
    }
    page.comments(text.len(), 0, 0);
    Ok(page.finish())
}

fn width(token: &Token) -> usize {
    layout::width(token.indent.unwrap_or(""), TAB)
}

/// Makes each f-text one token, so that what is in its holes stays as it was written.
fn whole_texts<'a>(tokens: &[Token<'a>], text: &'a str) -> Vec<Token<'a>> {
    let (mut merged, mut depth) = (Vec::<Token>::new(), 0);
    for token in tokens {
        match merged.last_mut().filter(|_| depth > 0) {
            Some(whole) => (whole.kind, whole.text) = (TokenKind::Text, &text[whole.start..token.end()]),
            None => merged.push(*token),
        }
        if is_text(token) {
            depth += i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        }
    }
    merged
}

struct Page<'a> {
    source: &'a str,
    /// How much of the source has been copied.
    copied: usize,
    written: String,
}

impl<'a> Page<'a> {
    fn new(source: &'a str) -> Self {
        Self { source, copied: 0, written: String::new() }
    }

    fn statement(&mut self, tokens: &[Spaced], margin: usize) {
        // The source's indents for the lines outside brackets that the current one hangs under.
        let mut levels: Vec<usize> = Vec::new();
        for (at, &Spaced { token, space, depth }) in tokens.iter().enumerate() {
            if token.indent.is_none() {
                self.put(&token, space);
                continue;
            }
            let own = width(&token);
            let indent = match (at, depth) {
                (0, _) => 0,
                (_, 0) => {
                    levels.retain(|&level| level < own);
                    levels.push(own);
                    INDENT * levels.len()
                }
                // Within brackets, lines are often aligned with one another.
                _ if token.kind == TokenKind::Close => own.saturating_sub(margin),
                _ => own.saturating_sub(margin).max(INDENT),
            };
            self.comments(token.start, indent, margin);
            self.start_line(token.start);
            self.put(&token, indent);
        }
    }

    /// Copies the comments before `end`. One on a line of its own takes `indent`, unless it was at the margin.
    fn comments(&mut self, end: usize, indent: usize, margin: usize) {
        let offset = self.copied;
        for comment in Tokens::new(&self.source[offset..end]) {
            let comment = Token { start: offset + comment.start, text: comment.text.trim_end(), ..comment };
            let before = &self.source[self.copied..comment.start];
            if before.contains('\n') || self.written.is_empty() {
                self.start_line(comment.start);
                self.put(&comment, if width(&comment) > margin { indent } else { 0 });
            } else {
                self.put(&comment, before.len().max(BEFORE_COMMENT));
            }
        }
    }

    /// Keeps at most one blank line.
    fn start_line(&mut self, start: usize) {
        if !self.written.is_empty() {
            let breaks = self.source[self.copied..start].matches('\n').count();
            self.written.extend(std::iter::repeat_n('\n', breaks.min(2)));
        }
    }

    fn put(&mut self, token: &Token, space: usize) {
        self.written.extend(std::iter::repeat_n(' ', space));
        self.written.push_str(token.text);
        self.copied = token.end();
    }

    /// Keeps the byte-order mark, and ends every line as the source ends its first.
    fn finish(self) -> String {
        let uses_crlf = self.source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let ending = if uses_crlf { "\r\n" } else { "\n" };
        let mark = if self.source.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let lines = self.written.lines().flat_map(|line| [line.trim_end_matches('\r'), ending]);
        std::iter::once(mark).chain(lines).collect()
    }
}
