//! Different values with a given total. A value stays only if it is in a set of the right size and total.

use super::{Builder, Conflict, Event, Outcome, Propagator, Scratch, State, Status, Watch, distinct};
use crate::bits;
use crate::model::{Linear, Relation, Var};

pub fn post(vars: &[Var], total: i64, builder: &mut Builder) {
    distinct::post(vars.iter().map(|&var| (var, 0)).collect(), builder);
    let terms = vars.iter().map(|&var| (1, var)).collect();
    builder.add(Linear { terms, lits: vec![], relation: Relation::Equal, total });
    let min = vars.iter().map(|&var| builder.store.min(var)).min().unwrap_or(0);
    if (3..=64).contains(&vars.len()) && vars.iter().all(|&var| builder.store.max(var) - min < 64) {
        builder.add(Subsets { vars: vars.to_vec(), min, total });
    }
}

/// Bit 0 of a set of values stands for `min`.
#[derive(Clone)]
struct Subsets {
    vars: Vec<Var>,
    min: i64,
    total: i64,
}

impl Propagator for Subsets {
    fn watch(&self, watch: &mut Watch) {
        self.vars.iter().for_each(|&var| watch(var, Event::Changed));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let (mut pool, mut open, mut rest) = (0, 0, self.total);
        for &var in &self.vars {
            rest -= store.fixed(var).unwrap_or(self.min);
            if !store.is_fixed(var) {
                pool |= store.window(var, self.min);
                open += 1;
            }
        }
        if open < 2 {
            return Ok(Status::Stable);
        }
        let usable = match rest {
            0..64 => in_some_subset(pool, open, rest as usize, scratch),
            _ => within_bounds(pool, open, rest),
        };
        if (usable.count_ones() as usize) < open {
            return Err(Conflict);
        }
        for &var in self.vars.iter().filter(|_| usable != pool) {
            if !store.is_fixed(var) {
                store.remove_window(var, self.min, !usable)?;
            }
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        16 * watched
    }
}

/// The members of `pool` that are in a subset of `size` members which add up to `total`.
fn in_some_subset(pool: u64, size: usize, total: usize, scratch: &mut Scratch) -> u64 {
    // Row `i` holds, for each count, the totals that so many of the first `i` members can make.
    let (members, width) = (pool.count_ones() as usize, size + 1);
    let (made, wanted) = scratch.words((members + 2) * width).split_at_mut((members + 1) * width);
    made[0] = 1;
    for (row, value) in bits::ones(pool).enumerate() {
        for count in 0..width {
            let with = if count > 0 { made[row * width + count - 1] << value } else { 0 };
            made[(row + 1) * width + count] = made[row * width + count] | with;
        }
    }
    // `wanted` holds, for each count, the totals from which the later members can finish.
    wanted[size] = 1 << total;
    let (mut usable, mut left) = (0, pool);
    for row in (0..members).rev() {
        let value = left.ilog2();
        left ^= 1 << value;
        for count in 0..size {
            let before = wanted[count + 1] >> value;
            usable |= u64::from(made[row * width + count] & before != 0) << value;
            wanted[count] |= before;
        }
    }
    usable
}

/// The members of `pool` that neither overshoot with the least `size - 1` members nor fall short with the greatest.
fn within_bounds(pool: u64, size: usize, total: i64) -> u64 {
    let least: usize = bits::ones(pool).take(size - 1).sum();
    let greatest: usize = bits::ones(pool.reverse_bits()).take(size - 1).map(|bit| 63 - bit).sum();
    let below = |value: i64| bits::below(value.clamp(0, 64) as usize);
    pool & below(total - least as i64 + 1) & !below(total - greatest as i64)
}
