//! Cuts a file into statements by their indents, and checks what the grammar takes for granted: that texts and
//! brackets are closed, and that nothing nests deeply enough to exhaust the stack.

use super::keywords;
use super::token::{Token, TokenKind, Tokens};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use std::cmp::Ordering;
use std::iter::Peekable;

/// The tokens of one statement, without comments. There is at least one.
pub struct Block<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Why it must not be given to the grammar.
    pub flaw: Option<Diagnostic>,
}

pub struct Blocks<'a> {
    text: &'a str,
    file: u32,
    tokens: Peekable<Tokens<'a>>,
    margin: Option<&'a str>,
    /// Whether all of the text is one block, whatever its indents.
    whole: bool,
}

impl<'a> Blocks<'a> {
    pub fn of_statements(text: &'a str, file: u32) -> Self {
        let tokens = Tokens::new(text).peekable();
        Self { text, file, tokens, margin: None, whole: false }
    }

    pub fn of_expression(text: &'a str, file: u32) -> Self {
        Self { whole: true, ..Self::of_statements(text, file) }
    }

    /// Fills `tokens` with the next statement.
    fn gather(&mut self, tokens: &mut Vec<Token<'a>>, nest: &mut Nest<'a>) -> Result<(), Diagnostic> {
        while let Some(&token) = self.tokens.peek() {
            if token.kind == TokenKind::Comment {
                self.tokens.next();
                continue;
            }
            let laid_out = nest.open.is_empty() && !self.whole;
            let place = token.indent.filter(|_| laid_out).map(|at| compare(at, self.margin.get_or_insert(at)));
            if !tokens.is_empty() && matches!(place, Some(Some(Ordering::Equal | Ordering::Less) | None)) {
                return Ok(());
            }
            if token.indent.is_some() && token.indent == self.margin && keywords::find(token.text).is_some() {
                nest.suspect = nest.suspect.or(nest.open.last().map(|&(bracket, _)| bracket));
            }
            self.tokens.next();
            tokens.push(token);
            match place {
                Some(Some(Ordering::Less)) => return Err(left_of_margin(token.span(self.file))),
                Some(None) => return Err(mixed_indent(token.span(self.file))),
                _ => nest.take(token)?,
            }
            if tokens.len() > limits::STATEMENT_TOKENS {
                return Err(too_long("statement", limits::STATEMENT_TOKENS, token.span(self.file)));
            }
        }
        nest.open.last().map_or(Ok(()), |(bracket, _)| Err(unclosed(bracket, self.file)))
    }

    /// Goes on from the first line after `offset` that looks like a new statement, and gives where that starts.
    fn recover(&mut self, offset: usize) -> usize {
        let margin = self.margin.unwrap_or("");
        let starts_statement = |line: &str| {
            let word = line.strip_prefix(margin).and_then(|rest| rest.split([' ', '\t', '\r', '\n']).next());
            word.is_some_and(|word| keywords::find(word).is_some())
        };
        let mut lines = self.text[offset..].match_indices('\n').map(|(at, _)| offset + at + 1);
        let next = lines.find(|&at| starts_statement(&self.text[at..])).unwrap_or(self.text.len());
        self.tokens = Tokens::from_line(self.text, next).peekable();
        next
    }
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        let (mut tokens, mut nest) = (Vec::new(), Nest::new(self.file));
        let flaw = self.gather(&mut tokens, &mut nest).err();
        let flaw = flaw.map(|flaw| nest.suspect.map_or(flaw, |bracket| unclosed(&bracket, self.file)));
        if let Some(flaw) = &flaw {
            let next = self.recover(flaw.0.labels[0].0.start as usize);
            tokens.retain(|token| token.start < next);
        }
        (!tokens.is_empty()).then_some(Block { tokens, flaw })
    }
}

/// Which of two indents is deeper, unless that depends on the width of a tab.
fn compare(indent: &str, other: &str) -> Option<Ordering> {
    let by_tabs_of = |tab: usize| width(indent, tab).cmp(&width(other, tab));
    if indent.starts_with(other) || other.starts_with(indent) {
        Some(indent.len().cmp(&other.len()))
    } else {
        Some(by_tabs_of(4)).filter(|&order| order == by_tabs_of(8))
    }
}

pub fn width(indent: &str, tab: usize) -> usize {
    indent.bytes().fold(0, |column, byte| if byte == b'\t' { (column / tab + 1) * tab } else { column + 1 })
}

/// Follows how deeply the grammar will recurse.
struct Nest<'a> {
    file: u32,
    /// Each open bracket, and the depth just inside it.
    open: Vec<(Token<'a>, usize)>,
    depth: usize,
    /// The first bracket that was open when a line looked like a new statement. Any later flaw is put down to it.
    suspect: Option<Token<'a>>,
}

impl<'a> Nest<'a> {
    fn new(file: u32) -> Self {
        Self { file, open: Vec::new(), depth: 0, suspect: None }
    }

    fn take(&mut self, token: Token<'a>) -> Result<(), Diagnostic> {
        if let Some((hole, _)) = token.indent.and_then(|_| self.open.iter().rfind(|(open, _)| is_text(open))) {
            return Err(unclosed(hole, self.file));
        }
        match token.kind {
            TokenKind::UnclosedText => return Err(self.unclosed_text(&token)),
            TokenKind::Open => {
                self.depth += 1;
                self.open.push((token, self.depth));
            }
            TokenKind::Close => self.close(&token)?,
            TokenKind::Between => {
                self.close(&token)?;
                self.depth += 1;
                self.open.push((token, self.depth));
            }
            _ => match token.text {
                "," => self.depth = self.open.last().map_or(0, |&(_, depth)| depth),
                "if" | "=>" => self.depth += 1,
                _ => {}
            },
        }
        if self.depth > limits::NESTING { Err(too_deep(token.span(self.file))) } else { Ok(()) }
    }

    fn close(&mut self, token: &Token) -> Result<(), Diagnostic> {
        let span = token.span(self.file);
        let Some((bracket, depth)) = self.open.pop() else {
            return Err(Diagnostic::error(format!("this `{}` closes nothing", token.text))
                .at(span)
                .help("remove it, or add the bracket that it should close"));
        };
        self.depth = depth - 1;
        if is_text(token) && is_text(&bracket) || token.text == closer(&bracket) {
            self.suspect.take_if(|suspect| suspect.start == bracket.start);
            return Ok(());
        }
        Err(unclosed(&bracket, self.file).label(span, format!("expected `{}` before this", closer(&bracket))))
    }

    fn unclosed_text(&self, token: &Token) -> Diagnostic {
        if let Some((hole, _)) = self.open.iter().rfind(|(open, _)| is_text(open))
            && !token.text.starts_with([':', '}'])
        {
            return unclosed(hole, self.file);
        }
        let span = token.span(self.file);
        if token.text.starts_with("\"\"\"") {
            return Diagnostic::error("this text is never closed")
                .at(Span { end: span.start + 3, ..span })
                .help("end it with `\"\"\"`");
        }
        let help = if token.text.contains(['“', '”']) {
            "end it with a straight quote, `\"`; a curly one is only a character of the text"
        } else {
            "end it with `\"`; a text of several lines goes between `\"\"\"` and `\"\"\"`"
        };
        Diagnostic::error("this text is not closed on its line").at(span).help(help)
    }
}

/// Whether a token that opens or closes is part of an f-text.
pub fn is_text(token: &Token) -> bool {
    token.text.len() > 1
}

pub fn closer(bracket: &Token) -> &'static str {
    match bracket.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed(bracket: &Token, file: u32) -> Diagnostic {
    let span = bracket.span(file);
    if is_text(bracket) {
        return Diagnostic::error("this `{` in a text is never closed")
            .at(Span { start: span.end - 1, ..span })
            .help("add `}`, or write `{{` for a brace; between the braces, quotes need no backslash");
    }
    Diagnostic::error(format!("this `{}` is never closed", bracket.text))
        .at(span)
        .help(format!("add the `{}` that ends it", closer(bracket)))
}

fn left_of_margin(span: Span) -> Diagnostic {
    Diagnostic::error("this line starts left of the margin")
        .at(span)
        .help("every statement starts at the same indent as the file's first statement")
}

fn mixed_indent(span: Span) -> Diagnostic {
    Diagnostic::error("tabs and spaces are mixed, so it is unclear whether this line starts a statement")
        .at(span)
        .help("indent it with the same characters as the file's first statement")
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(format!("this expression is nested more than {} deep, which is the limit", limits::NESTING))
        .at(span)
        .help("name some of its parts with `let` or `def`")
}

pub fn too_long(what: &str, limit: usize, span: Span) -> Diagnostic {
    Diagnostic::error(format!("this {what} has more than {limit} words, numbers and symbols, which is the limit"))
        .at(span)
        .help("write repeated rules once, with `for`, and keep data in a text or in a file for `read`")
}
