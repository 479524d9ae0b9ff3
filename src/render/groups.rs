//! The groups of unknowns that are printed, and their values.

use crate::eval::{Group, Puzzle};
use crate::program::Role;
use crate::value::Value;

/// The groups that are printed.
pub fn visible(puzzle: &Puzzle) -> impl Iterator<Item = &Group> {
    puzzle.groups.iter().filter(|group| group.role != Role::Hidden)
}

/// A group with a value in place of each unknown.
pub fn filled(group: &Group, value_of: &dyn Fn(u32) -> Value) -> Value {
    let Ok(value) = group.value.replace_unknowns::<std::convert::Infallible>(&mut |unknown| Ok(value_of(unknown)));
    value
}

/// The values of the unknowns in a solution or a state.
pub fn decoder<'a>(puzzle: &'a Puzzle, codes: &'a [i64]) -> impl Fn(u32) -> Value + 'a {
    |unknown| puzzle.value_in(codes, unknown)
}
