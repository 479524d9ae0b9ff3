//! A model as a coloured graph, whose automorphisms map the actions, the rules and the goal to themselves.

use crate::engine::automorphisms::{Graph, Group};
use crate::int_set::IntSet;
use crate::model::moves::{Action, Formula, MoveModel, Node, Operation, Outcome, Predicate, Source, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The edges followed before settling for the automorphisms found so far.
const WORK: u64 = 1 << 25;
/// The most edges that are worth drawing.
const SIZE: u64 = 1 << 21;

/// What is permuted.
#[derive(Clone, Copy)]
pub enum Points<'a> {
    Variables,
    /// Renaming values that are never held would gain nothing, so each of those keeps its name.
    Facts {
        firsts: &'a [usize],
        held: &'a [BTreeSet<u64>],
    },
}

/// With some numbers, a colour or a label.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    Variable,
    Held,
    NeverHeld,
    Goal,
    Rules,
    Action,
    Allowed,
    /// One fact before a move causes another after it.
    Cause,
    Caused,
    Part,
    Constant,
    Table,
    Rank,
    Sum,
    Test,
    In,
    All,
    Extreme,
    Arithmetic,
    Element,
    First,
    Holds,
    Spread,
}

struct Drawing<'a> {
    model: &'a MoveModel,
    points: Points<'a>,
    graph: Graph,
    /// Unlike hashes, these are equal only for equal things.
    names: FxHashMap<(Mark, SmallVec<[i64; 2]>), u64>,
    formulas: FxHashMap<Formula, usize>,
}

/// About the number of edges in a drawing, of the variables or of the facts. None if there can be none.
pub fn drawing_size(model: &MoveModel, of_facts: bool) -> Option<u64> {
    let values = |variable: Var| if of_facts { model.variables[variable].top.saturating_add(1).min(SIZE) } else { 1 };
    let mut size = 2 * model.formulas.parts(model.actions.iter().flat_map(formulas_of)).len() as u64;
    for action in model.is_compiled().then_some(&model.actions)? {
        size += action.guard.conditions.iter().map(|it| if of_facts { it.1.len() as u64 } else { 1 }).sum::<u64>();
        let sources = action.change().into_iter().flat_map(|change| &change.effects).map(|effect| effect.1.variable());
        size += sources.map(|source| source.map_or(1, |source| 3 * values(source))).sum::<u64>();
    }
    (size <= SIZE).then_some(size)
}

fn formulas_of(action: &Action) -> Vec<Formula> {
    let effects = if let Outcome::Computed(effects, _) = &action.outcome { &effects[..] } else { &[] };
    action.guard.tests.iter().copied().chain(effects.iter().map(|effect| effect.1)).collect()
}

/// Nothing in the model may be evaluated.
pub fn automorphisms(model: &MoveModel, points: Points, stop: &Stop) -> Result<Group, Stopped> {
    let (names, formulas) = (FxHashMap::default(), FxHashMap::default());
    let mut drawing = Drawing { model, points, graph: Graph::default(), names, formulas };
    let count = drawing.points();
    for (mark, predicate) in [(Mark::Goal, &model.goal), (Mark::Rules, &model.rules)] {
        drawing.guarded(mark, &[], predicate);
    }
    for action in &model.actions {
        stop.check()?;
        match &action.outcome {
            Outcome::Change(change) => {
                let node = drawing.guarded(Mark::Action, &[change.cost as i64], &action.guard);
                change.effects.iter().for_each(|(target, source)| drawing.effect(node, &action.guard, *target, source));
            }
            Outcome::Computed(effects, cost) => {
                let (node, cost) = (drawing.guarded(Mark::Action, &[], &action.guard), drawing.formula(*cost));
                drawing.join(node, cost, Mark::Action, &[]);
                for &(target, value) in effects {
                    let (cause, value) = (drawing.part(node, Mark::Cause, &[]), drawing.formula(value));
                    drawing.join(cause, value, Mark::Part, &[]);
                    drawing.weigh(cause, Mark::Caused, target, None);
                }
            }
            Outcome::Evaluated(_) => return Ok(Group::default()),
        }
    }
    drawing.graph.automorphisms(count, &|_| true, WORK, stop)
}

impl Drawing<'_> {
    fn name(&mut self, mark: Mark, numbers: &[i64]) -> u64 {
        let next = self.names.len() as u64;
        *self.names.entry((mark, SmallVec::from_slice(numbers))).or_insert(next)
    }

    fn node(&mut self, mark: Mark, numbers: &[i64]) -> usize {
        let colour = self.name(mark, numbers);
        self.graph.add_node(colour)
    }

    fn join(&mut self, from: usize, to: usize, mark: Mark, numbers: &[i64]) {
        let label = self.name(mark, numbers);
        self.graph.join(from, to, label);
    }

    fn part(&mut self, whole: usize, mark: Mark, numbers: &[i64]) -> usize {
        let part = self.node(mark, numbers);
        self.join(whole, part, Mark::Part, &[]);
        part
    }

    /// Draws the points, and counts them.
    fn points(&mut self) -> usize {
        let variables = &self.model.variables;
        // Nothing is gained by moving a variable that has one value.
        let own = |variable: Var| if variables[variable].top == 0 { variable as i64 } else { -1 };
        let Points::Facts { firsts, held } = self.points else {
            for (index, variable) in variables.iter().enumerate() {
                self.node(Mark::Variable, &[variable.top as i64, own(index)]);
            }
            return variables.len();
        };
        for (variable, held) in variables.iter().zip(held) {
            for value in 0..=variable.top {
                if held.contains(&value) {
                    self.node(Mark::Held, &[])
                } else {
                    self.node(Mark::NeverHeld, &[value as i64])
                };
            }
        }
        for (variable, facts) in firsts.windows(2).enumerate() {
            let node = self.node(Mark::Variable, &[own(variable)]);
            (facts[0]..facts[1]).for_each(|fact| self.join(node, fact, Mark::Part, &[]));
        }
        firsts[variables.len()]
    }

    /// Joins a node to some values of a variable.
    fn mention(&mut self, node: usize, mark: Mark, variable: Var, values: &[u64]) {
        match self.points {
            Points::Variables => {
                self.join(node, variable, mark, &values.iter().map(|&it| it as i64).collect::<Vec<_>>());
            }
            Points::Facts { firsts, .. } => {
                for &value in values {
                    self.join(node, firsts[variable] + value as usize, mark, &[]);
                }
            }
        }
    }

    /// Joins a node to a variable whose values stand for numbers: themselves, or their entries in a table.
    fn weigh(&mut self, node: usize, mark: Mark, variable: Var, entries: Option<&[i64]>) {
        let Points::Facts { firsts, .. } = self.points else {
            return self.join(node, variable, mark, entries.unwrap_or_default());
        };
        for (value, fact) in (firsts[variable]..firsts[variable + 1]).enumerate() {
            match entries.map_or(value as i64, |entries| entries[value]) {
                0 => {}
                number => self.join(node, fact, mark, &[number]),
            }
        }
    }

    fn guarded(&mut self, mark: Mark, numbers: &[i64], guard: &Predicate) -> usize {
        let node = self.node(mark, numbers);
        guard.conditions.iter().for_each(|(variable, values)| self.mention(node, Mark::Allowed, variable, values));
        for &test in &guard.tests {
            let test = self.formula(test);
            self.join(node, test, Mark::Test, &[]);
        }
        node
    }

    fn effect(&mut self, action: usize, guard: &Predicate, target: Var, source: &Source) {
        let Some(from) = source.variable() else {
            return self.mention(action, Mark::Caused, target, &[source.given(0)]);
        };
        let allowed = self.model.allowed(&guard.conditions, from);
        if let Points::Variables = self.points {
            let results: Vec<i64> = match source {
                Source::Table(_, table) => allowed.map(|value| table[value as usize] as i64).collect(),
                _ => vec![],
            };
            let cause = self.part(action, Mark::Cause, &results);
            self.join(cause, from, Mark::Allowed, &[]);
            return self.join(cause, target, Mark::Caused, &[]);
        }
        for value in allowed {
            let cause = self.part(action, Mark::Cause, &[]);
            self.mention(cause, Mark::Allowed, from, &[value]);
            self.mention(cause, Mark::Caused, target, &[source.given(value)]);
        }
    }

    fn formula(&mut self, formula: Formula) -> usize {
        if let Some(&node) = self.formulas.get(&formula) {
            return node;
        }
        let formulas = &self.model.formulas;
        let node = match (&formulas[formula].node, &formulas[formulas.base(formula)].node) {
            (own, &Node::Value(variable)) => {
                let (node, entries) =
                    (self.node(Mark::Table, &[]), if let Node::Table(.., it) = own { Some(&**it) } else { None });
                self.weigh(node, Mark::Table, variable, entries);
                node
            }
            (Node::In(of, set), _) => self.test(*of, set),
            (own, _) => self.operation(own),
        };
        self.formulas.insert(formula, node);
        node
    }

    /// A test of a sum says the same with all its signs changed, so it is drawn both ways.
    fn test(&mut self, of: Formula, set: &IntSet) -> usize {
        let (node, ends): (_, Vec<i64>) =
            (self.node(Mark::In, &[]), set.runs().iter().flat_map(|run| [run.0, run.1]).collect());
        let Node::Sum(terms, 0) = &self.model.formulas[of].node else {
            let of = self.formula(of);
            self.join(node, of, Mark::In, &ends);
            return node;
        };
        let opposite: Option<Vec<i64>> = ends.iter().rev().map(|end| end.checked_neg()).collect();
        for (sign, ends) in [(1, ends)].into_iter().chain(opposite.map(|ends| (-1, ends))) {
            let side = self.part(node, Mark::Test, &ends);
            for &(weight, term) in terms {
                let term = self.formula(term);
                self.join(side, term, Mark::Sum, &[weight.wrapping_mul(sign)]);
            }
        }
        node
    }

    fn operation(&mut self, operation: &Node) -> usize {
        let (mark, numbers, is_ordered) = match operation {
            Node::Value(_) | Node::In(..) => unreachable!("these are drawn in their own ways"),
            Node::Constant(value) => (Mark::Constant, vec![*value], false),
            Node::Table(_, first, entries) => (Mark::Table, [&[*first], &entries[..]].concat(), false),
            Node::Rank(_, steps) => (Mark::Rank, steps.to_vec(), false),
            Node::Sum(_, constant) => (Mark::Sum, vec![*constant], false),
            Node::All(_) => (Mark::All, vec![], false),
            Node::Extreme { largest, .. } => (Mark::Extreme, vec![(*largest).into()], false),
            Node::Arithmetic(it, ..) => (Mark::Arithmetic, vec![*it as i64], *it != Operation::Product),
            Node::Element(..) => (Mark::Element, vec![], true),
            Node::First(_) => (Mark::First, vec![], true),
            Node::Spread(links, ..) => {
                (Mark::Spread, links.0.iter().flat_map(|it| [it.0.into(), it.1 as i64]).collect(), true)
            }
            Node::Holds(relation, _) => (Mark::Holds, vec![Arc::as_ptr(&relation.0).addr() as i64], true),
        };
        let node = self.node(mark, &numbers);
        for (at, input) in operation.inputs().into_iter().enumerate() {
            let role =
                if let Node::Sum(terms, _) = operation { terms[at].0 } else { at as i64 * i64::from(is_ordered) };
            let input = self.formula(input);
            self.join(node, input, mark, &[role]);
        }
        node
    }
}
