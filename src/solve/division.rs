//! A search cut into disjoint parts, for threads, shards and checkpoints.

use super::Shard;
use super::checkpoint::digest;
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
}

impl Division {
    /// The division depends only on the arguments and on the engine that the user chose.
    pub fn new(portfolio: &Portfolio, facts: &[Lit], parts: usize, stop: &Stop) -> Result<Self, Stopped> {
        let query = Query { assume: facts, budget: None, stop };
        let kind = portfolio.chosen().unwrap_or(Kind::Search);
        Ok(Self { parts: portfolio.fork().engine(kind, stop)?.split(query, parts)? })
    }

    /// The parts that fall to one shard, or all of a fine division.
    pub fn of_shard(portfolio: &Portfolio, facts: &[Lit], shard: Option<Shard>, stop: &Stop) -> Result<Self, Stopped> {
        let Shard { index, of } = shard.unwrap_or(Shard { index: 1, of: 1 });
        let parts = (of as usize).saturating_mul(PARTS_A_SHARD).clamp(FINE, MOST_PARTS);
        let deck = Self::new(portfolio, facts, parts, stop)?.shuffled();
        Ok(Self { parts: deck.parts.into_iter().skip(index as usize - 1).step_by(of as usize).collect() })
    }

    /// The parts in a fixed but scattered order, so that the first few are a fair sample.
    #[must_use]
    pub fn shuffled(mut self) -> Self {
        self.parts.shuffle(&mut rand_pcg::Pcg32::seed_from_u64(0));
        self
    }

    pub fn digest(&self) -> u64 {
        let words = |lit: &Lit| [i64::from(lit.var), lit.test as i64, lit.value];
        let words = self.parts.iter().flat_map(|part| part.iter().flat_map(words).chain([-1]));
        digest(words.flat_map(i64::to_le_bytes))
    }
}

/// Guesses the number of solutions by Knuth's method: follows random parts down until one is small enough to count,
/// and multiplies by the choices on the way. Gives nothing if no solution is met.
pub fn estimate(portfolio: &Portfolio, facts: &[Lit], stop: &Stop) -> Result<Option<f64>, Stopped> {
    use num_traits::ToPrimitive;
    use rand::seq::IndexedRandom;
    const STEPS: usize = 256;
    const FAN: usize = 16;
    const BUDGET: u64 = 200;

    let (mut portfolio, mut random) = (portfolio.fork(), rand_pcg::Pcg32::seed_from_u64(0));
    let engine = portfolio.engine(portfolio.chosen().unwrap_or(Kind::Search), stop)?;
    let (mut assume, mut weight, mut total, mut dives) = (facts.to_vec(), 1.0, 0.0, 0.0);
    for _ in 0..STEPS {
        let query = Query { assume: &assume, budget: None, stop };
        match engine.count(Query { budget: Some(BUDGET), ..query }, None) {
            Ok(count) => {
                total += weight * count.to_f64().unwrap_or(f64::INFINITY);
                (assume, weight, dives) = (facts.to_vec(), 1.0, dives + 1.0);
            }
            Err(Stopped::Budget) => {
                let parts = engine.split(query, FAN)?;
                weight *= parts.len() as f64;
                assume.extend(parts.choose(&mut random).into_iter().flatten());
            }
            Err(reason) => return Err(reason),
        }
    }
    Ok(Some(total / dives).filter(|mean: &f64| mean.is_normal()))
}
