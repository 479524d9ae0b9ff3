//! A value in 64 bits.

use crate::value::{Ratio, Value};

/// An even word is an integer, doubled. The low four bits of an odd one are its tag.
///
/// A number or a text that fits is never boxed, so equal ones have equal words, unless one is a real. A sequence
/// may be either way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word(pub i64);

const TAG: i64 = 15;
/// A truth, `blank`, no value, or a fraction.
const SPECIAL: i64 = 1;
/// The low seven bits of a fraction. The denominator comes next, and then the numerator.
const FRACTION: i64 = SPECIAL | 1 << 6;
const DENOMINATOR_BITS: u32 = 23;
const NUMERATOR_SHIFT: u32 = 7 + DENOMINATOR_BITS;
/// See [`super::texts`].
pub const TEXT: i64 = 3;
/// The rank of the enum, and from bit 32 the index.
const MEMBER: i64 = 5;
const UNKNOWN: i64 = 7;
/// Three flags, the length, the items at all levels, and from bit 32 the place of the first in the heap.
const LIST: i64 = 9;
const TUPLE: i64 = 11;
/// From bit 8 the number of its [spread](super::spread) plus 1, or 0; and from bit 32 a place among the heap's values.
const BOXED: i64 = 13;
/// See [`super::reals`].
pub const REAL: i64 = 15;
/// The low half of what the collector leaves in place of a sequence's first item.
const MOVED: i64 = UNKNOWN | 1 << 4;

/// The flags say what lies in a sequence, at any level.
pub const HAS_UNKNOWNS: i64 = 1 << 4;
/// Or reals, which are no more told apart by their words.
pub const HAS_BOXES: i64 = 1 << 5;
pub const HAS_NON_INTEGERS: i64 = 1 << 6;
const FLAGS: i64 = HAS_UNKNOWNS | HAS_BOXES | HAS_NON_INTEGERS;

/// The most items, at all levels, of a sequence that is not boxed.
pub const MOST_ITEMS: usize = 255;

/// A word, taken apart.
#[derive(Clone, Copy)]
pub enum Unpacked {
    Integer(i64),
    Special,
    Real,
    Text,
    Member { rank: u32, index: u32 },
    Unknown(u32),
    Sequence,
    Boxed(usize),
}

impl Word {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(2);
    pub const FALSE: Self = Self(SPECIAL);
    pub const TRUE: Self = Self(SPECIAL | 1 << 4);
    pub const BLANK: Self = Self(SPECIAL | 2 << 4);
    /// A name, a default or a total that has yet to be worked out.
    pub const UNSET: Self = Self(SPECIAL | 3 << 4);

    #[inline]
    pub fn integer(integer: i64) -> Option<Self> {
        integer.checked_add(integer).map(Self)
    }

    #[inline]
    pub fn ratio(Ratio { numerator, denominator }: Ratio) -> Option<Self> {
        if denominator == 1 {
            return Self::integer(numerator);
        }
        let high = numerator.checked_mul(1 << NUMERATOR_SHIFT).filter(|_| denominator >> DENOMINATOR_BITS == 0)?;
        Some(Self(FRACTION | denominator << 7 | high))
    }

    /// A length, a position or an address.
    #[inline]
    pub fn count(count: usize) -> Self {
        Self((count as i64) << 1)
    }

    #[inline]
    pub fn truth(truth: bool) -> Self {
        Self(SPECIAL | i64::from(truth) << 4)
    }

    pub fn member(rank: u32, index: u32) -> Self {
        Self(MEMBER | i64::from(rank) << 4 | i64::from(index) << 32)
    }

    #[inline]
    pub fn boxed(place: usize) -> Self {
        Self(BOXED | (place as i64) << 32)
    }

    #[inline]
    pub fn sequence(is_tuple: bool, flags: i64, length: usize, weight: usize, place: usize) -> Self {
        Self(if is_tuple { TUPLE } else { LIST } | flags | ((length | weight << 8) as i64 * 256) | (place as i64) << 32)
    }

    /// Of a box that has none.
    pub fn with_spread(self, number: usize) -> Self {
        Self(self.0 | (number as i64 + 1) << 8)
    }

    /// Of a box. If it has none, no spread has this number.
    #[inline]
    pub fn spread(self) -> usize {
        ((self.0 as u32 >> 8) as usize).wrapping_sub(1)
    }

    pub fn moved(place: usize) -> Self {
        Self(MOVED | (place as i64) << 32)
    }

    /// The word of a value that needs no heap.
    #[inline]
    pub fn immediate(value: &Value) -> Option<Self> {
        match value {
            Value::Int(integer) => Self::integer(*integer),
            Value::Bool(truth) => Some(Self::truth(*truth)),
            Value::Blank => Some(Self::BLANK),
            Value::Real(real) => Self::real(*real),
            Value::Fraction(_) => Self::ratio(value.ratio()?),
            Value::Unknown(unknown) => Some(Self(UNKNOWN | i64::from(*unknown) << 32)),
            Value::Text(text) => Self::of_text(text.as_bytes()),
            _ => None,
        }
    }

    #[inline]
    pub fn unpacked(self) -> Unpacked {
        match self.0 & TAG {
            SPECIAL => Unpacked::Special,
            REAL => Unpacked::Real,
            TEXT => Unpacked::Text,
            MEMBER => Unpacked::Member { rank: self.0 as u32 >> 4, index: self.place() as u32 },
            UNKNOWN => Unpacked::Unknown(self.place() as u32),
            LIST | TUPLE => Unpacked::Sequence,
            BOXED => Unpacked::Boxed(self.place()),
            _ => Unpacked::Integer(self.0 >> 1),
        }
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub fn are_integers(self, other: Self) -> bool {
        (self.0 | other.0) & 1 == 0
    }

    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        self.is_integer().then_some(self.0 >> 1)
    }

    #[inline]
    pub fn is_fraction(self) -> bool {
        self.0 & 127 == FRACTION
    }

    /// Of an integer or a fraction.
    #[inline]
    pub fn as_ratio(self) -> Option<Ratio> {
        if self.is_fraction() {
            return Some(Ratio {
                numerator: self.0 >> NUMERATOR_SHIFT,
                denominator: self.0 >> 7 & ((1 << DENOMINATOR_BITS) - 1),
            });
        }
        Some(Ratio { numerator: self.as_integer()?, denominator: 1 })
    }

    /// The inverse of [`Self::count`].
    #[inline]
    pub fn as_count(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// From 0, if this is a position from 1 in a sequence of that length.
    #[inline]
    pub fn position_in(self, length: usize) -> Option<usize> {
        // Any tag becomes the top bit.
        let position = (self.0 as u64).rotate_right(1).wrapping_sub(1);
        (position < length as u64).then_some(position as usize)
    }

    #[inline]
    pub fn as_truth(self) -> Option<bool> {
        (self.0 & !(1 << 4) == SPECIAL).then_some(self == Self::TRUE)
    }

    /// Whether the two are equal, if their words show that and comparing them can be no slip.
    #[inline]
    pub fn equals(self, other: Self) -> Option<bool> {
        if !self.are_integers(other) && ((self.0 ^ other.0) & TAG != 0 || self.0 & TAG > MEMBER) {
            return None;
        }
        Some(self == other)
    }

    #[inline]
    pub fn is_real(self) -> bool {
        self.0 & TAG == REAL
    }

    #[inline]
    pub fn is_text(self) -> bool {
        self.0 & TAG == TEXT
    }

    #[inline]
    pub fn is_unknown(self) -> bool {
        self.0 & TAG == UNKNOWN
    }

    #[inline]
    pub fn is_boxed(self) -> bool {
        self.0 & TAG == BOXED
    }

    pub fn is_moved(self) -> bool {
        self.0 & 0xFFFF_FFFF == MOVED
    }

    /// Whether it is a list or a tuple that is not boxed.
    #[inline]
    pub fn is_sequence(self) -> bool {
        self.0 & (TAG ^ LIST ^ TUPLE) == LIST
    }

    #[inline]
    pub fn is_tuple(self) -> bool {
        self.0 & TAG == TUPLE
    }

    /// Whether it is such a sequence with none of these flags.
    #[inline]
    pub fn is_sequence_without(self, flags: i64) -> bool {
        self.0 & (TAG ^ LIST ^ TUPLE | flags) == LIST
    }

    #[inline]
    pub fn place(self) -> usize {
        (self.0 as u64 >> 32) as usize
    }

    /// Of a sequence.
    #[inline]
    pub fn length(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    /// The items at all levels of a sequence.
    #[inline]
    pub fn weight(self) -> usize {
        usize::from((self.0 >> 16) as u8)
    }

    #[inline]
    pub fn flags(self) -> i64 {
        self.0 & FLAGS
    }

    /// Of a sequence: all but its place.
    #[inline]
    pub fn outline(self) -> u32 {
        self.0 as u32
    }

    /// The same sequence or box, with its contents at another place.
    pub fn at(self, place: usize) -> Self {
        Self(self.0 & 0xFFFF_FFFF | (place as i64) << 32)
    }

    /// The same sequence as a tuple or a list.
    #[inline]
    pub fn recast(self, is_tuple: bool) -> Self {
        Self(self.0 & !TAG | if is_tuple { TUPLE } else { LIST })
    }
}
