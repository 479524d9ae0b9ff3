//! The ways that a circuit may go.

use super::{IntSet, Var};

/// For each node of a [`Circuit`](super::Shape::Circuit), the nodes that it may go to with these domains, ascending.
pub fn circuit_exits<'a>(next: &[Var], codes: &[i64], domain: impl Fn(Var) -> &'a IntSet) -> Vec<Vec<u32>> {
    let mut by_code: Vec<(i64, u32)> = codes.iter().copied().zip(0..).collect();
    by_code.sort_unstable();
    let within = |&(min, max): &(i64, i64)| {
        let from_min = &by_code[by_code.partition_point(|entry| entry.0 < min)..];
        from_min.iter().take_while(move |entry| entry.0 <= max).map(|entry| entry.1)
    };
    let exits = |(from, &var): (u32, &Var)| {
        let targets = domain(var).runs().iter().flat_map(within);
        let mut exits: Vec<u32> = targets.filter(|&to| to != from || next.len() == 1).collect();
        exits.sort_unstable();
        exits
    };
    (0..).zip(next).map(exits).collect()
}
