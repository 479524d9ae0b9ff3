//! What a model's features say about the engines.

use super::schedule::Favourite;
use crate::cnf::likely_bounded;
use crate::model::{Constraint, IntSet, Model, Relation, Role, Shape, Var};

/// With this many open unknowns, a search mostly repeats the same failures, which learning avoids. Helpers follow from
/// the unknowns, and so make a search no deeper.
const MANY_UNKNOWNS: usize = 80;
/// The same, for a model with rules about graphs, or for variables with two values. This many such rules also rule out
/// a search, as each of its steps walks the graph for all of them.
const MANY_CHOICES: usize = 40;
/// A domain up to this size takes a clause or so for each value in each constraint. A larger one takes several for each
/// value once, as most constraints only compare it.
const NARROW: u64 = 16;
/// Wider domains are not encoded value by value, but in binary.
const WIDEST: u64 = 4096;
const IN_BINARY: u64 = 256;
/// What each gap in a set of its values adds, as where it must be a square.
const COST_OF_A_GAP: u64 = 4;
/// What an open variable adds, even if nothing constrains it.
const COST_OF_A_VARIABLE: u64 = 4;

pub struct Outlook {
    pub favourite: Favourite,
    /// Roughly what it costs to write the model as clauses, in the units of a budget.
    pub encoding_cost: u64,
    /// And what it costs to copy it and go through it once.
    pub reading_cost: u64,
}

impl Outlook {
    pub fn of(model: &Model) -> Self {
        let is_about_graph = |it: &Constraint| it.shape.is_about_graph() && !matches!(it.shape, Shape::Circuit { .. });
        let open_variables = || model.variables.iter().filter(|variable| variable.domain.len() > 1);
        let open = open_variables().count();
        let unknowns = open_variables().filter(|variable| variable.role != Role::Helper).count();
        let graph_rules = model.constraints.iter().filter(|it| is_about_graph(it)).count();
        let two_valued = model.variables.iter().filter(|variable| variable.domain.len() == 2).count();
        let favourite = if graph_rules > 0 && open.max(graph_rules) >= MANY_CHOICES {
            Favourite::LearningByFar
        } else if unknowns >= MANY_UNKNOWNS || two_valued >= MANY_CHOICES {
            Favourite::Learning
        } else if unknowns >= MANY_CHOICES {
            Favourite::SearchByLittle
        } else {
            Favourite::Search
        };
        let bounded = likely_bounded(model).unwrap_or_default();
        let size = |var: Var| if bounded.get(var as usize) == Some(&true) { 2 } else { model.domain(var).len() };
        // A helper that is only added and compared needs few bits of its own.
        let open_sizes = (0..).zip(&model.variables).map(|(var, it)| (size(var), it.role)).filter(|it| it.0 > 1);
        let sizes = open_sizes.map(|(size, role)| if role == Role::Helper { 0 } else { size });
        let mut encoding_cost =
            sizes.map(|size| COST_OF_A_VARIABLE + if size > NARROW { 2 * encoded(size) } else { 0 }).sum();
        let wide = open_variables().filter(|variable| variable.domain.len() > WIDEST);
        encoding_cost += wide.map(|variable| cost_of_gaps(&variable.domain)).sum::<u64>();
        let mut mentions = 0;
        for constraint in &model.constraints {
            let scope = constraint.shape.scope();
            encoding_cost += constraint_cost(model, &constraint.shape, &scope, size);
            mentions += 4 + scope.len() as u64;
        }
        Self { favourite, encoding_cost, reading_cost: mentions / 16 }
    }
}

/// The number of values that a domain costs as much as.
fn encoded(size: u64) -> u64 {
    if size <= WIDEST { size } else { IN_BINARY }
}

fn cost_of_gaps(set: &IntSet) -> u64 {
    COST_OF_A_GAP * set.runs().len().saturating_sub(1) as u64
}

fn constraint_cost(model: &Model, shape: &Shape, scope: &[Var], size: impl Fn(Var) -> u64) -> u64 {
    let cost = |&var: &Var| {
        let (size, role) = (size(var), model.variables[var as usize].role);
        let wide = match (shape, role) {
            (Shape::Linear(_), Role::Helper) => 0,
            (Shape::Linear(_), _) => encoded(size) / 4,
            _ => encoded(size),
        };
        size.min(NARROW).max(wide)
    };
    let values = || scope.iter().map(cost).sum::<u64>();
    match shape {
        Shape::In(var, set) if size(*var) > WIDEST => 1 + cost_of_gaps(set),
        Shape::Clause(_) | Shape::In(..) | Shape::Evaluate(_) => 1,
        Shape::Linear(sum) if sum.relation == Relation::NotEqual && sum.length() == 2 => values().div_ceil(4),
        Shape::Region(region) => region.terrain.weights.len() as u64 / 4,
        Shape::Joined { .. } | Shape::Congruent(_) => scope.len() as u64 / 16,
        Shape::Table(_, rows) => {
            // A wide table that has a fair part of all possible rows mostly shrinks to a small decision diagram.
            let possible = scope.iter().map(|&var| size(var)).fold(1, u64::saturating_mul);
            let shrinks = rows.width > 3 && rows.iter().len() as u64 >= possible / 32;
            values() + rows.cells.len() as u64 / if shrinks { 10 } else { 2 }
        }
        Shape::Blocks(lits, lengths) => (lits.len() * lengths.len()) as u64,
        _ => values(),
    }
}
