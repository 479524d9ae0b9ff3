//! Marks as they are typed, to and from what they mean.

use super::{Board, Content, Origin};
use crate::api::{Datum, Error};
use crate::clues::declared::{Layer, Marks};
use crate::diagnostic::Diagnostic;
use crate::eval::Puzzle;
use crate::render::text::cell_text;
use crate::render::truth_mark;
use crate::value::{Domain, Value, composed};
use std::sync::Arc;

/// More marks than this are not listed.
const MOST_CHOICES: usize = 64;
/// A mark that is no integer is sought among at most so many values of a domain.
const MOST_SOUGHT: usize = 10_000;

impl Board {
    /// The mark for a value of an unknown.
    #[must_use]
    pub fn mark(value: &Datum) -> String {
        of_value(&value.0)
    }

    pub(super) fn read(&self, field: usize, site: usize, mark: &str) -> Result<Content, Error> {
        let (field, mark) = (&self.fields[field], &*composed(mark.trim()));
        let foreign = |help: String| {
            Error::unplaced(Diagnostic::error(format!("`{mark}` is not a mark that this puzzle has here")).help(help))
        };
        match field.origin {
            Origin::Listed(form, layer, _) => {
                let layer = &self.form(form).layers[layer];
                listed(layer, mark).ok_or_else(|| foreign("put a space between a line's clues".into()))
            }
            _ if mark.is_empty() => Ok(Content::Empty),
            Origin::Pictured(form, layer) => {
                let (holes, layer) = (&self.form(form).holes, &self.form(form).layers[layer]);
                if layer.place.is_on_cells() && holes.iter().any(|hole| hole == mark) {
                    return Ok(Content::Hole);
                }
                let value = layer.spelling.value(mark);
                let value = value.ok_or_else(|| foreign(format!("a clue here is {}", layer.spelling.describe())))?;
                Ok(if value == Value::Blank { Content::Empty } else { Content::Value(value) })
            }
            Origin::Unknowns(group) => {
                let site = &field.sites[site];
                let domain = &self.puzzle.unknowns[self.unknown(group, site) as usize].domain;
                let integer = mark.parse().ok().map(Value::Int).filter(|it| domain.code_of(it).is_some());
                let find =
                    |is_it: &dyn Fn(&str) -> bool| domain.values().take(MOST_SOUGHT).find(|it| is_it(&of_value(it)));
                let value =
                    integer.or_else(|| find(&|it| it == mark)).or_else(|| find(&|it| it.eq_ignore_ascii_case(mark)));
                value.map(Content::Value).ok_or_else(|| foreign(format!("it is no value of `{}`", site.name)))
            }
        }
    }
}

pub fn spell(puzzle: &Puzzle, origin: Origin, content: &Content) -> String {
    match (origin, content) {
        (Origin::Pictured(form, _), Content::Hole) => puzzle.declared[form].form.holes[0].clone(),
        (_, Content::Empty | Content::Hole) => String::new(),
        (Origin::Pictured(form, layer), Content::Value(value)) => {
            puzzle.declared[form].form.layers[layer].spelling.write(value)
        }
        (Origin::Listed(..), Content::Value(Value::List(items))) => {
            items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        }
        (_, Content::Value(value)) => of_value(value),
    }
}

fn of_value(value: &Value) -> String {
    if let Value::Bool(truth) = value { truth_mark(*truth).into() } else { cell_text(value) }
}

/// What is drawn comes before what stands for nothing.
pub fn of_domain(domain: &Domain) -> Arc<[String]> {
    if domain.codes.len() > MOST_CHOICES as u64 {
        return Arc::default();
    }
    let (denials, others): (Vec<_>, Vec<_>) =
        domain.values().partition(|it| matches!(it, Value::Blank | Value::Bool(false) | Value::Int(0)));
    others.iter().chain(&denials).map(of_value).collect()
}

pub fn digits() -> Vec<String> {
    "1234567890".chars().map(String::from).collect()
}

/// A declared clue's choices and pieces.
pub fn of_layer(puzzle: &Puzzle, origin: Origin) -> (Arc<[String]>, Vec<String>) {
    let (Origin::Pictured(form, layer) | Origin::Listed(form, layer, _)) = origin else { return Default::default() };
    let (form, is_listed) = (&puzzle.declared[form].form, matches!(origin, Origin::Listed(..)));
    let (spelling, place) = (&form.layers[layer].spelling, form.layers[layer].place);
    let hole = form.holes.first().filter(|_| place.is_on_cells()).cloned();
    let written = |values: Vec<&Value>| {
        let mut marks = vec![];
        for mark in
            values.into_iter().filter(|it| **it != Value::Blank).map(|it| spelling.write(it)).chain(hole.clone())
        {
            marks.extend((!marks.contains(&mark)).then_some(mark));
        }
        marks
    };
    let choices = every(&spelling.marks).filter(|it| it.len() <= MOST_CHOICES).map(|it| written(it.iter().collect()));
    let mut pieces = if has_integers(&spelling.marks) { digits() } else { vec![] };
    pieces.extend(written(spelling.marks.listed().into_iter().take(MOST_CHOICES).collect()));
    pieces.extend(is_listed.then(|| " ".into()));
    (choices.unwrap_or_default().into(), pieces)
}

fn every(marks: &Marks) -> Option<Vec<Value>> {
    match marks {
        Marks::Listed(values) => Some(values.clone()),
        Marks::Integers(min, max) if max.abs_diff(*min) < MOST_CHOICES as u64 => {
            Some((*min..=*max).map(Value::Int).collect())
        }
        Marks::Either(choices) => Some(choices.iter().map(every).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

fn has_integers(marks: &Marks) -> bool {
    match marks {
        Marks::Integers(..) => true,
        Marks::Listed(_) | Marks::Names => false,
        Marks::Either(inner) | Marks::Parts(inner) => inner.iter().any(has_integers),
        Marks::Lists(items) => has_integers(items),
    }
}

/// A line's clue from its words. A list has no gaps, so there an empty mark is a value that needs no number, or no items.
pub fn listed(layer: &Layer, mark: &str) -> Option<Content> {
    let marks = &layer.spelling.marks;
    let word = |word: &str| word.parse().map_or_else(|_| Value::text(word), Value::Int);
    let words: Vec<_> = mark.split([' ', ',']).filter(|it| !it.is_empty()).map(word).collect();
    let alone = match &words[..] {
        [] if layer.keys.is_some() => return Some(Content::Empty),
        [] => marks.listed().into_iter().cloned().collect(),
        [only] => vec![only.clone()],
        _ => vec![],
    };
    let fits = |it: &Value| if layer.keys.is_some() { marks.has(it) } else { marks.has(&Value::list([it.clone()])) };
    alone.into_iter().chain([Value::list(words)]).find(fits).map(Content::Value)
}
