//! A search cut into disjoint parts, for threads, shards and checkpoints.

use super::Shard;
use super::checkpoint::digest_of;
use super::portfolio::{Kind, Portfolio};
use crate::engine::Query;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use rand::SeedableRng;
use rand::seq::SliceRandom;

/// Parts for a job that is known to be long.
pub const FINE: usize = 4096;
/// Each shard is dealt about this many parts, so that the shards come out of about one size.
const PARTS_A_SHARD: usize = 128;
const MOST_PARTS: usize = 1 << 18;

#[derive(Clone)]
pub struct Division {
    /// Each is assumed on top of the facts that were divided.
    pub parts: Vec<Vec<Lit>>,
    /// For a shard, a digest of the parts of all the shards. Those that agree on it fit together.
    pub deck: Option<u64>,
}

impl Division {
    /// The division depends only on the arguments and on the engine that the user chose.
    pub fn new(portfolio: &Portfolio, facts: &[Lit], parts: usize, stop: &Stop) -> Result<Self, Stopped> {
        let query = Query { assume: facts, budget: None, stop };
        let kind = portfolio.chosen().unwrap_or(Kind::Search);
        Ok(Self { parts: portfolio.fork().engine(kind, stop)?.split(query, parts)?, deck: None })
    }

    /// The parts that fall to one shard, or all of a fine division.
    pub fn of_shard(portfolio: &Portfolio, facts: &[Lit], shard: Option<Shard>, stop: &Stop) -> Result<Self, Stopped> {
        let Shard { index, of } = shard.unwrap_or(Shard::WHOLE);
        let parts = (of as usize).saturating_mul(PARTS_A_SHARD).clamp(FINE, MOST_PARTS);
        let deck = Self::new(portfolio, facts, parts, stop)?.shuffled();
        let digest = Some(digest_of(&deck.parts));
        Ok(Self { parts: deck.parts.into_iter().skip(index as usize - 1).step_by(of as usize).collect(), deck: digest })
    }

    /// The parts in a fixed but scattered order, so that the first few are a fair sample.
    #[must_use]
    pub fn shuffled(mut self) -> Self {
        self.parts.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));
        self
    }
}
