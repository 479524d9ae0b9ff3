//! Shapes of the built-ins on connection, walls, loops and paths.

use super::{Call, Symbolic, provided};
use crate::compile::term::{Id, PredicateKind};
use crate::library::{self, Between, Network, Sides};
use crate::model::{Figure, Graph};
use crate::value::{self, Keys, Map, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

type Pairs = Arc<[(u32, u32)]>;

/// Lets the constraints on one board share a graph.
#[derive(Default)]
pub struct GraphCache {
    graphs: FxHashMap<(usize, Pairs), Arc<Graph>>,
}

pub fn shape(symbolic: &mut Symbolic, name: &str, call: &Call) -> Option<Value> {
    let map @ Value::Map(entries) = call.first else { return None };
    let over_edges = entries.board().is_some_and(|board| board.edges_of().is_some());
    let truth = match name {
        "connected" if over_edges && call.given(2).is_none() => {
            let (graph, edges) = symbolic.network(map, call.or_true(1))?;
            symbolic.terms.predicate(edges, PredicateKind::ConnectedEdges(graph))
        }
        "connected" => {
            let (graph, nodes) = (symbolic.board_graph(map, call.given(2))?, symbolic.holding(map, call.or_true(1))?);
            symbolic.terms.predicate(nodes, PredicateKind::ConnectedNodes(graph))
        }
        "single_loop" => symbolic.draws(map, call.or_true(1), Figure::Loop)?,
        "acyclic" => symbolic.draws(map, call.or_true(1), Figure::Forest)?,
        "is_division" if over_edges => symbolic.draws(map, call.or_true(1), Figure::Division)?,
        "single_path" => symbolic.path(map, [call.given(1)?, call.given(2)?], call.or_true(3))?,
        "walls" => return symbolic.walls(map),
        _ => return None,
    };
    Some(truth.into())
}

impl Symbolic<'_> {
    /// For each item, whether it equals `wanted`.
    pub(super) fn holding(&mut self, map: &Value, wanted: &Value) -> Option<Vec<Id>> {
        map.iter().map(|item| self.equal(&item, wanted)).collect()
    }

    fn walls(&mut self, map: &Value) -> Option<Value> {
        let (sides, cells) = (Sides::of(map).ok()?, map.as_slice()?);
        let is_wall = |between: &Option<Between>| {
            let open = between.map_or(Some(Id::FALSE), |it| self.equal(it.values(cells)[0], it.values(cells)[1]))?;
            Some(Self::truth_value(self.terms.not(open)))
        };
        let walls: Vec<Value> = sides.between.iter().map(is_wall).collect::<Option<_>>()?;
        Some(Map::new(sides.edges, walls).into())
    }

    fn shared_graph(&mut self, nodes: usize, pairs: Pairs) -> Arc<Graph> {
        self.graphs
            .graphs
            .entry((nodes, pairs))
            .or_insert_with_key(|key| Arc::new(Graph::new(nodes, key.1.to_vec())))
            .clone()
    }

    pub(super) fn board_graph(&mut self, map: &Value, steps: Option<&Value>) -> Option<Arc<Graph>> {
        let pairs = (!steps.is_some_and(Value::has_unknowns)).then(|| library::adjacency(map, steps).ok())??;
        Some(self.shared_graph(map.len(), pairs))
    }

    /// The graph of a map keyed by pairs, if it is a simple one, and whether each edge holds `wanted`.
    pub(super) fn network(&mut self, map: &Value, wanted: &Value) -> Option<(Arc<Graph>, Vec<Id>)> {
        let (network, mut seen) = (Network::of(map).ok()?, FxHashSet::default());
        provided(network.edges.iter().all(|&(a, b)| a != b && seen.insert((a.min(b), a.max(b)))))?;
        Some((self.shared_graph(network.nodes.len(), network.edges.into()), self.holding(map, wanted)?))
    }

    fn draws(&mut self, map: &Value, wanted: &Value, figure: Figure) -> Option<Id> {
        let (graph, edges) = self.network(map, wanted)?;
        Some(self.terms.predicate(edges, PredicateKind::Edges(graph, figure)))
    }

    fn path(&mut self, map: &Value, ends: [&Value; 2], wanted: &Value) -> Option<Id> {
        let nodes = Network::of(map).ok()?.nodes;
        if ends.iter().any(|end| end.has_unknowns()) {
            return self.path_between_unknowns(map, &nodes, ends, wanted);
        }
        if value::equal(ends[0], ends[1]) {
            return self.holding(map, wanted).map(|edges| self.exactly(&edges, &[]));
        }
        match ends.map(|end| nodes.position(end)) {
            [Some(from), Some(to)] if from != to => self.draws(map, wanted, Figure::Path(from as u32, to as u32)),
            _ => None,
        }
    }

    /// A path between two more nodes, each with an edge to wherever its end lies.
    fn path_between_unknowns(&mut self, map: &Value, nodes: &Keys, ends: [&Value; 2], wanted: &Value) -> Option<Id> {
        let (graph, mut edges) = self.network(map, wanted)?;
        let (mut pairs, first) = (graph.edges.clone(), nodes.len() as u32);
        for (terminal, end) in (first..).zip(ends) {
            let end = self.scalar(end).filter(|&end| self.terms[end].range.len() <= nodes.len() as u64)?;
            let choices: Vec<(i64, Value)> = self.terms[end].range.iter().zip(self.terms.values(end)).collect();
            let mut seen = FxHashSet::default();
            for (code, cell) in choices {
                // A board that wraps has other names for a cell, which do not count as equal ends.
                let node = nodes.position(&cell).filter(|&at| value::equal(&nodes.as_slice()[at], &cell))?;
                provided(seen.insert(node))?;
                pairs.push((node as u32, terminal));
                edges.push(self.terms.is(end, code));
            }
        }
        let graph = self.shared_graph(nodes.len() + 2, pairs.into());
        Some(self.terms.predicate(edges, PredicateKind::Edges(graph, Figure::Path(first, first + 1))))
    }
}
