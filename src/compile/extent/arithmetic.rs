//! The operators, on ratios of polynomials. Only what is exact and always defined is read.

use super::interval::Interval;
use super::narrowing::Fact;
use super::polynomial::{HIGHEST_DEGREE, Polynomial};
use super::ratio::Ratio;
use super::reader::Reader;
use crate::value::{self, Coding, Operator, Value};
use num_bigint::BigInt;

impl Reader<'_> {
    pub fn symbol(&mut self, number: impl Into<Ratio>) -> Value {
        let ratio: Ratio = number.into();
        self.charge(ratio.over.terms().len());
        self.symbols.push(ratio);
        Value::Unknown((self.puzzle.unknowns.len() + self.symbols.len() - 1) as u32)
    }

    /// Arithmetic on a real is rounded, so this is `None` for one.
    pub fn exact(&mut self, value: &Value) -> Option<Ratio> {
        if matches!(value, Value::Real(_)) { None } else { self.number(value) }
    }

    pub fn number(&mut self, value: &Value) -> Option<Ratio> {
        let &Value::Unknown(symbol) = value else {
            let (over, under) = value.rational().ok()?.into_owned().into_raw();
            return Some(Ratio { over: Polynomial::constant(over), under: Polynomial::constant(under) });
        };
        let Some(unknown) = self.puzzle.unknowns.get(symbol as usize) else {
            return self.symbols.get(symbol as usize - self.puzzle.unknowns.len()).cloned();
        };
        matches!(unknown.domain.coding, Coding::Integer | Coding::Truth).then_some(())?;
        let (codes, ranges) = (&unknown.domain.codes, &mut self.ranges);
        let atom = *self.atoms.entry(symbol).or_insert_with(|| {
            ranges.push(Interval::between(codes.min().into(), codes.max().into()));
            ranges.len() - 1
        });
        Some(Polynomial::atom(atom).into())
    }

    pub fn integer(&mut self, value: &Value) -> Option<Polynomial> {
        self.exact(value).filter(|it| it.under == Polynomial::constant(1)).map(|it| it.over)
    }

    pub fn natural(&mut self, value: &Value) -> Option<Polynomial> {
        self.integer(value).filter(|it| it.range(&self.ranges).is_natural())
    }

    pub fn positive(&mut self, value: &Value) -> Option<Polynomial> {
        self.integer(value).filter(|it| it.range(&self.ranges).is_positive())
    }

    pub fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        let only_moves = operator == Operator::Join && a.is_sequence() && b.is_sequence();
        if only_moves || !a.has_unknowns() && !b.has_unknowns() {
            return value::operate(operator, a, b).ok();
        }
        let (left, right) = (self.exact(a)?, self.exact(b)?);
        let result = match operator {
            Operator::Add => left.plus(&right)?,
            Operator::Subtract => left.minus(&right)?,
            Operator::Multiply => left.times(&right)?,
            Operator::Divide if right.over.range(&self.ranges).is_positive() => {
                left.times(&Ratio { over: right.under, under: right.over })?
            }
            Operator::FloorDivide => self.divided(a, b)?.0.into(),
            Operator::Remainder => self.divided(a, b)?.1.into(),
            Operator::Power if b.has_unknowns() => {
                let (base, exponent) = (a.as_i64().filter(|&base| base > 1)?, self.natural(b)?);
                self.power(base.into(), exponent).into()
            }
            Operator::Power => {
                let exponent = b.as_i64().filter(|exponent| (0..=HIGHEST_DEGREE as i64).contains(exponent))?;
                (0..exponent).try_fold(Ratio::from(Polynomial::constant(1)), |power, _| power.times(&left))?
            }
            Operator::Divide | Operator::Join => return None,
        };
        Some(self.symbol(result))
    }

    /// The quotient and the remainder, for a positive divisor.
    pub fn divided(&mut self, dividend: &Value, divisor: &Value) -> Option<(Polynomial, Polynomial)> {
        let (dividend, divisor) = (self.integer(dividend)?, self.positive(divisor)?);
        let is_natural = dividend.range(&self.ranges).is_natural();
        let quotient = self.new_atom(if is_natural { Interval::NATURALS } else { Interval::ALL });
        let remainder = self.new_atom(Interval::NATURALS);
        let total = quotient.times(&divisor)?.plus(&remainder);
        self.define(vec![
            Fact::Natural(divisor.minus(&remainder).plus_constant(-1)),
            Fact::Zero(total.minus(&dividend)),
        ]);
        Some((quotient, remainder))
    }

    /// The base is at least 2, and the exponent at least 0.
    pub fn power(&mut self, base: BigInt, exponent: Polynomial) -> Polynomial {
        let first = self.ranges.len();
        let (named, result) = (self.new_atom(Interval::NATURALS), self.new_atom(Interval::starting_at(1.into())));
        self.define(vec![Fact::Zero(exponent.minus(&named)), Fact::Power { base, exponent: first, result: first + 1 }]);
        result
    }

    pub fn count_up_to(&mut self, most: usize) -> Value {
        let count = self.new_atom(Interval::between(BigInt::ZERO, most.into()));
        self.symbol(count)
    }

    /// An integer that equals one of some others, under the facts that go with that one.
    pub fn one_of(&mut self, cases: Vec<(Vec<Fact>, Polynomial)>) -> Polynomial {
        let result = self.new_atom(Interval::ALL);
        let case = |(facts, value): (Vec<Fact>, Polynomial)| [facts, vec![Fact::Zero(value.minus(&result))]].concat();
        self.define(vec![Fact::Either(cases.into_iter().map(case).collect())]);
        result
    }
}
