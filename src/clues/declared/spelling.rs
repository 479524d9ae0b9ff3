//! How the values of one layer are written in a picture.

use super::Marks;
use crate::clues::vocabulary::{is_dash, is_empty_mark, whole_part};
use crate::limits;
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Value(Value),
    Empty,
    /// A `0` that is no value, and so stands for an empty cell.
    Zero,
    Foreign,
}

pub struct Spelling {
    pub marks: Marks,
    /// The value of each way to write a listed one. `blank` may have some too.
    exact: FxHashMap<String, Value>,
    /// The same in lower case, without those that differ only by case.
    folded: FxHashMap<String, Option<Value>>,
    /// For a value that is not written as it prints.
    usual: FxHashMap<Value, String>,
    characters: FxHashSet<char>,
}

impl Spelling {
    /// `written` has further ways to write some values. A member or a truth is then written in the first of them.
    /// The error is a sentence for the spec's author.
    pub fn new(marks: Marks, written: &[(Value, Vec<String>)]) -> Result<Self, String> {
        let listed = marks.listed();
        if let Some((value, _)) =
            written.iter().find(|(value, _)| !(*value == Value::Blank || listed.contains(&value) || marks.has(value)))
        {
            return Err(format!("{} is not one of this clue's values", value.brief()));
        }
        let printed =
            listed.into_iter().filter(|value| **value != Value::Blank).map(|value| (value.to_string(), value));
        let further = written.iter().flat_map(|(value, ways)| ways.iter().map(move |way| (way.clone(), value)));
        let (mut exact, mut folded) = (FxHashMap::default(), FxHashMap::default());
        for (way, value) in printed.chain(further) {
            if let Some(other) = exact.insert(way.clone(), value.clone()).filter(|other| other != value) {
                return Err(format!("both {} and {} are written `{way}`", other.brief(), value.brief()));
            }
            let alike = folded.entry(way.to_lowercase()).or_insert_with(|| Some(value.clone()));
            alike.take_if(|other| other != value);
        }
        let is_named = |value: &Value| matches!(value, Value::Member(_) | Value::Bool(_));
        let usual = written
            .iter()
            .filter(|(value, _)| is_named(value))
            .filter_map(|(value, ways)| Some((value.clone(), ways.first()?.clone())));
        let characters = exact
            .iter()
            .filter(|(_, value)| !matches!(value, Value::Tuple(_) | Value::List(_)))
            .flat_map(|(way, _)| way.chars())
            .collect();
        Ok(Self { usual: usual.collect(), characters, exact, folded, marks })
    }

    pub fn uses(&self, character: char) -> bool {
        self.characters.contains(&character)
    }

    pub fn meaning(&self, piece: &str) -> Meaning {
        if piece.len() > limits::MARK_BYTES || piece.contains(char::REPLACEMENT_CHARACTER) {
            return Meaning::Foreign;
        }
        let piece =
            if piece.is_ascii() || self.exact.contains_key(piece) { piece } else { &piece.replace(is_dash, "-") };
        if is_empty_mark(piece) && !self.exact.contains_key(piece) {
            return Meaning::Empty;
        }
        let whole = |folds: bool| {
            let listed = self.listed(piece, folds).filter(|value| **value == Value::Blank || self.marks.has(value));
            let values = || self.prefixes(&self.marks, piece, folds).into_iter();
            listed.cloned().or_else(|| values().find_map(|(value, length)| (length == piece.len()).then_some(value)))
        };
        match whole(false).or_else(|| whole(true)) {
            Some(Value::Blank) => Meaning::Empty,
            Some(value) => Meaning::Value(value),
            None if is_empty_mark(piece) => Meaning::Empty,
            None if piece == "0" => Meaning::Zero,
            None => Meaning::Foreign,
        }
    }

    /// `blank` for an empty cell, and `None` for a foreign mark.
    pub fn value(&self, piece: &str) -> Option<Value> {
        match self.meaning(piece) {
            Meaning::Value(value) => Some(value),
            Meaning::Empty => Some(Value::Blank),
            Meaning::Zero | Meaning::Foreign => None,
        }
    }

    /// Also takes the `3.0` that a spreadsheet saves for 3.
    pub fn meaning_in_cell(&self, piece: &str) -> Meaning {
        self.meaning(whole_part(piece).unwrap_or(piece))
    }

    fn listed(&self, piece: &str, folds: bool) -> Option<&Value> {
        if folds { self.folded.get(&piece.to_lowercase())?.as_ref() } else { self.exact.get(piece) }
    }

    /// Each value that the text starts with, and its length in bytes. Of one kind, the longest comes first.
    fn prefixes(&self, marks: &Marks, text: &str, folds: bool) -> Vec<(Value, usize)> {
        let starts = || (0..=text.len()).rev().filter_map(|length| text.get(..length));
        match marks {
            Marks::Listed(values) => {
                let value = |start: &str| match self.listed(start, folds) {
                    Some(value) if values.contains(value) => Some(value.clone()),
                    _ => ((is_empty_mark(start) || start == "0") && values.contains(&Value::Blank))
                        .then_some(Value::Blank),
                };
                starts().filter_map(|start| Some((value(start)?, start.len()))).collect()
            }
            Marks::Integers(min, max) => {
                let number = |start: &str| integer(start).filter(|number| (min..=max).contains(&number));
                starts().filter_map(|start| Some((Value::Int(number(start)?), start.len()))).collect()
            }
            Marks::Names if text.contains(char::is_whitespace) => vec![],
            Marks::Names => vec![(integer(text).map_or_else(|| text.into(), Value::Int), text.len())],
            Marks::Either(choices) => choices.iter().flat_map(|choice| self.prefixes(choice, text, folds)).collect(),
            Marks::Parts(parts) => {
                let mut ways = vec![(vec![], 0)];
                for part in parts {
                    let longer = |(items, length): (Vec<Value>, usize)| {
                        let next = self.prefixes(part, &text[length..], folds).into_iter();
                        next.map(move |(item, more)| ([&items[..], &[item]].concat(), length + more))
                    };
                    let mut reached = FxHashSet::default();
                    ways = ways.into_iter().flat_map(longer).filter(|way| reached.insert(way.1)).collect();
                }
                ways.into_iter().map(|(items, length)| (Value::tuple(items), length)).collect()
            }
            Marks::Lists(marks) => {
                let (mut items, mut length) = (vec![], 0);
                let next =
                    |length: usize| self.prefixes(marks, &text[length..], folds).into_iter().find(|item| item.1 > 0);
                while let Some((item, more)) = next(length) {
                    items.push(item);
                    length += more;
                }
                vec![(items.into(), length)]
            }
        }
    }

    /// A mark that means the value. For `blank` it is an empty cell.
    pub fn write(&self, value: &Value) -> String {
        if *value != Value::Blank {
            return self.write_part(value);
        }
        [".", "_", "-"].into_iter().find(|mark| !self.exact.contains_key(*mark)).unwrap_or("·").into()
    }

    /// Whether its mark reads back as the value.
    pub fn can_write(&self, value: &Value) -> bool {
        let mark = self.write(value);
        !mark.contains(char::is_whitespace) && self.meaning(&mark) == Meaning::Value(value.clone())
    }

    fn write_part(&self, value: &Value) -> String {
        match value {
            Value::Blank => String::new(),
            Value::Tuple(parts) | Value::List(parts) => parts.iter().map(|part| self.write_part(part)).collect(),
            _ => self.usual.get(value).cloned().unwrap_or_else(|| value.to_string()),
        }
    }

    pub fn describe(&self) -> String {
        self.marks.describe(&|value| {
            if *value == Value::Blank { "nothing".into() } else { format!("`{}`", self.write(value)) }
        })
    }
}

fn integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}
