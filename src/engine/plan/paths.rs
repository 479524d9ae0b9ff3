//! The cheapest paths to a state.

use num_bigint::BigUint;
use std::sync::Arc;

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

/// The most paths that are counted in a word.
const FEW: u64 = if cfg!(test) { 3 } else { u64::MAX };

/// The node that one of them comes from, and their exact number, which takes no allocation while it fits a word.
#[derive(Clone, Debug)]
pub enum Paths {
    Few(Place, u64),
    Many(Place, Arc<BigUint>),
    /// They were many, and their number was not wanted.
    Uncounted(Place),
}

impl Paths {
    pub fn from_nowhere(count: BigUint) -> Self {
        u64::try_from(&count)
            .map_or_else(|_| Paths::Many(Place::NOWHERE, count.into()), |it| Paths::Few(Place::NOWHERE, it))
    }

    /// The same paths, each with a further move from the node that they lead to.
    #[inline(always)]
    pub fn onward(&self, from: Place, is_number_wanted: bool) -> Self {
        match self {
            Paths::Few(_, count) => Paths::Few(from, *count),
            Paths::Many(_, count) if is_number_wanted => Paths::Many(from, count.clone()),
            _ => Paths::Uncounted(from),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, more: &Paths) {
        match (&mut *self, more) {
            (Paths::Few(_, count), Paths::Few(_, more))
                if FEW.checked_sub(*more).is_some_and(|room| *count <= room) =>
            {
                *count += more;
            }
            (Paths::Uncounted(_), _) => {}
            (Paths::Many(_, count), Paths::Many(_, more)) => *Arc::make_mut(count) += &**more,
            _ => self.add_unlike(more),
        }
    }

    #[cold]
    fn add_unlike(&mut self, more: &Paths) {
        let sum = self.exact().zip(more.exact()).map(|(count, more)| count + more);
        *self = sum.map_or(Paths::Uncounted(self.from()), |sum| Paths::Many(self.from(), sum.into()));
    }

    pub fn from(&self) -> Place {
        let (Paths::Few(from, _) | Paths::Many(from, _) | Paths::Uncounted(from)) = self;
        *from
    }

    pub fn exact(&self) -> Option<BigUint> {
        match self {
            Paths::Few(_, count) => Some(BigUint::from(*count)),
            Paths::Many(_, count) => Some((**count).clone()),
            Paths::Uncounted(_) => None,
        }
    }
}
