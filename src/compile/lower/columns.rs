//! The digits of a number plus its own digits in other places, such as its reverse, by long addition. Each column is a
//! short equation with carries, where one equation for the whole would say little until nearly every digit was known.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node};
use crate::int_set::IntSet;
use crate::model::{Relation, Shape};

/// The most values of a term that goes into the columns as it is.
const WIDEST_PART: u64 = 16;
/// A digit that is added twice must reach this column. Small random specs are to have some.
const LEAST_REACH: u32 = if cfg!(test) { 1 } else { 3 };

/// Small terms with their weights, and a constant.
type Addends = (Vec<(i64, Id)>, i64);

impl Lowering {
    /// Defines the digits of a term, lowest first, and says whether it could.
    pub(super) fn define_by_columns(&mut self, of: Id, base: i64, digits: &[Id]) -> Lowered<bool> {
        let Some((mut addends, mut constant)) = self.in_small_terms(of, base) else { return Ok(false) };
        let (mut digits, mut carry) = (digits.iter(), None);
        loop {
            let mut column: Vec<(i64, Id)> = addends.iter().map(|addend| (addend.0 % base, addend.1)).collect();
            column.retain(|addend| addend.0 != 0);
            column.extend(digits.next().map(|&digit| (-1, digit)));
            let mut sum = self.linear(&column, Relation::Equal, -(constant % base))?;
            sum.terms.extend(carry.map(|carry| (1, carry)));
            sum.terms.sort_unstable_by_key(|term| term.1);
            constant /= base;
            addends.retain_mut(|addend| {
                addend.0 /= base;
                addend.0 != 0
            });
            if addends.is_empty() && constant == 0 && digits.len() == 0 {
                self.define(Shape::Linear(sum));
                return Ok(true);
            }
            let terms = sum.terms.iter().map(|&(weight, var)| {
                [self.model.domain(var).min(), self.model.domain(var).max()].map(|end| weight * end)
            });
            let ends = terms.chain(sum.lits.iter().map(|term| [0, term.0]));
            let [least, most] = ends.fold([-sum.total; 2], |[low, high], [a, b]| [low + a.min(b), high + a.max(b)]);
            let lowest = -(-least).div_euclid(base);
            let next = self.helper(IntSet::range(lowest, most.div_euclid(base).max(lowest)));
            sum.terms.push((-base, next));
            self.define(Shape::Linear(sum));
            carry = Some(next);
        }
    }

    /// A sum, with each wide term as its digits, which must be in use already. `None` unless some digit is added twice:
    /// a plain multiple is best read from the top down, as one equation.
    fn in_small_terms(&mut self, sum: Id, base: i64) -> Option<Addends> {
        let Node::Sum(terms, constant) = self.terms[sum].node.clone() else { return None };
        let mut addends = vec![];
        for &(weight, id) in &terms {
            let range = self.terms[id].range.clone();
            if range.min() >= 0 && range.max() < WIDEST_PART as i64 {
                addends.push((weight, id));
                continue;
            }
            self.terms.last_digit(id, base).filter(|_| range.min() >= 0)?;
            for place in 0..=range.max().ilog(base) {
                addends.push((weight.checked_mul(base.pow(place))?, self.terms.digit(id, base, place)?));
            }
        }
        let is_far = |&(weight, id): &(i64, Id)| {
            weight.unsigned_abs() >= base.unsigned_abs().saturating_pow(LEAST_REACH)
                && addends.iter().filter(|other| other.1 == id).count() > 1
        };
        (base <= WIDEST_PART as i64 && addends.iter().any(is_far)).then_some((addends, constant))
    }
}
