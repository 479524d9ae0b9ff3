//! Pairs of things that exclude each other, gathered into cliques. A rule on a clique says far more than its pairs.

use rustc_hash::{FxHashMap, FxHashSet};

/// The most tests of adjacency, after which pairs stay as they are.
const MOST_TESTS: usize = 2_000_000;

/// Greedily grown cliques that hold every pair between them.
pub fn cliques<T: Copy + Ord + std::hash::Hash>(pairs: &[[T; 2]]) -> Vec<Vec<T>> {
    let edge = |a: T, b: T| (a.min(b), a.max(b));
    let mut neighbours = FxHashMap::<T, Vec<T>>::default();
    let edges: FxHashSet<_> = pairs.iter().map(|&[a, b]| edge(a, b)).collect();
    for &[a, b] in pairs {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let (mut covered, mut cliques, mut tests) = (FxHashSet::default(), vec![], 0);
    for &[a, b] in pairs.iter().filter(|[a, b]| a != b) {
        if covered.contains(&edge(a, b)) {
            continue;
        }
        let mut clique = vec![a, b];
        for &other in &neighbours[&a] {
            tests += clique.len();
            if tests > MOST_TESTS {
                break;
            } else if !clique.contains(&other) && clique[1..].iter().all(|&member| edges.contains(&edge(member, other)))
            {
                clique.push(other);
            }
        }
        for (at, &first) in clique.iter().enumerate() {
            covered.extend(clique[..at].iter().map(|&second| edge(first, second)));
        }
        cliques.push(clique);
    }
    cliques
}
