//! Making terms that are integers. Each maker gives `None` where a value might not fit a model.

use super::{Id, Node, Sort, Terms};
use crate::int_set::IntSet;
use crate::model::MAGNITUDE;
use num_integer::Integer;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Leaves room to move a sum's constant to the other side of a comparison.
const LARGEST: i128 = MAGNITUDE as i128 / 2;

/// A sum that is not yet a term.
pub(super) struct Flat {
    /// Ascending, with no sum, no constant and no weight of 0.
    pub terms: Weighted,
    pub constant: i64,
    pub range: IntSet,
}

pub(super) type Weighted = SmallVec<[(i64, Id); 4]>;

impl Terms {
    pub(super) fn bounds(&self, id: Id) -> (i128, i128) {
        (self[id].range.min().into(), self[id].range.max().into())
    }

    pub(super) fn make_integer(&mut self, node: Node, values: &[i128]) -> Option<Id> {
        let (min, max) = (*values.iter().min()?, *values.iter().max()?);
        (-LARGEST <= min && max <= LARGEST)
            .then(|| self.make(node, Sort::Integer, IntSet::range(min as i64, max as i64)))
    }

    /// The weighted sum of the terms' codes, and a constant.
    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Id)>, constant: i64) -> Option<Id> {
        let Flat { terms, constant, mut range } = self.flatten(terms, constant)?;
        if let [(1, only)] = terms[..] {
            if constant == 0 && self[only].sort == Sort::Integer {
                return Some(only);
            }
            if let runs @ [_, _, ..] = self[only].range.runs() {
                range = IntSet::from_runs(runs.iter().map(|run| (run.0 + constant, run.1 + constant)).collect());
            }
        }
        Some(self.make(Node::Sum(terms[..].into(), constant), Sort::Integer, range))
    }

    pub(super) fn flatten(&mut self, terms: impl IntoIterator<Item = (i64, Id)>, mut constant: i64) -> Option<Flat> {
        let mut flat = Weighted::new();
        for (weight, id) in terms {
            match (&self[id].node, self.fixed(id)) {
                _ if self[id].opaque => return None,
                (_, Some(value)) => constant = constant.checked_add(weight.checked_mul(value)?)?,
                (Node::Sum(inner, offset), _) => {
                    constant = constant.checked_add(weight.checked_mul(*offset)?)?;
                    for &(inner_weight, id) in inner {
                        flat.push((weight.checked_mul(inner_weight)?, id));
                    }
                }
                _ => flat.push((weight, id)),
            }
        }
        self.gather_regions(&mut flat);
        constant = constant.checked_add(self.gather_thresholds(&mut flat)?)?;
        flat.sort_unstable_by_key(|term| term.1);
        let (mut terms, mut ends, mut reach) = (Weighted::new(), [i128::from(constant); 2], i128::from(constant).abs());
        for group in flat.chunk_by(|a, b| a.1 == b.1) {
            let weight = group.iter().try_fold(0, |total: i64, term| total.checked_add(term.0))?;
            let (min, max) = self.bounds(group[0].1);
            let (a, b) = (i128::from(weight) * min, i128::from(weight) * max);
            reach += a.abs().max(b.abs()).max(i128::from(weight).abs());
            if reach > LARGEST {
                return None;
            }
            ends = [ends[0] + a.min(b), ends[1] + a.max(b)];
            if weight != 0 {
                terms.push((weight, group[0].1));
            }
        }
        (reach <= LARGEST).then(|| Flat { terms, constant, range: IntSet::range(ends[0] as i64, ends[1] as i64) })
    }

    pub fn count(&mut self, truths: impl IntoIterator<Item = Id>) -> Option<Id> {
        self.sum(truths.into_iter().map(|truth| (1, truth)), 0)
    }

    /// The term's code, as an integer.
    pub fn as_integer(&mut self, id: Id) -> Option<Id> {
        self.sum([(1, id)], 0)
    }

    pub fn abs(&mut self, id: Id) -> Option<Id> {
        let (min, max) = self.bounds(id);
        if min >= 0 || max <= 0 {
            return self.sum([(if min >= 0 { 1 } else { -1 }, id)], 0);
        }
        self.make_integer(Node::Abs(id), &[0, -min, max])
    }

    pub fn product(&mut self, a: Id, b: Id) -> Option<Id> {
        for (one, other) in [(a, b), (b, a)] {
            if let Some(weight) = self.fixed(one) {
                return self.sum([(weight, other)], 0);
            }
        }
        for (one, other) in [(a, b), (b, a)] {
            match self[one].node {
                Node::Sum(ref terms, 0) if terms.len() == 1 => {
                    let (weight, inner) = terms[0];
                    let product = self.product(inner, other)?;
                    return self.sum([(weight, product)], 0);
                }
                _ if self[one].sort == Sort::Truth && self[other].sort == Sort::Truth => {
                    let both = self.and(a, b);
                    return self.as_integer(both);
                }
                _ if self[one].sort == Sort::Truth => {
                    let (zero, other) = (self.integer(0), self.as_integer(other)?);
                    return Some(self.choose(one, other, zero));
                }
                _ => {}
            }
        }
        let ((a_min, a_max), (b_min, b_max)) = (self.bounds(a), self.bounds(b));
        let across = if a == b { (a_min * a_max).max(0) } else { a_min * b_max };
        let back = if a == b { across } else { a_max * b_min };
        self.make_integer(Node::Product(a.min(b), a.max(b)), &[a_min * b_min, across, back, a_max * b_max])
    }

    /// The term, but 1 where it would be 0.
    pub fn nonzero(&mut self, id: Id) -> Option<Id> {
        let id = self.as_integer(id)?;
        let (is_zero, one) = (self.is(id, 0), self.integer(1));
        let safe = self.choose(is_zero, one, id);
        self.narrow(safe, &IntSet::single(0).complement());
        Some(safe)
    }

    /// Rounds down. The divisor must never be 0.
    pub fn quotient(&mut self, a: Id, b: Id) -> Option<Id> {
        if self.fixed(b) == Some(1) {
            return self.as_integer(a);
        }
        let ((min, max), divisors) = (self.bounds(a), &self[b].range);
        let ends = divisors.runs().iter().flat_map(|run| [i128::from(run.0), i128::from(run.1)]);
        let values: Vec<i128> =
            ends.flat_map(|end| [Integer::div_floor(&min, &end), Integer::div_floor(&max, &end)]).collect();
        let quotient = self.make_integer(Node::Quotient(a, b), &values)?;
        // The model states `quotient * b + remainder == a`.
        let product = self.product(quotient, b)?;
        self.sum([(4, product), (-4, a)], 0).map(|_| quotient)
    }

    /// The digit worth `base` to the power of `place`, of a term that is never negative.
    pub fn digit(&mut self, of: Id, base: i64, place: u32) -> Option<Id> {
        let (min, max) = self.bounds(of);
        let worth = i128::from(base).checked_pow(place).unwrap_or(i128::MAX);
        if max < worth || place == 0 && max < base.into() {
            return if max < worth { Some(self.integer(0)) } else { self.as_integer(of) };
        }
        let values = if max / worth < base.into() { [min / worth, max / worth] } else { [0, i128::from(base) - 1] };
        self.sum([(4, of)], 0)?;
        self.make_integer(Node::Digit { of, base, place }, &values)
    }

    /// The largest or smallest code of some terms of one sort. There must be at least one.
    pub fn extreme(&mut self, largest: bool, mut items: Vec<Id>) -> Id {
        let sort = self[items[0]].sort;
        if sort == Sort::Truth {
            return if largest { self.any(items) } else { self.all(items) };
        }
        let best =
            |values: &mut dyn Iterator<Item = i64>| if largest { values.max() } else { values.min() }.unwrap_or(0);
        let min = best(&mut items.iter().map(|&item| self[item].range.min()));
        let max = best(&mut items.iter().map(|&item| self[item].range.max()));
        items.retain(|&item| self[item].range.min() <= max && min <= self[item].range.max());
        items.sort_unstable();
        items.dedup();
        if let [only] = items[..] {
            return only;
        }
        let range = self.joint_range(items.iter().copied()).intersection(&IntSet::range(min, max));
        self.make(Node::Extreme { largest, items: items.into() }, sort, range)
    }

    /// The same, of the items whose guards hold. It is arbitrary if none does. An item that recurs is taken once.
    pub fn extreme_of_present(&mut self, largest: bool, guards: &[Id], items: &[Id]) -> Id {
        let range = self.joint_range(items.iter().copied());
        let worst = self.constant(self[items[0]].sort, if largest { range.min() } else { range.max() });
        let mut guards_of = BTreeMap::<Id, Vec<Id>>::new();
        guards.iter().zip(items).for_each(|(&guard, &item)| guards_of.entry(item).or_default().push(guard));
        let or_worst = |(item, guards): (Id, Vec<Id>)| {
            let guard = if let [only] = guards[..] { only } else { self.any(guards) };
            self.choose(guard, item, worst)
        };
        let present = guards_of.into_iter().map(or_worst).collect();
        self.extreme(largest, present)
    }

    pub fn joint_range(&self, ids: impl IntoIterator<Item = Id>) -> IntSet {
        IntSet::from_runs(ids.into_iter().flat_map(|id| self[id].range.runs()).copied().collect())
    }
}
