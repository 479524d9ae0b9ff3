//! Maps, and the keys that they share.

use super::index::KeyList;
use super::items::Summary;
use super::{Board, Items, Outcome, Value, check_length};
use std::sync::Arc;

/// The keys of a map, in order. Cloning is cheap.
#[derive(Clone)]
pub enum Keys {
    /// A board's cells, or its edges.
    Board(Arc<Board>),
    Listed(Arc<KeyList>),
}

impl Keys {
    /// For `m[keys]`: a board, another map's keys, or the items of a sequence.
    pub fn of(keys: &Value) -> Outcome<Self> {
        match keys {
            Value::Board(board) => Ok(Self::Board(board.clone())),
            Value::Map(map) => Ok(map.keys.clone()),
            _ => KeyList::of(keys).map(|list| Self::Listed(Arc::new(list))),
        }
    }

    /// For `m[A, B, …]`: a key for each choice of one from every axis. Two axes make a grid.
    pub fn product(axes: &[Value]) -> Outcome<Self> {
        let axes = axes.iter().map(Self::of).collect::<Outcome<Vec<_>>>()?;
        match &axes[..] {
            [only] => Ok(only.clone()),
            [rows, columns] => Ok(Self::Board(Arc::new(Board::table(rows.clone(), columns.clone())?))),
            _ => {
                let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.len()));
                check_length(count)?;
                let key = |number: usize| {
                    let mut stride = count;
                    Value::tuple(axes.iter().map(|axis| {
                        stride /= axis.len();
                        axis.as_slice()[number / stride % axis.len()].clone()
                    }))
                };
                Self::listed((0..count).map(key).collect())
            }
        }
    }

    /// A repeated key is undefined.
    pub fn listed(keys: Vec<Value>) -> Outcome<Self> {
        KeyList::new(keys.into()).map(|list| Self::Listed(Arc::new(list)))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Board(board) => board.len(),
            Self::Listed(list) => list.keys().len(),
        }
    }

    pub fn as_slice(&self) -> &[Value] {
        match self {
            Self::Board(board) => board.cells(),
            Self::Listed(list) => list.keys(),
        }
    }

    /// Counts from 0. An edge is found from either end.
    #[inline]
    pub fn position(&self, key: &Value) -> Option<usize> {
        match self {
            Self::Board(board) => board.position(key),
            Self::Listed(list) => list.position(key),
        }
    }

    pub fn board(&self) -> Option<&Arc<Board>> {
        match self {
            Self::Board(board) => Some(board),
            Self::Listed(_) => None,
        }
    }

    /// The board, or a list.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Board(board) => Value::Board(board.clone()),
            Self::Listed(list) => Value::List(list.keys().clone()),
        }
    }

    pub(super) fn summary(&self) -> Summary {
        match self {
            Self::Board(board) => board.summary(),
            Self::Listed(list) => list.keys().summary(),
        }
    }

    /// Whether the two are shared. Keys that are not may still be equal.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Board(a), Self::Board(b)) => Arc::ptr_eq(a, b),
            (Self::Listed(a), Self::Listed(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub(super) fn ascending(&self) -> impl Iterator<Item = &Value> {
        self.ascending_positions().iter().map(|&at| &self.as_slice()[at as usize])
    }

    fn ascending_positions(&self) -> &[u32] {
        let known = match self {
            Self::Board(board) => &board.ascending,
            Self::Listed(list) => &list.ascending,
        };
        known.get_or_init(|| {
            let (keys, mut positions) = (self.as_slice(), (0..self.len() as u32).collect::<Box<_>>());
            positions.sort_unstable_by_key(|&at| &keys[at as usize]);
            positions
        })
    }
}

pub struct Map {
    keys: Keys,
    pub(super) values: Items,
}

impl Map {
    /// Takes a value for each key, in order.
    pub fn new(keys: Keys, values: impl Into<Items>) -> Self {
        let values = values.into();
        debug_assert_eq!(keys.len(), values.len());
        Self { keys, values }
    }

    /// A repeated key is undefined. The map keeps `board` if its keys are that board's cells, in order.
    pub fn from_pairs(pairs: Vec<(Value, Value)>, board: Option<&Arc<Board>>) -> Outcome<Self> {
        check_length(pairs.len())?;
        let (keys, values): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let keys = match board {
            Some(board) if board.len() == keys.len() && board.cells() == keys => {
                keys.iter().try_for_each(Value::check_key)?;
                Keys::Board(board.clone())
            }
            _ => Keys::listed(keys)?,
        };
        let map = Self::new(keys, values);
        map.summary().check()?;
        Ok(map)
    }

    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    #[inline]
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn board(&self) -> Option<&Arc<Board>> {
        self.keys.board()
    }

    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.keys.position(key).map(|at| &self.values[at])
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.keys.as_slice().iter().zip(self.values())
    }

    pub(super) fn summary(&self) -> Summary {
        Summary { holds_a_map: true, ..self.values.summary().beside(self.keys.summary()) }
    }

    /// The values, in ascending order of their keys.
    pub(super) fn values_by_key(&self) -> impl ExactSizeIterator<Item = &Value> {
        self.keys.ascending_positions().iter().map(|&at| &self.values[at as usize])
    }
}
