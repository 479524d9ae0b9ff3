//! The default output, for a spec with no `show`.

use super::cell::cell_text;
use super::draw;
use super::table::table;
use crate::diagnostic::Halt;
use crate::eval::{Evaluator, Group, Puzzle};
use crate::program::{Body, Expr, Kind};
use crate::render::groups::{decoder, filled, visible};
use crate::render::layout::counts_from_one;
use crate::value::{Map, Value};
use std::collections::BTreeMap;

type Named<'a, T> = (&'a str, T);

pub(super) fn solution(puzzle: &Puzzle, codes: &[i64]) -> Result<String, Halt> {
    let words = puzzle.program.words.iter().map(|&id| (id, &puzzle.program.globals[id as usize]));
    let mut named = vec![];
    for (id, word) in words.clone() {
        let body = Body { expr: Expr { kind: Kind::Global(id), span: word.span }, slots: 0 };
        named.push((word.name.as_str(), Evaluator::new(puzzle, codes).value(&body)?));
    }
    let is_letter = |group: &Group| {
        group.name.parse::<char>().is_ok_and(|letter| words.clone().any(|(_, word)| word.name.contains(letter)))
    };
    let others = visible(puzzle).filter(|group| !is_letter(group));
    named.extend(others.map(|group| (group.name.as_str(), filled(group, &decoder(puzzle, codes)))));
    Ok(arrange(&named))
}

/// The default output, with any value in place of each unknown.
pub fn unknowns(puzzle: &Puzzle, value_of: &dyn Fn(u32) -> Value) -> String {
    arrange(&visible(puzzle).map(|group| (group.name.as_str(), filled(group, value_of))).collect::<Vec<_>>())
}

/// Plain values on one line, then the tables, then the pictures.
pub fn arrange(named: &[Named<Value>]) -> String {
    let (mut plain, mut pictures, mut maps) = (vec![], vec![], vec![]);
    for (name, value) in named {
        match (value, draw(value)) {
            (_, Some(picture)) if named.len() == 1 => pictures.push(picture),
            (_, Some(picture)) => pictures.push(format!("{name}:\n{picture}")),
            (Value::Map(map), None) => maps.push((*name, &**map)),
            _ => plain.push(format!("{name} = {value}")),
        }
    }
    let plain = (!plain.is_empty()).then(|| plain.join(", ") + "\n");
    let tables = logic_grid(&maps).unwrap_or_else(|| sharing_keys(&maps).iter().map(|maps| by_key(maps)).collect());
    plain.into_iter().chain([tables]).chain(pictures).collect()
}

fn sharing_keys<'a>(maps: &[Named<'a, &'a Map>]) -> Vec<Vec<Named<'a, &'a Map>>> {
    let mut sets: Vec<Vec<Named<&Map>>> = vec![];
    for &(name, map) in maps {
        match sets.iter_mut().find(|set| set[0].1.keys().as_slice() == map.keys().as_slice()) {
            Some(set) => set.push((name, map)),
            None => sets.push(vec![(name, map)]),
        }
    }
    sets
}

/// A row for each key and a column for each map; but a lone map keyed from 1 is a list.
fn by_key(maps: &[Named<&Map>]) -> String {
    let keys = maps[0].1.keys().as_slice();
    if let [(name, map)] = maps
        && counts_from_one(keys)
    {
        return format!("{name} = {}\n", Value::from(map.values().to_vec()));
    }
    let headings = [""].into_iter().chain(maps.iter().map(|(name, _)| *name)).map(Value::text).collect();
    let row = |(position, key): (usize, &Value)| {
        [key.clone()].into_iter().chain(maps.iter().map(|(_, map)| map.values()[position].clone())).collect()
    };
    let rows: Vec<Vec<Value>> = [headings].into_iter().chain(keys.iter().enumerate().map(row)).collect();
    table(&rows, |value| if let Value::Bool(_) = value { value.to_string() } else { cell_text(value) })
}

/// When the members of several enums are each paired off with the same values: a row for each value and a column for
/// each enum.
fn logic_grid(maps: &[Named<&Map>]) -> Option<String> {
    let mut columns: BTreeMap<u32, (&str, BTreeMap<&Value, &Value>)> = BTreeMap::new();
    for (key, value) in maps.iter().flat_map(|(_, map)| map.iter()) {
        let Value::Member(member) = key else { return None };
        let (_, column) = columns.entry(member.of.rank).or_insert_with(|| (&member.of.name, BTreeMap::new()));
        if column.insert(value, key).is_some() {
            return None;
        }
    }
    let (_, first) = columns.values().next()?;
    let is_one_column_each = maps.len() == 1 || maps.len() == columns.len();
    if columns.len() < 2 || !is_one_column_each || columns.values().any(|(_, column)| column.keys().ne(first.keys())) {
        return None;
    }
    let corner = if let [(name, _)] = maps { name } else { "" };
    let headings = [corner].into_iter().chain(columns.values().map(|(name, _)| *name)).map(Value::text).collect();
    let row = |&value| [value].into_iter().chain(columns.values().map(|(_, column)| column[value])).cloned().collect();
    let rows: Vec<Vec<Value>> = [headings].into_iter().chain(first.keys().map(row)).collect();
    Some(table(&rows, cell_text))
}
