//! `distinct`. Tuples, lists and texts are packed into one integer each, so that they share the shape of integers.

use super::super::form::Guarded;
use super::super::packing::Columns;
use super::{Symbolic, provided};
use crate::compile::term::{Id, Node};
use crate::value::Value;
use std::collections::BTreeMap;

/// Items with guards are counted value by value if they have at most this many values between them.
const MOST_COUNTED: u64 = 100_000;
/// The most items to compare two by two.
const MOST_PAIRED: usize = 1500;
/// More sequences than this are packed however many values they have, as their pairs would cost more.
const MANY_SEQUENCES: usize = 128;
/// Sequences with at most this many values are always packed.
const FEW_VALUES: u64 = 64;

impl Symbolic<'_> {
    pub(in super::super) fn distinct(&mut self, items: &[Guarded]) -> Option<Id> {
        let (guards, mut values): (Vec<Id>, Vec<Value>) = items.iter().cloned().unzip();
        let mut codes = self.comparable(&values);
        if let Some(columns) = codes.is_none().then(|| self.columns(&values, Self::comparable)).flatten() {
            let is_long = |id: &Id| matches!(&self.terms[*id].node, Node::Sum(terms, _) if terms.len() > 2);
            if columns.iter().flatten().any(is_long) {
                // Such as the points of a walk. Most of two sums cancels, so they differ by one short disequality.
                // An odd base keeps the parity of the coordinates' sum.
                let packed = self.packed(&columns, i64::MAX, |span| span | 1);
                values = packed.map_or(values, |ids| ids.into_iter().map(|id| self.value(id)).collect());
            } else if self.is_worth_packing(&columns) {
                codes = self.packed(&columns, i64::MAX, |span| span);
            }
        }
        if let Some(ids) = codes {
            if guards.iter().all(|&guard| guard == Id::TRUE) {
                return self.terms.all_differ(ids);
            }
            if ids.iter().fold(0, |size: u64, &id| size.saturating_add(self.terms[id].range.len())) <= MOST_COUNTED {
                return self.each_at_most_once(&guards, &ids);
            }
        }
        provided(items.len() <= MOST_PAIRED)?;
        let mut parts = vec![];
        for (at, (guard, item)) in guards.iter().zip(&values).enumerate() {
            for (other_guard, other) in guards.iter().zip(&values[..at]) {
                let equal = self.equal(item, other)?;
                let clash = self.terms.all(vec![*guard, *other_guard, equal]);
                parts.push(self.terms.not(clash));
            }
        }
        Some(self.terms.all(parts))
    }

    /// A packed code costs each sequence the product of the columns' sizes, and each pair costs their sum.
    fn is_worth_packing(&self, columns: &Columns) -> bool {
        let sizes = columns.iter().map(|column| self.terms.joint_range(column.iter().copied()).len());
        let (product, sum) = (sizes.clone().fold(1, u64::saturating_mul), sizes.fold(0, u64::saturating_add));
        let sequences = columns[0].len();
        sequences > MANY_SEQUENCES || sequences > 2 && product <= FEW_VALUES.max(sum.saturating_mul(sequences as u64))
    }

    fn each_at_most_once(&mut self, guards: &[Id], ids: &[Id]) -> Option<Id> {
        let mut holders: BTreeMap<i64, Vec<Id>> = BTreeMap::new();
        for (&guard, &id) in guards.iter().zip(ids) {
            self.may_go_on()?;
            for code in self.terms[id].range.clone().iter() {
                let is_it = self.terms.is(id, code);
                holders.entry(code).or_default().push(self.terms.and(guard, is_it));
            }
        }
        let once = |truths: Vec<Id>| {
            let count = self.terms.count(truths)?;
            let twice = self.terms.at_least(count, 2);
            Some(self.terms.not(twice))
        };
        holders.into_values().map(once).collect::<Option<_>>().map(|parts| self.terms.all(parts))
    }
}
