//! Results as people read them.

mod canvas;
mod cell;
mod drawing;
pub mod scene;
mod summary;
mod table;

pub use cell::cell_text;
pub use summary::{arrange, unknowns};

use super::picture::{Picture, is_drawn};
use crate::diagnostic::Halt;
use crate::eval::{Evaluator, Fault, Puzzle};
use crate::solve::Solution;
use crate::solve::plan::Plan;
use crate::value::{Map, Shape, Value};

pub fn solution(puzzle: &Puzzle, solution: &Solution, out: &mut String) -> Result<(), Halt> {
    if has_shows(puzzle) {
        write_shown(&shown(puzzle, solution.codes)?, out);
    } else if let Some(answer) = solution.answer {
        write_shown(std::slice::from_ref(answer), out);
    } else {
        out.push_str(&summary::solution(puzzle, solution.codes)?);
    }
    Ok(())
}

/// A move a line, and what the spec shows of the start and of the state after each.
pub fn plan(puzzle: &Puzzle, plan: &Plan, out: &mut String) -> Result<(), Halt> {
    let mut follows_picture = false;
    for (step, codes) in plan.states.iter().enumerate() {
        if let Some(label) = step.checked_sub(1).map(|index| &plan.labels[index]) {
            out.extend(follows_picture.then_some('\n'));
            super::line::write_value(label, out);
            out.push('\n');
        }
        let start = out.len();
        write_shown(&shown(puzzle, codes)?, out);
        follows_picture = has_several_lines(&out[start..]);
    }
    Ok(())
}

/// Whether any `show` replaces the default output.
pub fn has_shows(puzzle: &Puzzle) -> bool {
    puzzle.program.shows.iter().any(|show| !show.at_end)
}

/// The value of each pass of each `show` that is about one solution or state.
pub fn shown(puzzle: &Puzzle, codes: &[i64]) -> Result<Vec<Value>, Halt> {
    let mut evaluator = Evaluator::new(puzzle, codes);
    let blame = |fault: Fault| match fault.into() {
        Halt::Mistake(mistake) if !codes.is_empty() => mistake.note(format!("with {}", puzzle.describe(codes))).into(),
        halt => halt,
    };
    let mut values = vec![];
    for show in puzzle.program.shows.iter().filter(|show| !show.at_end) {
        values.extend(evaluator.values(&show.body).map_err(blame)?);
    }
    Ok(values)
}

/// A line or a picture for each value, with a blank line between pictures.
pub fn write_shown(values: &[Value], out: &mut String) {
    let mut follows_picture = false;
    for value in values {
        let picture = draw(value);
        let is_picture = picture.as_deref().is_some_and(has_several_lines);
        out.extend((is_picture && follows_picture).then_some('\n'));
        out.push_str(&picture.unwrap_or_else(|| format!("{value}\n")));
        follows_picture = is_picture;
    }
}

/// The lines of a map over a board, or of an overlay. `None` for a value that has no shape.
pub fn draw(value: &Value) -> Option<String> {
    let drawn = Picture::of(value).and_then(|picture| drawing::draw(&picture));
    drawn.or_else(|| match value {
        Value::Picture(layers) => {
            let mut out = String::new();
            write_shown(layers, &mut out);
            Some(out)
        }
        Value::Map(map) if map.board()?.shape() == Shape::Edges => Some(list_edges(map)),
        _ => None,
    })
}

/// For edges that cannot be lines, such as a knight's moves or those of an abstract graph.
fn list_edges(map: &Map) -> String {
    let describe = |(edge, value): (&Value, &Value)| {
        let ends = edge.iter().map(|end| end.to_string()).collect::<Vec<_>>().join(" ─ ");
        if let Value::Bool(_) = value { ends + "\n" } else { format!("{ends}: {value}\n") }
    };
    let listed: String = map.iter().filter(|(_, value)| is_drawn(value)).map(describe).collect();
    if listed.is_empty() { "no edges\n".into() } else { listed }
}

pub fn has_several_lines(text: &str) -> bool {
    text.find('\n').is_some_and(|end| end + 1 < text.len())
}
