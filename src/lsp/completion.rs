//! Lists the words that may be typed at the cursor. The editor narrows them down to those that match.

use super::document::{Document, OWN_FILE};
use super::hover::builtin;
use super::markup::Block::{self, Prose};
use super::markup::Markup;
use crate::library::{self, Arity};
use crate::program::{Definition, Global};
use crate::resolve::{FIGURES, REASONERS};
use crate::syntax::keywords::STATEMENTS;
use crate::syntax::token::{RESERVED, Token, TokenKind, Tokens};
use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation};
use rustc_hash::FxHashSet;

/// The keywords, besides the reserved words, that stand within statements.
const INNER_KEYWORDS: [&str; 9] = ["by", "distinct", "base", "some", "every", "with", "set", "cost", "var"];

/// Of several items with one label, the first shadows the others.
struct Items {
    markup: Markup,
    labels: FxHashSet<String>,
    list: Vec<CompletionItem>,
}

impl Items {
    fn add(&mut self, label: &str, kind: Kind) -> Option<&mut CompletionItem> {
        self.labels.insert(label.into()).then_some(())?;
        self.list.push(CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() });
        self.list.last_mut()
    }

    fn add_described(&mut self, label: &str, kind: Kind, detail: &str, doc: &[Block]) {
        let doc = self.markup.content(doc);
        if let Some(item) = self.add(label, kind) {
            (item.detail, item.documentation) = (Some(detail.into()), Some(Documentation::MarkupContent(doc)));
        }
    }
}

/// Nothing is offered within a comment or a text.
pub fn complete(document: &Document, offset: usize, markup: Markup) -> Option<Vec<CompletionItem>> {
    let text = &*document.lines.text;
    let tokens: Vec<_> = Tokens::new(text).collect();
    let earlier = tokens.partition_point(|token| token.start < offset);
    if tokens[..earlier].last().is_some_and(|token| is_prose_at(token, offset)) {
        return None;
    }
    let mut items = Items { markup, labels: FxHashSet::default(), list: vec![] };
    let margin = tokens.iter().find(|token| token.kind != TokenKind::Comment).and_then(|token| token.indent);
    let before_word = text[..offset].trim_end_matches(char::is_alphabetic).rsplit('\n').next();
    if margin.is_none() || before_word == margin {
        for keyword in &STATEMENTS {
            items.add_described(keyword.word, Kind::KEYWORD, keyword.example, &[Prose(keyword.doc)]);
        }
        return Some(items.list);
    }
    let starts_statement = |token: &Token| token.kind == TokenKind::Word && token.indent == margin;
    let start = tokens[..earlier].iter().rposition(starts_statement).unwrap_or(0);
    let end = tokens[earlier..].iter().position(starts_statement).map_or(tokens.len(), |more| earlier + more);
    for name in local_names(&tokens[start..end]) {
        items.add(name, Kind::VARIABLE);
    }
    let is_declared =
        |global: &&Global| global.in_scope && (global.span.file != OWN_FILE || (global.span.end as usize) < offset);
    for global in document.reading().analysis.program.globals.iter().filter(is_declared) {
        let kind = match global.definition {
            Definition::Def(_) => Kind::FUNCTION,
            _ if global.varies => Kind::VARIABLE,
            _ => Kind::CONSTANT,
        };
        items.add(&global.name, kind);
    }
    add_built_in_words(&mut items, matches!(tokens[start].text, "expect" | "show"));
    Some(items.list)
}

fn is_prose_at(token: &Token, offset: usize) -> bool {
    match token.kind {
        TokenKind::Comment | TokenKind::UnclosedText => offset <= token.end(),
        TokenKind::Text | TokenKind::Open | TokenKind::Between | TokenKind::Close => offset < token.end(),
        _ => false,
    }
}

/// Goes by the tokens alone, since a statement that is being typed seldom parses.
fn local_names<'a>(statement: &[Token<'a>]) -> Vec<&'a str> {
    let (mut names, mut is_binding) = (Vec::new(), false);
    for (at, token) in statement.iter().enumerate() {
        match token.text {
            "for" | "where" => is_binding = true,
            "let" => is_binding = at > 0,
            "(" if at == 2 && statement[0].text == "def" => is_binding = true,
            "in" | "=" => is_binding = false,
            _ if token.is_name() && (is_binding || statement.get(at + 1).is_some_and(|next| next.text == "=>")) => {
                names.push(token.text);
            }
            _ => {}
        }
    }
    names
}

fn add_built_in_words(items: &mut Items, with_figures: bool) {
    for entry in library::entries() {
        let kind = if entry.arity == Arity::Constant { Kind::CONSTANT } else { Kind::FUNCTION };
        items.add_described(entry.name, kind, &entry.signature(), &builtin(entry));
    }
    for reasoner in &REASONERS {
        items.add_described(reasoner.name, Kind::FUNCTION, reasoner.signature, &[Prose(reasoner.doc)]);
    }
    for (figure, _) in FIGURES.iter().filter(|_| with_figures) {
        items.add(figure, Kind::CONSTANT);
    }
    for word in RESERVED.iter().chain(&INNER_KEYWORDS) {
        items.add(word, Kind::KEYWORD);
    }
}
