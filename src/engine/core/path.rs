//! Where a listing stands in its tree (a guiding path).

use crate::cnf::Bit;

/// Bits that the search assumes, each at a level of its own. A bit is *open* if its negation has yet to be tried.
#[derive(Default)]
pub struct Path {
    bits: Vec<Bit>,
    /// The positions of the open ones, ascending.
    open: Vec<usize>,
}

impl Path {
    pub fn assuming(bits: Vec<Bit>) -> Self {
        Self { bits, open: vec![] }
    }

    pub fn bits(&self) -> &[Bit] {
        &self.bits
    }

    pub(super) fn branch(&mut self, bit: Bit) {
        self.open.push(self.bits.len());
        self.bits.push(bit);
    }

    /// Nothing is left under the first so many bits. It turns to the other side of the last of those that is open, and
    /// gives its position. `None` if there is none.
    pub(super) fn turn(&mut self, length: usize) -> Option<usize> {
        while self.open.pop_if(|&mut at| at >= length).is_some() {}
        let at = self.open.pop()?;
        self.bits.truncate(at + 1);
        self.bits[at] = !self.bits[at];
        Some(at)
    }
}
