//! Which variables are tied together, and about how much must be remembered while only some of them have values.

use super::problem::Problem;
use super::spread::{Spread, cuts};
use crate::model::{Constraint, Graph, Linear, Lit, Mode, Relation, Shape, Var, circuit_exits};

/// Variables are named by their positions in `vars`.
pub struct Ties {
    pub vars: Vec<Var>,
    /// For each variable, the logarithm of the number of its values.
    pub bits: Vec<f64>,
    pub groups: Vec<Group>,
    groups_of: Vec<Vec<usize>>,
}

pub struct Group {
    pub members: Vec<usize>,
    /// The logarithm of the number of its states.
    pub bits: f64,
}

/// What a node on the frontier of a graph constraint adds to the state.
const NODE_BITS: f64 = 1.6;
const MOST_CARRIES: f64 = 1e5;
const POSITIONAL_GAIN: f64 = 100.0;

impl Ties {
    /// Each constraint comes with those of its variables that take part.
    pub fn new(problem: &Problem, constraints: &[(&Constraint, Vec<Var>)]) -> Self {
        let mut vars: Vec<Var> = constraints.iter().flat_map(|entry| &entry.1).copied().collect();
        vars.sort_unstable();
        vars.dedup();
        let bits = vars.iter().map(|&var| (problem.domain(var).len() as f64).log2()).collect();
        let mut ties = Self { groups_of: vec![vec![]; vars.len()], vars, bits, groups: vec![] };
        for (constraint, scope) in constraints {
            let Some(stars) = stars(problem, &constraint.shape) else {
                ties.add(scope, states(problem, &constraint.shape, scope).log2());
                continue;
            };
            for star in stars {
                ties.add(&star, NODE_BITS);
            }
            if constraint.mode != Mode::Always {
                ties.add(scope, 1.0);
            }
        }
        ties
    }

    fn add(&mut self, vars: &[Var], most_bits: f64) {
        let mut members: Vec<usize> = vars.iter().filter_map(|var| self.vars.binary_search(var).ok()).collect();
        members.sort_unstable();
        members.dedup();
        if members.len() > 1 {
            for &member in &members {
                self.groups_of[member].push(self.groups.len());
            }
            // A state need tell apart no more than the values of one side, and the smaller side is at most half.
            let bits = most_bits.min(members.iter().map(|&at| self.bits[at]).sum::<f64>() / 2.0);
            self.groups.push(Group { members, bits });
        }
    }

    pub fn index(&self, var: Var) -> usize {
        self.vars.partition_point(|&other| other < var)
    }

    pub fn links(&self) -> u64 {
        self.groups.iter().map(|group| group.members.len() as u64).sum()
    }

    /// A variable's groups, except those so large that they are open in any order.
    pub fn local(&self, at: usize) -> impl Iterator<Item = usize> {
        self.groups_of[at].iter().copied().filter(|&group| self.groups[group].members.len() <= self.vars.len() / 2 + 1)
    }

    /// The logarithm of an estimate of the steps in a sweep. A layer is no larger than the states of the open groups
    /// allow, nor than the values of the variables in them.
    pub fn size(&self, order: &[usize]) -> f64 {
        let times = times(order);
        let (mut changes, mut needed_until) = (vec![(0.0, 0.0); order.len()], times.clone());
        for group in &self.groups {
            let span = group.members.iter().map(|&at| times[at]);
            let (first, last) = (span.clone().min().unwrap_or(0), span.max().unwrap_or(0));
            changes[first].0 += group.bits;
            changes[last].0 -= group.bits;
            for &at in &group.members {
                needed_until[at] = needed_until[at].max(last);
            }
        }
        for (at, bits) in self.bits.iter().enumerate() {
            changes[times[at]].1 += bits;
            changes[needed_until[at]].1 -= bits;
        }
        let (mut by_groups, mut by_values, mut total) = (0.0, 0.0, 0.0_f64);
        for (change, &at) in changes.iter().zip(order) {
            let steps = f64::min(by_groups, by_values) + self.bits[at];
            total = total.max(steps) + (1.0 + (-(total - steps).abs()).exp2()).log2();
            (by_groups, by_values) = (by_groups + change.0, by_values + change.1);
        }
        total
    }
}

/// For each variable, its position in the order.
pub fn times(order: &[usize]) -> Vec<usize> {
    let mut times = vec![0; order.len()];
    for (time, &at) in order.iter().enumerate() {
        times[at] = time;
    }
    times
}

/// For a constraint on a graph, which remembers only its frontier, the variables that meet at each node.
fn stars(problem: &Problem, shape: &Shape) -> Option<Vec<Vec<Var>>> {
    let at_nodes = |graph: &Graph, edges: &[Lit]| {
        graph.links.iter().map(|links| links.iter().map(|link| edges[link.1 as usize].var).collect()).collect()
    };
    match shape {
        Shape::Edges { graph, edges, .. } | Shape::Connected { graph, nodes: None, edges: Some(edges) } => {
            Some(at_nodes(graph, edges))
        }
        Shape::Connected { graph, nodes: Some(nodes), edges: None } => {
            Some(graph.edges.iter().map(|&(a, b)| vec![nodes[a as usize].var, nodes[b as usize].var]).collect())
        }
        Shape::Circuit { next, codes } => {
            let mut stars: Vec<Vec<Var>> = next.iter().map(|&own| vec![own]).collect();
            for (exits, &var) in circuit_exits(next, codes, |var| problem.domain(var)).into_iter().zip(next) {
                for to in exits {
                    stars[to as usize].push(var);
                }
            }
            Some(stars)
        }
        _ => None,
    }
}

/// About how many states the machine for a shape can have, however many variables it reads.
fn states(problem: &Problem, shape: &Shape, read: &[Var]) -> f64 {
    match shape {
        Shape::Clause(_) => 2.0,
        Shape::Linear(sum) => partial_sums(problem, sum).min(carries(problem, sum, read)),
        Shape::Distinct(items) => {
            (items.iter().map(|item| problem.domain(item.0).len()).max().unwrap_or(0).min(1000) as f64).exp2()
        }
        Shape::Cover(cover) => cover.counts.iter().map(|count| f64::from(count.1) + 1.0).product(),
        Shape::Table(_, rows) => rows.iter().len() as f64 + 1.0,
        Shape::Choice { subsets, .. } => subsets.len() as f64 + 1.0,
        Shape::Automaton(_, automaton) => automaton.accepting.len() as f64,
        Shape::Blocks(lits, _) => lits.len() as f64 + 1.0,
        Shape::Extreme { result, .. } => problem.domain(*result).len() as f64 + 1.0,
        _ => f64::INFINITY,
    }
}

/// Whether a sum is like a number in digits: it has few states if it is read by weight, and otherwise a great many.
pub fn is_positional(problem: &Problem, sum: &Linear, read: &[Var]) -> bool {
    let carries = carries(problem, sum, read);
    carries <= MOST_CARRIES && carries * POSITIONAL_GAIN < partial_sums(problem, sum)
}

/// If the terms are read by weight, a state is only a carry, and a remainder by the weight of the slack.
fn carries(problem: &Problem, sum: &Linear, read: &[Var]) -> f64 {
    if !sum.lits.is_empty() {
        return f64::INFINITY;
    }
    let (terms, unread): (Vec<&(i64, Var)>, Vec<_>) =
        sum.terms.iter().partition(|it| read.binary_search(&it.1).is_ok());
    let stride = unread.iter().find(|term| problem.has_choice(term.1)).map(|term| term.0.abs());
    let mut spreads: Vec<_> = terms.iter().map(|term| Spread::of_term(term.0, problem.domain(term.1))).collect();
    spreads.sort_by_cached_key(|spread| spread.grain);
    let carry = cuts(&spreads).iter().filter_map(|(light, heavy)| light.span.checked_div(heavy.grain)).max();
    (carry.unwrap_or(0) as f64 + 2.0) * stride.unwrap_or(1) as f64
}

fn partial_sums(problem: &Problem, sum: &Linear) -> f64 {
    let ends =
        |&(weight, var): &(i64, Var)| [problem.domain(var).min(), problem.domain(var).max()].map(|end| weight * end);
    let ends = sum.terms.iter().map(ends).chain(sum.lits.iter().map(|term| [0, term.0]));
    let (least, most) =
        ends.fold((0.0, 0.0), |(least, most), [a, b]| (least + a.min(b) as f64, most + a.max(b) as f64));
    let slack = f64::min(sum.total as f64 - least, most - sum.total as f64).max(0.0);
    slack + if sum.relation == Relation::Equal { 1.0 } else { 2.0 }
}
