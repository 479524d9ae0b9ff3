//! Comparisons with an integer, as sets.

use crate::int_set::IntSet;
use crate::value::Comparison;

/// The integers `n` for which `n`, the comparison and the bound make a truth.
pub fn passing(comparison: Comparison, bound: i64) -> Option<IntSet> {
    Some(match comparison {
        Comparison::Equal => IntSet::single(bound),
        Comparison::NotEqual => IntSet::single(bound).complement(),
        Comparison::Less => IntSet::range(bound, i64::MAX).complement(),
        Comparison::LessOrEqual => IntSet::range(i64::MIN, bound),
        Comparison::Greater => IntSet::range(i64::MIN, bound).complement(),
        Comparison::GreaterOrEqual => IntSet::range(bound, i64::MAX),
        Comparison::In | Comparison::NotIn => return None,
    })
}

/// The comparison that says the same with its sides changed over.
pub fn mirrored(comparison: Comparison) -> Option<Comparison> {
    Some(match comparison {
        Comparison::Equal | Comparison::NotEqual => comparison,
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::In | Comparison::NotIn => return None,
    })
}
