//! An incremental totalizer: a count of bits whose outputs are made only as they are asked for.

use super::{Bit, Formula};

/// An output holds whenever enough inputs do. Nothing keeps it from holding otherwise, so it is only for denying.
pub struct Counter {
    size: usize,
    /// For at least 1, 2, and so on.
    outputs: Vec<Bit>,
    halves: Option<Box<[Counter; 2]>>,
}

impl Counter {
    /// There is at least one input.
    pub fn new(inputs: &[Bit]) -> Self {
        if inputs.len() == 1 {
            return Self { size: 1, outputs: inputs.to_vec(), halves: None };
        }
        let halves = <[_; 2]>::from(inputs.split_at(inputs.len() / 2)).map(Self::new);
        Self { size: inputs.len(), outputs: vec![], halves: Some(Box::new(halves)) }
    }

    pub fn at_least(&mut self, count: usize, formula: &mut Formula) -> Bit {
        if count == 0 || count > self.size {
            return Bit::constant(count == 0);
        }
        while let Some([left, right]) = self.halves.as_deref_mut().filter(|_| self.outputs.len() < count) {
            let (total, output) = (self.outputs.len() + 1, formula.fresh());
            for part in total.saturating_sub(right.size)..=total.min(left.size) {
                let causes = [left.at_least(part, formula), right.at_least(total - part, formula)];
                formula.some(!output, causes.map(|cause| !cause));
            }
            self.outputs.push(output);
        }
        self.outputs[count - 1]
    }
}
