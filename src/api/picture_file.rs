//! Files of clues for a param that holds a picture.
//!
//! A param has no domain to say what is a clue and what is decoration, so its default stands in for one.

use crate::clues::whole_part;
use std::collections::BTreeSet;

/// The file's text without titles, comments, frames and spreadsheet separators. `None` if it has none of those, or if
/// the default is not one or more pictures. An empty file is a lone picture with no clues.
pub fn tidied(text: &str, default: &str) -> Option<String> {
    let sizes: Vec<_> = default.split("\n\n").map(size).collect::<Option<_>>()?;
    if let ([(rows, columns)], "") = (&sizes[..], text.trim()) {
        return Some(format!("{}\n", ". ".repeat(*columns)).repeat(*rows));
    }
    let is_foreign = |mark: char| !default.contains(|own| own == mark || (is_box(own) && is_box(mark)));
    let is_bar = |mark: char| is_foreign(mark) && (mark == '|' || is_box(mark));
    let is_rule = |mark: char| is_bar(mark) || (is_foreign(mark) && "-+=`".contains(mark));
    let is_frame = |line: &str| {
        line.split_whitespace().any(|run| run.chars().nth(1).is_some()) && line.chars().all(|c| c == ' ' || is_rule(c))
    };
    let mut may_be_title = !default.lines().any(is_prose);
    let mut is_row = |line: &str| {
        let is_comment = line.trim_start().starts_with("# ") && has_word(line);
        let is_markup = line.starts_with("```") || line.starts_with("sep=");
        let is_row = !(is_comment || is_markup || is_frame(line) || (may_be_title && is_prose(line)));
        may_be_title &= !is_row || line.trim_matches([' ', ',', ';', '\t']).is_empty();
        is_row
    };
    // Blanking a line keeps the numbers of the others, but it would cut one of several pictures in two.
    let keep = |line| if is_row(line) { Some(line) } else { (sizes.len() == 1).then_some("") };
    let lines: Vec<_> = text.lines().filter_map(keep).collect();
    let rows = || lines.iter().filter(|line| !line.trim_matches(' ').is_empty());
    let is_separator = |&mark: &char| {
        is_foreign(mark) && rows().any(|row| row.trim().contains(mark)) && rows().all(|row| row.contains(mark))
    };
    let separator = [',', ';', '\t'].into_iter().find(is_separator);
    let has_dot =
        |row: &str| row.split([',', ';', '\t']).any(|field| field.contains('.') && whole_part(field).is_none());
    let (has_dots, has_bars) = (rows().any(|row| has_dot(row)), rows().all(|row| row.contains(is_bar)));
    let tidy = |line: &&str| match separator {
        Some(mark) => spaced(line, mark, has_dots),
        None => line.replace(|mark| has_bars && is_bar(mark), ""),
    };
    let tidy: Vec<_> = lines.iter().map(tidy).collect();
    tidy.iter().ne(&text.lines().collect::<Vec<_>>()).then(|| tidy.join("\n"))
}

/// A spreadsheet's row with spaces between its cells. Where dots mark the empty cells, empty fields at either end are
/// only the sheet's margins.
fn spaced(line: &str, separator: char, has_dots: bool) -> String {
    let line = if has_dots { line.trim_matches(separator) } else { line };
    let fields = line
        .split(separator)
        .filter(|_| !line.trim_matches(' ').is_empty())
        .map(|field| field.trim().trim_matches('"'));
    fields
        .map(|field| if field.is_empty() { "." } else { whole_part(field).unwrap_or(field) })
        .collect::<Vec<_>>()
        .join(" ")
}

/// The rows and columns of a text that `picture` would read as several rows.
fn size(picture: &str) -> Option<(usize, usize)> {
    let width = |line: &str| match line.split_whitespace().count() {
        1 => line.trim().chars().count(),
        pieces => pieces,
    };
    let widths: Vec<_> = picture.lines().map(width).collect();
    (widths.len() > 1 && widths.iter().all(|&width| width == widths[0])).then(|| (widths.len(), widths[0]))
}

fn is_box(mark: char) -> bool {
    matches!(mark, '\u{2500}'..='\u{257f}')
}

/// Whether a line reads as words: it is mostly letters, and has a space or starts as a name does. A row of regions
/// such as `aabbc` does neither. Nor does one with several fields that are numbers, whatever else is in it.
fn is_prose(line: &str) -> bool {
    let marks: Vec<_> = line.chars().filter(|mark| !mark.is_whitespace() && !",;\"".contains(*mark)).collect();
    let is_name =
        marks.first().is_some_and(|first| first.is_uppercase()) && marks[1..].iter().all(|mark| !mark.is_uppercase());
    let numbers = line.split([',', ';', '\t']).filter(|field| field.trim().parse::<i64>().is_ok());
    has_word(line)
        && numbers.count() < 2
        && 2 * marks.iter().filter(|mark| mark.is_alphabetic()).count() > marks.len()
        && (is_name || line.trim().contains(' '))
}

/// Whether a line has three different lower-case letters in one run.
fn has_word(line: &str) -> bool {
    line.split(|mark: char| !mark.is_lowercase()).any(|run| run.chars().collect::<BTreeSet<_>>().len() >= 3)
}
