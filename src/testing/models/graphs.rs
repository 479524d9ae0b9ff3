//! Families of models on small boards and graphs.

use super::builder::{Builder, distinct};
use super::shapes;
use crate::model::{Figure, Graph, IntSet, Linear, Lit, Mode, Origin, Relation, Shape};
use crate::testing::Dice;
use std::sync::Arc;

pub fn grid(rows: u32, cols: u32) -> Arc<Graph> {
    let across = (0..rows * cols).filter(|cell| cell % cols + 1 < cols).map(|cell| (cell, cell + 1));
    let mut edges: Vec<_> = across.chain((cols..rows * cols).map(|cell| (cell - cols, cell))).collect();
    edges.sort_unstable();
    Arc::new(Graph::new((rows * cols) as usize, edges))
}

/// A board of up to 4 by 4, a wheel, or any graph of up to 12 nodes.
pub fn graph(dice: &mut Dice) -> Arc<Graph> {
    let any = |nodes: u32, density: f64, dice: &mut Dice| {
        (nodes, dice.some((0..nodes).flat_map(|b| (0..b).map(move |a| (a, b))), density))
    };
    let (nodes, edges) = match dice.below(10) {
        0 => (8, (0..7).flat_map(|rim| [(rim, 7), (rim, (rim + 1) % 7)]).collect()),
        1 => any(dice.int(7, 12) as u32, 0.4, dice),
        2..=4 => any(dice.int(2, 6) as u32, 0.65, dice),
        _ => return grid(dice.int(1, 4) as u32, dice.int(2, 4) as u32),
    };
    Arc::new(Graph::new(nodes as usize, dice.shuffled(edges)))
}

/// The nodes of a random walk that never returns to one, and the edges between them.
fn walk(dice: &mut Dice, graph: &Graph) -> (Vec<u32>, Vec<u32>) {
    let (mut nodes, mut edges) = (vec![dice.below(graph.links.len()) as u32], vec![]);
    loop {
        let links = dice.shuffled(&graph.links[nodes[nodes.len() - 1] as usize]);
        let Some(&&(node, edge)) = links.iter().find(|link| !nodes.contains(&link.0)) else { return (nodes, edges) };
        nodes.push(node);
        edges.push(edge);
    }
}

/// A literal for each of `count` things, which holds of the witness for those `chosen`.
pub fn marks(b: &mut Builder, count: usize, chosen: &[u32]) -> Vec<Lit> {
    let (on, max) = b.dice.pick(&[(1, 1), (1, 1), (1, 1), (0, 1), (2, 2)]);
    let witness: Vec<i64> = (0..count as u32).map(|at| if chosen.contains(&at) { on } else { (on + 1) % 2 }).collect();
    let mut lits: Vec<Lit> = b.unknowns(&IntSet::range(0, max), &witness).iter().map(|&var| Lit::is(var, on)).collect();
    if count > 0 && b.dice.chance(0.15) {
        let (to, from) = (b.dice.below(count), b.dice.pick(&lits));
        lits[to] = if from.holds(&b.witness) == lits[to].holds(&b.witness) { from } else { !from };
    }
    lits
}

/// Keeps the model small, then posts the shape in a random mode and maybe some other rules.
fn conclude(b: &mut Builder, shape: &Shape) {
    b.unknown(IntSet::range(0, 1));
    b.give_clues(2100.0);
    b.rule_from(|_| shape.clone());
    for _ in 0..b.dice.pick(&[0, 0, 1, 2]) {
        let maker = b.dice.pick::<shapes::Maker>(&[shapes::sum, shapes::clause]);
        b.rule_from(maker);
    }
}

pub fn connected(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let (mut area, trail) = walk(&mut b.dice, &graph);
    area.truncate(b.dice.size(0, 16));
    let (has_nodes, has_edges) = b.dice.pick(&[(true, false), (true, false), (false, true), (true, true)]);
    let joined = [trail, b.dice.some(0..graph.edges.len() as u32, 0.6)].concat();
    let nodes = has_nodes.then(|| marks(b, graph.links.len(), &area));
    let edges = has_edges.then(|| marks(b, graph.edges.len(), &joined));
    conclude(b, &Shape::Connected { graph, nodes, edges });
}

/// A connected area with a low limit on its size, and some sets of nodes that it must meet.
pub fn small_area(b: &mut Builder) {
    let graph = if b.dice.chance(0.5) { grid(3, 4) } else { graph(&mut b.dice) };
    let (mut area, nodes) = (walk(&mut b.dice, &graph).0, graph.links.len());
    area.truncate(b.dice.size(1, (nodes / 3).max(1)));
    let lits = marks(b, nodes, &area);
    b.give_clues(5000.0);
    if b.dice.chance(0.5) {
        b.rule(Shape::Clause(vec![lits[area[0] as usize]]));
    }
    let mut counted: Vec<(i64, Lit)> =
        lits.iter().map(|&lit| (if b.dice.chance(0.05) { b.weight() } else { 1 }, lit)).collect();
    counted.extend(b.dice.chance(0.2).then(|| (b.weight(), b.lit())));
    let total = counted.iter().filter(|term| term.1.holds(&b.witness)).map(|term| term.0).sum();
    let relation = b.dice.pick(&[Relation::Equal, Relation::AtMost]);
    b.rule(Shape::Linear(Linear { terms: vec![], lits: counted, relation, total }));
    for _ in 0..b.dice.int(0, 3) {
        let met = lits[b.dice.pick(&area) as usize];
        let target = [b.dice.some(lits.iter().copied(), 0.2), vec![met]].concat();
        b.rule(Shape::Clause(target));
    }
    b.rule(Shape::Connected { graph, nodes: Some(lits), edges: None });
}

pub fn figure(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let (nodes, mut drawn) = walk(&mut b.dice, &graph);
    let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
    let figure = match b.dice.below(4) {
        0 => Figure::Forest,
        1 if first != last => Figure::Path(first, last),
        _ => {
            // The walk is stuck, so each neighbour of its end is on it, and closes a loop.
            let closing = |(at, node)| Some((at, graph.links[last as usize].iter().find(|link| link.0 == node)?.1));
            if let Some((start, edge)) = nodes.iter().copied().enumerate().find_map(closing) {
                drawn.drain(..start);
                drawn.push(edge);
            }
            Figure::Loop
        }
    };
    let edges = marks(b, graph.edges.len(), &drawn);
    conclude(b, &Shape::Edges { graph, edges, figure });
}

/// Edges chosen so that each node has a given number of them.
pub fn degrees(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let chosen = b.dice.some(0..graph.edges.len() as u32, 0.4);
    let edges = marks(b, graph.edges.len(), &chosen);
    b.give_clues(2e4);
    for links in &graph.links {
        let lits: Vec<_> = links.iter().map(|link| (1, edges[link.1 as usize])).collect();
        let total = lits.iter().filter(|term| term.1.holds(&b.witness)).count() as i64;
        let relation = if b.dice.chance(0.8) { Relation::Equal } else { Relation::AtMost };
        b.rule(Shape::Linear(Linear { terms: vec![], lits, relation, total }));
    }
}

pub fn tour(b: &mut Builder) {
    let (count, step) = (b.dice.size(1, 6), b.dice.pick(&[1, 1, 3]));
    let first = b.dice.int(-2, 1);
    let codes: Vec<i64> = (0..count as i64).map(|node| first + node * step).collect();
    let (order, density) = (b.dice.shuffled(0..count), b.dice.pick(&[0.4, 0.7, 1.0]));
    let mut witness = vec![0; count];
    for (at, &node) in order.iter().enumerate() {
        witness[node] = codes[order[(at + 1) % count]];
    }
    let next = b.unknowns(&codes.iter().copied().chain([first - 1]).collect(), &witness);
    for (&var, &value) in next.iter().zip(&witness) {
        let allowed = b.dice.some(b.values_of(var), density);
        b.narrow(var, &allowed.into_iter().chain([value]).collect());
    }
    let shape = Shape::Circuit { next: next.clone(), codes };
    if b.dice.chance(0.5) {
        return conclude(b, &shape);
    }
    b.give_clues(8000.0);
    b.rule(shape);
    if b.dice.chance(0.5) {
        b.post(distinct(&next), Mode::Always, Origin::Implied);
    }
}
