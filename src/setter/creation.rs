//! A new puzzle.

use super::Found;
use crate::clues::Sheet;
use crate::eval::{Clue, Puzzle};
use crate::value::Value;
use std::sync::Arc;

pub struct Creation {
    pub puzzle: Arc<Puzzle>,
    /// Those of every `given`.
    pub clues: Vec<Clue>,
    pub solution: Found,
    /// The new clues, with `blank` for none: a map, or a list of rows.
    pub picture: Value,
    pub sheet: Sheet,
    /// How many new clues there are.
    pub count: usize,
    pub spelled: Spelled,
    pub economy: Economy,
}

/// Whether a creation has clues to spare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Economy {
    Minimal,
    /// So many have not been proved to be needed.
    Doubtful(usize),
    /// It has, to keep it within its grade.
    Eased,
}

/// What the sheet of a creation can be read back as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelled {
    /// The clues of the map that has the `given`.
    ForMap,
    /// The same, but `--given` must be told the map's name, since it would replace the param `clues`.
    ForNamedMap,
    /// The value of a param.
    ForParam,
    /// The same, as an expression in one cell.
    Expression,
    /// Nothing, since a value has a space or a comma in it.
    Unspellable,
    /// Nothing, since the param takes an expression.
    ParamIsMap,
}
