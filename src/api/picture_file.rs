//! Files of clues for a param that holds a picture.
//!
//! A param has no domain to say what is a clue and what is decoration, so its default stands in for one.

use std::collections::BTreeSet;

/// The file's text without titles, comments, frames and spreadsheet separators, on the same lines. `None` if it has
/// none of those, or if the default is not a picture. An empty file is the default's board with no clues.
pub fn tidied(text: &str, default: &str) -> Option<String> {
    let mut widths = default.lines().map(width);
    let first = widths.next().filter(|&first| first > 0 && default.contains('\n'))?;
    if widths.any(|other| other != first) {
        return None;
    }
    if text.trim().is_empty() {
        return Some(format!("{}\n", ". ".repeat(first)).repeat(default.lines().count()));
    }
    let is_foreign = |character: char| !default.contains(character);
    let is_bar = |character: char| is_foreign(character) && matches!(character, '|' | '\u{2500}'..='\u{257f}');
    let is_frame = |line: &str| line.chars().all(|c| c == ' ' || is_bar(c) || (is_foreign(c) && "-+=".contains(c)));
    let is_remark = |line: &str| has_word(line) && !default.contains(char::is_lowercase);
    let lines: Vec<_> = text.lines().map(|line| if is_frame(line) || is_remark(line) { "" } else { line }).collect();
    let is_separator = |&mark: &char| {
        let mut rows = lines.iter().filter(|line| !line.is_empty());
        is_foreign(mark) && rows.clone().any(|row| row.trim().contains(mark)) && rows.all(|row| row.contains(mark))
    };
    let separator = [',', ';', '\t'].into_iter().find(is_separator);
    let has_dots = lines.iter().any(|line| line.contains('.'));
    let row = |line: &&str| separator.map_or_else(|| line.replace(is_bar, ""), |mark| spaced(line, mark, has_dots));
    let rows: Vec<_> = lines.iter().map(row).collect();
    rows.iter().ne(&text.lines().collect::<Vec<_>>()).then(|| rows.join("\n"))
}

/// A spreadsheet's row with spaces between its cells. Where dots mark the empty cells, empty fields at either end are
/// only the sheet's margins.
fn spaced(line: &str, separator: char, has_dots: bool) -> String {
    let line = if has_dots { line.trim_matches(separator) } else { line };
    let fields = line.split(separator).filter(|_| !line.is_empty()).map(|field| field.trim().trim_matches('"'));
    fields.map(|field| if field.is_empty() { "." } else { field }).collect::<Vec<_>>().join(" ")
}

/// The cells that `picture` would find in a line.
fn width(line: &str) -> usize {
    match line.split_whitespace().count() {
        1 => line.trim().chars().count(),
        pieces => pieces,
    }
}

/// Whether a line is a comment or mostly letters, and has three different lower-case letters in a row.
fn has_word(line: &str) -> bool {
    let marks: Vec<_> = line.chars().filter(|c| !c.is_whitespace() && !",;\"".contains(*c)).collect();
    let is_word = |run: &str| run.chars().collect::<BTreeSet<_>>().len() >= 3;
    (marks.first() == Some(&'#') || 2 * marks.iter().filter(|mark| mark.is_alphabetic()).count() > marks.len())
        && line.split(|c: char| !c.is_lowercase()).any(is_word)
}
