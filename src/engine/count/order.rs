//! The order of a sweep: of several candidates, the one that seems to need the fewest states.

use super::meter::{Meter, Metered, STEP};
use super::problem::Problem;
use super::ties::{Ties, is_positional, times};
use crate::model::{Constraint, Origin, Role, Shape, Var};
use std::collections::VecDeque;

/// An order is not worth improving if its sweep takes no more than this many steps, or this many for each link between
/// a variable and a group: looking for a better one would take as long.
const FEW_STEPS: f64 = 1024.0;
const STEPS_PER_LINK: f64 = 32.0;
/// By how much an estimate must beat the best so far: for an order near the declared one, and for any other. The
/// estimate is rough, and an order that the spec's writer chose is usually a natural one.
const ROUNDING: f64 = 1e-3;
const CLEAR_GAIN: f64 = 0.3;
/// After how many rounds of smoothing the order is a candidate.
const ROUNDS: [usize; 4] = [0, 20, 120, 600];

pub struct Order {
    pub vars: Vec<Var>,
    /// A generous estimate of the states in all layers, as a power of 2.
    pub size: f64,
}

/// Orders the variables in the scopes.
pub fn choose(problem: &Problem, constraints: &[(&Constraint, Vec<Var>)], meter: &mut Meter) -> Metered<Order> {
    meter.spend(STEP * constraints.iter().map(|entry| entry.1.len() as u64).sum::<u64>())?;
    let ties = Ties::new(problem, constraints);
    let (worths, mut inputs) = (worths(problem, constraints, &ties), inputs(problem, constraints, &ties));
    // A digit of a result is best guessed in its place, so that the carry stays small.
    inputs.iter_mut().zip(&worths).filter(|entry| entry.1.is_binding).for_each(|entry| entry.0.clear());
    let rated = |order: &[usize]| {
        let order = helpers_early(order, &inputs);
        (ties.size(&order), order)
    };
    let mut declared: Vec<usize> = (0..ties.vars.len()).collect();
    declared.sort_by_cached_key(|&at| std::cmp::Reverse(worths[at].weight));
    let mut best = rated(&declared);
    if !worths.iter().any(|worth| worth.is_binding)
        && best.0.exp2() > FEW_STEPS.max(STEPS_PER_LINK * ties.links() as f64)
    {
        // Where nothing else decides, variables with few values go first, which keeps the early layers small.
        declared.sort_by(|&a, &b| ties.bits[a].total_cmp(&ties.bits[b]));
        let mut candidates = vec![declared];
        candidates.extend(smoothed(&ties, meter)?);
        for (number, base) in candidates.iter().enumerate() {
            for candidate in [rated(base), rated(&greedy(&ties, base, meter)?)] {
                let margin = if number == 0 { ROUNDING } else { CLEAR_GAIN };
                if candidate.0 < best.0 - margin {
                    best = candidate;
                }
            }
        }
    }
    Ok(Order { vars: best.1.iter().map(|&at| ties.vars[at]).collect(), size: best.0 })
}

/// A variable's part in the positional sums, which are read from the top down.
#[derive(Clone, Default)]
struct Worth {
    /// The greatest.
    weight: u64,
    /// Whether one of them has no slack. A remainder can be found in any order, but a carry cannot.
    is_binding: bool,
}

fn worths(problem: &Problem, constraints: &[(&Constraint, Vec<Var>)], ties: &Ties) -> Vec<Worth> {
    let mut worths = vec![Worth::default(); ties.vars.len()];
    for (constraint, scope) in constraints {
        let Shape::Linear(sum) = &constraint.shape else { continue };
        if is_positional(problem, sum, scope) {
            let is_read = |var: Var| scope.binary_search(&var).is_ok();
            let has_slack = sum.terms.iter().any(|term| problem.has_choice(term.1) && !is_read(term.1));
            for &(weight, var) in sum.terms.iter().filter(|term| is_read(term.1)) {
                let worth = &mut worths[ties.index(var)];
                worth.weight = worth.weight.max(weight.unsigned_abs());
                worth.is_binding |= !has_slack;
            }
        }
    }
    worths
}

/// For each helper, the earlier variables of the constraint that defines it.
fn inputs(problem: &Problem, constraints: &[(&Constraint, Vec<Var>)], ties: &Ties) -> Vec<Vec<usize>> {
    let mut inputs = vec![vec![]; ties.vars.len()];
    let (definitions, rules): (Vec<_>, Vec<_>) =
        constraints.iter().partition(|entry| entry.0.origin == Origin::Definition);
    for (_, scope) in definitions.into_iter().chain(rules) {
        for (count, &var) in scope.iter().enumerate() {
            if problem.model.variables[var as usize].role == Role::Helper && inputs[ties.index(var)].is_empty() {
                inputs[ties.index(var)] = scope[..count].iter().map(|&input| ties.index(input)).collect();
            }
        }
    }
    inputs
}

/// Moves each helper to just after its last input, where it has one value and lets the inputs be forgotten.
fn helpers_early(order: &[usize], inputs: &[Vec<usize>]) -> Vec<usize> {
    let mut times = times(order);
    for (at, inputs) in inputs.iter().enumerate() {
        times[at] = inputs.iter().map(|&input| times[input]).max().unwrap_or(times[at]);
    }
    let mut order: Vec<usize> = (0..order.len()).collect();
    order.sort_by_cached_key(|&at| times[at]);
    order
}

/// Orders by distance from an outlying variable, ever more smoothed by averaging over ties. That tends to the Fiedler
/// vector, which runs along the longest way through a board.
fn smoothed(ties: &Ties, meter: &mut Meter) -> Metered<Vec<Vec<usize>>> {
    let count = ties.vars.len();
    let distances = |start: usize| {
        let (mut distances, mut queue) = (vec![None; count], VecDeque::from([(start, 0.0)]));
        let mut is_used = vec![false; ties.groups.len()];
        while let Some((at, distance)) = queue.pop_front() {
            if distances[at].is_none() {
                distances[at] = Some(distance);
                for group in ties.local(at).filter(|&group| !std::mem::replace(&mut is_used[group], true)) {
                    queue.extend(ties.groups[group].members.iter().map(|&member| (member, distance + 1.0)));
                }
            }
        }
        distances.into_iter().map(|distance| distance.unwrap_or(-1.0)).collect::<Vec<f64>>()
    };
    let sorted = |places: &[f64]| {
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
        order
    };
    // Negated, so that the order starts near the first variable declared.
    let mut places: Vec<f64> = distances(sorted(&distances(0))[count - 1]).iter().map(|distance| -distance).collect();
    let depth = places.iter().fold(0.0, |depth: f64, place| depth.max(-place)) as usize;
    let mut orders = vec![];
    // Smoothing spreads one step a round, so it settles in about the square of the depth.
    for round in 0..=ROUNDS[ROUNDS.len() - 1].min(5 * depth * depth) {
        meter.spend(ties.links() / 2)?;
        if ROUNDS.contains(&round) {
            orders.push(sorted(&places));
        }
        let centre = |members: &[usize]| members.iter().map(|&at| places[at]).sum::<f64>() / members.len() as f64;
        let centres: Vec<f64> = ties.groups.iter().map(|group| centre(&group.members)).collect();
        for (at, place) in places.iter_mut().enumerate() {
            let (sum, count) =
                ties.local(at).fold((0.0, 0.0), |(sum, count), group| (sum + centres[group], count + 1.0));
            if count > 0.0 {
                *place = sum / count;
            }
        }
    }
    Ok(orders)
}

/// Takes next the variable that does most to close open groups and least to open others, or else the first in `base`.
fn greedy(ties: &Ties, base: &[usize], meter: &mut Meter) -> Metered<Vec<usize>> {
    let (rank, mut order) = (times(base), vec![]);
    let mut left: Vec<usize> = ties.groups.iter().map(|group| group.members.len()).collect();
    let gain = |group: usize, left: usize| {
        let group = &ties.groups[group];
        let thousandths = (1000.0 * group.bits) as i64;
        if left == group.members.len() { -thousandths } else { thousandths / left.max(1) as i64 }
    };
    let mut gains: Vec<i64> =
        (0..base.len()).map(|at| ties.local(at).map(|group| gain(group, left[group])).sum()).collect();
    let (mut is_seen, mut frontier, mut unseen) = (vec![false; base.len()], vec![], base.iter());
    while order.len() < base.len() {
        meter.spend(2 + frontier.len() as u64 / 4)?;
        let best = (0..frontier.len()).max_by_key(|&at| (gains[frontier[at]], std::cmp::Reverse(rank[frontier[at]])));
        let Some(next) = best.map(|at| frontier.swap_remove(at)).or_else(|| unseen.find(|&&at| !is_seen[at]).copied())
        else {
            break;
        };
        is_seen[next] = true;
        order.push(next);
        for group in ties.local(next) {
            let change = gain(group, left[group] - 1) - gain(group, left[group]);
            left[group] -= 1;
            meter.spend(ties.groups[group].members.len() as u64 / 2)?;
            for &member in &ties.groups[group].members {
                gains[member] += change;
                if !std::mem::replace(&mut is_seen[member], true) {
                    frontier.push(member);
                }
            }
        }
    }
    Ok(order)
}
