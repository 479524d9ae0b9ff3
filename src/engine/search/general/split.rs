//! Divides a search into parts of similar size.

use super::General;
use super::brancher::lower_half;
use crate::engine::search::run::Meter;
use crate::model::{Lit, Var};
use crate::stop::Stopped;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Halvings tried for each part asked for. Many lead to a conflict on one side, and so gain no part.
const HALVINGS_PER_PART: usize = 16;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    /// The logarithm of the product of the domains' sizes, in fixed point.
    bulk: u64,
    /// The branches that lead here, `true` for an upper half. Parts are returned in this order.
    path: Reverse<Vec<bool>>,
    facts: Vec<Lit>,
    /// `None` if every variable is fixed.
    cut: Option<Lit>,
}

impl General {
    /// Halves the bulkiest part until there are enough, each time on one of `vars`: the first that is open if they
    /// are `ranked`, and otherwise the one with the fewest values for its constraints.
    pub fn split(
        &mut self,
        vars: &[Var],
        ranked: bool,
        parts: usize,
        meter: &mut Meter,
    ) -> Result<Vec<Vec<Lit>>, Stopped> {
        let mut heap = BinaryHeap::from_iter(self.weigh(vars, ranked, vec![], vec![], meter)?);
        for _ in 0..parts.saturating_mul(HALVINGS_PER_PART) {
            let Some(cut) = heap.peek().and_then(|part| part.cut).filter(|_| heap.len() < parts) else { break };
            let Some(part) = heap.pop() else { break };
            for (upper, lit) in [(false, cut), (true, !cut)] {
                let (path, facts) = ([&part.path.0[..], &[upper]].concat(), [&part.facts[..], &[lit]].concat());
                heap.extend(self.weigh(vars, ranked, path, facts, meter)?);
            }
        }
        let mut parts = heap.into_vec();
        parts.sort_by(|a, b| a.path.0.cmp(&b.path.0));
        Ok(parts.into_iter().map(|part| part.facts).collect())
    }

    /// `None` if the facts conflict.
    fn weigh(
        &mut self,
        vars: &[Var],
        ranked: bool,
        path: Vec<bool>,
        facts: Vec<Lit>,
        meter: &mut Meter,
    ) -> Result<Option<Part>, Stopped> {
        meter.spend(vars.len() as u64)?;
        let mark = self.network.mark();
        let part = self.network.assume(&facts, meter)?.then(|| {
            let store = &self.network.store;
            let open = vars.iter().copied().filter(|&var| !store.is_fixed(var));
            let bulk = open.clone().map(|var| log2_in_256ths(store.size(var))).sum();
            let score = |&var: &Var| store.size(var).saturating_mul(1024) / (self.network.degree(var) as u64 + 1);
            let var = if ranked { open.clone().next() } else { open.min_by_key(score) };
            Part { bulk, path: Reverse(path), facts, cut: var.map(|var| lower_half(store, var)) }
        });
        self.network.undo(mark);
        Ok(part)
    }
}

/// Linear between powers of two. It uses no floating point, so that shards agree on every machine.
fn log2_in_256ths(number: u64) -> u64 {
    u64::from(number.ilog2()) * 256 + (number << number.leading_zeros() >> 55 & 255)
}
