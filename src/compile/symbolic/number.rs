//! Arithmetic on symbols. Each operation gives `None` where it has no shape, and is then tabulated.

use super::Symbolic;
use super::form::Form;
use crate::compile::term::{Id, Node, Sort};
use crate::eval::with_items;
use crate::value::{self, Operator, Value};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// A power with a larger exponent is not written out as products.
const LARGEST_EXPONENT: i64 = 62;
/// A power of a term with at most this many values is tabulated, which prunes more than products do.
const TABULATED_BASES: u64 = 4096;

fn small_ratio(value: &Value) -> Option<(i64, i64)> {
    match value {
        Value::Fraction(fraction) => Some((fraction.numer().to_i64()?, fraction.denom().to_i64()?)),
        _ => Some((value.as_i64()?, 1)),
    }
}

impl Symbolic<'_> {
    /// The term for a value that is always an integer or a truth.
    pub(super) fn integer(&mut self, value: &Value) -> Option<Id> {
        let (numerator, denominator) = self.ratio(value)?;
        (self.terms.fixed(denominator) == Some(1)).then_some(numerator)
    }

    /// The numerator and positive denominator of a value that is always an exact number. They may share a factor.
    pub(super) fn ratio(&mut self, value: &Value) -> Option<(Id, Id)> {
        self.may_go_on()?;
        let (numerator, denominator) = match (self.form(value), self.symbol(value)) {
            (Some(Form::Ratio(numerator, denominator)), _) => (numerator, denominator),
            (_, Some(id)) if matches!(self.terms[id].sort, Sort::Palette(_)) => {
                let ratios: Vec<(i64, i64)> =
                    self.terms.values(id).map(|value| small_ratio(&value)).collect::<Option<_>>()?;
                let common = ratios
                    .iter()
                    .try_fold(1, |common: i64, ratio| (common / common.gcd(&ratio.1)).checked_mul(ratio.1))?;
                let scaled: Vec<i64> =
                    ratios.iter().map(|ratio| ratio.0.checked_mul(common / ratio.1)).collect::<Option<_>>()?;
                let mut scaled = scaled.into_iter();
                (self.terms.mapped(id, Sort::Integer, |_| scaled.next().unwrap_or(0)), self.terms.integer(common))
            }
            (_, Some(id)) if self.terms[id].sort == Sort::Truth => (self.terms.as_integer(id)?, self.terms.integer(1)),
            (_, Some(id)) => (id, self.terms.integer(1)),
            _ => small_ratio(value)
                .map(|(numerator, denominator)| (self.terms.integer(numerator), self.terms.integer(denominator)))?,
        };
        (self.terms.is_narrow(numerator) && self.terms.is_narrow(denominator)).then_some((numerator, denominator))
    }

    /// An exact number where an integer is needed, so that a fraction is undefined.
    pub(super) fn needed_integer(&mut self, value: &Value) -> Option<Id> {
        let (numerator, denominator) = self.ratio(value)?;
        let (whole, exact) = (self.terms.quotient(numerator, denominator)?, self.divides(denominator, numerator)?);
        self.need(exact);
        Some(whole)
    }

    /// The divisor must never be 0.
    pub(super) fn divides(&mut self, divisor: Id, dividend: Id) -> Option<Id> {
        if self.terms.fixed(divisor) == Some(1) {
            return Some(Id::TRUE);
        }
        let remainder = self.terms.remainder(dividend, divisor)?;
        Some(self.terms.is(remainder, 0))
    }

    /// A term whose codes ascend as the number does, and what its values are divided by to give the number.
    pub(super) fn rank(&mut self, value: &Value) -> Option<(Id, i64)> {
        if let Some(id) = self.palette_symbol(value) {
            return self.terms.values(id).all(|value| value.is_number()).then_some((id, 1));
        }
        let (numerator, denominator) = self.ratio(value)?;
        self.terms.fixed(denominator).map(|denominator| (numerator, denominator))
    }

    /// The value of a ratio whose denominator is always positive.
    pub(super) fn quotient(&mut self, numerator: Id, denominator: Id) -> Option<Value> {
        let Some(divisor) = self.terms.fixed(denominator) else {
            return Some(self.formed(Form::Ratio(numerator, denominator)));
        };
        if let Some(dividend) = self.terms.fixed(numerator) {
            self.touches += 1;
            return Value::quotient(dividend.into(), divisor.into()).ok();
        }
        if divisor == 1 {
            return Some(self.value(numerator));
        }
        let (terms, constant) = match &self.terms[numerator].node {
            Node::Sum(terms, constant) => (terms.to_vec(), *constant),
            _ => (vec![(1, numerator)], 0),
        };
        let factor = terms.iter().fold(divisor.gcd(&constant), |factor, term| factor.gcd(&term.0));
        let numerator = if factor == 1 {
            numerator
        } else {
            self.terms.sum(terms.iter().map(|term| (term.0 / factor, term.1)), constant / factor)?
        };
        if factor == divisor {
            return Some(self.value(numerator));
        }
        let denominator = self.terms.integer(divisor / factor);
        Some(self.formed(Form::Ratio(numerator, denominator)))
    }

    /// The numerators of two numbers over one positive denominator, and that denominator.
    pub(super) fn over_one_denominator(&mut self, a: &Value, b: &Value) -> Option<[Id; 3]> {
        let ((a, a_under), (b, b_under)) = (self.ratio(a)?, self.ratio(b)?);
        if a_under == b_under {
            return Some([a, b, a_under]);
        }
        let (a_scale, b_scale) = match (self.terms.fixed(a_under), self.terms.fixed(b_under)) {
            (Some(x), Some(y)) => (self.terms.integer(y / x.gcd(&y)), self.terms.integer(x / x.gcd(&y))),
            _ => (b_under, a_under),
        };
        Some([self.terms.product(a, a_scale)?, self.terms.product(b, b_scale)?, self.terms.product(a_under, a_scale)?])
    }

    /// Any operator but `++`, on settled operands of any size.
    pub(super) fn any_arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        self.arithmetic(operator, a, b).or_else(|| self.wide_arithmetic(operator, a, b))
    }

    /// Any operator but `++`, on settled operands that fit machine words.
    pub(super) fn arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        if !a.has_unknowns() && !b.has_unknowns() {
            return value::operate(operator, a, b).ok();
        }
        if matches!((a, b), (Value::Tuple(_), _) | (_, Value::Tuple(_))) {
            return self.pointwise(operator, a, b);
        }
        match operator {
            Operator::Add | Operator::Subtract => {
                let [a, b, under] = self.over_one_denominator(a, b)?;
                let total = self.terms.sum([(1, a), (if operator == Operator::Add { 1 } else { -1 }, b)], 0)?;
                self.quotient(total, under)
            }
            Operator::Multiply => {
                let (a, b) = (self.ratio(a)?, self.ratio(b)?);
                let (numerator, denominator) = (self.terms.product(a.0, b.0)?, self.terms.product(a.1, b.1)?);
                self.quotient(numerator, denominator)
            }
            Operator::Divide | Operator::FloorDivide | Operator::Remainder => self.division(operator, a, b),
            Operator::Power => self.power(a, b.as_i64()?),
            Operator::Join => None,
        }
    }

    fn division(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        let [dividend, divisor, under] = self.over_one_denominator(a, b)?;
        let (is_zero, divisor) = (self.terms.is(divisor, 0), self.terms.nonzero(divisor)?);
        let result = match operator {
            Operator::FloorDivide => self.terms.quotient(dividend, divisor).map(|quotient| self.value(quotient))?,
            Operator::Remainder => {
                self.terms.remainder(dividend, divisor).and_then(|remainder| self.quotient(remainder, under))?
            }
            _ => {
                let (positive, opposite) = (self.terms.at_least(divisor, 0), self.terms.sum([(-1, dividend)], 0)?);
                let (numerator, size) = (self.terms.choose(positive, dividend, opposite), self.terms.abs(divisor)?);
                let size = self.terms.nonzero(size)?;
                self.quotient(numerator, size)?
            }
        };
        let defined = self.terms.not(is_zero);
        self.need(defined);
        Some(result)
    }

    fn power(&mut self, base: &Value, exponent: i64) -> Option<Value> {
        if !(1..=LARGEST_EXPONENT).contains(&exponent) {
            return None;
        }
        let (numerator, denominator) = self.ratio(base)?;
        let (numerator, denominator) =
            (self.raised(numerator, exponent as u32)?, self.raised(denominator, exponent as u32)?);
        self.quotient(numerator, denominator)
    }

    fn raised(&mut self, base: Id, exponent: u32) -> Option<Id> {
        if exponent == 1 {
            return Some(base);
        }
        let half = self.raised(base, exponent / 2)?;
        let square = self.terms.product(half, half)?;
        let power = if exponent % 2 == 1 { self.terms.product(square, base)? } else { square };
        let small = self.terms[base].range.len() <= TABULATED_BASES;
        Some(if small { self.terms.mapped(base, Sort::Integer, |value| value.pow(exponent)) } else { power })
    }

    fn pointwise(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        let pairs: Vec<(Value, Value)> = match (operator, a, b) {
            (Operator::Add | Operator::Subtract, Value::Tuple(_), Value::Tuple(_)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).collect()
            }
            (Operator::Multiply, Value::Tuple(_), _) => a.iter().map(|part| (part, b.clone())).collect(),
            _ => return None,
        };
        let mut part = |(x, y): &(Value, Value)| {
            self.ratio(x).and(self.ratio(y))?;
            self.arithmetic(operator, x, y)
        };
        Some(with_items(a, pairs.iter().map(&mut part).collect::<Option<_>>()?))
    }
}
