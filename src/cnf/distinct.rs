//! Values that all differ.

use super::{Bit, Encoder, Purpose};
use crate::limits::EXPORT_CLAUSES;
use crate::model::{Relation, Var};
use std::collections::BTreeMap;

/// The most sets of values that are listed for a sum of different values.
const COMBINATIONS: usize = 300;
/// The most steps spent on looking for those sets.
const COMBINING_STEPS: usize = 20_000;
/// The most variables in binary that are kept apart pair by pair.
const WIDE_ITEMS: usize = 24;

impl Encoder {
    /// For each value, the bits of the items that may take it. `None` if a variable is in binary.
    pub(super) fn takers(&self, items: &[(Var, i64)]) -> Option<BTreeMap<i64, Vec<Bit>>> {
        let mut takers: BTreeMap<i64, Vec<Bit>> = BTreeMap::new();
        for &(var, offset) in items {
            for (value, bit) in self.choices(var)? {
                takers.entry(value + offset).or_default().push(bit);
            }
        }
        Some(takers)
    }

    pub(super) fn distinct(&mut self, guard: Bit, items: &[(Var, i64)]) {
        let Some(takers) = self.takers(items) else {
            return (0..items.len()).for_each(|last| self.differ_from(guard, items[last], &items[..last]));
        };
        if takers.len() < items.len() {
            return self.formula.clause([!guard]);
        }
        for bits in takers.values() {
            self.formula.at_most_one(guard, bits);
            if takers.len() == items.len() {
                self.formula.some(guard, bits.iter().copied());
            }
        }
    }

    /// Whether the items are too many to be kept apart pair by pair, and too wide to be value by value.
    pub(super) fn are_unwieldy(&self, items: &[(Var, i64)]) -> bool {
        self.purpose != Purpose::Export && items.len() > WIDE_ITEMS && !items.iter().all(|item| self.is_listed(item.0))
    }

    fn differ_from(&mut self, guard: Bit, item: (Var, i64), others: &[(Var, i64)]) {
        for other in others {
            // An export of that size is refused.
            if self.purpose == Purpose::Export && self.formula.clauses.len() > EXPORT_CLAUSES {
                return;
            }
            self.difference((item.0, other.0), Relation::NotEqual, other.1 - item.1, guard, Bit::FALSE);
        }
    }

    /// Whether two items are equal. `None` if a variable is in binary.
    pub(super) fn has_repeat(&mut self, items: &[(Var, i64)]) -> Option<Bit> {
        let repeats: Vec<Bit> = self.takers(items)?.values().map(|bits| self.formula.several(bits)).collect();
        Some(self.formula.or(repeats))
    }

    /// Whether one of the takers of a value has it. The bit is remembered for as long as the encoder lives.
    pub(super) fn any_of(&mut self, mut takers: Vec<Bit>) -> Bit {
        takers.sort_unstable();
        *self.uses.entry(takers).or_insert_with_key(|takers| self.formula.or(takers.iter().copied()))
    }

    /// The values in use are one of the sets that make the total. The constraint is implied, so it is left out when
    /// the sets are too many.
    pub(super) fn distinct_sum(&mut self, guard: Bit, vars: &[Var], total: i64) {
        let items: Vec<(Var, i64)> = vars.iter().map(|&var| (var, 0)).collect();
        let Some(takers) = self.takers(&items) else { return };
        let values: Vec<i64> = takers.keys().copied().collect();
        let Some(sets) = sets_with_total(&values, vars.len(), total) else { return };
        let used: Vec<Bit> = takers.into_values().map(|bits| self.any_of(bits)).collect();
        let mut holders = vec![vec![]; values.len()];
        let mut lackers = holders.clone();
        for set in &sets {
            let chosen = self.formula.fresh_under(guard);
            for (at, &used) in used.iter().enumerate() {
                let holds = set.contains(&at);
                self.formula.implies(chosen, used.negated_if(!holds));
                (if holds { &mut holders } else { &mut lackers })[at].push(chosen);
            }
        }
        for ((used, holders), lackers) in used.into_iter().zip(holders).zip(lackers) {
            self.formula.some(guard, holders.into_iter().chain([!used]));
            self.formula.some(guard, lackers.into_iter().chain([used]));
        }
    }
}

/// The ways to pick `size` of the ascending values with this total, as positions. `None` if they are too many.
fn sets_with_total(values: &[i64], size: usize, total: i64) -> Option<Vec<Vec<usize>>> {
    let sum = |values: &[i64]| values.iter().map(|&value| i128::from(value)).sum::<i128>();
    let (mut sets, mut pending) = (vec![], vec![(vec![], i128::from(total))]);
    for _ in 0..COMBINING_STEPS {
        let Some((picked, rest)): Option<(Vec<usize>, i128)> = pending.pop() else { return Some(sets) };
        let (first, missing) = (picked.last().map_or(0, |last| last + 1), size - picked.len());
        if first + missing > values.len()
            || !(sum(&values[first..][..missing])..=sum(&values[values.len() - missing..])).contains(&rest)
        {
            continue;
        }
        if missing > 0 {
            let extended = |at| ([&picked[..], &[at]].concat(), rest - i128::from(values[at]));
            pending.extend((first..values.len()).map(extended));
        } else if sets.len() == COMBINATIONS {
            break;
        } else {
            sets.push(picked);
        }
        if pending.len() > COMBINING_STEPS {
            break;
        }
    }
    None
}
