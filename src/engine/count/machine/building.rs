//! Picks the machine for a constraint.

use super::conditional::Conditional;
use super::memory::Memory;
use super::minimal::Minimal;
use super::sum::Sum;
use super::{Machine, Reading, areas, cover, extreme, loops, sequence, trie};
use crate::engine::count::meter::{Meter, Metered};
use crate::engine::count::problem::Problem;
use crate::model::{Constraint, Figure, Mode, Relation, Shape, Var};
use std::sync::Arc;

/// The variable of a constraint whose value the others decide, and that its machine need not read if no other
/// constraint does. Of several, the one with most values.
pub fn slack(problem: &Problem, constraint: &Constraint, is_private: impl Fn(Var) -> bool) -> Option<Var> {
    let (candidates, lits): (Vec<Var>, Vec<Var>) = match (&constraint.shape, constraint.mode) {
        (Shape::Linear(sum), Mode::Always) if sum.relation == Relation::Equal => {
            let unbroken = sum.terms.iter().map(|term| term.1).filter(|&var| problem.domain(var).runs().len() == 1);
            (unbroken.collect(), sum.lits.iter().map(|term| term.1.var).collect())
        }
        (Shape::Choice { selector, lits, .. }, Mode::Always) => {
            (vec![*selector], lits.iter().map(|lit| lit.var).collect())
        }
        _ => return None,
    };
    let unread = candidates.into_iter().filter(|&var| is_private(var) && !lits.contains(&var));
    unread.max_by_key(|&var| problem.domain(var).len())
}

/// `reading` is the constraint's scope, less at most its [`slack`].
pub fn build(
    problem: &Arc<Problem>,
    constraint: &Constraint,
    reading: &Reading,
    meter: &mut Meter,
) -> Metered<Box<dyn Machine>> {
    let shape = &constraint.shape;
    let special = for_shape(problem, shape, reading);
    let is_wasteful = match shape {
        _ if special.is_none() => Minimal::can_list(reading),
        Shape::Table(..) | Shape::Choice { .. } | Shape::Automaton(..) | Shape::Blocks(..) => true,
        _ => constraint.mode != Mode::Always && Minimal::can_list(reading),
    };
    let plain = special.unwrap_or_else(|| Box::new(Memory::new(problem, shape, reading)));
    let machine: Box<dyn Machine> = match constraint.mode {
        Mode::Always => plain,
        Mode::If(lit) | Mode::Iff(lit) => {
            Box::new(Conditional::new(plain, reading, lit, constraint.mode == Mode::Iff(lit)))
        }
    };
    let minimal = if is_wasteful { Minimal::of(&*machine, reading, meter)? } else { None };
    Ok(minimal.map_or(machine, |minimal| Box::new(minimal)))
}

/// The minimal machine of a constraint that has no condition, unless it is too large.
pub fn minimal(problem: &Problem, shape: &Shape, reading: &Reading, meter: &mut Meter) -> Metered<Option<Minimal>> {
    for_shape(problem, shape, reading).map_or(Ok(None), |machine| Minimal::of(&*machine, reading, meter))
}

fn for_shape(problem: &Problem, shape: &Shape, reading: &Reading) -> Option<Box<dyn Machine>> {
    Some(match shape {
        Shape::Clause(lits) => Box::new(Sum::of_clause(lits, reading)),
        Shape::Linear(sum) if sum.relation == Relation::NotEqual => {
            Box::new(Conditional::negation(Box::new(Sum::of_linear(problem, sum, reading)), reading))
        }
        Shape::Linear(sum) => Box::new(Sum::of_linear(problem, sum, reading)),
        Shape::Distinct(items) => cover::of_distinct(items, reading),
        Shape::Cover(cover) => cover::of_cover(cover, reading),
        Shape::Table(vars, rows) => Box::new(trie::Trie::of_table(vars, rows, reading)),
        Shape::Choice { selector, lits, subsets } => {
            Box::new(trie::Trie::of_choice(*selector, problem.domain(*selector), lits, subsets, reading))
        }
        Shape::Extreme { largest, items, result } => Box::new(extreme::Extreme::new(*largest, items, *result, reading)),
        Shape::Automaton(vars, automaton) => Box::new(sequence::Sequence::of_automaton(vars, automaton, reading)),
        Shape::Blocks(lits, lengths) => Box::new(sequence::Sequence::of_blocks(lits, lengths, reading)),
        Shape::Circuit { next, codes } if next.len() > 1 => Box::new(loops::Loop::of_circuit(next, codes, reading)),
        Shape::Connected { graph, nodes: Some(nodes), edges: None } => {
            Box::new(areas::Areas::of_nodes(graph, nodes, reading))
        }
        Shape::Connected { graph, nodes: None, edges: Some(edges) } => {
            Box::new(areas::Areas::of_edges(graph, edges, areas::Goal::OneArea, reading))
        }
        Shape::Edges { graph, edges, figure } => match *figure {
            Figure::Division => return None,
            Figure::Forest => Box::new(areas::Areas::of_edges(graph, edges, areas::Goal::NoLoop, reading)),
            Figure::Loop => Box::new(loops::Loop::of_edges(graph, edges, None, reading)),
            Figure::Path(a, b) => Box::new(loops::Loop::of_edges(graph, edges, Some((a, b)), reading)),
        },
        _ => return None,
    })
}
