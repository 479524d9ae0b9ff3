//! Estimates the work of a search from random descents (Knuth's method).

use super::{General, assume};
use crate::engine::search::run::{Estimate, Meter};
use crate::model::Lit;
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const ROUNDS: u32 = 64;
/// The chance that a leaning descent takes its favourite value without a draw.
const LEANING: f64 = 0.8;

/// Even descents seldom reach the bulk of a lopsided tree, such as that of choosing few from many. So others lean to
/// one of two values, and the greatest of the estimates counts.
#[derive(Clone, Copy)]
enum Lean {
    Even,
    Least,
    Greatest,
}

impl General {
    /// Goes on descending for about `steps`.
    pub fn estimate(&mut self, steps: u64, meter: &mut Meter) -> Result<Estimate, Stopped> {
        let (mut dice, end) = (Pcg32::seed_from_u64(0), meter.steps.saturating_add(steps));
        let (mut totals, mut rounds) = ([Estimate::default(); 3], 0);
        self.brancher.reset();
        while rounds < 2 || rounds < ROUNDS && meter.steps < end {
            rounds += 1;
            for (lean, total) in [Lean::Even, Lean::Least, Lean::Greatest].into_iter().zip(&mut totals) {
                self.probe(lean, total, &mut dice, meter)?;
            }
        }
        let total = totals.into_iter().max_by(|a, b| a.steps.total_cmp(&b.steps)).unwrap_or_default();
        Ok(Estimate { steps: total.steps / f64::from(rounds), solutions: total.solutions / f64::from(rounds) })
    }

    fn probe(&mut self, lean: Lean, total: &mut Estimate, dice: &mut Pcg32, meter: &mut Meter) -> Result<(), Stopped> {
        let (root, mut cursor, mut weight, mut alive) = (self.core.open_level(), 0, 1.0, true);
        while alive && let Some(decision) = self.brancher.decide(self.core.store(), &mut cursor) {
            let (store, var, before) = (self.core.store(), decision.lit.var, meter.steps);
            let size = store.size(var);
            let (favourite, leaning) = match lean {
                Lean::Least if size == 2 => (0, LEANING),
                Lean::Greatest if size == 2 => (1, LEANING),
                _ => (0, 0.0),
            };
            let rank = if dice.random_bool(leaning) { favourite } else { dice.random_range(0..size) };
            let lit = Lit::is(var, store.nth(var, rank));
            weight /= (1.0 - leaning) / size as f64 + if rank == favourite { leaning } else { 0.0 };
            alive = assume(&mut self.core, &[lit], meter)?;
            total.steps += weight * (meter.steps - before + decision.steps) as f64;
        }
        total.solutions += if alive { weight } else { 0.0 };
        self.core.backtrack(root);
        Ok(())
    }
}
