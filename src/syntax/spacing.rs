//! How much space the formatter puts between two tokens on a line.

use super::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub struct Spaced<'a> {
    pub token: Token<'a>,
    /// The spaces before it.
    pub space: usize,
    /// The brackets open before it.
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// A name or a literal.
    Operand,
    Open,
    Close,
    Sign,
    /// `+ - * / // %`.
    Arithmetic,
    /// `^` and `..`.
    Tight,
    /// `,` and `:`.
    Punctuation,
    /// Keywords and the looser operators.
    Separator,
}

/// `tokens` are a statement that parses, with each f-text as one token.
pub fn space<'a>(tokens: &[Token<'a>]) -> Vec<Spaced<'a>> {
    let parts = classify(tokens);
    let in_range = ends_of_ranges(tokens, &parts);
    let written = |at: usize| if tokens[at].indent.is_some() { 1 } else { tokens[at].start - tokens[at - 1].end() };
    // `1..n-1` and `2/3` read better as they are.
    let stays_tight = |at: usize| {
        let is_fraction =
            || tokens[at].text == "/" && [at - 1, at + 1].iter().all(|&side| tokens[side].kind == TokenKind::Number);
        parts[at] == Part::Arithmetic && written(at) + written(at + 1) == 0 && (in_range[at] || is_fraction())
    };
    let (mut depth, mut in_table) = (0, false);
    let spaced = tokens.iter().enumerate().map(|(at, &token)| {
        if token.indent.is_some() {
            let mut line = tokens[at + 1..].iter().take_while(|token| token.indent.is_none());
            in_table = depth > 0 && is_data(&token) && line.all(is_data);
        }
        let space = match (at.checked_sub(1).map(|before| parts[before]), parts[at]) {
            (None | Some(Part::Sign | Part::Tight), _) | (_, Part::Close | Part::Punctuation | Part::Tight) => 0,
            (Some(Part::Open), _) if in_table => written(at),
            (Some(Part::Punctuation), _) if in_table => written(at).max(1),
            (Some(Part::Open), _) | (Some(Part::Operand | Part::Close), Part::Open) => 0,
            _ => usize::from(!stays_tight(at) && !stays_tight(at - 1)),
        };
        let spaced = Spaced { token, space, depth };
        depth = depth + usize::from(parts[at] == Part::Open) - usize::from(parts[at] == Part::Close);
        spaced
    });
    spaced.collect()
}

/// A line of only these, within brackets, is a row of a table, and keeps its columns.
fn is_data(token: &Token) -> bool {
    !matches!(token.kind, TokenKind::Word | TokenKind::Symbol)
        || matches!(token.text, "," | ":" | "-" | "true" | "false" | "blank")
}

/// Most keywords are also names, but a word that follows an operand can only be a keyword.
fn classify(tokens: &[Token]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let follows_operand = matches!(parts.last(), Some(Part::Operand | Part::Close));
        let opens_statement = at == 0
            || at == 1 && matches!((tokens[0].text, token.text), ("hidden", "var") | ("expect", "some" | "every"));
        parts.push(match (token.kind, token.text) {
            (TokenKind::Open, _) => Part::Open,
            (TokenKind::Close, _) => Part::Close,
            (_, "," | ":") => Part::Punctuation,
            (_, "^" | "..") => Part::Tight,
            (_, "-") if !follows_operand => Part::Sign,
            (_, "+" | "-" | "*" | "/" | "//" | "%") => Part::Arithmetic,
            _ if token.ends_operand() && !follows_operand && !opens_statement => Part::Operand,
            _ => Part::Separator,
        });
    }
    parts
}

/// For each token, whether it is in the arithmetic on either side of a `..`, outside any further brackets.
fn ends_of_ranges(tokens: &[Token], parts: &[Part]) -> Vec<bool> {
    // A run of arithmetic is known by the position of the token that it follows.
    let (mut run, mut outer_runs, mut has_range) = (0, Vec::new(), vec![false; tokens.len()]);
    let runs = parts.iter().enumerate().map(|(at, part)| {
        match part {
            Part::Open => outer_runs.push(std::mem::replace(&mut run, at)),
            Part::Close => run = outer_runs.pop().unwrap_or(at),
            Part::Punctuation | Part::Separator => run = at,
            _ => has_range[run] |= tokens[at].text == "..",
        }
        run
    });
    runs.collect::<Vec<_>>().into_iter().map(|run| has_range[run]).collect()
}
