//! The values that an unknown may take, and the integer codes that stand for them.

use super::{Failure, Items, Kind, Outcome, Value, equal};
use crate::int_set::IntSet;
use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    pub codes: IntSet,
    pub coding: Coding,
}

/// What a code means. Codes ascend as the values do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Coding {
    /// The integer itself.
    Integer,
    /// 0 for `false` and 1 for `true`.
    Truth,
    /// A position, from 0, among these ascending values.
    Palette(Items),
}

impl Coding {
    #[inline]
    pub fn decode(&self, code: i64) -> Value {
        match self {
            Self::Integer => Value::Int(code),
            Self::Truth => Value::Bool(code != 0),
            Self::Palette(values) => values[code as usize].clone(),
        }
    }

    /// The code of the value that equals this one. A given domain may still lack that code.
    pub fn encode(&self, value: &Value) -> Option<i64> {
        match self {
            Self::Integer => value.equal_i64(),
            Self::Truth => value.equal_i64().filter(|code| (0..=1).contains(code)),
            Self::Palette(values) => {
                // A map may equal a list, though it does not sort as that list.
                let has_maps = || value.holds_a_map() || values.summary().holds_a_map;
                let alike = || has_maps().then(|| values.iter().position(|known| equal(known, value)))?;
                values.binary_search(value).ok().or_else(alike).map(|position| position as i64)
            }
        }
    }
}

impl Domain {
    /// The items of a constant sequence. Repeats count once.
    pub fn of(values: &Value) -> Outcome<Self> {
        if let Value::Range(range) = values {
            if let Some((min, max)) = range.bounds() {
                return Ok(Self { codes: IntSet::range(min, max), coding: Coding::Integer });
            }
            if range.count().is_none() {
                let failure = Failure::mistake("this range has no end, so only a `var` can have it, and with no step");
                return Err(failure.help("write a step as a rule, such as `x % 2 == 1`, and give anything else an end"));
            }
            if range.len() > limits::LIST_LENGTH {
                let failure = Failure::mistake("this range is too large for a domain");
                return Err(failure.help(format!(
                    "a domain of more than {} values must be consecutive integers that fit in 64 bits",
                    limits::LIST_LENGTH
                )));
            }
        }
        if let Value::Collection(collection) = values {
            collection.check_listable().map_err(|failure| {
                failure.help(
                    "this collection is listed for a `state` or a map with clues: use a `var`, and rules for the clues",
                )
            })?;
        }
        if !values.is_sequence() {
            return Err(Failure::expected("a sequence of values for the domain, such as `1..9`", values));
        }
        let items = values.items()?;
        if let Some(item) = items.iter().find(|item| item.kind() > Kind::Sequence) {
            return Err(Failure::mistake(format!("a domain cannot hold {}", item.kind_name())));
        }
        let coding = if items.iter().all(|item| matches!(item, Value::Int(_))) {
            Coding::Integer
        } else if items.iter().all(|item| matches!(item, Value::Bool(_))) {
            Coding::Truth
        } else {
            let palette = ascending(items.into_owned());
            return Ok(Self { codes: IntSet::range(0, palette.len() as i64 - 1), coding: Coding::Palette(palette) });
        };
        Ok(Self { codes: items.iter().filter_map(Value::as_i64).collect(), coding })
    }

    /// Gives the domains one coding, so that equal values have equal codes.
    ///
    /// They are left as they are if together they have too many values for a palette, or if sharing one would change
    /// how a value is written, as between `true` and `1`.
    pub fn unify(domains: &mut [Self]) {
        let Some(first) = domains.first() else { return };
        let total = domains.iter().fold(0, |total: u64, domain| total.saturating_add(domain.codes.len()));
        if domains.iter().all(|domain| are_shared(&domain.coding, &first.coding)) || total > limits::LIST_LENGTH as u64
        {
            return;
        }
        let shared = Coding::Palette(ascending(domains.iter().flat_map(Self::values).collect()));
        let recode = |value: Value| shared.encode(&value).filter(|&code| written_alike(&shared.decode(code), &value));
        let recoded: Option<Vec<IntSet>> = domains.iter().map(|domain| domain.values().map(recode).collect()).collect();
        for (domain, codes) in domains.iter_mut().zip(recoded.into_iter().flatten()) {
            *domain = Self { codes, coding: shared.clone() };
        }
    }

    /// Whether the two are plainly the same. Domains that are not may still be equal.
    pub fn is(&self, other: &Self) -> bool {
        are_shared(&self.coding, &other.coding) && self.codes == other.codes
    }

    /// The code of a value that is in this domain.
    pub fn code_of(&self, value: &Value) -> Option<i64> {
        self.coding.encode(value).filter(|&code| self.codes.contains(code))
    }

    /// Ascending.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        self.codes.iter().map(|code| self.coding.decode(code))
    }

    /// Whether any value is of this kind.
    pub fn has_kind(&self, kind: Kind) -> bool {
        let Coding::Palette(values) = &self.coding else { return kind == Kind::Number };
        let first = values.partition_point(|value| value.kind() < kind) as i64;
        let end = values.partition_point(|value| value.kind() <= kind) as i64;
        first < end && self.codes.runs().iter().any(|&(min, max)| min < end && first <= max)
    }
}

/// Keeps the first of equals.
fn ascending(mut values: Vec<Value>) -> Items {
    values.sort();
    values.dedup();
    values.into()
}

fn are_shared(a: &Coding, b: &Coding) -> bool {
    match (a, b) {
        (Coding::Palette(a), Coding::Palette(b)) => a.is(b),
        _ => a == b,
    }
}

/// For two values that are equal.
pub fn written_alike(a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
        && a.as_slice().zip(b.as_slice()).is_none_or(|(xs, ys)| xs.iter().zip(ys).all(|(x, y)| written_alike(x, y)))
}
