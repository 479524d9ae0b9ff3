//! A search cut into disjoint parts, for shards and checkpoints.

use super::Shard;
use super::digest::digest_of;
use crate::engine::lineup::Splitter;
use crate::model::Lit;
use crate::stop::{Stop, Stopped};
use rand::SeedableRng;
use rand::seq::SliceRandom;

const LEAST_PARTS: usize = 4096;
/// Each shard is dealt about this many parts, so that the shards come out of about one size.
const PARTS_A_SHARD: usize = 128;
const MOST_PARTS: usize = 1 << 18;

#[derive(Clone)]
pub struct Division {
    /// Each is assumed on top of the facts that were divided.
    pub parts: Vec<Vec<Lit>>,
    /// A digest of the parts of all the shards. Those that agree on it fit together.
    pub deck: u64,
}

impl Division {
    /// The parts that fall to one shard, or all of them, in a fixed but scattered order, so that the first few are a fair
    /// sample.
    pub fn of_shard(splitter: &Splitter, facts: &[Lit], shard: Option<Shard>, stop: &Stop) -> Result<Self, Stopped> {
        let Shard { index, of } = shard.unwrap_or(Shard::WHOLE);
        let parts = (of as usize).saturating_mul(PARTS_A_SHARD).clamp(LEAST_PARTS, MOST_PARTS);
        let mut deck = splitter.split(facts, parts, stop)?;
        deck.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));
        let digest = digest_of(&deck);
        Ok(Self { parts: deck.into_iter().skip(index as usize - 1).step_by(of as usize).collect(), deck: digest })
    }
}
