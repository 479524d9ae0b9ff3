//! Shapes of the built-ins on areas, loops and paths.

use super::super::form::Form;
use super::{Call, Symbolic, provided};
use crate::compile::effort::block;
use crate::compile::term::{Id, PredicateKind, RegionMap};
use crate::eval::are_one;
use crate::library::{self, Network, Sides};
use crate::model::{Figure, Graph};
use crate::value::{self, Map, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

type Pairs = Arc<[(u32, u32)]>;

/// Lets the constraints on one board share a graph, and those on one map share its cells.
#[derive(Default)]
pub struct GraphCache {
    graphs: FxHashMap<(usize, Pairs), Arc<Graph>>,
    maps: FxHashMap<(usize, Vec<Id>), u32>,
    /// A map, its steps and its entry of `Terms::maps`, since a rule often asks for the region of each cell in turn.
    latest_map: Option<(Value, Option<Value>, u32)>,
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
        "single_path" => symbolic.path(map, [call.given(1)?, call.given(2)?], call.or_true(3))?,
        "walls" => return symbolic.walls(map),
        "region" => {
            let anchor = map.position(call.given(1).filter(|cell| !cell.has_unknowns())?)? as u32;
            let form =
                Form::Area { map: symbolic.region_map(map, call.given(2))?, anchor, cells: entries.keys().to_value() };
            return Some(symbolic.formed(form));
        }
        "regions" => {
            let guards = call
                .given(1)
                .map_or_else(|| Some(vec![Id::TRUE; map.len()]), |wanted| symbolic.holding(map, wanted))?
                .into();
            let form =
                Form::Areas { map: symbolic.region_map(map, call.given(2))?, guards, cells: entries.keys().to_value() };
            return Some(symbolic.formed(form));
        }
        _ => return None,
    };
    Some(truth.into())
}

impl Symbolic<'_> {
    /// For each item, whether it equals `wanted`.
    fn holding(&mut self, map: &Value, wanted: &Value) -> Option<Vec<Id>> {
        map.iter().map(|item| self.equal(&item, wanted)).collect()
    }

    fn walls(&mut self, map: &Value) -> Option<Value> {
        let (sides, cells) = (Sides::of(map).ok()?, map.as_slice()?);
        let is_wall = |between: &Option<(usize, usize)>| {
            let open = between.map_or(Some(Id::FALSE), |(a, b)| self.equal(&cells[a], &cells[b]))?;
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

    fn board_graph(&mut self, map: &Value, steps: Option<&Value>) -> Option<Arc<Graph>> {
        let pairs = (!steps.is_some_and(Value::has_unknowns)).then(|| library::adjacency(map, steps).ok())??;
        Some(self.shared_graph(map.len(), pairs))
    }

    /// The graph of a map keyed by pairs, if it is a simple one, and whether each edge holds `wanted`.
    fn network(&mut self, map: &Value, wanted: &Value) -> Option<(Arc<Graph>, Vec<Id>)> {
        let (network, mut seen) = (Network::of(map).ok()?, FxHashSet::default());
        provided(network.edges.iter().all(|&(a, b)| a != b && seen.insert((a.min(b), a.max(b)))))?;
        Some((self.shared_graph(network.nodes.len(), network.edges.into()), self.holding(map, wanted)?))
    }

    fn draws(&mut self, map: &Value, wanted: &Value, figure: Figure) -> Option<Id> {
        let (graph, edges) = self.network(map, wanted)?;
        Some(self.terms.predicate(edges, PredicateKind::Edges(graph, figure)))
    }

    fn path(&mut self, map: &Value, ends: [&Value; 2], wanted: &Value) -> Option<Id> {
        let nodes = Network::of(map).ok().filter(|_| !ends.iter().any(|end| end.has_unknowns()))?.nodes;
        if value::equal(ends[0], ends[1]) {
            return self.holding(map, wanted).map(|edges| self.exactly(&edges, &[]));
        }
        match ends.map(|end| nodes.position(end)) {
            [Some(from), Some(to)] if from != to => self.draws(map, wanted, Figure::Path(from as u32, to as u32)),
            _ => None,
        }
    }

    fn region_map(&mut self, map: &Value, steps: Option<&Value>) -> Option<u32> {
        if let Some((latest, own_steps, number)) = &self.graphs.latest_map
            && are_one(latest, map)
            && own_steps.as_ref() == steps
        {
            return Some(*number);
        }
        let number = self.find_region_map(map, steps)?;
        self.graphs.latest_map = Some((map.clone(), steps.cloned(), number));
        Some(number)
    }

    fn find_region_map(&mut self, map: &Value, steps: Option<&Value>) -> Option<u32> {
        let graph = self.board_graph(map, steps)?;
        let values = map.as_slice()?;
        let cells = self.in_one_sort(values)?;
        provided(self.terms.codes_decide_equality(self.terms[*cells.first()?].sort))?;
        Some(*self.graphs.maps.entry((Arc::as_ptr(&graph).addr(), cells)).or_insert_with_key(|key| {
            self.terms.effort.spend_bytes(2 * block(&key.1));
            self.terms.maps.push(RegionMap { graph, cells: key.1.clone() });
            self.terms.maps.len() as u32 - 1
        }))
    }
}
