//! The cheapest paths to a state.

use num_bigint::BigUint;

/// A shard of a sweep, and a position among its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place(u32);

impl Place {
    pub const SHARDS: usize = 1 << 8;
    pub const POSITIONS: usize = (1 << 24) - 1;
    pub const NOWHERE: Self = Place(u32::MAX);

    pub fn new(shard: usize, position: u32) -> Self {
        Place(position * Self::SHARDS as u32 + shard as u32)
    }

    pub fn shard(self) -> usize {
        self.0 as usize % Self::SHARDS
    }

    pub fn position(self) -> usize {
        self.0 as usize / Self::SHARDS
    }
}

/// The node that one of them comes from, and their exact number, which takes no allocation while it fits a word.
#[derive(Clone, Debug)]
pub enum Paths {
    Few(Place, u64),
    Many(Place, Box<BigUint>),
}

impl Paths {
    pub fn from_nowhere(count: BigUint) -> Self {
        u64::try_from(&count)
            .map_or_else(|_| Paths::Many(Place::NOWHERE, count.into()), |it| Paths::Few(Place::NOWHERE, it))
    }

    /// The same paths, each with a further move from the node that they lead to.
    #[inline(always)]
    pub fn onward(&self, from: Place) -> Self {
        match self {
            Paths::Few(_, count) => Paths::Few(from, *count),
            Paths::Many(_, count) => Paths::Many(from, count.clone()),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, more: &Paths) {
        if let (Paths::Few(_, count), Paths::Few(_, more)) = (&mut *self, more)
            && let Some(sum) = count.checked_add(*more)
        {
            *count = sum;
        } else {
            *self = Paths::Many(self.from(), Box::new(self.exact() + more.exact()));
        }
    }

    pub fn from(&self) -> Place {
        let (Paths::Few(from, _) | Paths::Many(from, _)) = self;
        *from
    }

    pub fn exact(&self) -> BigUint {
        match self {
            Paths::Few(_, count) => BigUint::from(*count),
            Paths::Many(_, count) => (**count).clone(),
        }
    }
}
