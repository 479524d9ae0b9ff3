//! Subtour elimination cuts: among some of a circuit's nodes, fewer arcs are taken than there are nodes.

use super::program::{Program, Row, Term};
use crate::union_find::DisjointSets;

/// By how much a cut must be violated to be added.
const LEAST_VIOLATION: f64 = 0.05;

/// Joins the nodes along the heaviest arcs first, as Kruskal's algorithm does, and tries each set that this makes.
/// `shares` are the values of the program's bits.
pub fn violated(program: &Program, shares: &[f64], work: &mut u64) -> Vec<Row> {
    let share =
        |term: Term| term.constant as f64 + term.column.map_or(0.0, |(column, sign)| sign as f64 * shares[column]);
    let mut cuts = vec![];
    for arcs in &program.circuits {
        let nodes = arcs.iter().map(|arc| arc.0.max(arc.1) as usize + 1).max().unwrap_or(0);
        let mut used: Vec<_> =
            arcs.iter().map(|&(from, to, term)| (from, to, share(term))).filter(|arc| arc.2 > 1e-3).collect();
        used.sort_by(|a, b| b.2.total_cmp(&a.2));
        *work += (2 * arcs.len() + nodes * (nodes + used.len())) as u64;
        let mut sets = DisjointSets::new(nodes);
        for &(from, to, _) in &used {
            if sets.least(from) == sets.least(to) {
                continue;
            }
            sets.join(from, to);
            let set = sets.least(from);
            let inside: Vec<bool> = (0..nodes as u32).map(|node| sets.least(node) == set).collect();
            let size = inside.iter().filter(|&&is_inside| is_inside).count();
            let taken: f64 =
                used.iter().filter(|arc| inside[arc.0 as usize] && inside[arc.1 as usize]).map(|arc| arc.2).sum();
            if size < nodes && taken > (size - 1) as f64 + LEAST_VIOLATION {
                // The other nodes give the same cut, so the smaller side is used.
                let side = 2 * size <= nodes;
                let within = arcs.iter().filter(|arc| inside[arc.0 as usize] == side && inside[arc.1 as usize] == side);
                cuts.extend(Row::new(within.map(|arc| (1, arc.2)), None, Some(size.min(nodes - size) as i64 - 1)));
            }
        }
    }
    cuts.retain(|cut| !cut.terms.is_empty());
    cuts
}
