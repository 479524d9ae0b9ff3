//! Tests the guards of a block of transitions all at once, with a bit for each.

use super::machine::{Bank, Register};
use crate::engine::plan::packing::{ChunkTable, Layout, Packed};
use crate::model::moves::{Conditions, Var, Variable};
use std::collections::BTreeMap;

pub type Candidates = u128;
pub const BLOCK: usize = Candidates::BITS as usize;

/// A condition on a shared formula: its register, its least value, and whether each value from that on is allowed.
pub type Filter = (Register, i64, Vec<bool>);

pub struct Sieve {
    all: Candidates,
    /// The transitions whose conditions on small variables a state meets.
    by_state: ChunkTable<Candidates>,
    /// The same for each register with filters, and its least value.
    by_register: Vec<(Register, i64, Box<[Candidates]>)>,
}

impl Sieve {
    pub fn new(guards: &[(&Conditions, Vec<Filter>)], variables: &[Variable], layout: &Layout) -> Self {
        let all = Candidates::MAX >> (BLOCK - guards.len());
        // For each variable, the transitions that test it, and those of them that allow each value.
        let mut tested = BTreeMap::<Var, (Candidates, Vec<Candidates>)>::new();
        let mut filtered = BTreeMap::<(Register, i64), Vec<Candidates>>::new();
        for (member, (conditions, filters)) in guards.iter().enumerate() {
            for (variable, values) in conditions.iter().filter(|condition| variables[condition.0].is_small()) {
                let size = variables[variable].top as usize + 1;
                let (testing, allowing) = tested.entry(variable).or_insert_with(|| (0, vec![0; size]));
                *testing |= 1 << member;
                for &value in values {
                    allowing[value as usize] |= 1 << member;
                }
            }
            for (register, least, allowed) in filters {
                let rows = filtered.entry((*register, *least)).or_insert_with(|| vec![all; allowed.len()]);
                rows.iter_mut()
                    .zip(allowed)
                    .for_each(|(row, &allowed)| *row &= !(Candidates::from(!allowed) << member));
            }
        }
        let allowing = |variable, value| tested.get(&variable).map_or(all, |it| all & !it.0 | it.1[value as usize]);
        let by_state = layout.tabulate(&all, |variable| tested.contains_key(&variable), allowing, |a, b| a & b);
        let by_register = filtered.into_iter().map(|((register, least), rows)| (register, least, rows.into()));
        Sieve { all, by_state, by_register: by_register.collect() }
    }

    pub fn lookups(&self) -> u64 {
        self.by_state.lookups() + self.by_register.len() as u64
    }

    #[inline(always)]
    pub fn candidates<S: Packed>(&self, state: &S, bank: &Bank, lane: usize) -> Candidates {
        let mut candidates = self.by_state.fold(state, self.all, |a, b| a & b);
        for (register, least, rows) in &self.by_register {
            candidates &= rows[(bank.get(*register, lane) - least) as usize];
        }
        candidates
    }
}
