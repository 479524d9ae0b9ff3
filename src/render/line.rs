//! A solution on one line. This is the format for millions of them, so the common values skip all formatting.

use super::groups::visible;
use super::layout::truth_mark;
use crate::eval::Puzzle;
use crate::value::{Coding, Domain, Value};
use std::fmt::Write;
use std::ops::Range;

/// The most values in a domain that is tried for single characters.
const MOST_CHARACTERS: i64 = 4096;

pub enum Layout {
    /// The unknowns, with spaces between.
    Spaced(Vec<Range<u32>>),
    /// One character for each unknown, found by its code.
    Packed(Range<usize>, Vec<char>),
}

impl Layout {
    pub fn of(puzzle: &Puzzle) -> Self {
        let groups: Vec<_> = visible(puzzle).collect();
        if let [group] = groups[..]
            && let Value::Map(_) = group.value
            && let unknowns = (group.unknowns.start as usize..group.unknowns.end as usize)
            && let Some(characters) = characters(puzzle.unknowns[unknowns.clone()].iter().map(|it| &it.domain))
        {
            return Self::Packed(unknowns, characters);
        }
        Self::Spaced(groups.iter().map(|group| group.unknowns.clone()).collect())
    }

    pub fn write(&self, puzzle: &Puzzle, codes: &[i64], out: &mut String) {
        match self {
            Self::Packed(unknowns, characters) => {
                out.extend(codes[unknowns.clone()].iter().map(|&code| characters[code as usize]));
            }
            Self::Spaced(groups) => {
                for (position, unknown) in groups.iter().cloned().flatten().enumerate() {
                    if position > 0 {
                        out.push(' ');
                    }
                    match (&puzzle.unknowns[unknown as usize].domain.coding, codes[unknown as usize]) {
                        (Coding::Integer, code @ 0..10) => out.push(digit(code)),
                        (Coding::Integer, code @ 10..100) => {
                            out.push(digit(code / 10));
                            out.push(digit(code % 10));
                        }
                        _ => write_cell(&puzzle.value_in(codes, unknown), out),
                    }
                }
            }
        }
    }
}

fn digit(value: i64) -> char {
    // The mask lets the compiler see that this is one byte.
    char::from(b'0' | (value as u8 & 15))
}

/// The character for each code, if every value prints as one and the domains agree on it.
fn characters<'a>(domains: impl Iterator<Item = &'a Domain>) -> Option<Vec<char>> {
    let (mut characters, mut previous) = (Vec::new(), None);
    for domain in domains.filter(|&domain| previous.replace(domain) != Some(domain)) {
        for code in domain.codes.iter() {
            let code = (0..MOST_CHARACTERS).contains(&code).then_some(code as usize)?;
            let mut text = String::new();
            write_cell(&domain.coding.decode(code as i64), &mut text);
            let character = text.parse::<char>().ok()?;
            characters.resize(characters.len().max(code + 1), None);
            if characters[code].replace(character).is_some_and(|other| other != character) {
                return None;
            }
        }
    }
    Some(characters.into_iter().map(Option::unwrap_or_default).collect())
}

fn write_cell(value: &Value, out: &mut String) {
    match value {
        Value::Bool(truth) => out.push(truth_mark(*truth)),
        _ => write_value(value, out),
    }
}

/// As it prints, but with any line break escaped.
pub fn write_value(value: &Value, out: &mut String) {
    let _ = match value {
        Value::Text(text) if text.as_bytes().contains(&b'\n') => out.write_str(&text.as_str().replace('\n', "\\n")),
        _ => write!(out, "{value}"),
    };
}

pub fn write_values(values: &[Value], out: &mut String) {
    for (position, value) in values.iter().enumerate() {
        if position > 0 {
            out.push(' ');
        }
        write_value(value, out);
    }
}
