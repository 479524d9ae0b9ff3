//! The digits of a sum of other numbers' digits, such as a number plus its reverse, by long addition. Each column is a
//! short equation with carries, where one equation for the whole would say little until nearly every digit was known.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node};
use crate::int_set::IntSet;
use crate::model::{Relation, Shape};

/// The most values of a term that goes into the columns as it is.
const WIDEST_PART: u64 = 16;
/// Some weight must reach this column. Small random specs are to have some.
const LEAST_REACH: u32 = if cfg!(test) { 1 } else { 3 };
/// The most digits in a weight that is not shared among columns.
const LONGEST_WHOLE: u32 = 3;

/// Small terms with their weights, and a constant.
type Addends = (Vec<(i64, Id)>, i64);

impl Lowering {
    /// Defines the digits of a term, lowest first, and says whether it could.
    pub(super) fn define_by_columns(&mut self, of: Id, base: i64, digits: &[Id]) -> Lowered<bool> {
        let Some((mut addends, mut constant)) = self.in_small_terms(of, base) else { return Ok(false) };
        let (mut digits, mut carry) = (digits.iter(), None);
        loop {
            let mut column: Vec<(i64, Id)> =
                addends.iter().map(|addend| (in_column(addend.0, base), addend.1)).collect();
            column.retain(|addend| addend.0 != 0);
            column.extend(digits.next().map(|&digit| (-1, digit)));
            let mut sum = self.linear(&column, Relation::Equal, -(constant % base))?;
            sum.terms.extend(carry.map(|carry| (1, carry)));
            sum.terms.sort_unstable_by_key(|term| term.1);
            constant /= base;
            addends.retain_mut(|addend| {
                addend.0 = (addend.0 - in_column(addend.0, base)) / base;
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

    /// A sum, with each wide term as its digits. Those must be in use already.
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
        let is_long = addends
            .iter()
            .any(|addend| addend.0.checked_abs().and_then(|it| it.checked_ilog(base)) >= Some(LEAST_REACH));
        (is_long && base <= WIDEST_PART as i64).then_some((addends, constant))
    }
}

/// The part of a weight that goes into its lowest column. A short one goes in whole, as in multiplying by it: a larger
/// carry is less to remember than the digits that it came from.
fn in_column(weight: i64, base: i64) -> i64 {
    if weight % base != 0 && weight.abs() < base.pow(LONGEST_WHOLE) { weight } else { weight % base }
}
