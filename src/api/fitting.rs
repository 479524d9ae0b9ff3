//! Makes a value from outside the spec into what its target takes.

use crate::clues::Sheet;
use crate::clues::declared::Form;
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Clue, Group, Puzzle};
use crate::program::{Definition, Expr, GlobalId, Kind, Program};
use crate::render;
use crate::value::{Map, Member, Value};
use std::fmt::Display;

/// The clues that a value gives to a map of unknowns. Mistakes point at `span`.
pub(super) fn clues_of(puzzle: &Puzzle, map: GlobalId, value: &Value, span: Span) -> Result<Vec<Clue>, Halt> {
    let (group, source) = (puzzle.group(map), written_at(span));
    puzzle.clues_in(&fitted(puzzle, group, value).map_err(|mistake| mistake.at(span))?, &source, group)
}

/// The codes that a value gives to a state.
pub(super) fn start_of(puzzle: &Puzzle, state: GlobalId, value: &Value, span: Span) -> Result<Vec<i64>, Halt> {
    let (group, source) = (puzzle.group(state), written_at(span));
    puzzle.start_of(group, &fitted(puzzle, group, value).map_err(|mistake| mistake.at(span))?, &source)
}

fn written_at(span: Span) -> Expr {
    Expr { kind: Kind::Constant(Value::Blank), span }
}

/// The value as a `given` would have it: with no rows, and with members and `blank` where those are meant.
fn fitted(puzzle: &Puzzle, group: &Group, value: &Value) -> Result<Value, Diagnostic> {
    let fits = |position: usize, item: &Value| {
        group.unknowns.clone().nth(position).and_then(|unknown| puzzle.spell(unknown, item, |_, _| ())).is_some()
    };
    let item = |position: Option<usize>, item: &Value| match position {
        Some(position) if !fits(position, item) => with_members(item, &puzzle.program, &|_| true),
        _ => item.clone(),
    };
    match (&group.value, value) {
        (Value::Map(map), Value::Map(given)) => {
            let pairs = given.iter().map(|(key, clue)| {
                let is_own = map.keys().position(key).is_some();
                let key = if is_own { key.clone() } else { with_members(key, &puzzle.program, &|_| true) };
                (key.clone(), item(map.keys().position(&key), clue))
            });
            Ok(Map::from_pairs(pairs.collect(), None).map_or_else(|_| value.clone(), Value::from))
        }
        (Value::Map(map), Value::List(items) | Value::Tuple(items)) => {
            let has_rows =
                items.first().is_some_and(|first| rows_of(first).is_some() && !fits(0, &item(Some(0), first)));
            let mut cells = Vec::with_capacity(group.unknowns.len());
            match render::nesting(map).filter(|lengths| lengths.len() > 1 && has_rows) {
                Some(lengths) => flatten(value, &lengths, &format_args!("`{}`", group.name), &mut cells)?,
                None => cells.extend(items.iter()),
            }
            let has_blanks = cells.iter().any(|clue| matches!(clue, Value::Blank));
            Ok(Value::list(cells.into_iter().enumerate().map(|(position, clue)| match clue {
                Value::Int(0) | Value::Real(0.0) if !has_blanks && !fits(position, clue) => Value::Blank,
                _ => item(Some(position), clue),
            })))
        }
        (Value::Map(_), _) => Ok(value.clone()),
        _ => Ok(item(Some(0), value)),
    }
}

fn rows_of(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) | Value::Tuple(items) = value { Some(items) } else { None }
}

/// Adds the cells of lists within lists, which must have these lengths. Messages call the whole `name`.
fn flatten<'a>(
    value: &'a Value,
    lengths: &[usize],
    name: &dyn Display,
    cells: &mut Vec<&'a Value>,
) -> Result<(), Diagnostic> {
    let (length, within) = (lengths[0], &lengths[1..]);
    let noun = ["cell", "row", "layer"][within.len()];
    let Some(items) = rows_of(value).filter(|items| items.len() == length) else {
        let found = rows_of(value).map_or_else(|| value.described(), |items| items.len().to_string());
        let wanted = super::wording::counted(length as u64, noun);
        return Err(Diagnostic::error(format!("expected {wanted} for {name}, but found {found}")));
    };
    if within.is_empty() {
        cells.extend(items);
        return Ok(());
    }
    let mut parts = items.iter().zip(1..);
    parts.try_for_each(|(item, number)| flatten(item, within, &format_args!("{noun} {number} of {name}"), cells))
}

/// The text of a picture with these rows, for the param `name`. An empty row parts two pictures.
pub(super) fn picture(name: &str, value: &Value, form: Option<&Form>) -> Result<String, Diagnostic> {
    let rows =
        rows_of(value).and_then(|rows| rows.iter().map(rows_of).collect::<Option<Vec<_>>>()).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` takes a text or a list of rows, and not {}", value.described()))
        })?;
    let mark = |cell: &Value| {
        let mut spellings = form.iter().flat_map(|form| &form.layers).map(|layer| &layer.spelling);
        let spelling = spellings.find(|spelling| *cell == Value::Blank || spelling.can_write(cell));
        let plain = || if *cell == Value::Blank { ".".into() } else { cell.to_string() };
        let mark = spelling.map_or_else(plain, |spelling| spelling.write(cell));
        if mark.is_empty() || mark.contains(char::is_whitespace) {
            return Err(Diagnostic::error(format!("{} cannot be a cell of `{name}`", cell.described())));
        }
        Ok(mark)
    };
    let sheet = Sheet { rows: rows.iter().map(|row| row.iter().map(mark).collect()).collect::<Result<_, _>>()? };
    let text = form.map_or_else(|| Some(sheet.lines()), |form| form.text_in_shape(&sheet)).ok_or_else(|| {
        Diagnostic::error(format!("these rows are not a picture that `{name}` can have"))
            .help("each row must have a clue or an empty cell in every column")
    })?;
    Ok(text.trim_end().into())
}

/// Whether the value or any part of it passes the test.
pub(super) fn holds(value: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().any(|item| holds(item, test)),
        Value::Map(map) => map.iter().any(|(key, item)| holds(key, test) || holds(item, test)),
        _ => test(value),
    }
}

/// With a member in place of each text that names one that is wanted.
pub(super) fn with_members(value: &Value, program: &Program, is_wanted: &dyn Fn(&Member) -> bool) -> Value {
    let part = |part: &Value| with_members(part, program, is_wanted);
    match value {
        Value::Text(text) => {
            let member = program.globals.iter().rev().find_map(|global| match &global.definition {
                Definition::Constant(Value::Member(member)) if member.name() == text.as_str() && is_wanted(member) => {
                    Some(Value::Member(member.clone()))
                }
                _ => None,
            });
            member.unwrap_or_else(|| value.clone())
        }
        Value::List(items) => Value::list(items.iter().map(part)),
        Value::Tuple(items) => Value::tuple(items.iter().map(part)),
        Value::Map(map) => Map::from_pairs(map.iter().map(|(key, item)| (part(key), part(item))).collect(), None)
            .map_or_else(|_| value.clone(), Value::from),
        _ => value.clone(),
    }
}
