//! The values of the language.
//!
//! `Eq`, `Hash` and `Ord` on a [`Value`] are its identity as a key and its place in sorted output. The language's own
//! operators, which can fail, are [`operate`], [`negate`], [`compare`], [`range`] and [`lookup`].

mod arithmetic;
mod board;
mod collection;
mod comparison;
mod domain;
mod equality;
mod failure;
mod format;
mod gcd;
mod identity;
mod index;
mod items;
mod length;
mod long_lists;
mod lookup;
mod map;
mod membership;
mod number;
mod operator;
mod power;
mod print;
mod range;
mod ratio;
mod rounding;
mod sequence;
#[cfg(test)]
mod tests;
mod text;

pub use arithmetic::{negate, operate};
pub use board::{Axis, Board, Point, Shape, Triple, flattened, raised};
pub use collection::{Collection, Family, Poll, Routes};
pub use comparison::{Comparison, compare, order};
pub use domain::{Coding, Domain, written_alike};
pub use equality::equal;
pub use failure::{Failure, Message, Outcome};
pub use format::Format;
pub use gcd::{big_gcd, word_gcd};
pub use items::Items;
pub use length::{check_length, check_nested_length};
pub use lookup::{gathers, lookup};
pub use map::{Keys, Map};
pub use membership::contains;
pub use number::{check_bits, integer_of_digits, power_of_ten};
pub use operator::Operator;
pub use power::{floor_root, logarithm, power};
pub use range::{INFINITY, Range, range};
pub use ratio::Ratio;
pub use rounding::{check_rounding, differ_by_rounding, rounding_margin};
pub use text::{Packed, Text, check_text_bytes, composed};

use num_bigint::BigInt;
use num_rational::BigRational;
use std::any::Any;
use std::sync::Arc;

/// Cloning is cheap. Numbers are normalised: `Big` is outside `i64`, and a `Fraction` is not whole.
#[derive(Clone)]
pub enum Value {
    Blank,
    Bool(bool),
    Int(i64),
    Big(Arc<BigInt>),
    Fraction(Arc<BigRational>),
    /// Always finite.
    Real(f64),
    Text(Text),
    Member(Member),
    Tuple(Items),
    List(Items),
    Range(Arc<Range>),
    Collection(Arc<Collection>),
    Map(Arc<Map>),
    Board(Arc<Board>),
    Function(Function),
    /// The layers of an `overlay`, each a map, the topmost first.
    Picture(Items),
    /// Stands for a value that has not been read. It may be moved between sequences, but not looked at.
    Unknown(u32),
}

/// Opaque here: only the evaluator can call one.
pub type Function = Arc<dyn Any + Send + Sync>;

pub struct Enum {
    pub name: String,
    pub members: Vec<String>,
    /// Orders the members of different enums, and tells one enum from another.
    pub rank: u32,
}

#[derive(Clone)]
pub struct Member {
    pub of: Arc<Enum>,
    pub index: u32,
}

impl Member {
    pub fn name(&self) -> &str {
        &self.of.members[self.index as usize]
    }
}

/// Values of unlike kinds are unequal. The kinds are listed in the order of sorted output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Blank,
    /// Truths too.
    Number,
    /// Of the enum with this rank.
    Member(u32),
    Text,
    Sequence,
    Function,
    Picture,
    Unknown,
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(items.into_iter().collect())
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::Tuple(items.into_iter().collect())
    }

    pub fn pair(first: Value, second: Value) -> Self {
        Self::tuple([first, second])
    }

    pub fn cell((row, column): Point) -> Self {
        Self::pair(Self::Int(row), Self::Int(column))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Blank => Kind::Blank,
            Self::Bool(_) | Self::Int(_) | Self::Big(_) | Self::Fraction(_) | Self::Real(_) => Kind::Number,
            Self::Member(member) => Kind::Member(member.of.rank),
            Self::Text(_) => Kind::Text,
            Self::Tuple(_) | Self::List(_) | Self::Range(_) | Self::Collection(_) | Self::Map(_) | Self::Board(_) => {
                Kind::Sequence
            }
            Self::Function(_) => Kind::Function,
            Self::Picture(_) => Kind::Picture,
            Self::Unknown(_) => Kind::Unknown,
        }
    }

    /// What a message calls this value, with its article: "an integer".
    pub fn kind_name(&self) -> &'static str {
        match self {
            Self::Blank => "a blank",
            Self::Bool(_) => "a truth",
            Self::Int(_) | Self::Big(_) => "an integer",
            Self::Fraction(_) => "a fraction",
            Self::Real(_) => "a real",
            Self::Text(_) => "a text",
            Self::Member(_) => "a member of an enum",
            Self::Tuple(_) => "a tuple",
            Self::List(_) | Self::Range(_) | Self::Collection(_) => "a list",
            Self::Map(_) => "a map",
            Self::Board(_) => "a board",
            Self::Function(_) => "a function",
            Self::Picture(_) => "a picture",
            Self::Unknown(_) => "an unknown",
        }
    }

    /// The truth that this must be.
    #[inline]
    pub fn truth(&self) -> Outcome<bool> {
        match self {
            Self::Bool(truth) => Ok(*truth),
            _ if self.is_number() => {
                Err(Failure::expected("a truth", self).help("a number is not a truth: compare it, as in `x != 0`"))
            }
            _ => Err(Failure::expected("a truth", self)),
        }
    }

    /// The text that this must be.
    pub fn string(&self) -> Outcome<&str> {
        match self {
            Self::Text(text) => Ok(text.as_str()),
            _ if self.is_sequence() => {
                Err(Failure::expected("a text", self).help("`join(xs)` makes a text of a sequence"))
            }
            _ => Err(Failure::expected("a text", self).help("`text(x)` makes a text of any value")),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        Self::Text(character.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::List(items.into())
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}

impl From<Board> for Value {
    fn from(board: Board) -> Self {
        Self::Board(Arc::new(board))
    }
}
