//! The characters that a text literal stands for.

use super::Parsed;
use super::grammar::{Node, Rule};
use crate::diagnostic::{Diagnostic, Span};

/// The value of a `"…"` or a `"""…"""`.
pub fn plain(node: &Node) -> Parsed<String> {
    let (written, span) = (node.text(), node.span());
    if node.rule() == Rule::long_text {
        return Ok(dedent(&written[3..written.len() - 3]));
    }
    unescape(&written[1..written.len() - 1], Span { start: span.start + 1, ..span }, false)
}

/// The value of a literal part of an f-text.
pub fn between_holes(node: &Node) -> Parsed<String> {
    unescape(node.text(), node.span(), true)
}

fn unescape(written: &str, span: Span, doubled_braces: bool) -> Parsed<String> {
    let mut value = String::with_capacity(written.len());
    let mut chars = written.char_indices();
    while let Some((at, c)) = chars.next() {
        value.push(match c {
            '\\' => match chars.next().map_or('\\', |(_, escaped)| escaped) {
                'n' => '\n',
                't' => '\t',
                same @ ('"' | '\\') => same,
                other => return Err(unknown_escape(other, Span { start: span.start + at as u32, ..span })),
            },
            '{' | '}' if doubled_braces => chars.next().map_or(c, |(_, twin)| twin),
            _ => c,
        });
    }
    Ok(value)
}

fn unknown_escape(escaped: char, from: Span) -> Diagnostic {
    Diagnostic::error(format!("`\\{escaped}` is not an escape; a text has only `\\n`, `\\t`, `\\\"` and `\\\\`"))
        .at(Span { end: from.start + 1 + escaped.len_utf8() as u32, ..from })
        .help(format!("write `\\\\{escaped}` for a backslash, or put the text between `\"\"\"`, which has no escapes"))
}

/// Drops a blank first and last line, and the indent that the other lines share.
fn dedent(written: &str) -> String {
    fn indent(line: &str) -> &str {
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
    fn shared<'a>(a: &'a str, b: &str) -> &'a str {
        &a[..a.bytes().zip(b.bytes()).take_while(|(x, y)| x == y).count()]
    }
    let is_blank = |line: &str| indent(line) == line;
    let mut lines: Vec<&str> = written.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    lines.pop_if(|last| is_blank(last));
    let lines = &lines[usize::from(lines.first().is_some_and(|first| is_blank(first)))..];
    let common = lines.iter().filter(|line| !is_blank(line)).map(|line| indent(line)).reduce(shared).unwrap_or("");
    lines.iter().map(|line| line.strip_prefix(common).unwrap_or("")).collect::<Vec<_>>().join("\n")
}
