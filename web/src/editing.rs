//! What the editor and the gallery ask.

use crate::replies::{self, NAME, in_utf16};
use crate::request::Request;
use puzzlec::Error;
use puzzlec::editor::{Block, Document, WordKind};
use serde_json::{Value, json};

pub fn examples() -> Value {
    let examples = puzzlec::examples().map(|it| {
        let aliases: Vec<_> = it.link_names().collect();
        json!({"family": it.kind, "name": it.name, "title": it.title(), "aliases": aliases, "source": it.source})
    });
    json!({"kind": "examples", "examples": examples.collect::<Vec<_>>()})
}

pub fn check(request: &Request) -> Result<Value, Error> {
    Ok(replies::problems(&request.spec()?.check()?, request.source()))
}

pub fn complete(request: &Request) -> Value {
    let words = Document::new(NAME, request.source(), None).complete(offset(request)).unwrap_or_default();
    let words = words.iter().map(|word| {
        let kind = match word.kind {
            WordKind::Keyword => "keyword",
            WordKind::Function => "function",
            WordKind::Constant => "constant",
            _ => "variable",
        };
        json!({"label": word.label, "type": kind, "detail": word.detail, "description": blocks(&word.description)})
    });
    json!({"kind": "completions", "words": words.collect::<Vec<_>>()})
}

pub fn hover(request: &Request) -> Value {
    let source = request.source();
    let hover = Document::new(NAME, source, None).hover(offset(request)).map(|hover| {
        let [from, to] = [hover.bytes.start, hover.bytes.end].map(|bytes| in_utf16(source, bytes));
        json!({"from": from, "to": to, "description": blocks(&hover.description)})
    });
    json!({"kind": "hover", "hover": hover})
}

/// The cursor in bytes.
fn offset(request: &Request) -> usize {
    let (wanted, mut units) = (request.number("offset").unwrap_or_default(), 0);
    let before = request.source().chars().take_while(|character| {
        units += character.len_utf16() as u64;
        units <= wanted
    });
    before.map(char::len_utf8).sum()
}

fn blocks(description: &[Block]) -> Vec<Value> {
    let block = |block: &Block| match block {
        Block::Prose(text) => json!({"isCode": false, "text": text}),
        Block::Code(text) => json!({"isCode": true, "text": text}),
    };
    description.iter().map(block).collect()
}
