//! Linear constraints, and the other arithmetic shapes.

use super::binary::BitSum;
use super::totalizer::Sum;
use super::{Bit, Encoder, Ladder};
use crate::model::{IntSet, Linear, Relation, Rows, Var};
use rustc_hash::FxHashMap;

/// The most pairs of factors for which a product is a table.
const PRODUCT_ROWS: usize = 20_000;

impl Encoder {
    /// The relation holds when `yes` does, and fails when `no` does.
    pub(super) fn linear(&mut self, linear: &Linear, yes: Bit, no: Bit) {
        let total = linear.total;
        let (equal, unequal) = if linear.relation == Relation::NotEqual { (no, yes) } else { (yes, no) };
        if linear.relation != Relation::AtMost && self.pair_off(linear, equal, unequal) {
            return;
        }
        if let Some(truth) = self.lexicographic(linear) {
            return self.settle(truth, equal, unequal);
        }
        let Some(terms) = self.ladders(linear) else {
            let sum = self.bit_sum(linear);
            let truth = match linear.relation {
                Relation::AtMost => self.formula.sum_at_most(&sum, total),
                Relation::Equal | Relation::NotEqual => self.formula.sum_equals(&sum, total),
            };
            return self.settle(truth, equal, unequal);
        };
        if unequal == Bit::FALSE {
            let low = if linear.relation == Relation::AtMost { -i64::MAX } else { total };
            return self.sum_between(equal, terms, low, total);
        }
        let mut sum = Sum::new(terms, &self.formula);
        if linear.relation == Relation::AtMost {
            self.condense(&mut sum, total + 1, total);
            self.sum_at_most(yes, &sum, total);
            return self.sum_at_least(no, &sum, total + 1);
        }
        self.condense(&mut sum, total, total);
        self.sum_at_most(equal, &sum, total);
        self.sum_at_least(equal, &sum, total);
        let below = self.formula.fresh_under(unequal);
        let above = self.formula.and([unequal, !below]);
        self.sum_at_most(below, &sum, total - 1);
        self.sum_at_least(above, &sum, total + 1);
    }

    /// Encodes an equation in one or two listed variables value by value, and says whether it was one.
    fn pair_off(&mut self, linear: &Linear, equal: Bit, unequal: Bit) -> bool {
        let (mut total, mut open) = (linear.total, vec![]);
        for &(weight, var) in &linear.terms {
            match self.domains[var as usize].only() {
                Some(value) => total -= weight * value,
                None => open.push((weight, var)),
            }
        }
        let solved = |this: &mut Self, (weight, var): (i64, Var), rest: i64| {
            if rest % weight == 0 { this.is(var, rest / weight) } else { Bit::FALSE }
        };
        match open[..] {
            [term] if linear.lits.is_empty() => {
                let truth = solved(self, term, total);
                self.settle(truth, equal, unequal);
            }
            [a, b] if linear.lits.is_empty() => {
                let (Some(of_a), Some(of_b)) = (self.choices(a.1), self.choices(b.1)) else { return false };
                for (value, bit) in of_a {
                    let partner = solved(self, b, total - a.0 * value);
                    self.formula.clause([!equal, !bit, partner]);
                    self.formula.clause([!unequal, !bit, !partner]);
                }
                for (value, bit) in of_b {
                    let partner = solved(self, a, total - b.0 * value);
                    self.formula.clause([!equal, !bit, partner]);
                }
            }
            _ => return false,
        }
        true
    }

    /// The terms, with those on one bit added together. `None` if a variable is in binary.
    pub(super) fn ladders(&mut self, linear: &Linear) -> Option<Vec<Ladder>> {
        let mut terms = vec![];
        for &(weight, var) in &linear.terms {
            terms.push(self.ladder(var)?.times(weight));
        }
        let weighted: Vec<(i64, Bit)> = linear.lits.iter().map(|&(weight, lit)| (weight, self.bit(lit))).collect();
        terms.extend(steps(&weighted));
        Some(terms)
    }

    fn bit_sum(&mut self, linear: &Linear) -> BitSum {
        let terms = linear.lits.iter().map(|&(weight, lit)| (weight.into(), self.bit(lit))).collect();
        let mut sum = BitSum { constant: 0, terms };
        for &(weight, var) in &linear.terms {
            sum.add(weight.into(), &self.in_binary(var));
        }
        sum
    }

    /// Relates `a - b` to `total`, as [`Self::linear`] does. It may reach twice as far as a model's own sums.
    pub(super) fn difference(&mut self, (a, b): (Var, Var), relation: Relation, total: i64, yes: Bit, no: Bit) {
        let terms = if a == b { vec![] } else { vec![(1, a), (-1, b)] };
        self.linear(&Linear { terms, lits: vec![], relation, total }, yes, no);
    }

    /// Whether `a - b` stands in the relation to `total`.
    pub(super) fn compare(&mut self, pair: (Var, Var), relation: Relation, total: i64) -> Bit {
        let truth = self.formula.fresh();
        self.difference(pair, relation, total, truth, !truth);
        truth
    }

    pub(super) fn product(&mut self, guard: Bit, left: Var, right: Var, result: Var) {
        let [lefts, rights, results] = [left, right, result].map(|var| self.domains[var as usize].clone());
        let pairs = if left == right { lefts.len() } else { lefts.len().saturating_mul(rights.len()) };
        if pairs > PRODUCT_ROWS as u64 {
            let truth = self.multiplies(left, right, result);
            return self.formula.implies(guard, truth);
        }
        let mut cells = vec![];
        for a in lefts.iter() {
            for b in (if left == right { IntSet::single(a) } else { rights.clone() }).iter() {
                cells.extend(a.checked_mul(b).filter(|&c| results.contains(c)).into_iter().flat_map(|c| [a, b, c]));
            }
        }
        self.table(guard, &[left, right, result], &Rows { width: 3, cells });
    }

    pub(super) fn extreme(&mut self, guard: Bit, largest: bool, items: &[Var], result: Var) {
        let sign = if largest { 1 } else { -1 };
        let signed = |&var: &Var| Some(self.ladder(var)?.times(sign));
        let Some(ladders) = [result].iter().chain(items).map(signed).collect::<Option<Vec<Ladder>>>() else {
            let mut attained = vec![];
            for &item in items {
                let (lesser, greater) = if largest { (item, result) } else { (result, item) };
                self.difference((lesser, greater), Relation::AtMost, 0, guard, Bit::FALSE);
                attained.push(self.compare((greater, lesser), Relation::AtMost, 0));
            }
            return self.formula.some(guard, attained);
        };
        let (result, items) = (&ladders[0], &ladders[1..]);
        for &(value, reached) in items.iter().flat_map(|item| &item.rungs) {
            self.formula.clause([!guard, !reached, result.at_least(value)]);
        }
        for &(value, reached) in &result.rungs {
            self.formula.some(guard, items.iter().map(|item| item.at_least(value)).chain([!reached]));
        }
    }
}

/// Weighted bits as ladders, with one for each Boolean variable.
pub fn steps(weighted: &[(i64, Bit)]) -> Vec<Ladder> {
    let (mut constant, mut merged, mut places) = (0, vec![], FxHashMap::default());
    for &(weight, bit) in weighted {
        let place = *places.entry(bit.variable()).or_insert(merged.len());
        if place == merged.len() {
            merged.push((0, Bit::new(bit.variable(), false)));
        }
        if bit.is_negated() {
            constant += weight;
            merged[place].0 -= weight;
        } else {
            merged[place].0 += weight;
        }
    }
    let steps = merged.into_iter().filter(|term| term.0 != 0).map(|(weight, bit)| Ladder::step(weight, bit));
    steps.chain([Ladder::constant(constant)]).collect()
}

/// The number of bits that hold.
pub fn count(bits: &[Bit]) -> Vec<Ladder> {
    steps(&bits.iter().map(|&bit| (1, bit)).collect::<Vec<_>>())
}
