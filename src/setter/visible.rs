//! What tells one solution from another.

use crate::eval::Puzzle;
use crate::program::Role;

/// The unknowns that tell solutions apart.
pub fn visible_unknowns(puzzle: &Puzzle) -> impl Iterator<Item = u32> + '_ {
    puzzle.groups.iter().filter(|group| group.role == Role::Visible).flat_map(|group| group.unknowns.clone())
}

/// The same, with each composite's parts in its place, so that their codes tell solutions apart.
pub fn visible_parts(puzzle: &Puzzle) -> impl Iterator<Item = u32> + '_ {
    visible_unknowns(puzzle).flat_map(|unknown| puzzle.spelling(unknown))
}
