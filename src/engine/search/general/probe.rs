//! Estimates the work of a search from random descents (Knuth's method).

use super::General;
use crate::engine::search::run::{Estimate, Meter};
use crate::model::Lit;
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const DESCENTS: u32 = 24;

impl General {
    pub fn estimate(&mut self, meter: &mut Meter) -> Result<Estimate, Stopped> {
        let (mut dice, mut estimate) = (Pcg32::seed_from_u64(0), Estimate::default());
        self.brancher.reset();
        let root = self.network.mark();
        for _ in 0..DESCENTS {
            let (mut cursor, mut weight, mut alive) = (0, 1.0 / f64::from(DESCENTS), true);
            while alive && let Some(decision) = self.brancher.decide(&self.network.store, &mut cursor) {
                let (store, var, before) = (&self.network.store, decision.lit.var, meter.steps);
                let skipped = dice.random_range(0..store.size(var));
                let value = store.iter(var).nth(skipped as usize);
                let value = value.unwrap_or(store.min(var).saturating_add_unsigned(skipped));
                weight *= store.size(var) as f64;
                alive = self.network.assume(&[Lit::is(var, value)], meter)?;
                estimate.steps += weight * (meter.steps - before + decision.steps) as f64;
            }
            estimate.solutions += if alive { weight } else { 0.0 };
            self.network.undo(root);
        }
        Ok(estimate)
    }
}
