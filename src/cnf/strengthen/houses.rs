//! What follows from a `distinct` as a whole, and from two that overlap.

use crate::cnf::{Bit, Encoder, Global};
use crate::model::{Mode, Model, Shape, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The fewest items for which a matching is kept. Clause learning soon finds the Hall sets among fewer, but small
/// random models are to reach it too.
const MATCHED_ITEMS: usize = if cfg!(test) { 3 } else { 10 };
/// The most items in a house whose extremes are compared.
const SPANNED_ITEMS: usize = 32;
/// The steps of work after which no more overlaps are looked at.
const MOST_STEPS: usize = 1_000_000;

/// Listed variables, each with an offset, whose values all differ.
pub struct House {
    /// Ascending.
    pub items: Vec<(Var, i64)>,
    /// What the items add up to, if every value must be used.
    pub total: Option<i64>,
}

impl Encoder {
    pub(super) fn houses(&self, model: &Model) -> Vec<House> {
        let house = |shape: &Shape| {
            let Shape::Distinct(items) = shape else { return None };
            let (takers, mut items) = (self.takers(items)?, items.clone());
            items.sort_unstable();
            let total = takers.keys().try_fold(0_i64, |total, &value| total.checked_add(value));
            let is_plain = items.len() > 1 && items.windows(2).all(|pair| pair[0].0 != pair[1].0);
            is_plain.then(|| House { total: total.filter(|_| takers.len() == items.len()), items })
        };
        model.constraints.iter().filter(|it| it.mode == Mode::Always).filter_map(|it| house(&it.shape)).collect()
    }

    pub(super) fn match_values(&mut self, house: &House) {
        if house.items.iter().filter(|item| self.domains[item.0 as usize].len() > 1).count() < MATCHED_ITEMS {
            return;
        }
        let mut takers = BTreeMap::<i64, Vec<_>>::new();
        for (item, &(var, offset)) in (0..).zip(&house.items) {
            for (value, bit) in self.choices(var).unwrap_or_default() {
                takers.entry(value + offset).or_default().push((item, bit));
            }
        }
        self.defer(Global::Matching(takers.into_values().collect()));
    }

    /// A house whose least and greatest items lie no further apart than they must uses every value between (a Hall
    /// interval).
    pub(super) fn fill_spans(&mut self, model: &Model, houses: &[House]) {
        let mut extremes = FxHashMap::default();
        for constraint in model.constraints.iter().filter(|it| it.mode == Mode::Always) {
            if let Shape::Extreme { largest, items, result } = &constraint.shape {
                let mut items: Vec<_> = items.iter().map(|&var| (var, 0)).collect();
                items.sort_unstable();
                extremes.insert((*largest, items), *result);
            }
        }
        for House { items, .. } in houses.iter().filter(|it| !extremes.is_empty() && it.items.len() <= SPANNED_ITEMS) {
            let ends = [false, true].map(|largest| self.ladder(*extremes.get(&(largest, items.clone()))?));
            let ([Some(least), Some(greatest)], Some(takers)) = (ends, self.takers(items)) else { continue };
            let takers: Vec<_> = takers.into_iter().collect();
            for span in takers.windows(items.len()) {
                let inside = [least.at_least(span[0].0), greatest.at_most(span[items.len() - 1].0)];
                for (_, bits) in span {
                    let used = self.any_of(bits.clone());
                    self.formula.clause([!inside[0], !inside[1], used]);
                }
            }
        }
    }

    /// Where two houses share several items, there is a bit for each value being among those. A value that one house
    /// has nowhere else is then ruled out in the rest of the other (locked candidates).
    pub(super) fn lock_candidates(&mut self, houses: &[House], work: &mut usize) {
        let (mut homes, limit) = (FxHashMap::<(Var, i64), Vec<usize>>::default(), *work + MOST_STEPS);
        for (at, house) in houses.iter().enumerate() {
            let mut overlaps = BTreeMap::<usize, Vec<_>>::new();
            for &item in house.items.iter().filter(|item| self.domains[item.0 as usize].len() > 1) {
                let homes = homes.entry(item).or_default();
                for &other in &*homes {
                    overlaps.entry(other).or_default().push(item);
                }
                homes.push(at);
                *work += 4 * homes.len();
            }
            for (other, shared) in overlaps.iter().filter(|overlap| overlap.1.len() > 1) {
                // Between two full houses, the bits cost more than they save.
                if *work < limit && (house.total.is_none() || houses[*other].total.is_none()) {
                    *work += self.set_apart(shared, house) + self.set_apart(shared, &houses[*other]);
                }
            }
            if *work >= limit {
                return;
            }
        }
    }

    /// Ties the use of each value in part of a house to its use in the rest. Gives the steps that it took.
    fn set_apart(&mut self, part: &[(Var, i64)], house: &House) -> usize {
        let rest: Vec<_> = house.items.iter().copied().filter(|item| part.binary_search(item).is_err()).collect();
        let [inside, outside] = [part, &rest].map(|items| self.takers(items).unwrap_or_default());
        let steps = 10 * inside.values().chain(outside.values()).map(Vec::len).sum::<usize>();
        for (value, bits) in inside.into_iter().filter(|takers| takers.1.len() > 1) {
            let Some(others) = outside.get(&value) else { continue };
            let mut all = [&bits[..], others].concat();
            all.sort_unstable();
            let within = self.any_of(bits);
            for &other in others {
                self.formula.implies(within, !other);
            }
            if let Some(used) = house.total.map(|_| Bit::TRUE).or_else(|| self.uses.get(&all).copied()) {
                self.formula.implies(within, used);
                self.formula.some(used, others.iter().copied().chain([within]));
            }
        }
        steps
    }
}
