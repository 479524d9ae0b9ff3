//! Numbers of paths.

use num_bigint::BigUint;

/// An exact count that takes no allocation while it fits a word.
#[derive(Clone, Debug)]
pub enum Paths {
    Few(u64),
    Many(Box<BigUint>),
}

impl Paths {
    #[inline(always)]
    pub fn add(&mut self, more: &Paths) {
        if let (Paths::Few(count), Paths::Few(more)) = (&mut *self, more)
            && let Some(sum) = count.checked_add(*more)
        {
            *count = sum;
        } else {
            *self = Paths::Many(Box::new(self.exact() + more.exact()));
        }
    }

    pub fn exact(&self) -> BigUint {
        match self {
            Paths::Few(count) => BigUint::from(*count),
            Paths::Many(count) => (**count).clone(),
        }
    }
}
