//! What the page can ask of the library.

use puzzlec::{Error, Format, Problem, Solution, Spec, Step, Which};
use serde_json::{Value, json};
use std::ops::ControlFlow;

/// What messages call the spec.
const NAME: &str = "spec.puz";

/// Gives the last reply to a request. Any solutions go to `send` first.
pub fn answer(request: &Value, send: &dyn Fn(&Value)) -> Value {
    let source = request["source"].as_str().unwrap_or_default();
    let spec = || Spec::new(NAME, source);
    let reply = match request["action"].as_str() {
        Some("examples") => Ok(examples()),
        Some("check") => spec().and_then(|spec| spec.check()).map(|warnings| problems(&warnings, source)),
        Some("run") => spec().and_then(|spec| run(&spec, request["most"].as_u64().unwrap_or(u64::MAX), send)),
        Some("count") => spec().and_then(|spec| count(&spec)),
        Some("hint") => spec().and_then(|spec| spec.hint()).map(|hint| json!({"kind": "hint", "text": hint})),
        _ => Ok(json!({"kind": "failed", "text": format!("there is no action {}", request["action"])})),
    };
    reply.unwrap_or_else(|error| match error {
        Error::Mistakes(mistakes) => problems(&mistakes, source),
        _ => json!({"kind": "failed", "text": error.to_string()}),
    })
}

fn examples() -> Value {
    let examples = puzzlec::examples()
        .map(|it| json!({"family": it.kind, "name": it.name, "title": it.title(), "source": it.source}));
    json!({"kind": "examples", "examples": examples.collect::<Vec<_>>()})
}

fn count(spec: &Spec) -> Result<Value, Error> {
    Ok(json!({"kind": "count", "count": spec.count(Which::default())?.to_string()}))
}

/// Sends the solutions that the command would print, up to `most`.
fn run(spec: &Spec, most: u64, send: &dyn Fn(&Value)) -> Result<Value, Error> {
    let mut which = spec.usual()?;
    let limit = which.limit.map_or(most, |usual| usual.min(most));
    which.limit = Some(limit);
    let (mut count, mut drawn) = (0, Ok(()));
    spec.for_each(which, |solution| {
        count += 1;
        drawn = frames(&solution).map(|frames| send(&json!({"kind": "solution", "frames": frames})));
        if drawn.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    drawn?;
    let closing = match spec.closing() {
        // With no solution, a figure such as `best` has no value.
        Err(Error::Mistakes(_)) if count == 0 => String::new(),
        closing => closing?,
    };
    Ok(json!({"kind": "listed", "count": count, "isComplete": count < limit, "closing": closing}))
}

/// One frame for a solution, and one for each state of a plan.
fn frames(solution: &Solution) -> Result<Vec<Value>, Error> {
    let pictures = solution.steps(Format::Svg)?;
    if pictures.is_empty() {
        let (svg, text) = (solution.render(Format::Svg)?, solution.render(Format::Text)?);
        return Ok(vec![json!({"svg": svg, "text": text, "move": null})]);
    }
    let frame = |(picture, text): (Step, Step)| json!({"svg": picture.state, "text": text.state, "move": text.label});
    Ok(pictures.into_iter().zip(solution.steps(Format::Text)?).map(frame).collect())
}

fn problems(problems: &[Problem], source: &str) -> Value {
    // The editor counts in UTF-16.
    let offset = |bytes: usize| source.get(..bytes).unwrap_or(source).encode_utf16().count();
    let describe = |problem: &Problem| {
        let bytes =
            problem.place.as_ref().filter(|place| place.source == NAME).map_or(0..0, |place| place.bytes.clone());
        json!({
            "severity": if problem.is_warning { "warning" } else { "error" },
            "message": problem.message,
            "help": problem.help,
            "report": problem.to_string(),
            "from": offset(bytes.start),
            "to": offset(bytes.end),
        })
    };
    json!({"kind": "problems", "problems": problems.iter().map(describe).collect::<Vec<_>>()})
}
