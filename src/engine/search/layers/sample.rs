//! Estimates the work of a program by running one batch through it, drawn afresh at each level from all the
//! options of the nodes that are left.

use super::machine::{Machine, steps};
use super::operations::{BATCH, ROOM};
use crate::bits;
use crate::engine::search::run::{Estimate, Meter};
use crate::engine::search::vector::{Lane, vectorized};
use crate::stop::Stopped;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

impl<L: Lane> Machine<L> {
    pub(super) fn sample(&mut self, meter: &mut Meter) -> Result<Estimate, Stopped> {
        let (program, mut dice) = (self.program.clone(), Pcg32::seed_from_u64(0));
        let (mut estimate, mut weight) = (Estimate::default(), 1.0);
        for (level, stage) in program.stages.iter().enumerate() {
            meter.spend((BATCH * (4 + stage.own.len() / 4)) as u64 / 2)?;
            let options = self.draw(level, &mut dice);
            if options == 0 {
                break;
            }
            estimate.steps += steps::<L>(stage, BATCH as f64) * weight * options as f64 / BATCH as f64;
            weight *= options as f64 / self.waiting[level] as f64;
            let left = vectorized!(self.vectors, simd => {
                let lanes = self.advance(simd, level);
                self.count_options(simd, &lanes)
            });
            estimate.solutions = if level + 1 == program.stages.len() { weight * left as f64 } else { 0.0 };
        }
        Ok(estimate)
    }

    /// Replaces the waiting nodes with up to a batch that have one option each. Returns how many options there were.
    fn draw(&mut self, level: usize, dice: &mut Pcg32) -> usize {
        let own = &self.program.stages[level].own;
        let (untried, others) = self.columns[own.start * ROOM..own.end * ROOM].split_at_mut(ROOM);
        let options = |node: usize| -> u64 { untried[node].into() };
        let total: usize = (0..self.waiting[level]).map(|node| options(node).count_ones() as usize).sum();
        let count = total.min(BATCH);
        let (mut drawn, mut node, mut passed) = ([(0, 0); BATCH], 0, 0);
        for (stratum, drawn) in drawn[..count].iter_mut().enumerate() {
            let (from, to) = ((stratum * total / count) as u32, ((stratum + 1) * total / count) as u32);
            let wanted = dice.random_range(from..to);
            while passed + options(node).count_ones() <= wanted {
                passed += options(node).count_ones();
                node += 1;
            }
            *drawn = (node, bits::ones(options(node)).nth((wanted - passed) as usize).unwrap_or(0));
        }
        for column in others.chunks_exact_mut(ROOM) {
            column.copy_within(..BATCH, BATCH);
            (0..count).for_each(|lane| column[lane] = column[BATCH + drawn[lane].0]);
        }
        (0..count).for_each(|lane| untried[lane] = L::of(1 << drawn[lane].1));
        self.waiting[level] = count;
        total
    }
}
