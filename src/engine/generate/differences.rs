//! Bounds on the difference of two unknowns that follow by way of inner ones: `a < b < c` bounds `c` by `a` at once.

use super::level::Level;
use crate::model::{Linear, MAGNITUDE, Relation, Var};
use std::collections::BTreeMap;

/// Those that no one sum says. The unknowns are eliminated from the innermost outwards (Fourier and Motzkin).
pub fn implied<'s>(sums: impl Iterator<Item = &'s Linear>, levels: &[Level]) -> Vec<Linear> {
    let is_unknown = |var: Var| (var as usize) < levels.len();
    // The most by which the first exceeds the second.
    let mut gaps = BTreeMap::new();
    let tightens = |gaps: &mut BTreeMap<(Var, Var), i64>, pair: (Var, Var), gap: i64| {
        let is_tighter = gap.unsigned_abs() < MAGNITUDE as u64 && gaps.get(&pair).is_none_or(|&known| gap < known);
        gaps.extend(is_tighter.then_some((pair, gap)));
        is_tighter
    };
    for sum in sums.filter(|sum| sum.relation == Relation::AtMost && sum.lits.is_empty()) {
        if let [(1, a), (-1, b)] | [(-1, b), (1, a)] = sum.terms[..]
            && is_unknown(a)
            && is_unknown(b)
        {
            tightens(&mut gaps, (a, b), sum.total);
        }
    }
    let mut implied = vec![];
    for Level { var: inner, outer, .. } in levels.iter().rev() {
        let is_outer = |var: Var| outer >> var & 1 == 1;
        let (to, from): (Vec<_>, Vec<_>) = gaps
            .iter()
            .map(|(&(a, b), &gap)| (a, b, gap))
            .filter(|&(a, b, _)| is_outer(a) && b == *inner || a == *inner && is_outer(b))
            .partition(|link| link.1 == *inner);
        for &(a, _, first) in &to {
            for &(_, b, second) in from.iter().filter(|link| link.1 != a) {
                if tightens(&mut gaps, (a, b), first + second) {
                    let (terms, total) = (vec![(1, a), (-1, b)], first + second);
                    implied.push(Linear { terms, lits: vec![], relation: Relation::AtMost, total });
                }
            }
        }
    }
    implied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_bounds_the_unknowns_whose_loops_come_before_its_links() {
        let less = |a, b| Linear { terms: vec![(1, a), (-1, b)], lits: vec![], relation: Relation::AtMost, total: -1 };
        let implied_in = |order: [Var; 4]| {
            let outer = |depth: usize| order[..depth].iter().map(|var| 1 << var).sum();
            let levels = [0, 1, 2, 3].map(|depth| Level { var: order[depth], outer: outer(depth), ..Level::default() });
            let implied = implied([less(0, 1), less(1, 2), less(2, 3)].iter(), &levels);
            implied.iter().map(|sum| (sum.terms[0].1, sum.terms[1].1, sum.total)).collect::<Vec<_>>()
        };
        assert_eq!(implied_in([0, 1, 2, 3]), []);
        assert_eq!(implied_in([3, 0, 1, 2]), [(1, 3, -2), (0, 3, -3)]);
    }
}
