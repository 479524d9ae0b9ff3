//! Cuts text into tokens, for the passes that must work whether or not it parses: layout, error messages and the
//! editor. The boundaries are those of the grammar, which alone decides what is valid.

use crate::diagnostic::Span;
use pest::unicode::{DECIMAL_NUMBER, LETTER, MARK};

/// The words that cannot be names.
pub const RESERVED: [&str; 16] = [
    "and", "or", "not", "xor", "implies", "iff", "in", "for", "if", "then", "else", "let", "where", "true", "false",
    "blank",
];

/// Symbols of several characters, longest first. Those of other languages are here so that errors can name them.
const SYMBOLS: [&str; 34] = [
    "===", "!==", "...", "..=", "..<", "<->", "<=>", "==>", "==", "!=", "<=", ">=", "++", "..", "//", "=>", "->", "**",
    "&&", "||", "<>", "=<", "/=", "~=", ":=", "+=", "-=", "*=", "/*", "/\\", "\\/", "<<", ">>", "::",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    /// A text that lacks its closing quote.
    UnclosedText,
    /// A bracket, or an f-text up to its first hole.
    Open,
    /// A bracket, or an f-text from its last hole.
    Close,
    /// The part of an f-text between two holes.
    Between,
    Symbol,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
    /// The space before it, if it is the first token of its line.
    pub indent: Option<&'a str>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self, file: u32) -> Span {
        Span { file, start: self.start as u32, end: self.end() as u32 }
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !RESERVED.contains(&self.text)
    }

    /// Whether an operator could follow it, if it is no keyword.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Text | TokenKind::Close)
            || self.is_name()
            || matches!(self.text, "true" | "false" | "blank")
    }
}

pub fn is_name_part(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { LETTER(c) || MARK(c) || DECIMAL_NUMBER(c) }
}

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// Where the current line starts, until a token on it has been given.
    fresh_line: Option<usize>,
    /// For each hole of an f-text that is open, the brackets open within it.
    holes: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::from_line(text, text.len() - text.trim_start_matches('\u{feff}').len())
    }

    /// The tokens from the line that starts at `at`.
    pub(super) fn from_line(text: &'a str, at: usize) -> Self {
        Self { text, at, fresh_line: Some(at), holes: Vec::new() }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_while(&mut self, keep: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(keep).len();
    }

    fn skip_space(&mut self) {
        while let Some(&byte @ (b' ' | b'\t' | b'\r' | b'\n')) = self.text.as_bytes().get(self.at) {
            self.at += 1;
            if byte == b'\n' {
                self.fresh_line = Some(self.at);
                self.holes.clear();
            }
        }
    }

    /// Skips `lead` bytes and a run of digits, if a digit comes after those bytes.
    fn digits_after(&mut self, lead: usize) -> bool {
        let found = self.rest().as_bytes().get(lead).is_some_and(u8::is_ascii_digit);
        if found {
            self.at += lead;
            while let [b'0'..=b'9', ..] | [b'_', b'0'..=b'9', ..] = self.rest().as_bytes() {
                self.at += 1;
            }
        }
        found
    }

    fn number(&mut self) -> TokenKind {
        self.digits_after(0);
        if self.rest().starts_with('.') {
            self.digits_after(1);
        }
        match self.rest().as_bytes() {
            [b'e' | b'E', b'+' | b'-', ..] => self.digits_after(2),
            [b'e' | b'E', ..] => self.digits_after(1),
            _ => false,
        };
        TokenKind::Number
    }

    fn long_text(&mut self) -> TokenKind {
        self.at += 3;
        let Some(length) = self.rest().find("\"\"\"") else {
            self.at = self.text.len();
            return TokenKind::UnclosedText;
        };
        self.at += length;
        self.skip_while(|c| c == '"');
        TokenKind::Text
    }

    /// The rest of a one-line text: `whole` if it reaches the closing quote, and `cut` if it stops at a hole.
    fn text_until_hole(&mut self, whole: TokenKind, cut: Option<TokenKind>) -> TokenKind {
        loop {
            match (self.rest().as_bytes(), cut) {
                ([] | [b'\r' | b'\n', ..], _) => return TokenKind::UnclosedText,
                ([b'"', ..], _) => {
                    self.at += 1;
                    return whole;
                }
                ([b'\\', b'"' | b'\\' | b'{', ..], _) | ([b'{', b'{', ..], Some(_)) => self.at += 2,
                ([b'{', ..], Some(cut)) => {
                    self.at += 1;
                    self.holes.push(0);
                    return cut;
                }
                _ => self.at += self.rest().chars().next().map_or(1, char::len_utf8),
            }
        }
    }

    fn end_of_hole(&mut self) -> TokenKind {
        self.holes.pop();
        self.skip_while(|c| !matches!(c, '}' | '\r' | '\n'));
        self.text_until_hole(TokenKind::Close, Some(TokenKind::Between))
    }

    fn scan(&mut self, first: char) -> TokenKind {
        let rest = self.rest();
        match first {
            ':' | '}' if self.holes.last() == Some(&0) => self.end_of_hole(),
            '(' | '[' | '{' | ')' | ']' | '}' => {
                self.at += 1;
                let opens = matches!(first, '(' | '[' | '{');
                if let Some(open) = self.holes.last_mut() {
                    *open = if opens { *open + 1 } else { open.saturating_sub(1) };
                }
                if opens { TokenKind::Open } else { TokenKind::Close }
            }
            '#' => {
                self.skip_while(|c| c != '\n' && c != '\r');
                TokenKind::Comment
            }
            '0'..='9' => self.number(),
            '"' if rest.starts_with("\"\"\"") => self.long_text(),
            '"' => {
                self.at += 1;
                self.text_until_hole(TokenKind::Text, None)
            }
            'f' if rest.starts_with("f\"") && !rest.starts_with("f\"\"\"") => {
                self.at += 2;
                self.text_until_hole(TokenKind::Text, Some(TokenKind::Open))
            }
            _ if first.is_ascii_alphabetic() || first == '_' || (!first.is_ascii() && LETTER(first)) => {
                self.skip_while(is_name_part);
                TokenKind::Word
            }
            _ => {
                let long = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                self.at += long.map_or(first.len_utf8(), |symbol| symbol.len());
                TokenKind::Symbol
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_space();
        let (start, first) = (self.at, self.rest().chars().next()?);
        let indent = self.fresh_line.take().map(|line| &self.text[line..start]);
        let kind = self.scan(first);
        Some(Token { kind, text: &self.text[start..self.at], start, indent })
    }
}
