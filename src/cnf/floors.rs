//! Bits that are made on demand for a variable being at least some value, its *floors*.

use super::{Bit, Encoder, Integer};
use crate::model::{IntSet, Var};
use std::collections::BTreeMap;

/// Each with its bit. The first is the variable's least value.
pub type Floors = BTreeMap<i64, Bit>;

impl Encoder {
    /// The variables that are [`Integer::Bounded`].
    pub fn bounded(&self) -> impl Iterator<Item = Var> {
        (0..).zip(&self.integers).filter(|it| matches!(it.1, Integer::Bounded)).map(|it| it.0)
    }

    pub(super) fn floored_at_most(&mut self, var: Var, value: i64) -> Bit {
        if let Some(bit) = self.extreme_at_most(var, value) {
            return bit;
        }
        let domain = &self.domains[var as usize];
        let floors = self.floors.entry(var).or_insert_with(|| Floors::from([(domain.min(), Bit::TRUE)]));
        let above = domain.without(&IntSet::range(i64::MIN, value));
        if above.is_empty() {
            return Bit::TRUE;
        }
        let floor = above.min();
        if !floors.contains_key(&floor) {
            let bit = self.formula.fresh();
            let [lower, higher] = [floors.range(..floor).next_back(), floors.range(floor..).next()];
            self.formula.implies(bit, lower.map_or(Bit::TRUE, |it| *it.1));
            self.formula.implies(higher.map_or(Bit::FALSE, |it| *it.1), bit);
            floors.insert(floor, bit);
            match self.views.get_mut(&var) {
                Some(view) => view.is_loose = true,
                None => self.new_floors.push((var, floor, bit)),
            }
        }
        !floors[&floor]
    }

    pub(super) fn floored_within(&mut self, var: Var, set: &IntSet) -> Bit {
        let mut runs = vec![];
        for &(low, high) in self.domains[var as usize].intersection(set).runs() {
            let reached = low.checked_sub(1).map_or(Bit::TRUE, |below| !self.floored_at_most(var, below));
            let ends = [reached, self.floored_at_most(var, high)];
            runs.push(self.formula.and(ends));
        }
        self.formula.or(runs)
    }
}
