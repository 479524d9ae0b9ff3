//! Divides a search into parts of similar size, by branching again and again at the bulkiest part.

use super::run::Meter;
use crate::model::Lit;
use crate::stop::Stopped;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Parts branched for each part asked for. Many lead to conflicts, and so gain nothing.
const BRANCHINGS_PER_PART: usize = 16;

/// What a method says of the search under some facts.
pub struct Outline {
    /// The sum of [`log2_in_256ths`] over the choices that are left.
    pub bulk: u64,
    /// Further facts that divide the solutions. Empty if the method has none to offer.
    pub branches: Vec<Vec<Lit>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    /// 0 only if it has no branches.
    bulk: u64,
    /// The number of each branch that leads here. Parts are returned in this order.
    path: Reverse<Vec<u32>>,
    facts: Vec<Lit>,
    branches: Vec<Vec<Lit>>,
}

/// `outline` gives `None` for facts that conflict. The division ends early when the meter would pause.
pub fn split(
    parts: usize,
    meter: &mut Meter,
    mut outline: impl FnMut(&[Lit], &mut Meter) -> Result<Option<Outline>, Stopped>,
) -> Result<Vec<Vec<Lit>>, Stopped> {
    let mut part = |path, facts: Vec<Lit>, meter: &mut Meter| {
        Ok(outline(&facts, meter)?.map(|Outline { bulk, branches }| Part {
            bulk: if branches.is_empty() { 0 } else { bulk + 1 },
            path: Reverse(path),
            facts,
            branches,
        }))
    };
    let mut heap = BinaryHeap::from_iter(part(vec![], vec![], meter)?);
    for _ in 0..parts.saturating_mul(BRANCHINGS_PER_PART) {
        let goes_on =
            meter.steps < meter.pause && heap.len() < parts && heap.peek().is_some_and(|bulkiest| bulkiest.bulk > 0);
        let Some(parent) = goes_on.then(|| heap.pop()).flatten() else { break };
        for (number, branch) in (0..).zip(&parent.branches) {
            heap.extend(part([&parent.path.0[..], &[number]].concat(), [&parent.facts[..], branch].concat(), meter)?);
        }
    }
    let mut parts = heap.into_vec();
    parts.sort_by(|a, b| a.path.0.cmp(&b.path.0));
    Ok(parts.into_iter().map(|part| part.facts).collect())
}

/// Linear between powers of two. It uses no floating point, so that shards agree on every machine.
pub fn log2_in_256ths(number: u64) -> u64 {
    u64::from(number.ilog2()) * 256 + (number << number.leading_zeros() >> 55 & 255)
}
