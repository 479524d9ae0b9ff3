//! What follows from a model's clauses together with another constraint, and would take a long search to learn.

use super::{Bit, Encoder, Global, Hitting, Ladder};
use crate::model::{Constraint, IntSet, Linear, Lit, Mode, Relation, Shape, Test, Var};
use crate::stop::{Stop, Stopped};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The numbers of bits in a count, and of clauses over them, for which a hitting set is looked for.
const HITTING_SIZES: std::ops::RangeInclusive<usize> = 16..=1024;

/// The number of the bits that hold, with the other terms, is at most the limit.
pub(super) struct LimitedCount {
    pub bits: Vec<Bit>,
    pub others: Vec<Ladder>,
    pub limit: i64,
}

impl Encoder {
    pub(super) fn add_implied(&mut self, constraints: &[Constraint], stop: &Stop) -> Result<(), Stopped> {
        let shapes = constraints.iter().filter(|it| it.mode == Mode::Always).map(|it| &it.shape);
        let clauses = plain_clauses(constraints);
        for shape in shapes.filter(|_| !clauses.is_empty()) {
            stop.check()?;
            let starting_with = |var: Var| clauses.get(&var).into_iter().flatten().map(Vec::as_slice);
            let near = || shape.scope().into_iter().flat_map(starting_with).collect::<Vec<_>>();
            match shape {
                Shape::Distinct(items) if items.iter().all(|item| item.1 == 0) => self.follow_backwards(items, &near()),
                Shape::Linear(linear) if linear.length() >= *HITTING_SIZES.start() => {
                    self.bound_by_clauses(linear, &near());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// In a permutation, clauses may say where the value `w` can be, given where `v` is. Turned round, they say where
    /// `v` can be, given where `w` is.
    fn follow_backwards(&mut self, items: &[(Var, i64)], clauses: &[&[Lit]]) {
        if clauses.is_empty() || self.takers(items).is_none_or(|takers| takers.len() != items.len()) {
            return;
        }
        let members: FxHashSet<Var> = items.iter().map(|item| item.0).collect();
        let mut steps: BTreeMap<(i64, i64), FxHashMap<Var, Vec<Var>>> = BTreeMap::new();
        for lits in clauses.iter().filter(|lits| lits.iter().all(|lit| members.contains(&lit.var))) {
            let (places, conditions): (Vec<Lit>, Vec<Lit>) = lits.iter().partition(|lit| lit.test == Test::Is);
            let Some(w) = places.first().map(|lit| lit.value).filter(|&w| places.iter().all(|lit| lit.value == w))
            else {
                continue;
            };
            let places: Vec<Var> = places.iter().map(|lit| lit.var).collect();
            match conditions[..] {
                [] => {
                    for &(var, _) in items.iter().filter(|item| !places.contains(&item.0)) {
                        let there = self.is(var, w);
                        self.formula.clause([!there]);
                    }
                }
                [Lit { var, test: Test::IsNot, value }] => _ = steps.entry((value, w)).or_default().insert(var, places),
                _ => {}
            }
        }
        for (values, places) in steps {
            self.turn_round(items, values, &places);
        }
    }

    /// `places` says, for some variables, which may have the value `w` if that one has `v`.
    fn turn_round(&mut self, items: &[(Var, i64)], (v, w): (i64, i64), places: &FxHashMap<Var, Vec<Var>>) {
        let mut sources: FxHashMap<Var, Vec<Bit>> = FxHashMap::default();
        let mut unbound = vec![];
        for &(var, _) in items {
            match (self.is(var, v), places.get(&var)) {
                (Bit::FALSE, _) => {}
                (here, Some(places)) => places.iter().for_each(|&to| sources.entry(to).or_default().push(here)),
                (here, None) => unbound.push(here),
            }
        }
        // The clauses are worth having only if most places of `v` are bound, and valid only if it has one.
        if unbound.len() < places.len() && !(sources.is_empty() && unbound.is_empty()) {
            for &(var, _) in items {
                let there = self.is(var, w);
                self.formula.some(there, sources.get(&var).into_iter().flatten().chain(&unbound).copied());
            }
        }
    }

    /// Whether no term of a sum has more than two values.
    pub(super) fn is_of_bits(&self, linear: &Linear) -> bool {
        linear.terms.iter().all(|term| self.domains[term.1 as usize].len() <= 2)
    }

    /// What a sum limits: nothing if it is a disequality or has a variable in binary, and either way if it is an equation.
    pub(super) fn limited_counts(&mut self, linear: &Linear) -> Vec<LimitedCount> {
        let signs: &[i64] = match linear.relation {
            Relation::AtMost => &[1],
            Relation::Equal => &[1, -1],
            Relation::NotEqual => &[],
        };
        let Some(terms) = self.ladders(linear) else { return vec![] };
        let count = |&sign: &i64| {
            let (mut bits, mut others, mut limit) = (vec![], vec![], sign * linear.total);
            for term in terms.iter().map(|term| term.times(sign)) {
                match term.rungs[..] {
                    [(value, _)] => limit -= value,
                    [(low, _), (high, bit)] if high - low == 1 => {
                        limit -= low;
                        bits.push(bit);
                    }
                    _ => others.push(term),
                }
            }
            LimitedCount { bits, others, limit }
        };
        signs.iter().map(count).collect()
    }

    /// A count of bits may be limited, while clauses each ask for one of those bits.
    fn bound_by_clauses(&mut self, linear: &Linear, clauses: &[&[Lit]]) {
        let counts = self.limited_counts(linear);
        if counts.is_empty() || !HITTING_SIZES.contains(&clauses.len()) {
            return;
        }
        let clauses: Vec<Vec<Bit>> = clauses.iter().map(|lits| self.bits(lits)).collect();
        for LimitedCount { bits, mut others, limit } in counts {
            let places: FxHashMap<Bit, u32> = bits.iter().copied().zip(0..).collect();
            let among = |clause: &Vec<Bit>| {
                clause.iter().filter(|&&bit| bit != Bit::FALSE).map(|bit| places.get(bit).copied()).collect()
            };
            let sets: Vec<Vec<u32>> = clauses.iter().filter_map(among).collect();
            if others.len() <= 1 && HITTING_SIZES.contains(&bits.len()) && HITTING_SIZES.contains(&sets.len()) {
                let most = others.pop().unwrap_or(Ladder::constant(0)).times(-1).plus(limit);
                // Where most of the bits are picked, the last three come too late to be worth a look.
                if 2 * most.min() <= bits.len() as i64 {
                    self.defer(Global::Hitting(Hitting { bits, sets, most }));
                }
            }
        }
    }
}

/// The unconditional clauses, by the variable of their first literal. Where a clause is about one value of a variable,
/// it is rid of the helpers that only say that the variable is among some others.
fn plain_clauses(constraints: &[Constraint]) -> FxHashMap<Var, Vec<Vec<Lit>>> {
    let mut memberships: FxHashMap<Lit, (Var, &IntSet)> = FxHashMap::default();
    for constraint in constraints {
        if let (Shape::In(var, set), Mode::Iff(helper)) = (&constraint.shape, constraint.mode)
            && helper.var != *var
        {
            memberships.insert(helper, (*var, set));
        }
    }
    let mut clauses: FxHashMap<Var, Vec<Vec<Lit>>> = FxHashMap::default();
    for constraint in constraints {
        let (Shape::Clause(lits), Mode::Always) = (&constraint.shape, constraint.mode) else { continue };
        let condition = lits.iter().find(|lit| lit.test == Test::IsNot);
        let is_idle = |lit: &&Lit| {
            let both = memberships.get(lit).zip(condition);
            both.is_some_and(|((var, set), condition)| *var == condition.var && !set.contains(condition.value))
        };
        let lits: Vec<Lit> = lits.iter().filter(|lit| !is_idle(lit)).copied().collect();
        if let Some(first) = lits.first() {
            clauses.entry(first.var).or_default().push(lits);
        }
    }
    clauses
}
