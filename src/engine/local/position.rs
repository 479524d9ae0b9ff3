//! A value for every variable, with the cost of each rule kept up to date.

use super::landscape::{Effect, Form, Landscape, Output};
use crate::model::{IntSet, Mode, Relation, Shape, Var};
use num_integer::Integer;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy)]
pub struct Standing {
    /// See [`Form`].
    pub level: i64,
    pub cost: f64,
    pub weight: f64,
    is_stale: bool,
    is_listed: bool,
}

pub struct Position {
    pub values: Vec<i64>,
    /// By rule.
    pub standings: Vec<Standing>,
    pub counters: Vec<u32>,
    /// Every rule that has a cost, and maybe some that had one.
    failing: Vec<u32>,
    /// Stale rules: those with outputs, which must go in order, and the others.
    stale_definitions: BinaryHeap<Reverse<u32>>,
    stale_tests: Vec<u32>,
    pub steps: u64,
}

impl Position {
    /// With every unknown at its least value.
    pub fn new(land: &Landscape) -> Self {
        let values: Vec<i64> = land.model.variables.iter().map(|variable| variable.domain.min()).collect();
        let standing = Standing { level: 0, cost: 0.0, weight: 1.0, is_stale: false, is_listed: false };
        let (standings, counters) = (vec![standing; land.rules.len()], vec![0; land.counters]);
        let (failing, stale_definitions, stale_tests) = <_>::default();
        let mut position = Self { values, standings, counters, failing, stale_definitions, stale_tests, steps: 0 };
        for (watches, &value) in land.watches.iter().zip(&position.values) {
            for &(rule, effect) in watches {
                position.standings[rule as usize].level += match effect {
                    Effect::None => 0,
                    Effect::Term(weight) => weight * value,
                    Effect::Lit(weight, lit) => weight * i64::from(lit.admits(value)),
                    Effect::Item(base) => enter(&mut position.counters[(base + value) as usize]),
                };
            }
        }
        (0..land.rules.len() as u32).for_each(|rule| position.make_stale(land, rule));
        position.settle(land);
        position
    }

    /// The change in the weighted cost.
    pub fn change(&mut self, land: &Landscape, changes: &[(Var, i64)]) -> f64 {
        for &(var, value) in changes {
            self.set(land, var, value);
        }
        self.settle(land)
    }

    /// The rules that have a cost.
    pub fn failing(&mut self) -> &[u32] {
        self.steps += self.failing.len() as u64 / 2;
        self.failing.retain(|&rule| {
            let standing = &mut self.standings[rule as usize];
            standing.is_listed = standing.cost > 0.0;
            standing.is_listed
        });
        &self.failing
    }

    pub fn weigh_failing(&mut self) {
        self.failing();
        self.failing.iter().for_each(|&rule| self.standings[rule as usize].weight += 1.0);
    }

    #[inline]
    fn set(&mut self, land: &Landscape, var: Var, new: i64) {
        let old = std::mem::replace(&mut self.values[var as usize], new);
        if old == new {
            return;
        }
        self.steps += 2 + land.watches[var as usize].len() as u64;
        for &(rule, effect) in &land.watches[var as usize] {
            let rise = match effect {
                Effect::None => 0,
                Effect::Term(weight) => weight * new - weight * old,
                Effect::Lit(_, lit) if lit.admits(old) == lit.admits(new) => continue,
                Effect::Lit(weight, lit) if lit.admits(new) => weight,
                Effect::Lit(weight, _) => -weight,
                Effect::Item(base) => {
                    self.counters[(base + old) as usize] -= 1;
                    enter(&mut self.counters[(base + new) as usize])
                        - i64::from(self.counters[(base + old) as usize] > 0)
                }
            };
            self.standings[rule as usize].level += rise;
            self.make_stale(land, rule);
        }
    }

    #[inline]
    fn make_stale(&mut self, land: &Landscape, rule: u32) {
        if !std::mem::replace(&mut self.standings[rule as usize].is_stale, true) {
            match land.rules[rule as usize].output {
                Some(_) => self.stale_definitions.push(Reverse(rule)),
                None => self.stale_tests.push(rule),
            }
        }
    }

    fn settle(&mut self, land: &Landscape) -> f64 {
        let mut change = 0.0;
        while let Some(rule) = self.stale_definitions.pop().map(|it| it.0).or_else(|| self.stale_tests.pop()) {
            let cost = self.refresh(land, rule as usize);
            let standing = &mut self.standings[rule as usize];
            change += standing.weight * (cost - standing.cost);
            (standing.cost, standing.is_stale) = (cost, false);
            if cost > 0.0 && !std::mem::replace(&mut standing.is_listed, true) {
                self.failing.push(rule);
            }
        }
        change
    }

    /// Sets the rule's output, and gives its cost.
    #[inline]
    fn refresh(&mut self, land: &Landscape, number: usize) -> f64 {
        let rule = &land.rules[number];
        self.steps += 2;
        match (rule.output, rule.mode) {
            (None, Mode::Always) => self.distance(land, number),
            (None, Mode::If(lit) | Mode::Iff(lit)) if lit.holds(&self.values) => self.distance(land, number),
            (None, Mode::If(_)) => 0.0,
            (None, Mode::Iff(_)) => f64::from(u8::from(self.distance(land, number) == 0.0)),
            (Some(Output::Truth(var, values)), _) => {
                let holds = self.distance(land, number) == 0.0;
                self.steps += 4;
                self.set(land, var, values[usize::from(holds)]);
                0.0
            }
            (Some(Output::Value(var, weight)), _) => {
                self.steps += 6;
                let (wanted, domain) = (self.output(land, number, weight), land.model.domain(var));
                let value = wanted.map_or(domain.min(), |wanted| nearest(domain, wanted));
                self.set(land, var, value);
                match &rule.form {
                    Form::Sum(sum, scale) => {
                        scale * excess(sum.relation, self.standings[number].level + weight * value, sum.total)
                    }
                    Form::Distinct(_) | Form::Other => f64::from(u8::from(wanted != Some(value))),
                }
            }
        }
    }

    /// How far the shape is from holding.
    #[inline]
    fn distance(&mut self, land: &Landscape, number: usize) -> f64 {
        let (rule, level) = (&land.rules[number], self.standings[number].level);
        match &rule.form {
            Form::Sum(sum, scale) => scale * excess(sum.relation, level, sum.total),
            Form::Distinct(_) => level as f64,
            Form::Other => {
                self.steps += 8 + 2 * rule.inputs.len() as u64;
                f64::from(u8::from(!land.model.constraints[rule.constraint].shape.holds(&self.values)))
            }
        }
    }

    /// An inequality gives the value that makes it tightest, as the bounds of a quotient do.
    fn output(&mut self, land: &Landscape, number: usize, weight: i64) -> Option<i64> {
        let (rule, of) = (&land.rules[number], |var: &Var| self.values[*var as usize]);
        if let Form::Sum(sum, _) = &rule.form {
            let rest = sum.total - self.standings[number].level;
            return Some(if weight.abs() == 1 {
                rest * weight
            } else {
                Integer::div_floor(&rest, &weight.abs()) * weight.signum()
            });
        }
        self.steps += 4 + 2 * rule.inputs.len().min(8) as u64;
        match &land.model.constraints[rule.constraint].shape {
            Shape::Product { left, right, .. } => of(left).checked_mul(of(right)),
            Shape::Extreme { largest: true, items, .. } => items.iter().map(of).max(),
            Shape::Extreme { largest: false, items, .. } => items.iter().map(of).min(),
            Shape::Element { index, items, .. } => {
                items.binary_search_by_key(&of(index), |item| item.0).ok().map(|place| of(&items[place].1))
            }
            Shape::Table(vars, rows) => rows.starting_with(&vars[..vars.len() - 1].iter().map(of))?.last().copied(),
            _ => None,
        }
    }
}

/// Counts a value in, and gives 1 if it is a repeat.
#[inline]
fn enter(counter: &mut u32) -> i64 {
    *counter += 1;
    i64::from(*counter > 1)
}

#[inline]
fn excess(relation: Relation, sum: i64, total: i64) -> f64 {
    match relation {
        Relation::Equal => sum.abs_diff(total) as f64,
        Relation::NotEqual => f64::from(u8::from(sum == total)),
        Relation::AtMost => sum.saturating_sub(total).max(0) as f64,
    }
}

/// The least member that is at least the value, or else the greatest.
#[inline]
pub fn nearest(domain: &IntSet, value: i64) -> i64 {
    let runs = domain.runs();
    runs.get(runs.partition_point(|run| run.1 < value)).map_or(domain.max(), |run| run.0.max(value))
}
