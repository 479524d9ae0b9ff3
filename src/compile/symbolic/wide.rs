//! Sums and products that may not fit a machine word, such as long alphametics and sums of 64-bit unknowns.

use super::Symbolic;
use super::compare::passing;
use super::form::Form;
use crate::compile::narrow::signed_divisors;
use crate::compile::term::{Id, Node, Sort};
use crate::int_set::IntSet;
use crate::value::{Comparison, Operator, Value};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A wide sum is added up in columns of this size, with a carry from each to the next.
const COLUMN: i64 = 1000;
/// A sum with a larger weight is left to the evaluator.
const WIDEST_WEIGHT_BITS: u64 = 1024;
const MOST_FACTORS: usize = 64;

#[derive(Clone, Default)]
pub struct Wide {
    pub weights: BTreeMap<Id, BigInt>,
    pub constant: BigInt,
}

impl Wide {
    /// A rough figure, with the nodes of the map half full.
    pub fn bytes(&self) -> usize {
        self.weights.values().map(|weight| 2 * size_of::<(Id, BigInt)>() + weight.bits() as usize / 8).sum()
    }

    fn add(&mut self, scale: &BigInt, other: &Self) {
        self.constant += scale * &other.constant;
        for (&id, weight) in &other.weights {
            *self.weights.entry(id).or_default() += scale * weight;
        }
        self.weights.retain(|_, weight| !weight.is_zero());
    }
}

impl Symbolic<'_> {
    fn wide(&self, value: &Value) -> Option<Wide> {
        match (value, self.form(value), self.symbol(value)) {
            (Value::Bool(_) | Value::Int(_) | Value::Big(_), ..) => {
                Some(Wide { constant: value.integer().ok()?.into_owned(), ..Wide::default() })
            }
            (_, Some(Form::Wide(wide)), _) => Some(Wide::clone(&wide)),
            (_, _, Some(id)) => match (&self.terms[id].node, self.terms[id].sort) {
                (_, Sort::Palette(_)) => None,
                (Node::Sum(terms, constant), _) => Some(Wide {
                    weights: terms.iter().map(|term| (term.1, term.0.into())).collect(),
                    constant: (*constant).into(),
                }),
                _ => Some(Wide { weights: [(id, 1.into())].into(), constant: BigInt::ZERO }),
            },
            _ => None,
        }
    }

    fn factors(&self, value: &Value) -> Option<Vec<Id>> {
        match self.form(value) {
            Some(Form::Factors(factors)) => Some(factors.to_vec()),
            _ => self.integer_symbol(value).map(|id| vec![id]),
        }
    }

    /// Each factor divides the product. That may narrow the unknowns enough for the product to be tabulated next time.
    fn factors_divide(&mut self, factors: &Value, product: &Value) -> Option<Id> {
        let (Some(Form::Factors(ids)), false) = (self.form(factors), self.fits_a_table(std::slice::from_ref(factors)))
        else {
            return None;
        };
        let divisors = signed_divisors(self.puzzle, product.as_i64()?)?;
        let parts = ids.iter().map(|&id| self.terms.within(id, &divisors)).collect();
        Some(self.partly(parts))
    }

    /// A truth that only the evaluator can settle, and that implies these.
    fn partly(&mut self, mut implied: Vec<Id>) -> Id {
        self.trace.opaque = true;
        implied.push(Id::OPAQUE);
        self.terms.all(implied)
    }

    /// A sum, a difference or a product of integers of any size.
    pub(super) fn wide_arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        if operator == Operator::Multiply && a.has_unknowns() && b.has_unknowns() {
            let factors = [self.factors(a)?, self.factors(b)?].concat();
            return (factors.len() <= MOST_FACTORS).then(|| self.formed(Form::Factors(factors.into())));
        }
        self.may_go_on()?;
        let (a, b, mut result) = (self.wide(a)?, self.wide(b)?, Wide::default());
        match operator {
            Operator::Add | Operator::Subtract => {
                result = a;
                result.add(&(if operator == Operator::Add { 1 } else { -1 }).into(), &b);
            }
            Operator::Multiply if a.weights.is_empty() => result.add(&a.constant, &b),
            Operator::Multiply if b.weights.is_empty() => result.add(&b.constant, &a),
            _ => return None,
        }
        let fits = result.weights.values().chain([&result.constant]).all(|weight| weight.bits() <= WIDEST_WEIGHT_BITS);
        fits.then(|| self.formed(Form::Wide(Arc::new(result))))
    }

    pub(super) fn wide_comparison(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Option<Id> {
        if comparison == Comparison::Equal
            && let Some(truth) = self.factors_divide(a, b).or_else(|| self.factors_divide(b, a))
        {
            return Some(truth);
        }
        let (mut difference, b) = (self.wide(a)?, self.wide(b)?);
        difference.add(&(-1).into(), &b);
        let signs = passing(comparison, 0)?.intersection(&IntSet::range(-1, 1));
        let Some((top, columns_are_zero)) = self.in_columns(&difference) else {
            // The bounds may narrow the unknowns enough for the sum to fit next time.
            let bounds = self.bounds_from(&difference, &signs);
            return Some(self.partly(bounds));
        };
        let (negative, top_is_zero) = (self.terms.within(top, &IntSet::range(i64::MIN, -1)), self.terms.is(top, 0));
        let zero = self.terms.and(top_is_zero, columns_are_zero);
        let not_positive = self.terms.any(vec![negative, zero]);
        let of_sign = |sign: i64| [negative, zero, not_positive][(sign + 1) as usize];
        let (sign, denied) = if let Some(sign) = signs.only() {
            (sign, sign == 1)
        } else {
            (-signs.min() - signs.max(), signs.max() == 1)
        };
        Some(if denied { self.terms.not(of_sign(sign)) } else { of_sign(sign) })
    }

    /// The highest column of a sum, which has its sign unless it is 0, and whether all the lower columns are 0.
    fn in_columns(&mut self, sum: &Wide) -> Option<(Id, Id)> {
        let (mut rest, base) = (sum.clone(), self.terms.integer(COLUMN));
        let (mut carry, mut zeros) = (self.terms.integer(0), vec![]);
        loop {
            self.may_go_on()?;
            let take = |number: &mut BigInt| {
                let (higher, digit) = number.div_rem(&COLUMN.into());
                *number = higher;
                digit.to_i64().unwrap_or(0)
            };
            let terms: Vec<(i64, Id)> =
                rest.weights.iter_mut().map(|(&id, weight)| (take(weight), id)).chain([(1, carry)]).collect();
            let column = self.terms.sum(terms, take(&mut rest.constant))?;
            if rest.constant.is_zero() && rest.weights.values().all(Zero::is_zero) {
                return Some((column, self.terms.all(zeros)));
            }
            zeros.push(self.divides(base, column)?);
            carry = self.terms.quotient(column, base)?;
        }
    }

    /// The bounds on each term that follow from the sum having one of the signs.
    fn bounds_from(&mut self, sum: &Wide, signs: &IntSet) -> Vec<Id> {
        let mut bounds = vec![];
        for side in [1, -1].into_iter().filter(|side| !signs.contains(*side)) {
            // `side * sum` is at most 0.
            let least = |this: &Self, id: Id, weight: &BigInt| {
                (weight * side * this.terms[id].range.min()).min(weight * side * this.terms[id].range.max())
            };
            let total: BigInt =
                sum.weights.iter().map(|(&id, weight)| least(self, id, weight)).sum::<BigInt>() + &sum.constant * side;
            for (&id, weight) in &sum.weights {
                let (room, weight) = (least(self, id, weight) - &total, weight * side);
                let reach = room.div_floor(&weight.abs()) * weight.signum();
                let end = reach.to_i64().unwrap_or(if reach.is_negative() { i64::MIN } else { i64::MAX });
                bounds.push(self.terms.within(
                    id,
                    &if weight.is_positive() { IntSet::range(i64::MIN, end) } else { IntSet::range(end, i64::MAX) },
                ));
            }
        }
        bounds
    }
}
