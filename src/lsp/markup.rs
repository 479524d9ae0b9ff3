//! Descriptions, in the form that the editor can show.

use serde_json::{Value as Json, json};

#[derive(Clone, Copy)]
pub enum Markup {
    Plain,
    Markdown,
}

/// One paragraph of a description.
pub enum Block {
    /// From the manual, which is written in Markdown.
    Prose(&'static str),
    Code(String),
}

impl Markup {
    /// From an editor's list of `MarkupKind`s, which starts with its favourite.
    pub fn preferred(kinds: &Json) -> Self {
        if kinds[0] == "markdown" { Self::Markdown } else { Self::Plain }
    }

    /// The protocol's `MarkupContent`.
    pub fn content(self, blocks: &[Block]) -> Json {
        let write = |block: &Block| match (block, self) {
            (Block::Prose(text), _) => (*text).to_owned(),
            (Block::Code(code), Self::Plain) => code.clone(),
            (Block::Code(code), Self::Markdown) => fenced(code),
        };
        let kind = match self {
            Self::Plain => "plaintext",
            Self::Markdown => "markdown",
        };
        json!({ "kind": kind, "value": blocks.iter().map(write).collect::<Vec<_>>().join("\n\n") })
    }
}

/// The fence is longer than any run of backticks in the code, so the spec's words are never read as Markdown.
fn fenced(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}puz\n{code}\n{fence}")
}
