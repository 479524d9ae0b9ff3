//! What a model's features say about the engines.

use crate::model::{Constraint, Model, Role, Shape};

/// With this many open unknowns, a search mostly repeats the same failures, which learning avoids. Helpers follow from
/// the unknowns, and so make a search no deeper.
const MANY_UNKNOWNS: usize = 80;
/// The same, for a model with rules about graphs, or for variables with two values. This many such rules also rule out
/// a search, as each of its steps walks the graph for all of them.
const MANY_CHOICES: usize = 40;
/// A domain up to this size takes few clauses for each value, and a larger one several.
const NARROW: u64 = 16;
/// Wider domains are not encoded value by value.
const WIDEST: u64 = 4096;
/// What an open variable adds, even if nothing constrains it. The search's opening turn then covers one descent.
const COST_OF_A_VARIABLE: u64 = 4;
/// An objective that adds up this many terms is mostly settled by its bound, which only the relaxation gives.
const LONG_OBJECTIVE: usize = 16;

pub struct Outlook {
    pub favours_learning: bool,
    /// Whether there are enough unknowns for learning to be a serious rival, even where it is not the favourite.
    pub is_deep: bool,
    /// Roughly what it costs to write the model as clauses, in the units of a budget.
    pub encoding_cost: u64,
    /// Whether the search is so unlikely to be quick that it should not even go first.
    pub rules_out_search: bool,
}

impl Outlook {
    pub fn of(model: &Model) -> Self {
        let is_about_graph =
            |it: &Constraint| matches!(it.shape, Shape::Connected { .. } | Shape::Edges { .. } | Shape::Region(_));
        let open_variables = || model.variables.iter().filter(|variable| variable.domain.len() > 1);
        let open = open_variables().count();
        let unknowns = open_variables().filter(|variable| variable.role != Role::Helper).count();
        let graph_rules = model.constraints.iter().filter(|it| is_about_graph(it)).count();
        let rules_out_search = graph_rules > 0 && open.max(graph_rules) >= MANY_CHOICES;
        let two_valued = model.variables.iter().filter(|variable| variable.domain.len() == 2).count();
        let favours_learning = rules_out_search
            || unknowns >= MANY_UNKNOWNS
            || two_valued >= MANY_CHOICES
            || objective_terms(model) > LONG_OBJECTIVE;
        let constraints = model.constraints.iter().map(|constraint| encoding_cost(model, &constraint.shape));
        let encoding_cost = constraints.sum::<u64>() + COST_OF_A_VARIABLE * open as u64;
        Self { favours_learning, is_deep: unknowns >= MANY_CHOICES, encoding_cost, rules_out_search }
    }
}

/// The length of the longest sum that the objective is in.
fn objective_terms(model: &Model) -> usize {
    let Some(objective) = model.objective else { return 0 };
    let lengths = model.constraints.iter().filter_map(|constraint| match &constraint.shape {
        Shape::Linear(sum) if sum.has_term(objective) => Some(sum.length()),
        _ => None,
    });
    lengths.max().unwrap_or(0)
}

fn encoding_cost(model: &Model, shape: &Shape) -> u64 {
    let cost = |size: u64| if size <= NARROW { size } else { 4 * size.min(WIDEST) };
    let values = || shape.scope().into_iter().map(|var| cost(model.domain(var).len())).sum::<u64>();
    match shape {
        Shape::Clause(_) | Shape::In(..) | Shape::Evaluate(_) => 1,
        Shape::Region(region) => region.cells.len() as u64 / 4,
        Shape::Table(_, rows) => values() + rows.cells.len() as u64 / 2,
        Shape::Blocks(lits, lengths) => (lits.len() * lengths.len()) as u64,
        _ => values(),
    }
}
