//! Finding and proving the symmetries of a model.
//!
//! A symmetry permutes the facts, so it may move variables, rename values, or both. It has to map the actions, the
//! rules and the goal to themselves, but not the start. Candidates come from a graph of the model, and each is
//! proved by describing the model through it and comparing.

use super::automorphisms::{Graph, Permutation};
use crate::model::moves::{Change, MoveModel, Predicate, Source, Var};
use crate::stop::{Stop, Stopped};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every symmetry costs time at every state, so a larger group is cut down to a subgroup.
const GROUP_SIZE: usize = 64;
/// The most actions times facts that are worth describing.
const MODEL_SIZE: usize = 1 << 23;

pub struct Symmetry {
    facts: Permutation,
    firsts: Arc<[usize]>,
}

impl Symmetry {
    pub fn image(&self, variable: Var, value: u64) -> (Var, u64) {
        let fact = self.facts[self.firsts[variable] + value as usize];
        let variable = self.firsts.partition_point(|&first| first <= fact) - 1;
        (variable, (fact - self.firsts[variable]) as u64)
    }
}

/// A group of symmetries, without its identity. Nothing can be proved of a model that needs the evaluator.
pub fn symmetries(model: &MoveModel, stop: &Stop) -> Result<Vec<Symmetry>, Stopped> {
    let Some(firsts) = model.first_facts() else { return Ok(vec![]) };
    let identity: Permutation = (0..firsts[model.variables.len()]).collect();
    if model.actions.len().saturating_mul(identity.len()) > MODEL_SIZE {
        return Ok(vec![]);
    }
    let describe = |facts: &[usize]| Describer { model, firsts: &firsts, facts }.model();
    let Some(description) = describe(&identity) else { return Ok(vec![]) };
    let mut graph = Graph::new(identity.len());
    for part in &description {
        part.draw(&mut graph);
    }
    let (mut generators, mut group) = (vec![], BTreeSet::from([identity.clone()]));
    for generator in graph.automorphisms(&|facts| describe(facts).as_ref() == Some(&description), stop)? {
        generators.push(generator);
        match generated(&identity, &generators) {
            Some(larger) => group = larger,
            None => drop(generators.pop()),
        }
    }
    group.remove(&identity);
    let firsts: Arc<[usize]> = firsts.into();
    Ok(group.into_iter().map(|facts| Symmetry { facts, firsts: firsts.clone() }).collect())
}

/// None if the group is too large.
fn generated(identity: &Permutation, generators: &[Permutation]) -> Option<BTreeSet<Permutation>> {
    let (mut group, mut pending) = (BTreeSet::from([identity.clone()]), vec![identity.clone()]);
    while let Some(member) = pending.pop() {
        for generator in generators {
            let product: Permutation = member.iter().map(|&fact| generator[fact]).collect();
            if group.insert(product.clone()) {
                pending.push(product);
            }
        }
        if group.len() > GROUP_SIZE {
            return None;
        }
    }
    Some(group)
}

/// A piece of a model, in a form that does not depend on the order in which anything was written.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Part {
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
}

impl Part {
    fn new(kind: Kind, mut facts: Vec<(Role, usize)>, mut parts: Vec<Part>) -> Self {
        facts.sort_unstable();
        parts.sort_unstable();
        Part { kind, facts, parts }
    }

    fn draw(&self, graph: &mut Graph) -> usize {
        let node = graph.add_node(&self.kind);
        for (role, fact) in &self.facts {
            graph.join(node, *fact, role);
        }
        for part in &self.parts {
            let inner = part.draw(graph);
            graph.join(node, inner, &());
        }
        node
    }
}

/// Describes a model with its facts renumbered.
struct Describer<'a> {
    model: &'a MoveModel,
    firsts: &'a [usize],
    facts: &'a [usize],
}

impl Describer<'_> {
    fn fact(&self, variable: Var, value: u64) -> usize {
        self.facts[self.firsts[variable] + value as usize]
    }

    fn model(&self) -> Option<Vec<Part>> {
        let mut parts =
            vec![self.guarded(Kind::Goal, &self.model.goal, &[])?, self.guarded(Kind::Rules, &self.model.rules, &[])?];
        for (index, variable) in self.model.variables.iter().enumerate() {
            let facts = (0..=variable.top).map(|value| (Role::Allowed, self.fact(index, value)));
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
