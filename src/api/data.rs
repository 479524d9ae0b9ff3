//! Values as plain data, which a caller can take apart or put together.

use crate::eval::{Puzzle, deeper};
use crate::limits;
use crate::render;
use crate::value::{Failure, Map, Outcome, Value, check_length, check_text_bytes, composed};
use num_rational::BigRational;

/// A value of the language as plain data. It has the shape that JSON output gives it, but keeps exact numbers, tuples
/// and keys of any kind.
///
/// ```
/// use puzzlec::{Data, Spec};
///
/// let mut spec = Spec::new("mine", "param xs = [1]")?;
/// spec.set_value("xs", &Data::List(vec![Data::Integer(2), Data::Integer(3)]))?;
/// assert_eq!(spec.eval("sum(xs)")?.data(), Data::Integer(5));
/// # Ok::<(), puzzlec::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `blank`, or an empty cell.
    Blank,
    /// `true` or `false`.
    Truth(bool),
    /// An integer that fits.
    Integer(i64),
    /// Any other exact number: a fraction, or a larger integer. One that is given to a spec need not be in lowest terms.
    Ratio(Box<BigRational>),
    /// It must be finite.
    Real(f64),
    /// A text, or the name of a member of an enum. A function, or a sequence too long to list, is given as it prints.
    Text(String),
    /// Such as a cell.
    Tuple(Vec<Data>),
    /// Also a map with the keys 1, 2, 3 and so on, or the rows of a map over a whole grid.
    List(Vec<Data>),
    /// Each key with its value.
    Map(Vec<(Data, Data)>),
}

impl Data {
    /// The most items in a list.
    pub const MOST_ITEMS: usize = limits::LIST_LENGTH;

    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Blank => Self::Blank,
            Value::Bool(truth) => Self::Truth(*truth),
            Value::Int(integer) => Self::Integer(*integer),
            Value::Big(integer) => Self::Ratio(Box::new((**integer).clone().into())),
            Value::Fraction(fraction) => Self::Ratio(Box::new((**fraction).clone())),
            Value::Real(real) => Self::Real(*real),
            Value::Tuple(items) => deeper(|| Self::Tuple(items.iter().map(Self::of).collect())),
            Value::Picture(layers) => Self::List(layers.iter().map(Self::of).collect()),
            Value::List(_) | Value::Range(_) | Value::Board(_) if value.len() <= Self::MOST_ITEMS => {
                deeper(|| Self::List(value.iter().map(|item| Self::of(&item)).collect()))
            }
            Value::Collection(collection) if collection.check_listable().is_ok() => {
                deeper(|| Self::List(collection.members().map(|item| Self::of(&item)).collect()))
            }
            Value::Map(map) => deeper(|| Self::of_map(map, Self::of)),
            _ => Self::Text(value.to_string()),
        }
    }

    /// A map with names for keys.
    pub(super) fn named<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Map(fields.into_iter().map(|(name, data)| (Self::Text(name.into()), data)).collect())
    }

    /// The visible unknowns or states, by name.
    pub(super) fn of_codes(puzzle: &Puzzle, codes: &[i64]) -> Self {
        let decoded = |cell: &Value| match cell {
            Value::Unknown(unknown) => Self::of(&puzzle.value_in(codes, *unknown)),
            _ => Self::of(cell),
        };
        Self::named(render::visible(puzzle).map(|group| match &group.value {
            Value::Map(map) => (&*group.name, Self::of_map(map, decoded)),
            lone => (&*group.name, decoded(lone)),
        }))
    }

    fn of_map(map: &Map, item: impl Fn(&Value) -> Self + Copy) -> Self {
        match render::nesting(map) {
            Some(lengths) => Self::nested(map.values(), &lengths[1..], item),
            None => Self::Map(map.iter().map(|(key, value)| (Self::of(key), item(value))).collect()),
        }
    }

    /// `within` has the length of each item, then of each of its items, and so on.
    fn nested(values: &[Value], within: &[usize], item: impl Fn(&Value) -> Self + Copy) -> Self {
        let [_, rest @ ..] = within else { return Self::List(values.iter().map(item).collect()) };
        Self::List(values.chunks(within.iter().product()).map(|part| Self::nested(part, rest, item)).collect())
    }

    pub(super) fn value(&self) -> Outcome {
        let all = |items: &[Self]| {
            check_length(items.len())?;
            deeper(|| items.iter().map(Self::value).collect::<Outcome<Vec<_>>>())
        };
        match self {
            Self::Blank => Ok(Value::Blank),
            Self::Truth(truth) => Ok(Value::Bool(*truth)),
            Self::Integer(integer) => Ok(Value::Int(*integer)),
            Self::Ratio(ratio) => Value::quotient(ratio.numer().clone(), ratio.denom().clone()),
            Self::Real(real) if real.is_finite() => Value::real(*real),
            Self::Real(real) => Err(Failure::mistake(format!("a real must be finite, and not {real}"))),
            Self::Text(text) => check_text_bytes(text.len()).map(|()| Value::text(&composed(text))),
            Self::Tuple(items) => Value::tuple(all(items)?).within_limits(),
            Self::List(items) => Value::list(all(items)?).within_limits(),
            Self::Map(pairs) => {
                let pairs = deeper(|| {
                    pairs.iter().map(|(key, item)| Ok((key.value()?, item.value()?))).collect::<Outcome<_>>()
                });
                Map::from_pairs(pairs?, None).map(Value::from)
            }
        }
    }
}
