//! A model as text, for the message of a failed test.

use super::Case;
use crate::model::{Congruence, Model, Region, Shape, Terrain};
use std::fmt;

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "a model of the family \"{}\" (PUZZLEC_SEED={} PUZZLEC_CASES=1)", self.family, self.seed)?;
        self.model.fmt(out)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (var, variable) in self.variables.iter().enumerate() {
            writeln!(out, "  {var}: {:?} in {:?}", variable.role, variable.domain.runs())?;
        }
        for constraint in &self.constraints {
            let (origin, mode, shape) = (constraint.origin, constraint.mode, &constraint.shape);
            writeln!(out, "  {origin:?}, {mode:?}: {} {}", shape.name(), parts(shape))?;
        }
        writeln!(out, "  objective {:?}", self.objective)
    }
}

fn parts(shape: &Shape) -> String {
    match shape {
        Shape::Clause(lits) => format!("{lits:?}"),
        Shape::In(var, set) => format!("{var} in {:?}", set.runs()),
        Shape::Linear(sum) => format!("{sum:?}"),
        Shape::Distinct(items) => format!("{items:?}"),
        Shape::DistinctSum { vars, total } => format!("{vars:?} = {total}"),
        Shape::Table(vars, rows) => format!("{vars:?} in {:?}", rows.iter().collect::<Vec<_>>()),
        Shape::Cover(cover) => format!("{:?} counts {:?}", cover.parts, cover.counts),
        Shape::Choice { selector, lits, subsets } => format!("by {selector} of {lits:?} from {subsets:?}"),
        Shape::Product { left, right, result } => format!("{left} * {right} = {result}"),
        Shape::Extreme { largest, items, result } => format!("(largest: {largest}) of {items:?} = {result}"),
        Shape::Element { index, items, result } => format!("{items:?} at {index} = {result}"),
        Shape::Automaton(vars, machine) => format!("{vars:?} {:?} {:?}", machine.transitions, machine.accepting),
        Shape::Blocks(lits, lengths) => format!("{lengths:?} in {lits:?}"),
        Shape::Circuit { next, codes } => format!("{next:?} codes {codes:?}"),
        Shape::Connected { graph, nodes, edges } => {
            format!("{} nodes, {:?} nodes {nodes:?} edges {edges:?}", graph.links.len(), graph.edges)
        }
        Shape::Edges { graph, edges, figure } => format!("{figure:?} in {:?} edges {edges:?}", graph.edges),
        Shape::Region(Region { terrain, anchor, cap, total }) => {
            let Terrain { graph, joints, weights, .. } = &**terrain;
            format!("of {anchor} in {:?} {joints:?} weights {weights:?} up to {cap} = {total}", graph.edges)
        }
        Shape::Joined { graph, edges, ends } => format!("{ends:?} in {:?} edges {edges:?}", graph.edges),
        Shape::Congruent(Congruence { anchors, motions }) => {
            let patches =
                anchors.each_ref().map(|(plane, node)| (node, &plane.graph.edges, &plane.edges, &plane.squares));
            format!("{motions:?} {patches:?}")
        }
        Shape::Evaluate(judge) => format!("of {:?}", judge.scope()),
    }
}
