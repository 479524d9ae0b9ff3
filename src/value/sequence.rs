//! What lists, tuples, texts, ranges, maps and boards have in common.

use super::length::check_length;
use super::{Failure, Items, Kind, Map, Outcome, Poll, Value};
use std::borrow::Cow;

impl Value {
    pub fn is_sequence(&self) -> bool {
        matches!(self.kind(), Kind::Text | Kind::Sequence)
    }

    /// This value, which must be a sequence.
    #[inline]
    pub fn sequence(&self) -> Outcome<&Self> {
        if self.is_sequence() { Ok(self) } else { Err(Failure::expected("a sequence, such as a list", self)) }
    }

    /// The value, which must be a sequence that ends.
    #[inline]
    pub fn finite_sequence(&self) -> Outcome<&Self> {
        if self.is_endless() { Err(endless()) } else { self.sequence() }
    }

    /// The number of items: 0 for what is no sequence, and `usize::MAX` for one that has too many to count.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Range(range) => range.len(),
            Self::Collection(collection) => collection.len(),
            Self::Board(board) => board.len(),
            _ => self.as_slice().map_or(0, <[_]>::len),
        }
    }

    /// The exact number of items in what must be a sequence that ends.
    pub fn exact_len(&self, poll: &mut Poll) -> Outcome {
        match self.sequence()? {
            Self::Range(range) => range.count().cloned().ok_or_else(endless),
            Self::Collection(collection) => Ok(num_bigint::BigInt::from(collection.count(poll)?).into()),
            _ => Ok(self.len().into()),
        }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Range(range) if range.count().is_none())
    }

    /// Whether a loop that may stop early can start on it without regard to its length.
    pub fn is_open_ended(&self) -> bool {
        self.is_endless() || matches!(self, Self::Collection(_))
    }

    /// The items of any sequence but a text, a range or a collection.
    #[inline]
    pub fn as_slice(&self) -> Option<&[Value]> {
        match self {
            Self::Tuple(items) | Self::List(items) => Some(items),
            Self::Map(map) => Some(map.values()),
            Self::Board(board) => Some(board.cells()),
            _ => None,
        }
    }

    /// The items of what must be a sequence, and one short enough to hold.
    #[inline]
    pub fn items(&self) -> Outcome<Cow<'_, [Value]>> {
        if let Some(items) = self.as_slice() {
            return Ok(Cow::Borrowed(items));
        }
        self.check_listable()?;
        Ok(self.iter().collect())
    }

    fn check_listable(&self) -> Outcome<()> {
        match self.finite_sequence()? {
            Self::Collection(collection) => collection.check_listable(),
            _ => check_length(self.len()),
        }
    }

    /// The same as [`Self::items`], shared with the sequence where it holds them.
    pub fn shared_items(&self) -> Outcome<Items> {
        match self {
            Self::Tuple(items) | Self::List(items) => Ok(items.clone()),
            Self::Map(map) => Ok(map.values.clone()),
            _ => self.check_listable().map(|()| self.iter().collect()),
        }
    }

    /// Counts from 0.
    #[inline]
    pub fn item(&self, position: usize) -> Option<Value> {
        match self {
            Self::Text(text) => text.character(position).map(Self::from),
            Self::Range(range) => range.item(position),
            Self::Collection(collection) => collection.member_at(position),
            _ => self.as_slice()?.get(position).cloned(),
        }
    }

    /// The items in order: none for what is no sequence.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone + '_ {
        let stored = self.as_slice();
        (0..self.len()).map(move |position| match stored {
            Some(items) => items[position].clone(),
            None => self.item(position).expect("the position is below the length"),
        })
    }

    /// The same, without asking how many there are.
    pub fn stream(&self) -> impl Iterator<Item = Value> + '_ {
        (0..=usize::MAX).map_while(|position| self.item(position))
    }

    /// The items of a sequence of exactly two, other than a text.
    pub fn as_pair(&self) -> Option<(Value, Value)> {
        (self.kind() == Kind::Sequence && self.len() == 2).then(|| self.item(0).zip(self.item(1)))?
    }

    /// Replaces each unknown, in order. Keys, boards and the parts that hold no unknown are shared, not copied.
    #[inline]
    pub fn replace_unknowns<E>(&self, replace: &mut impl FnMut(u32) -> Result<Value, E>) -> Result<Value, E> {
        match self {
            Self::Unknown(unknown) => replace(*unknown),
            _ if !self.has_unknowns() => Ok(self.clone()),
            Self::Tuple(items) => replace_in(items, replace).map(Self::Tuple),
            Self::List(items) => replace_in(items, replace).map(Self::List),
            Self::Picture(layers) => replace_in(layers, replace).map(Self::Picture),
            Self::Map(map) => Ok(Map::new(map.keys().clone(), replace_in(map.values(), replace)?).into()),
            _ => unreachable!("nothing else holds unknowns"),
        }
    }
}

fn replace_in<E>(items: &[Value], replace: &mut impl FnMut(u32) -> Result<Value, E>) -> Result<Items, E> {
    // Collecting a known number of items takes one allocation, where collecting results would take several.
    let mut failure = None;
    let replaced = items.iter().map(|item| {
        if failure.is_some() {
            return Value::Blank;
        }
        item.replace_unknowns(replace).unwrap_or_else(|error| {
            failure = Some(error);
            Value::Blank
        })
    });
    let replaced = replaced.collect();
    failure.map_or(Ok(replaced), Err)
}

fn endless() -> Failure {
    Failure::mistake("this needs a sequence that ends, but the range goes to `infinity`")
}
