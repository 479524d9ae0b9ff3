//! The parts that replies share.

use crate::send;
use puzzlec::{Error, Format, Problem, Solution, Step};
use serde_json::{Value, json};

/// What messages call the spec.
pub const NAME: &str = "spec.puz";

pub fn done(summary: &str) -> Value {
    json!({"kind": "done", "summary": summary})
}

pub fn no_board() -> Error {
    Problem::mistake("this spec has no board").into()
}

pub fn warn(warning: &Problem) {
    send(&json!({"kind": "warning", "problem": problem(warning, "")}));
}

/// Sends one result.
pub fn show(frames: &[Value]) {
    send(&json!({"kind": "item", "frames": frames}));
}

/// A picture with no shape in it is only the text again, which a page sets better.
pub fn picture(svg: &str) -> Option<&str> {
    Some(svg).filter(|svg| svg.contains("<path") || svg.contains("<circle"))
}

pub fn frame(render: impl Fn(Format) -> Result<String, Error>) -> Result<Value, Error> {
    Ok(json!({"svg": picture(&render(Format::Svg)?), "text": render(Format::Text)?, "label": null}))
}

pub fn text_frame(text: &str) -> Value {
    json!({"svg": null, "text": text, "label": null})
}

/// One frame for a solution, and one for each state of a plan.
pub fn frames(solution: &Solution) -> Result<Vec<Value>, Error> {
    let pictures = solution.steps(Format::Svg)?;
    if pictures.is_empty() {
        return Ok(vec![frame(|format| solution.render(format))?]);
    }
    let frame =
        |(svg, text): (Step, Step)| json!({"svg": picture(&svg.state), "text": text.state, "label": text.label});
    Ok(pictures.into_iter().zip(solution.steps(Format::Text)?).map(frame).collect())
}

pub fn problems(problems: &[Problem], source: &str) -> Value {
    json!({"kind": "problems", "problems": problems.iter().map(|it| problem(it, source)).collect::<Vec<_>>()})
}

pub fn problem(problem: &Problem, source: &str) -> Value {
    let bytes = problem.place.as_ref().filter(|place| place.source == NAME).map_or(0..0, |place| place.bytes.clone());
    json!({
        "severity": if problem.is_warning { "warning" } else { "error" },
        "message": problem.message,
        "help": problem.help,
        "report": problem.to_string(),
        "from": in_utf16(source, bytes.start),
        "to": in_utf16(source, bytes.end),
    })
}

/// An offset in bytes, as the editor counts it.
pub fn in_utf16(source: &str, bytes: usize) -> usize {
    source.get(..bytes).unwrap_or(source).encode_utf16().count()
}
