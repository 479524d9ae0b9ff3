//! The largest or smallest of some variables.

use super::{Machine, Reading, State};
use crate::model::Var;

/// The state is the extreme so far until the result is read, and from then on the result and whether an item met it.
pub struct Extreme {
    /// Values are multiplied by this, so that the largest is wanted.
    sign: i64,
    is_item: Vec<bool>,
    result: usize,
}

impl Extreme {
    pub fn new(largest: bool, items: &[Var], result: Var, reading: &Reading) -> Self {
        let is_item = reading.by_place(items.iter().map(|&var| (var, ()))).iter().map(|at| !at.is_empty()).collect();
        Self { sign: if largest { 1 } else { -1 }, is_item, result: reading.place(result) }
    }
}

impl Machine for Extreme {
    fn start(&self) -> State {
        vec![i64::MIN, 0]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        if place == self.result {
            if state[0] > self.sign * value {
                return false;
            }
            (state[0], state[1]) = (self.sign * value, (state[0] == self.sign * value).into());
        }
        if self.is_item[place] {
            if place < self.result {
                state[0] = state[0].max(self.sign * value);
            } else if self.sign * value > state[0] {
                return false;
            } else {
                state[1] |= i64::from(self.sign * value == state[0]);
            }
        }
        place + 1 < self.is_item.len() || state[1] == 1
    }
}
