//! Gathers rules of the form `x - y != c` into `Distinct` constraints.

use crate::engine::lists::Lists;
use crate::model::{Constraint, Mode, Model, Origin, Relation, Shape, Var};
use crate::stop::{Stop, Stopped};

/// Adjacency tests allowed for each rule, which keeps the work linear.
const TESTS_PER_RULE: usize = 16;
/// Offsets beyond this are left alone, so that no item can overflow.
const OFFSET: i64 = 1 << 32;

/// `(x, y, c)` with `x < y`.
fn as_edge(constraint: &Constraint) -> Option<(Var, Var, i64)> {
    let (Shape::Linear(sum), Mode::Always) = (&constraint.shape, constraint.mode) else { return None };
    let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)]) = &sum.terms[..] else { return None };
    let is_edge = sum.relation == Relation::NotEqual && sum.lits.is_empty() && sum.total.abs() < OFFSET;
    (is_edge && constraint.origin != Origin::Implied).then_some(if x < y {
        (x, y, sum.total)
    } else {
        (y, x, -sum.total)
    })
}

/// The cliques of three or more, and for each constraint whether they replace it.
pub fn gather(model: &Model, stop: &Stop) -> Result<(Vec<Constraint>, Vec<bool>), Stopped> {
    let constraints = &model.constraints;
    let edges = (0..)
        .zip(constraints)
        .filter_map(|(rule, constraint)| as_edge(constraint).map(|(x, y, difference)| (x, (y, difference, rule))));
    let mut edges: Vec<(Var, (Var, i64, u32))> = edges.collect();
    edges.sort_unstable();
    let later = Lists::grouped(model.variables.len(), &edges);
    // The rule that keeps two items apart, of which the first has the lesser variable.
    let rule_between = |(x, a): (Var, i64), (y, b): (Var, i64)| {
        let edges = &later[x as usize];
        edges.binary_search_by_key(&(y, b - a), |edge| (edge.0, edge.1)).ok().map(|place| edges[place].2 as usize)
    };
    let (mut gathered, mut cliques) = (vec![false; constraints.len()], vec![]);
    let mut tests_left = TESTS_PER_RULE * edges.len();
    for (x, edges) in (0..).zip(later.iter()) {
        for (place, &(y, offset, rule)) in edges.iter().enumerate() {
            if gathered[rule as usize] || tests_left == 0 {
                continue;
            }
            let (mut items, mut rules) = (vec![(x, 0), (y, offset)], vec![rule as usize]);
            for &(z, offset, _) in &edges[place + 1..] {
                stop.check()?;
                let known = rules.len();
                rules.extend(items.iter().rev().map_while(|&item| rule_between(item, (z, offset))));
                tests_left = tests_left.saturating_sub(rules.len() - known + 1);
                if rules.len() - known == items.len() { items.push((z, offset)) } else { rules.truncate(known) }
            }
            if items.len() > 2 && 2 * rules.iter().filter(|&&rule| !gathered[rule]).count() > rules.len() {
                for &rule in &rules {
                    gathered[rule] = true;
                }
                let origin = constraints[rule as usize].origin;
                cliques.push(Constraint { shape: Shape::Distinct(items), mode: Mode::Always, origin });
            }
        }
    }
    Ok((cliques, gathered))
}
