//! A permutation whose places are only ever compared with each other is a total order. It gets a bit for each pair, and
//! transitivity. Nothing that is learnt then depends on exact places, which are [views](super::view).

use super::view::{Source, View};
use super::{Bit, Encoder};
use crate::model::{Constraint, IntSet, Linear, Mode, Model, Origin, Relation, Role, Shape, Var};
use rustc_hash::FxHashMap;

/// The clauses grow with the cube of this.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=48;

#[derive(Clone, Default)]
pub struct Orders {
    /// By two places of one order, the bit for the first being the less.
    pairs: FxHashMap<(Var, Var), Bit>,
    /// The helpers that are the largest or the smallest of some places.
    pub extremes: FxHashMap<Var, (bool, Vec<Var>)>,
    /// Those and the places, each with the position of its order's `distinct`.
    members: FxHashMap<Var, usize>,
}

impl Orders {
    pub fn has(&self, var: Var) -> bool {
        self.members.contains_key(&var)
    }
}

/// A sum that says that one variable is less than another, or else that it is not.
fn as_comparison(shape: &Shape) -> Option<([Var; 2], bool)> {
    let Shape::Linear(Linear { terms, lits, relation: Relation::AtMost, total: total @ -1..=0 }) = shape else {
        return None;
    };
    let (&[(1, a), (-1, b)] | &[(-1, b), (1, a)]) = &terms[..] else { return None };
    lits.is_empty().then_some(if *total == -1 { ([a, b], true) } else { ([b, a], false) })
}

impl Encoder {
    /// Runs before any variable has bits.
    pub(super) fn find_orders(&mut self, model: &Model, domains: &[(IntSet, bool)]) {
        let stated = || model.constraints.iter().enumerate().filter(|it| it.1.origin != Origin::Implied);
        let (mut orders, domain) = (Orders::default(), |var: Var| &domains[var as usize].0);
        // A solution is excluded by bits for the visible values, which views do not have.
        let has_hidden = model.variables.iter().any(|variable| variable.role == Role::Hidden);
        let mut permutations = FxHashMap::default();
        for (position, constraint) in stated().filter(|it| it.1.mode == Mode::Always && !has_hidden) {
            if let Shape::Distinct(items) = &constraint.shape
                && LENGTHS.contains(&items.len())
                && let range = domain(items[0].0)
                && (range.runs().len(), range.len()) == (1, items.len() as u64)
                && items.iter().all(|item| item.1 == 0 && domain(item.0) == range && !orders.has(item.0))
                && let places = constraint.scope()
                && places.len() == items.len()
            {
                orders.members.extend(places.iter().map(|&var| (var, position)));
                permutations.insert(position, places);
            }
        }
        if permutations.is_empty() {
            return;
        }
        for (position, constraint) in stated() {
            let order_of = |var: &Var| orders.members.get(var).copied().filter(|_| !orders.extremes.contains_key(var));
            if let (Shape::Extreme { largest, items, result }, Mode::Always) = (&constraint.shape, constraint.mode)
                && let Some(order) = order_of(&items[0])
                && items.iter().all(|item| order_of(item) == Some(order))
                && model.variables[*result as usize].role == Role::Helper
                && !orders.has(*result)
                && let (range, others) = (domain(items[0]), constraint.scope().len() as i64 - 2)
                && let [below, above] = if *largest { [others, 0] } else { [0, others] }
                && IntSet::range(range.min() + below, range.max() - above).without(domain(*result)).is_empty()
            {
                orders.members.insert(*result, order);
                orders.extremes.insert(*result, (*largest, items.clone()));
                permutations.insert(position, vec![]);
            }
        }
        let mut spoilt: Vec<usize> =
            model.objective.and_then(|var| orders.members.get(&var).copied()).into_iter().collect();
        for (_, constraint) in stated().filter(|it| !permutations.contains_key(&it.0)) {
            let order_of = |var: Var| orders.members.get(&var).copied();
            let compared = as_comparison(&constraint.shape).filter(|it| order_of(it.0[0]) == order_of(it.0[1]));
            let others = match (compared, constraint.mode) {
                (None, _) => constraint.scope(),
                (Some(_), Mode::If(lit) | Mode::Iff(lit)) => vec![lit.var],
                (Some(_), Mode::Always) => vec![],
            };
            spoilt.extend(others.into_iter().filter_map(order_of));
            spoilt.dedup();
        }
        spoilt.sort_unstable();
        orders.members.retain(|_, order| spoilt.binary_search(order).is_err());
        orders.extremes.retain(|var, _| orders.members.contains_key(var));
        self.orders = orders;
        for (position, _) in stated() {
            if let Some(places) =
                permutations.get(&position).filter(|it| it.first().is_some_and(|&var| self.orders.has(var)))
            {
                self.order(places, domain(places[0]).min());
            }
        }
    }

    fn order(&mut self, places: &[Var], first: i64) {
        let pairs = &mut self.orders.pairs;
        for (at, &c) in places.iter().enumerate() {
            for (before, &b) in places[..at].iter().enumerate() {
                let bit = !self.formula.fresh();
                pairs.extend([((b, c), bit), ((c, b), !bit)]);
                for &a in &places[..before] {
                    let cycle = [(a, b), (b, c), (c, a)].map(|pair| pairs[&pair]);
                    self.formula.clause(cycle);
                    self.formula.clause(cycle.map(|bit| !bit));
                }
            }
        }
        for &var in places {
            let lesser = places.iter().filter_map(|&other| pairs.get(&(other, var)).copied()).collect();
            self.views.insert(var, View { source: Source::Rank { first, lesser }, is_loose: true });
        }
    }

    /// Encodes a constraint if it is about an order, and says whether it was. The bits already say all but comparisons.
    pub(super) fn within_order(&mut self, constraint: &Constraint) -> bool {
        if self.orders.members.is_empty() || !constraint.scope().into_iter().any(|var| self.orders.has(var)) {
            return false;
        }
        if let Some(([a, b], is_less)) =
            as_comparison(&constraint.shape).filter(|_| constraint.origin != Origin::Implied)
        {
            let (truth, (yes, no)) = (self.less(a, b).negated_if(!is_less), self.conditions(constraint.mode));
            self.settle(truth, yes, no);
        }
        true
    }

    fn less(&mut self, a: Var, b: Var) -> Bit {
        let (is_for_all, parts): (bool, Vec<Bit>) = match [a, b].map(|var| self.orders.extremes.get(&var).cloned()) {
            [Some((largest, items)), _] => (largest, items.into_iter().map(|item| self.less(item, b)).collect()),
            [_, Some((largest, items))] => (!largest, items.into_iter().map(|item| self.less(a, item)).collect()),
            [None, None] => return self.orders.pairs.get(&(a, b)).copied().unwrap_or(Bit::FALSE),
        };
        if is_for_all { self.formula.and(parts) } else { self.formula.or(parts) }
    }

    /// `None` unless the variable is one of the extremes.
    pub(super) fn extreme_at_most(&mut self, var: Var, value: i64) -> Option<Bit> {
        let (largest, items) = self.orders.extremes.get(&var)?.clone();
        let parts: Vec<Bit> = items.into_iter().map(|item| self.at_most(item, value)).collect();
        Some(if largest { self.formula.and(parts) } else { self.formula.or(parts) })
    }
}
