//! A guess at a long count, for when it is stopped early.

use crate::engine::Query;
use crate::model::Lit;
use crate::solve::portfolio::{Kind, Portfolio};
use crate::stop::{Stop, Stopped};
use num_traits::ToPrimitive;
use rand::SeedableRng;
use rand::seq::IndexedRandom;

/// The steps down, over all dives.
const STEPS: usize = 256;
/// The parts to choose from at each step.
const FAN: usize = 16;
/// A part is small enough if it is counted within this.
const BUDGET: u64 = 200;

/// Guesses the number of solutions by Knuth's method: follows random parts down until one is small enough to count,
/// and multiplies by the choices on the way. Gives nothing if no solution is met.
pub fn estimate(portfolio: &Portfolio, facts: &[Lit], stop: &Stop) -> Result<Option<f64>, Stopped> {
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
