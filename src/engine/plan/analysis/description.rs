//! A model in terms of its facts, in a form that is equal for models that are the same.

use crate::engine::automorphisms::Graph;
use crate::model::moves::{Change, MoveModel, Predicate, Source, Var};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

/// A piece of a model, in a form that does not depend on the order in which anything was written.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    kind: Kind,
    facts: Vec<(Role, usize)>,
    parts: Vec<Part>,
}

#[derive(Hash, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Variable,
    Goal,
    Rules,
    Action {
        cost: u64,
    },
    Tally {
        totals: Vec<(i64, i64)>,
    },
    /// One fact before a move causes another after it.
    Cause,
}

#[derive(Hash, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Allowed,
    Caused,
    Weight(i64),
    /// Renaming values that are never held would gain nothing, so each keeps its name.
    NeverHeld(u64),
}

impl Part {
    fn new(kind: Kind, mut facts: Vec<(Role, usize)>, mut parts: Vec<Part>) -> Self {
        facts.sort_unstable();
        parts.sort_unstable();
        Part { kind, facts, parts }
    }

    pub fn draw(&self, graph: &mut Graph) -> usize {
        let node = graph.add_node(FxBuildHasher.hash_one(&self.kind) | 1);
        for (role, fact) in &self.facts {
            graph.join(node, *fact, FxBuildHasher.hash_one(role));
        }
        for part in &self.parts {
            let inner = part.draw(graph);
            graph.join(node, inner, 0);
        }
        node
    }
}

/// Describes a model with its facts renumbered.
pub struct Describer<'a> {
    pub model: &'a MoveModel,
    pub firsts: &'a [usize],
    pub held: &'a [BTreeSet<u64>],
    pub facts: &'a [usize],
}

impl Describer<'_> {
    fn fact(&self, variable: Var, value: u64) -> usize {
        self.facts[self.firsts[variable] + value as usize]
    }

    pub fn model(&self) -> Option<Vec<Part>> {
        let mut parts =
            vec![self.guarded(Kind::Goal, &self.model.goal, &[])?, self.guarded(Kind::Rules, &self.model.rules, &[])?];
        for (index, variable) in self.model.variables.iter().enumerate() {
            let role = |value| if self.held[index].contains(&value) { Role::Allowed } else { Role::NeverHeld(value) };
            let facts = (0..=variable.top).map(|value| (role(value), self.fact(index, value)));
            parts.push(Part::new(Kind::Variable, facts.collect(), vec![]));
        }
        for (guard, Change { effects, cost }) in self.model.changes()? {
            parts.push(self.guarded(Kind::Action { cost: *cost }, guard, effects)?);
        }
        parts.sort_unstable();
        Some(parts)
    }

    fn guarded(&self, kind: Kind, guard: &Predicate, effects: &[(Var, Source)]) -> Option<Part> {
        let (mut facts, mut parts) = (vec![], vec![]);
        for (variable, values) in guard.conditions.iter() {
            facts.extend(values.iter().map(|&value| (Role::Allowed, self.fact(variable, value))));
        }
        for tally in &guard.tallies {
            let mut weighted = vec![];
            for (variable, weights) in &tally.terms {
                let counted = (0..).zip(weights).filter(|&(_, &weight)| weight != 0);
                weighted.extend(counted.map(|(value, &weight)| (Role::Weight(weight), self.fact(*variable, value))));
            }
            parts.push(Part::new(Kind::Tally { totals: tally.totals.runs().to_vec() }, weighted, vec![]));
        }
        for (target, source) in effects {
            let caused = |value| (Role::Caused, self.fact(*target, source.given(value)));
            match source.variable() {
                None => facts.push(caused(0)),
                Some(from) => parts.extend(self.model.allowed(&guard.conditions, from).map(|value| {
                    Part::new(Kind::Cause, vec![(Role::Allowed, self.fact(from, value)), caused(value)], vec![])
                })),
            }
        }
        guard.evaluated.is_empty().then(|| Part::new(kind, facts, parts))
    }
}
