//! Runs the grammar on a statement, and has a failure explained.

use super::grammar::{Children, Grammar, Origin, Rule};
use super::layout::too_deep;
use super::token::Token;
use super::{Parsed, explain};
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

/// Matches the text of `tokens`, of which there is at least one, with `rule`.
pub fn run<'a>(rule: Rule, text: &'a str, tokens: &[Token], file: u32) -> Parsed<Children<'a>> {
    let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end());
    let origin = Origin { file, offset: start };
    Grammar::parse(rule, &text[start..end]).map(|pairs| Children::new(pairs, origin)).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => explain::failure(tokens, start + at, &positives, file),
            // The grammar has no errors of its own, so this is pest's guard against running out of stack.
            ErrorVariant::CustomError { .. } => too_deep(tokens[0].span(file)),
        }
    })
}
