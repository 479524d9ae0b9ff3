//! A map keyed by pairs, seen as the edges of a graph.

use super::surface::Surface;
use crate::value::{Failure, Keys, Outcome, Value};
use rustc_hash::FxHashSet;

pub struct Network {
    /// The cells of the board that the map's edges remember, or else the nodes that its keys name.
    pub nodes: Keys,
    /// The positions among `nodes` of the two ends of each key, in the map's order.
    pub edges: Vec<(u32, u32)>,
}

impl Network {
    pub fn of(map: &Value) -> Outcome<Self> {
        let Value::Map(entries) = map else {
            return Err(
                Failure::expected("a map keyed by pairs", map).help("declare it as `var e[edges(board)] in bool`")
            );
        };
        if let Some(Surface { board, .. }) = Surface::find(map)
            && let Some(base) = board.edges_of()
        {
            let edges = (0..board.len()).filter_map(|at| board.ends(at)).map(|(a, b)| (a as u32, b as u32));
            return Ok(Self { nodes: Keys::Board(base.clone()), edges: edges.collect() });
        }
        let pairs = entries.keys().as_slice().iter().map(ends).collect::<Outcome<Vec<_>>>()?;
        let nodes = nodes_named_by(&pairs)?;
        let number = |node| nodes.position(node).expect("every end was named") as u32;
        Ok(Self { edges: pairs.iter().map(|(a, b)| (number(a), number(b))).collect(), nodes })
    }
}

pub(super) fn ends(edge: &Value) -> Outcome<(Value, Value)> {
    edge.as_pair().ok_or_else(|| Failure::expected("an edge, which is a pair of nodes", edge))
}

/// In order of first mention.
pub(super) fn nodes_named_by(edges: &[(Value, Value)]) -> Outcome<Keys> {
    let mut seen = FxHashSet::default();
    Keys::listed(edges.iter().flat_map(|(a, b)| [a, b]).filter(|&node| seen.insert(node)).cloned().collect())
}
