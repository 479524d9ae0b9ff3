//! The kinds of formula, and what each means.

use super::Var;
use crate::int_set::IntSet;
use crate::model::Shape;
use num_integer::Integer;
use smallvec::{SmallVec, smallvec};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The least and the greatest value of something.
pub type Bounds = (i64, i64);

const UNBOUNDED: Bounds = (i64::MIN, i64::MAX);

/// A formula's inputs are all less than it. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula(pub(super) u32);

impl Formula {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Each has a value for all inputs: arithmetic wraps, and a position that is out of range counts as the nearest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i64),
    Value(Var),
    /// The input, its value at the first entry, and the entries.
    Table(Formula, i64, Arc<[i64]>),
    /// How many of some ascending numbers are at most the input.
    Rank(Formula, Arc<[i64]>),
    /// Weighted formulas and a constant.
    Sum(Box<[(i64, Formula)]>, i64),
    In(Formula, IntSet),
    All(Box<[Formula]>),
    Extreme {
        largest: bool,
        items: Box<[Formula]>,
    },
    Arithmetic(Operation, Formula, Formula),
    /// The item at a position from 0.
    Element(Formula, Box<[Formula]>),
    /// The position, from 0, of the first truth that holds; or their number, if none does.
    First(Box<[Formula]>),
    Holds(Relation, Box<[Formula]>),
    /// The cells that some others lead to without leaving a set, all as bits.
    Spread(Links, Formula, Formula),
}

/// The edges among up to 64 cells: each distance between two bits that are linked, and the lower bits of those pairs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Links(pub Arc<[(u32, u64)]>);

impl Links {
    pub fn of(edges: &[(u32, u32)]) -> Self {
        let mut lower = [0; u64::BITS as usize];
        for &(a, b) in edges {
            lower[a.abs_diff(b) as usize] |= 1 << a.min(b);
        }
        Links((0..).zip(lower).filter(|link| link.1 != 0).collect())
    }

    #[inline]
    pub fn spread(&self, from: i64, within: i64) -> i64 {
        let (mut reached, mut before) = (from as u64, 0);
        while reached != std::mem::replace(&mut before, reached) {
            for &(distance, lower) in self.0.iter() {
                reached |= ((reached & lower) << distance | reached >> distance & lower) & within as u64;
            }
        }
        reached as i64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Product,
    /// Rounded down.
    Quotient,
    Remainder,
}

/// A constraint whose variables are the positions of some inputs. It equals only its own clones.
#[derive(Clone)]
pub struct Relation(pub Arc<Shape>);

impl PartialEq for Relation {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Relation {}

impl Hash for Relation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
    }
}

impl Operation {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Product => a.wrapping_mul(b),
            _ if b == 0 || (a, b) == (i64::MIN, -1) => 0,
            Self::Quotient => Integer::div_floor(&a, &b),
            Self::Remainder => a.mod_floor(&b),
        }
    }

    fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
        match self {
            Self::Product => hull(corners.map(|(x, y)| i128::from(x) * i128::from(y))),
            Self::Quotient if b.0 > 0 => hull(corners.map(|(x, y)| self.apply(x, y).into())),
            Self::Quotient if a.0 >= 0 && b.0 >= 0 => (0, a.1),
            Self::Quotient => hull([a.0, a.1].into_iter().flat_map(|x| [i128::from(x), -i128::from(x)])),
            Self::Remainder => (b.0.saturating_add(1).min(0), b.1.saturating_sub(1).max(0)),
        }
    }
}

/// The position among some items that a value stands for, if the first item stands for `first`.
#[inline(always)]
pub fn position(value: i64, first: i64, items: usize) -> usize {
    (value.saturating_sub(first).max(0) as u64).min(items as u64 - 1) as usize
}

/// Numbers that do not fit a word may wrap to anything.
fn hull(numbers: impl IntoIterator<Item = i128>) -> Bounds {
    let (min, max) = numbers.into_iter().fold((i128::MAX, i128::MIN), |(min, max), n| (min.min(n), max.max(n)));
    i64::try_from(min).ok().zip(i64::try_from(max).ok()).unwrap_or(UNBOUNDED)
}

impl Node {
    pub fn inputs(&self) -> SmallVec<[Formula; 8]> {
        match self {
            Self::Constant(_) | Self::Value(_) => smallvec![],
            Self::Table(of, ..) | Self::Rank(of, _) | Self::In(of, _) => smallvec![*of],
            Self::Sum(terms, _) => terms.iter().map(|term| term.1).collect(),
            Self::All(items) | Self::Extreme { items, .. } | Self::First(items) | Self::Holds(_, items) => {
                SmallVec::from_slice(items)
            }
            Self::Arithmetic(_, a, b) | Self::Spread(_, a, b) => smallvec![*a, *b],
            Self::Element(index, items) => [*index].into_iter().chain(items.iter().copied()).collect(),
        }
    }

    /// The same operation on other inputs, which are in the order of [`Self::inputs`].
    pub fn with_inputs(&self, inputs: &[Formula]) -> Self {
        match self {
            Self::Constant(_) | Self::Value(_) => self.clone(),
            Self::Table(_, first, entries) => Self::Table(inputs[0], *first, entries.clone()),
            Self::Rank(_, steps) => Self::Rank(inputs[0], steps.clone()),
            Self::Sum(terms, constant) => {
                Self::Sum(terms.iter().zip(inputs).map(|(term, &input)| (term.0, input)).collect(), *constant)
            }
            Self::In(_, set) => Self::In(inputs[0], set.clone()),
            Self::All(_) => Self::All(inputs.into()),
            Self::Extreme { largest, .. } => Self::Extreme { largest: *largest, items: inputs.into() },
            Self::Arithmetic(operation, ..) => Self::Arithmetic(*operation, inputs[0], inputs[1]),
            Self::Element(..) => Self::Element(inputs[0], inputs[1..].into()),
            Self::First(_) => Self::First(inputs.into()),
            Self::Spread(links, ..) => Self::Spread(links.clone(), inputs[0], inputs[1]),
            Self::Holds(relation, _) => Self::Holds(relation.clone(), inputs.into()),
        }
    }

    /// Its value, given those of its inputs. It must not be a [`Node::Value`].
    pub fn value(&self, of: &dyn Fn(Formula) -> i64) -> i64 {
        match self {
            Self::Constant(value) => *value,
            Self::Value(_) => unreachable!("only a state gives a variable its value"),
            Self::Table(input, first, entries) => entries[position(of(*input), *first, entries.len())],
            Self::Rank(input, steps) => steps.partition_point(|&step| step <= of(*input)) as i64,
            Self::Sum(terms, constant) => {
                terms.iter().fold(*constant, |sum, term| sum.wrapping_add(term.0.wrapping_mul(of(term.1))))
            }
            Self::In(input, set) => set.contains(of(*input)).into(),
            Self::All(truths) => truths.iter().all(|&truth| of(truth) != 0).into(),
            Self::Extreme { largest: true, items } => items.iter().map(|&item| of(item)).max().unwrap_or(0),
            Self::Extreme { largest: false, items } => items.iter().map(|&item| of(item)).min().unwrap_or(0),
            Self::Arithmetic(operation, a, b) => operation.apply(of(*a), of(*b)),
            Self::Element(index, items) => of(items[position(of(*index), 0, items.len())]),
            Self::First(truths) => truths.iter().take_while(|&&truth| of(truth) == 0).count() as i64,
            Self::Spread(links, from, within) => links.spread(of(*from), of(*within)),
            Self::Holds(relation, items) => {
                relation.0.holds(&items.iter().map(|&item| of(item)).collect::<Vec<_>>()).into()
            }
        }
    }

    /// Interval arithmetic, which is exact if every input has one value. It must not be a [`Node::Value`].
    pub fn bounds(&self, of: &dyn Fn(Formula) -> Bounds) -> Bounds {
        let ends = || (self.value(&|input| of(input).0), self.value(&|input| of(input).1));
        let are_fixed = |inputs: &[Formula]| inputs.iter().all(|&input| of(input).0 == of(input).1);
        let between = |input: Formula, first: i64, items: usize| {
            position(of(input).0, first, items)..=position(of(input).1, first, items)
        };
        let join = |a: Bounds, b: Bounds| (a.0.min(b.0), a.1.max(b.1));
        match self {
            Self::Constant(_) | Self::Value(_) | Self::Rank(..) | Self::All(_) | Self::Extreme { .. } => ends(),
            Self::First(_) => {
                let (latest, earliest) = ends();
                (earliest, latest)
            }
            Self::Table(input, first, entries) => {
                let entries = &entries[between(*input, *first, entries.len())];
                entries.iter().fold((i64::MAX, i64::MIN), |bounds, &entry| join(bounds, (entry, entry)))
            }
            Self::Element(index, items) => {
                let items = &items[between(*index, 0, items.len())];
                items.iter().fold((i64::MAX, i64::MIN), |bounds, &item| join(bounds, of(item)))
            }
            Self::In(input, set) => {
                let ((min, max), runs) = (of(*input), set.runs());
                let run = runs.get(runs.partition_point(|run| run.1 < min)).filter(|run| run.0 <= max);
                (run.is_some_and(|run| run.0 <= min && max <= run.1).into(), run.is_some().into())
            }
            Self::Sum(..) | Self::Arithmetic(..) | Self::Holds(..) | Self::Spread(..) if are_fixed(&self.inputs()) => {
                ends()
            }
            Self::Sum(terms, constant) => {
                hull(terms.iter().fold([i128::from(*constant); 2], |sum, &(weight, term)| {
                    let [a, b] = [of(term).0, of(term).1].map(|end| i128::from(weight) * i128::from(end));
                    [sum[0].saturating_add(a.min(b)), sum[1].saturating_add(a.max(b))]
                }))
            }
            Self::Arithmetic(operation, a, b) => operation.bounds(of(*a), of(*b)),
            Self::Holds(..) => (0, 1),
            Self::Spread(..) => UNBOUNDED,
        }
    }
}
