//! Finds the comparisons that may be refused because rounding decides them. Those have no shape.

use super::Symbolic;
use crate::value::{Comparison, Kind, Value, differ_by_rounding, rounding_margin};

impl Symbolic<'_> {
    /// False only if `value::check_rounding` passes for all values of the operands.
    pub(super) fn may_turn_on_rounding(&self, comparison: Comparison, a: &Value, b: &Value) -> bool {
        match comparison {
            Comparison::Equal | Comparison::NotEqual => self.may_just_miss(a, b) || self.may_just_miss(b, a),
            Comparison::In | Comparison::NotIn if !self.reals(a).is_empty() => match b {
                Value::Range(_) => self.reals(a).iter().any(is_nearly_whole),
                _ => b.as_slice().is_none_or(|items| items.iter().any(|item| self.may_just_miss(a, item))),
            },
            _ => false,
        }
    }

    /// Whether a real that `a` may be differs by rounding from something that `b` may be.
    fn may_just_miss(&self, a: &Value, b: &Value) -> bool {
        let reals = self.reals(a);
        if reals.is_empty() {
            return false;
        }
        if self.integer_symbol(b).is_some() {
            return reals.iter().any(is_nearly_whole);
        }
        if self.symbol(b).is_none() && matches!(b, Value::Unknown(_)) {
            return true;
        }
        let size = |value: &Value| value.to_f64().unwrap_or(f64::NAN);
        self.numbers(b).any(|other| {
            let (middle, margin) = (size(&other), 2.0 * rounding_margin(size(&other)));
            let near = reals[reals.partition_point(|real| size(real) < middle - margin)..].iter();
            near.take_while(|real| size(real) <= middle + margin).any(|real| differ_by_rounding(real, &other))
        })
    }

    fn reals(&self, value: &Value) -> Vec<Value> {
        self.numbers(value).filter(|number| matches!(number, Value::Real(_))).collect()
    }

    /// The numbers that a constant or a palette symbol may be, ascending.
    fn numbers(&self, value: &Value) -> impl Iterator<Item = Value> {
        let palette = self.palette_symbol(value).into_iter().flat_map(|id| self.terms.values(id));
        let numbers = palette.take_while(|it| it.kind() <= Kind::Number).filter(Value::is_number);
        numbers.chain(value.is_number().then(|| value.clone()))
    }
}

/// Whether it differs by rounding from some integer.
fn is_nearly_whole(value: &Value) -> bool {
    let Value::Real(real) = *value else { return false };
    rounding_margin(real) >= 0.5 || differ_by_rounding(value, &Value::Real(real.round()))
}
