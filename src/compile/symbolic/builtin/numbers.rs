//! Shapes of the built-ins on numbers and digits.

use super::super::form::{Class, Form, Guarded};
use super::{Call, Symbolic};
use crate::compile::term::{Id, Sort};
use crate::eval::Evaluator;
use crate::int_set::IntSet;
use crate::library;
use crate::value::{Operator, Value};
use num_integer::Roots;

/// The most squares, cubes or triangular numbers to list, and the range in which primes are listed.
const MOST_FIGURATES: i64 = 1 << 21;
const LARGEST_SIEVE: i64 = 30_000_000;
const WIDEST_NUMBER: i64 = 64;

pub fn shape(symbolic: &mut Symbolic, name: &str, call: &Call) -> Option<Value> {
    let x = call.given(0)?;
    let id = match name {
        "abs" => {
            let (numerator, denominator) = symbolic.ratio(x)?;
            let size = symbolic.terms.abs(numerator)?;
            return symbolic.quotient(size, denominator);
        }
        "sign" => {
            let numerator = symbolic.ratio(x)?.0;
            let steps = [0, 1].map(|min| (1, symbolic.terms.at_least(numerator, min)));
            symbolic.terms.sum(steps, -1)?
        }
        "floor" | "ceil" => {
            let ((numerator, denominator), sign) = (symbolic.ratio(x)?, if name == "floor" { 1 } else { -1 });
            let numerator = symbolic.terms.sum([(sign, numerator)], 0)?;
            let quotient = symbolic.terms.quotient(numerator, denominator)?;
            symbolic.terms.sum([(sign, quotient)], 0)?
        }
        "sqrt" => return symbolic.root(x),
        "is_integer" if matches!(symbolic.form(x), Some(Form::Root(..))) => {
            let Form::Root(numerator, denominator) = symbolic.form(x)? else { return None };
            let denominator = symbolic.terms.integer(denominator);
            let whole = symbolic.terms.quotient(numerator, denominator)?;
            let squares = symbolic.family("is_square", &symbolic.terms[whole].range, call)?;
            let parts = vec![symbolic.divides(denominator, numerator)?, symbolic.terms.within(whole, &squares)];
            symbolic.terms.all(parts)
        }
        "is_integer" if symbolic.palette_symbol(x).is_none() => match symbolic.symbol(x) {
            Some(id) => (symbolic.terms[id].sort == Sort::Integer).into(),
            None => symbolic.ratio(x).and_then(|(numerator, denominator)| symbolic.divides(denominator, numerator))?,
        },
        "divides" => {
            let (divisor, dividend) = (symbolic.needed_integer(x)?, symbolic.needed_integer(call.given(1)?)?);
            let (is_zero, safe) = (symbolic.terms.is(divisor, 0), symbolic.terms.nonzero(divisor)?);
            let (nothing, exact) = (symbolic.terms.is(dividend, 0), symbolic.divides(safe, dividend)?);
            symbolic.terms.choose(is_zero, nothing, exact)
        }
        "is_even" | "is_odd" => {
            let (n, two) = (symbolic.needed_integer(x)?, symbolic.terms.integer(2));
            let parity = symbolic.terms.remainder(n, two)?;
            symbolic.terms.is(parity, (name == "is_odd").into())
        }
        "is_square" | "is_cube" | "is_triangular" | "is_prime" => {
            let n = symbolic.needed_integer(x)?;
            let members = symbolic.family(name, &symbolic.terms[n].range, call)?;
            symbolic.terms.effort.take_time(members.runs().len());
            symbolic.terms.within(n, &members)
        }
        "digits" => return symbolic.digits(x, call.constant(1, 10, 2)?, call.constant(2, 1, 0)?),
        "number" => return symbolic.number(x, call.constant(1, 10, 2)?),
        _ => return None,
    };
    Some(id.into())
}

impl Symbolic<'_> {
    /// The integers that pass a test, over at least the range: listed by their rule, and not by trying each.
    fn family(&self, test: &str, range: &IntSet, call: &Call) -> Option<IntSet> {
        let (min, max) = (range.min(), range.max());
        let (roots, member): (_, fn(i64) -> Option<i64>) = match test {
            "is_square" => (min.max(0).sqrt()..=max.max(0).sqrt(), |n| n.checked_mul(n)),
            "is_cube" => (min.cbrt()..=max.cbrt(), |n| n.checked_pow(3)),
            "is_triangular" => {
                ((2 * min.max(0)).sqrt().max(1) - 1..=(2 * max.max(0)).sqrt(), |n| Some(n.checked_mul(n + 1)? / 2))
            }
            _ => {
                let worth_sieving = max <= LARGEST_SIEVE && max as u64 / 64 <= range.len();
                let arguments = &mut [Some(Value::Int(worth_sieving.then_some(max.max(0))?))];
                let primes =
                    Evaluator::new(self.puzzle, &[]).run(library::find("primes")?, arguments, call.span).ok()?;
                return Some(primes.iter().filter_map(|prime| prime.as_i64()).collect());
            }
        };
        (roots.end() - roots.start() <= MOST_FIGURATES).then(|| roots.filter_map(member).collect())
    }

    pub(in super::super) fn digits(&mut self, numbers: &Value, base: i64, width: i64) -> Option<Value> {
        let numbers = if self.class(numbers) == Class::Sequence {
            self.items(numbers)?
        } else {
            vec![(Id::TRUE, numbers.clone())]
        };
        let mut digits: Vec<Guarded> = vec![];
        for (guard, number) in (width <= WIDEST_NUMBER).then_some(numbers)? {
            let mark = self.needs.len();
            let (n, zero) = (self.needed_integer(&number)?, self.terms.integer(0));
            let natural = self.terms.at_least(n, 0);
            self.need(natural);
            let defined = self.take_needs(mark);
            let need = self.terms.implies(guard, defined);
            self.need(need);
            let n = if self.terms[n].range.min() >= 0 { n } else { self.terms.extreme(true, vec![n, zero]) };
            for place in (0..(self.terms[n].range.max().max(1).ilog(base) + 1).max(width as u32)).rev() {
                let padded = place == 0 || i64::from(place) < width;
                let shown = if padded { Id::TRUE } else { self.terms.at_least(n, base.pow(place)) };
                digits.push((self.terms.and(guard, shown), self.terms.digit(n, base, place)?.into()));
            }
        }
        self.touches += 1;
        Some(self.list(digits))
    }

    fn number(&mut self, digits: &Value, base: i64) -> Option<Value> {
        let mut number = Value::Int(0);
        for (guard, digit) in self.items(digits)? {
            let digit = self.integer(&digit)?;
            let fits = self.terms.within(digit, &IntSet::range(0, base - 1));
            let need = self.terms.implies(guard, fits);
            self.need(need);
            let shifted = self.any_arithmetic(Operator::Multiply, &number, &base.into())?;
            let longer = self.any_arithmetic(Operator::Add, &shifted, &digit.into())?;
            number = self.or_else(guard, longer, number)?;
        }
        Some(number)
    }
}
