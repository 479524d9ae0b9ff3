//! Reads source text: layout, grammar, the tree of what was written, and what to say when it does not parse.

pub mod ast;
mod explain;
mod expression;
mod format;
mod grammar;
pub mod habits;
pub mod keywords;
mod layout;
mod matching;
mod operators;
mod spacing;
mod statement;
#[cfg(test)]
mod tests;
mod text;
pub mod token;

pub use format::format;

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use ast::{Expr, Statement};
use layout::Blocks;
use token::{Token, TokenKind, Tokens};

type Parsed<T> = Result<T, Diagnostic>;

/// A statement that does not parse.
pub struct Broken<'a> {
    pub mistake: Diagnostic,
    pub tokens: Vec<Token<'a>>,
}

/// Parses a file a statement at a time, going on after those that are broken. Fails if it is not source text at all.
pub fn statements(text: &str, file: u32) -> Parsed<impl Iterator<Item = Result<Statement, Broken<'_>>>> {
    check_is_source(text, file)?;
    Ok(Blocks::of_statements(text, file).map(move |block| {
        let parsed = match block.flaw {
            Some(flaw) => Err(explain::flaw(flaw, &block.tokens, file)),
            None => statement::parse(text, &block.tokens, file),
        };
        parsed.map_err(|mistake| Broken { mistake, tokens: block.tokens })
    }))
}

/// Parses all of `text` as one expression.
pub fn expression(text: &str, file: u32) -> Parsed<Expr> {
    check_is_source(text, file)?;
    let Some(block) = Blocks::of_expression(text, file).next() else {
        return Err(Diagnostic::error("expected a value, but there is nothing here").at(Span {
            file,
            start: 0,
            end: 0,
        }));
    };
    match block.flaw {
        Some(flaw) => Err(explain::flaw(flaw, &block.tokens, file)),
        None => expression::parse(text, &block.tokens, file),
    }
}

fn check_is_source(text: &str, file: u32) -> Parsed<()> {
    let at = |offset: usize| Span { file, start: offset as u32, end: offset as u32 };
    if text.len() > limits::SOURCE_BYTES {
        let limit = limits::SOURCE_BYTES >> 20;
        return Err(Diagnostic::error(format!("this file is larger than {limit} MiB, which is the limit")).at(at(0)));
    }
    // The two bytes before the signature are a checksum, which decoding may have turned into one character or two.
    if text.char_indices().take(3).any(|(offset, _)| text[offset..].starts_with("ACROSS&DOWN")) {
        return Err(Diagnostic::error("this is an Across Lite crossword, not a puzzlec spec")
            .at(at(0))
            .help("both kinds of file end in .puz; open this one in a crossword program"));
    }
    if let Some(offset) = text.find('\0') {
        return Err(Diagnostic::error("this is a binary file, not a spec")
            .at(at(offset))
            .help("a spec is plain text, saved as UTF-8"));
    }
    // Counting takes far less time than parsing as far as the limit would.
    let mut tokens = Tokens::new(text).filter(|token| token.kind != TokenKind::Comment);
    if text.len() > limits::SOURCE_TOKENS
        && let Some(token) = tokens.nth(limits::SOURCE_TOKENS)
    {
        return Err(layout::too_long("spec", limits::SOURCE_TOKENS, token.span(file)));
    }
    match text
        .match_indices('\r')
        .find(|&(offset, _)| !matches!(text.as_bytes().get(offset + 1), None | Some(b'\n' | b'\r')))
    {
        Some((offset, _)) => Err(Diagnostic::error("this line ends with a carriage return alone")
            .at(at(offset))
            .help("save the file with LF or CRLF line endings")),
        None => Ok(()),
    }
}

/// Runs `work` with enough stack to parse and resolve an expression that is nested as deeply as the limit allows.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_family = "wasm")]
    return work();
    #[cfg(not(target_family = "wasm"))]
    {
        const ROOM: usize = limits::NESTING * if cfg!(debug_assertions) { 32 << 10 } else { 8 << 10 };
        stacker::maybe_grow(ROOM, 2 * ROOM, work)
    }
}
