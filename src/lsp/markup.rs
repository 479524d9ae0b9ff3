//! Descriptions, in the form that the editor can show.

use lsp_types::{MarkupContent, MarkupKind};
use puzzlec::editor::Block;

#[derive(Clone, Copy)]
pub enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    /// From the first of the kinds that an editor lists.
    pub fn preferred(favourite: Option<&MarkupKind>) -> Self {
        if favourite == Some(&MarkupKind::Markdown) { Self::Markdown } else { Self::Plain }
    }

    pub fn content(self, blocks: &[Block]) -> MarkupContent {
        let write = |block: &Block| match (block, self) {
            (Block::Prose(text), _) => (*text).to_owned(),
            (Block::Code(code), Self::Plain) => code.clone(),
            (Block::Code(code), Self::Markdown) => fenced(code),
        };
        let kind = match self {
            Self::Plain => MarkupKind::PlainText,
            Self::Markdown => MarkupKind::Markdown,
        };
        MarkupContent { kind, value: blocks.iter().map(write).collect::<Vec<_>>().join("\n\n") }
    }
}

/// The fence is longer than any run of backticks in the code, so the spec's words are never read as Markdown.
fn fenced(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}puz\n{code}\n{fence}")
}
