//! Maps over a grid, read from text.

use super::arguments::Given;
use super::entry::{Depth, Entry, Topic, named, whole};
use crate::limits;
use crate::value::{Board, Failure, Keys, Map, Outcome, Value, check_length, integer_of_digits, negate};
use std::sync::Arc;

const T: Topic = Topic("pictures");

pub(super) static ENTRIES: &[Entry] = &[
    T.function("picture", &[whole("text").depth(Depth::Items), named("split", "auto")], |_, a| {
        picture(a.at(0), a.given(1))
    })
    .doc(
        "A map over a grid, from a list of rows or from a text. A cell is one character, or, if any line has a \
             space inside, one word. Numbers become integers, `.` is `blank`, and the rest are texts. \
             With `split = false`, lines are not trimmed, a space is `blank`, and short rows are padded.",
    )
    .example("rows(picture(\"1.\\n#4\")) == [[1, blank], [\"#\", 4]]"),
    T.function("pictures", &[whole("text"), named("split", "auto")], |_, a| pictures(a.at(0).string()?, a.given(1)))
        .doc("The pictures in a text that has blank lines between them.")
        .example("map(pictures(\"ab\\n\\nc\\nd\"), size) == [(1, 2), (2, 1)]"),
];

fn picture(source: &Value, split: Option<&Value>) -> Outcome {
    if let Value::Text(text) = source {
        return from_lines(text.as_str().lines(), split);
    }
    let rows = source.items()?;
    if rows.iter().all(|row| matches!(row, Value::Text(_))) {
        return from_lines(rows.iter().flat_map(Value::string), split);
    }
    let lengths = rows.iter().map(|row| Ok(row.sequence()?.len())).collect::<Outcome<Vec<_>>>()?;
    let grid = grid_for(&lengths)?;
    Ok(Map::new(grid, rows.iter().flat_map(Value::iter).collect::<Vec<_>>()).into())
}

fn pictures(text: &str, split: Option<&Value>) -> Outcome {
    check_length(text.lines().count())?;
    let lines: Vec<_> = text.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|paragraph| !paragraph.is_empty());
    paragraphs.map(|paragraph| from_lines(paragraph.iter().copied(), split)).collect::<Outcome<_>>().map(Value::List)
}

fn from_lines<'a>(lines: impl Iterator<Item = &'a str>, split: Option<&Value>) -> Outcome {
    // One row too many is enough for the board to be refused.
    let lines: Vec<_> = lines.filter(|line| !line.trim().is_empty()).take(limits::BOARD_CELLS + 1).collect();
    let split = split.map(Value::truth).transpose()?;
    let by_words = split.unwrap_or_else(|| lines.iter().any(|line| line.trim().contains(char::is_whitespace)));
    let padded = split == Some(false);
    let rows: Vec<_> = lines.iter().map(|line| pieces(if padded { line } else { line.trim() }, by_words)).collect();
    let mut lengths: Vec<_> = rows.iter().map(|row| row.clone().count()).collect();
    let width = lengths.iter().copied().max().unwrap_or(0);
    if padded {
        lengths.fill(width);
    }
    let grid = grid_for(&lengths)?;
    let cells = rows.into_iter().flat_map(|row| row.chain(std::iter::repeat(" ")).take(width));
    Ok(Map::new(grid, cells.map(cell).collect::<Outcome<Vec<_>>>()?).into())
}

/// The words of a line, or its characters.
fn pieces(line: &str, by_words: bool) -> impl Iterator<Item = &str> + Clone {
    let ends_a_piece = move |character: char| !by_words || character.is_whitespace();
    let trimmed = line.split_inclusive(ends_a_piece).map(move |piece| if by_words { piece.trim_end() } else { piece });
    trimmed.filter(|piece| !piece.is_empty())
}

fn cell(piece: &str) -> Outcome {
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    match piece.strip_prefix('-') {
        Some(digits) if is_number(digits) => negate(&integer_of_digits(digits)?),
        _ if is_number(piece) => integer_of_digits(piece),
        _ if piece == "." || piece.trim().is_empty() => Ok(Value::Blank),
        _ => Ok(piece.into()),
    }
}

/// The grid whose rows have these lengths.
fn grid_for(lengths: &[usize]) -> Outcome<Keys> {
    let width = lengths.first().copied().unwrap_or(0);
    if let Some(row) = lengths.iter().position(|&length| length != width) {
        let (length, row) = (lengths[row], row + 1);
        return Err(Failure::mistake(format!(
            "this picture is ragged: row 1 has a length of {width}, but row {row} of {length}"
        ))
        .help("write `.` for an empty cell, or pass `split = false` to pad short rows"));
    }
    Ok(Keys::Board(Arc::new(Board::grid(lengths.len(), width, false)?)))
}
