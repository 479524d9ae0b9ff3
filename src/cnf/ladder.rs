//! Numbers in the order encoding.

use super::{Bit, Formula};

/// A number, as its possible values in ascending order, each with the bit for being at least that much.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ladder {
    pub rungs: Vec<(i64, Bit)>,
}

impl Ladder {
    pub fn constant(value: i64) -> Self {
        Self { rungs: vec![(value, Bit::TRUE)] }
    }

    /// `weight` if the bit holds, and otherwise 0. The weight is not 0.
    pub fn step(weight: i64, bit: Bit) -> Self {
        Self { rungs: vec![(weight.min(0), Bit::TRUE), (weight.max(0), bit.negated_if(weight < 0))] }
    }

    pub fn min(&self) -> i64 {
        self.rungs[0].0
    }

    pub fn max(&self) -> i64 {
        self.rungs[self.rungs.len() - 1].0
    }

    pub fn at_least(&self, value: i64) -> Bit {
        self.rungs.get(self.rungs.partition_point(|rung| rung.0 < value)).map_or(Bit::FALSE, |rung| rung.1)
    }

    pub fn at_most(&self, value: i64) -> Bit {
        !self.above(self.rungs.partition_point(|rung| rung.0 <= value))
    }

    /// The bit for being above the lowest `count` values.
    pub(super) fn above(&self, count: usize) -> Bit {
        self.rungs.get(count).map_or(Bit::FALSE, |rung| rung.1)
    }

    /// The weight is not 0.
    #[must_use]
    pub fn times(&self, weight: i64) -> Self {
        let rungs = if weight > 0 {
            self.rungs.iter().map(|rung| (rung.0 * weight, rung.1)).collect()
        } else {
            self.rungs.iter().enumerate().rev().map(|(at, rung)| (rung.0 * weight, !self.above(at + 1))).collect()
        };
        Self { rungs }
    }

    #[must_use]
    pub fn plus(mut self, constant: i64) -> Self {
        self.rungs.iter_mut().for_each(|rung| rung.0 += constant);
        self
    }

    /// Drops the values that the formula has already ruled out at either end.
    pub(super) fn trim(&mut self, formula: &Formula) {
        let first = self.rungs.iter().rposition(|rung| formula.fold(rung.1) == Bit::TRUE).unwrap_or(0);
        self.rungs.drain(..first);
        self.rungs[0].1 = Bit::TRUE;
        let end = self.rungs.iter().position(|rung| formula.fold(rung.1) == Bit::FALSE);
        self.rungs.truncate(end.unwrap_or(self.rungs.len()));
    }
}
