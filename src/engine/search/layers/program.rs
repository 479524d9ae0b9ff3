//! Straight-line code for each level. It works on *columns*, which hold one lane for each node of a batch.

use super::form::Form;
use crate::model::Var;

pub type Column = usize;

/// The column whose lanes are all 0.
pub const ZERO: Column = 0;

/// A column's lanes, perhaps negated, plus a constant.
#[derive(Clone, Copy)]
pub struct Operand {
    pub column: Column,
    pub negated: bool,
    pub constant: i64,
}

/// *Options* are the digits that the next level may choose, as bits. A node without any is dropped.
#[derive(Clone)]
pub enum Operation {
    Sum {
        result: Column,
        left: Column,
        weight: i64,
        right: Column,
    },
    /// Adds a bit to a set, unless its place is outside the lane. If `checked`, a node whose set had it is dropped.
    Insert {
        result: Column,
        set: Column,
        place: Operand,
        checked: bool,
    },
    /// Removes option `i` if the union of the sets, perhaps reversed, has bit `i + shift`. If `closed`, it is also
    /// removed if there is no such bit.
    Ban {
        set: Column,
        constant_set: u64,
        reversed: bool,
        closed: bool,
        shift: Operand,
    },
    /// Keeps the options below the limit, or else the others.
    Below {
        limit: Operand,
        inverted: bool,
    },
    /// Keeps the options in an entry of a table.
    Lookup {
        table: usize,
        index: Operand,
    },
    /// Adds an entry of a table to a sum, and drops the nodes where it then has any of the bits `tops`.
    Tally {
        result: Column,
        sum: Column,
        table: usize,
        index: Operand,
        tops: u64,
    },
    /// Drops the nodes whose value is not from 0 to `span`, or else the others.
    Check {
        value: Operand,
        span: i64,
        inverted: bool,
    },
}

impl Operation {
    pub fn result(&mut self) -> Option<&mut Column> {
        match self {
            Self::Sum { result, .. } | Self::Insert { result, .. } | Self::Tally { result, .. } => Some(result),
            _ => None,
        }
    }

    pub fn sources(&mut self) -> impl Iterator<Item = &mut Column> {
        let (first, second) = match self {
            Self::Sum { left, right, .. } => (left, Some(right)),
            Self::Insert { set, place: operand, .. }
            | Self::Tally { sum: set, index: operand, .. }
            | Self::Ban { set, shift: operand, .. } => (set, Some(&mut operand.column)),
            Self::Below { limit: operand, .. }
            | Self::Lookup { index: operand, .. }
            | Self::Check { value: operand, .. } => (&mut operand.column, None),
        };
        std::iter::once(first).chain(second)
    }

    pub fn only_computes(&self) -> bool {
        matches!(self, Self::Sum { .. } | Self::Insert { checked: false, .. })
    }
}

/// Takes a digit from each node's options, and makes the nodes of the next stage.
pub struct Stage {
    /// The columns that hold the waiting nodes. The first has the options that they have yet to try.
    pub own: std::ops::Range<Column>,
    /// Where the digit goes, if anything reads it.
    pub digit: Option<Column>,
    /// A result's column is above those of the sources.
    pub operations: Vec<Operation>,
    /// The columns that the next stage's own are copied from, after its options.
    pub passed: Vec<Column>,
}

pub struct Program {
    pub stages: Vec<Stage>,
    /// The digits that each level allows, as bits, and last the single option of a solution.
    pub digits: Vec<u64>,
    pub tables: Vec<Vec<u64>>,
    pub columns: usize,
    /// The levels that are whole variables, each with the value of digit 0.
    pub variables: Vec<Option<(Var, i64)>>,
    /// By level, the column of the last stage in which the digit is packed, and its lowest bit. Empty for a count.
    pub packing: Vec<(Column, u32)>,
    /// By variable. Empty for a count.
    pub forms: Vec<Form>,
}
