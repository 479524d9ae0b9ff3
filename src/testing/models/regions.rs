//! Families of models on the regions of small boards and graphs.

use super::builder::Builder;
use super::graphs::{graph, grid, marks};
use crate::model::{
    Congruence, Figure, Graph, IntSet, Joints, Lit, Mode, Motions, Plane, Region, Role, Shape, Terrain, Var,
};
use std::ops::RangeInclusive;
use std::sync::Arc;

fn cap(b: &mut Builder) -> i64 {
    b.dice.pick(&[i64::MAX, i64::MAX, i64::MAX, 1, 2, 3])
}

/// Constants, among which there may be a few unknowns.
fn weights(b: &mut Builder, count: usize, range: RangeInclusive<i64>, may_vary: bool) -> Vec<Var> {
    let unknowns = if may_vary { b.dice.pick(&[0, 2]) } else { 0 };
    let unknowns: Vec<Var> = (0..unknowns).map(|at| b.unknown(IntSet::range(0, 1 + at))).collect();
    let weight = |_| {
        let constant = b.dice.int(*range.start(), *range.end());
        if !unknowns.is_empty() && b.dice.chance(0.4) { b.dice.pick(&unknowns) } else { b.constant(constant) }
    };
    (0..count).map(weight).collect()
}

/// A literal for each edge. In the witness they divide the graph.
fn joints(b: &mut Builder, graph: &Graph) -> Arc<[Lit]> {
    let colours: Vec<usize> = graph.links.iter().map(|_| b.dice.below(2)).collect();
    let inside = (0..).zip(&graph.edges).filter(|(_, (a, b))| colours[*a as usize] == colours[*b as usize]);
    marks(b, graph.edges.len(), &inside.map(|edge| edge.0).collect::<Vec<_>>()).into()
}

/// Regions that edges join: maybe a division, with sums over them and nodes that are joined.
pub fn divisions(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let (count, edges) = (graph.links.len(), joints(b, &graph));
    let (free_total, least) = (b.unknown(IntSet::range(0, 4)), b.dice.int(0, 1));
    let terrain = Terrain::new(graph.clone(), Joints::Edges(edges.clone()), weights(b, count, least..=1, true));
    let division = Shape::Edges { graph: graph.clone(), edges: edges.to_vec(), figure: Figure::Division };
    b.give_clues(2100.0);
    if b.dice.chance(0.6) {
        b.rule_from(|_| division.clone());
    }
    for _ in 0..b.dice.int(0, 4) {
        let (anchor, other, cap) = (b.dice.below(count) as u32, b.dice.below(count) as u32, cap(b));
        let weight = terrain.weight(anchor, &b.witness).min(cap);
        let shape = match b.dice.below(5) {
            0 | 1 => Shape::Joined { graph: graph.clone(), edges: edges.clone(), ends: (anchor, other) },
            2 => Shape::Region(Region { terrain: terrain.clone(), anchor, cap, total: free_total }),
            _ => Shape::Region(Region { terrain: terrain.clone(), anchor, cap, total: b.constant(weight) }),
        };
        b.rule_from(|_| shape.clone());
    }
}

pub fn congruences(b: &mut Builder) {
    let plane = |b: &mut Builder| {
        let (rows, cols) = b.dice.pick(&[(2, 2), (2, 3), (3, 3), (2, 4), (1, 5)]);
        let (graph, square) = (grid(rows, cols), |node: u32| ((node / cols).into(), (node % cols).into()));
        Arc::new(Plane { edges: joints(b, &graph), graph, squares: (0..rows * cols).map(square).collect() })
    };
    let first = plane(b);
    let planes = [if b.dice.chance(0.5) { first.clone() } else { plane(b) }, first];
    b.give_clues(2100.0);
    for _ in 0..b.dice.int(1, 3) {
        let anchors = planes.each_ref().map(|plane| (plane.clone(), b.dice.below(plane.squares.len()) as u32));
        let motions = Motions { turn: b.dice.chance(0.6), flip: b.dice.chance(0.6) };
        b.rule_from(|_| Shape::Congruent(Congruence { anchors: anchors.clone(), motions }));
    }
}

/// Connected nodes whose complement is connected too.
pub fn halves(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let first: Vec<u32> = (0..b.dice.below(graph.links.len()) as u32).collect();
    let lits = marks(b, graph.links.len(), &first);
    b.give_clues(2100.0);
    for side in [lits.iter().map(|&lit| !lit).collect(), lits] {
        b.rule_from(|_| Shape::Connected { graph: graph.clone(), nodes: Some(side.clone()), edges: None });
    }
}

pub fn regions(b: &mut Builder) {
    let graph = graph(&mut b.dice);
    let count = graph.links.len();
    let (counts_itself, colours) = (b.dice.chance(0.5), b.dice.int(2, 3));
    let mut witness: Vec<i64> = (0..count).map(|_| b.dice.int(1, colours)).collect();
    let region = |cells: &[i64], node: usize| graph.reach(node as u32, |to, _| cells[to as usize] == cells[node]);
    if counts_itself {
        for _ in 0..3 {
            witness = (0..count).map(|node| region(&witness, node).len().min(4) as i64).collect();
        }
    }
    let cells: Arc<[Var]> = b.unknowns(&IntSet::range(1, if counts_itself { 4 } else { colours }), &witness).into();
    let free_total = b.unknown(IntSet::range(0, 3));
    b.give_clues(3000.0);
    let most = if counts_itself { 1 } else { b.dice.int(1, 2) };
    let least = if counts_itself { 1 } else { b.dice.int(0, 1) };
    let weights = weights(b, count, least..=most, !counts_itself);
    let terrain = Terrain::new(graph.clone(), Joints::Alike(cells.clone()), weights);
    let (share, is_guarded) = (b.dice.pick(&[0.2, 1.0]), !counts_itself && b.dice.chance(0.5));
    for node in b.dice.some(0..count, share) {
        let cap = cap(b);
        let weight = terrain.weight(node as u32, &b.witness).min(cap);
        let total = match b.dice.below(8) {
            _ if counts_itself => cells[node],
            0 => free_total,
            _ => b.constant(weight),
        };
        let shape = Shape::Region(Region { terrain: terrain.clone(), anchor: node as u32, cap, total });
        if is_guarded {
            b.rule_in_mode(shape, Mode::If(Lit::is(cells[node], 1)));
        } else if share < 1.0 {
            b.rule_from(|_| shape.clone());
        } else if shape.holds(&b.witness) {
            b.rule(shape);
        }
    }
}

/// Marked cells whose areas have given sizes, and a number of marks in every area. The two may be on different boards.
pub fn islands(b: &mut Builder) {
    let (width, height) = b.dice.pick(&[(3, 3), (2, 5), (4, 3)]);
    let (board, count) = (grid(height, width), height * width);
    let marked = [b.dice.int(0, 2) as u32, b.dice.int(5, i64::from(count) - 1) as u32];
    let cells: Arc<[Var]> = (0..count).map(|node| b.unknown(IntSet::range(marked.contains(&node).into(), 1))).collect();
    let region = |terrain: &Arc<Terrain>, anchor, total| {
        Shape::Region(Region { terrain: terrain.clone(), anchor, cap: i64::MAX, total })
    };
    let ones = Terrain::new(board.clone(), Joints::Alike(cells.clone()), vec![b.constant(1); count as usize]);
    for anchor in marked {
        let least = b.dice.int(1, 3);
        let sizes = IntSet::range(least, least + b.dice.pick(&[0, 2]));
        let size = b.variable(sizes, Role::Helper, least);
        b.rule(region(&ones, anchor, size));
    }
    let marks = (0..count).map(|node| b.constant(marked.contains(&node).into())).collect();
    let (board, total) = (if b.dice.chance(0.3) { grid(width, height) } else { board }, b.dice.pick(&[1, 1, 2]));
    let (marks, total) = (Terrain::new(board, Joints::Alike(cells), marks), b.constant(total));
    for node in 0..count {
        b.rule_in_mode(region(&marks, node, total), Mode::If(Lit::is(node, 1)));
    }
}
