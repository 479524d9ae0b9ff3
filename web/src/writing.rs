//! The requests that give a spec's new text.

use crate::replies::{self, NAME};
use crate::request::{Request, observed};
use puzzlec::{Error, Language, Spec, input};
use serde_json::{Value, json};

fn written(source: &str) -> Value {
    json!({"kind": "source", "source": source, "mark": ""})
}

pub fn format(request: &Request) -> Result<Value, Error> {
    Ok(written(&puzzlec::format(NAME, request.source())?))
}

/// For a text that is an address, a spec, or clues for the request's spec.
pub fn open(request: &Request) -> Result<Value, Error> {
    let text = &input::as_read(request.text("text"));
    if input::is_address(text) {
        return Ok(written(&observed(Spec::new("address", text)?).export(Language::Puz)?.text));
    }
    let is_remarks = text.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'));
    match Spec::new("pasted", text) {
        Ok(_) if !is_remarks => Ok(written(text)),
        Err(mistakes) if request.source().is_empty() || puzzlec::format("pasted", text).is_ok() => Err(mistakes),
        _ => Ok(written(&with_clues(request.observed_spec()?, None, text)?)),
    }
}

pub fn with_clues(mut spec: Spec, name: Option<&str>, clues: &str) -> Result<String, Error> {
    spec.set_clues(name, clues)?;
    Ok(spec.export(Language::Puz)?.text)
}

pub fn param(request: &Request) -> Result<Value, Error> {
    Ok(written(&request.spec()?.source_with(request.text("name"), request.text("value"))?))
}

pub fn empty(request: &Request) -> Result<Value, Error> {
    let board = request.take_board()?;
    Ok(written(&board.empty_source(request.size().unwrap_or(board.size()))?))
}

/// Writes the first of the marks that the sites take. With no field, it only tells which that is for an entry.
pub fn write(request: &Request) -> Result<Value, Error> {
    let (mut board, field) = (request.take_board()?, request.text("field"));
    let mut refusal = replies::no_board();
    for mark in request.texts("marks") {
        let mut put = |site| if field.is_empty() { board.enter(site, mark) } else { board.write(field, site, mark) };
        match request.texts("sites").try_for_each(&mut put) {
            Ok(()) => return Ok(json!({"kind": "source", "source": board.source()?, "mark": mark})),
            Err(error) => refusal = error,
        }
    }
    Err(refusal)
}
