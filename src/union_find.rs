//! Disjoint sets as a forest, in which each node has a parent and a root is its own.

/// The root of the node's tree. It halves the path there.
#[inline]
pub fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
