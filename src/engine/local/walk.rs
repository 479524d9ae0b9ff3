//! Moves that mend failing rules. Where none helps, the failing rules gain weight until one does, as in Morris's
//! breakout method.

use super::landscape::{Form, Landscape, Output};
use super::position::{Position, nearest};
use crate::model::{Relation, Role, Shape, Var};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use smallvec::{SmallVec, smallvec};

/// The unknowns that are suspected for one failing rule, and the draws made in looking for each input on the way.
const SUSPECTS: usize = 6;
const DRAWS: usize = 12;
/// The most new values that are tried for a suspect, and the most exchanges within its group.
const VALUES: usize = 16;
const EXCHANGES: usize = 48;
/// The chance of taking a move that changes nothing, and that all failing rules gain weight where otherwise one does.
const SIDEWAYS: f64 = 0.15;
const RAISING_ALL: f64 = 0.3;
/// What is left of the weight gained, after as many raises as there are rules.
const KEPT_WEIGHT: f64 = 0.7;
/// A smaller change of cost is taken for rounding.
const NOISE: f64 = 1e-9;

type Move = SmallVec<[(Var, i64); 2]>;

pub struct Walk {
    pub land: Landscape,
    pub position: Position,
    dice: Pcg32,
    /// The greatest objective that has no cost, and the weight of each unit over it.
    pub ceiling: i64,
    ceiling_weight: f64,
    raises: usize,
}

impl Walk {
    pub fn new(land: Landscape) -> Self {
        let (position, dice) = (Position::new(&land), Pcg32::seed_from_u64(0));
        let mut walk = Self { land, position, dice, ceiling: i64::MAX, ceiling_weight: 1.0, raises: 0 };
        walk.scatter();
        walk
    }

    /// Gives each unknown a random value, and if it can one that is free in its group.
    fn scatter(&mut self) {
        for var in (0..self.position.values.len() as Var)
            .filter(|&var| self.land.model.variables[var as usize].role != Role::Helper)
        {
            let domain = self.land.model.domain(var);
            let first = self.dice.random_range(0..domain.len());
            let mut values = (first..domain.len()).chain(0..first).filter_map(|rank| domain.nth(rank));
            let is_free =
                |&value: &i64| match self.land.groups[var as usize].map(|it| &self.land.rules[it as usize].form) {
                    Some(Form::Distinct(base)) => self.position.counters[(base + value) as usize] == 0,
                    _ => true,
                };
            if let Some(value) = values.find(is_free) {
                self.position.change(&self.land, &[(var, value)]);
            }
        }
    }

    fn excess(&self) -> f64 {
        let objective = self.land.model.objective.map_or(i64::MIN, |var| self.position.values[var as usize]);
        if objective > self.ceiling { objective.abs_diff(self.ceiling) as f64 } else { 0.0 }
    }

    /// Tries to mend one failing rule. `false` if none fails.
    pub fn step(&mut self) -> bool {
        let objective = self.land.model.objective.filter(|_| self.excess() > 0.0);
        let failing = self.position.failing();
        let Some(last) = (failing.len() + usize::from(objective.is_some())).checked_sub(1) else { return false };
        let rule = failing.get(self.dice.random_range(0..=last as u32) as usize).copied();
        let (mut best, mut suspects): (Option<(f64, Move)>, SmallVec<[Var; 8]>) = (None, smallvec![]);
        self.position.steps += 20;
        for _ in 0..SUSPECTS {
            let suspect = match rule {
                Some(rule) => self.input_to_blame(rule, 0).and_then(|(var, direction)| self.blame(var, direction)),
                None => objective.and_then(|objective| self.blame(objective, -1)),
            };
            if let Some(var) = suspect.filter(|var| !suspects.contains(var)) {
                suspects.push(var);
                for candidate in self.candidates(var) {
                    let change = self.try_out(&candidate);
                    if best.as_ref().is_none_or(|best| change < best.0) {
                        best = Some((change, candidate));
                    }
                }
            }
        }
        match best {
            Some((change, chosen)) if change < -NOISE || change < NOISE && self.dice.random_bool(SIDEWAYS) => {
                self.position.change(&self.land, &chosen);
            }
            Some(_) => self.raise(rule),
            None => {}
        }
        true
    }

    fn raise(&mut self, rule: Option<u32>) {
        if self.dice.random_bool(RAISING_ALL) {
            self.position.weigh_failing();
            self.ceiling_weight += self.excess().min(1.0);
        } else {
            *rule.map_or(&mut self.ceiling_weight, |rule| &mut self.position.standings[rule as usize].weight) += 1.0;
        }
        self.raises += 1;
        if self.raises > self.land.rules.len() {
            self.raises = 0;
            self.position.steps += self.land.rules.len() as u64 / 2;
            for weight in self.position.standings.iter_mut().map(|it| &mut it.weight).chain([&mut self.ceiling_weight])
            {
                *weight = 1.0 + (*weight - 1.0) * KEPT_WEIGHT;
            }
        }
    }

    /// What a move would change the weighted cost by.
    fn try_out(&mut self, candidate: &Move) -> f64 {
        let undo: Move = candidate.iter().map(|&(var, _)| (var, self.position.values[var as usize])).collect();
        let before = self.excess();
        let change = self.position.change(&self.land, candidate) + self.ceiling_weight * (self.excess() - before);
        self.position.change(&self.land, &undo);
        self.position.steps += 10;
        change
    }

    /// An unknown on which a variable depends. `direction` is the sign of the change that is wanted, or 0 for any.
    fn blame(&mut self, mut var: Var, mut direction: i64) -> Option<Var> {
        while let Some(rule) = self.land.definitions[var as usize] {
            (var, direction) = self.input_to_blame(rule, direction)?;
        }
        Some(var).filter(|&var| self.land.model.variables[var as usize].role != Role::Helper)
    }

    /// An input whose change could mend the rule, or move its output in the direction, with the way to change it.
    fn input_to_blame(&mut self, number: u32, direction: i64) -> Option<(Var, i64)> {
        let Self { land, position, dice, .. } = self;
        let (rule, level) = (&land.rules[number as usize], position.standings[number as usize].level);
        let value = |var: Var| position.values[var as usize];
        let mut drawn = None;
        for _ in 0..DRAWS {
            drawn = match (&rule.form, &land.model.constraints[rule.constraint].shape) {
                (Form::Sum(sum, _), _) if sum.length() > 0 && !(rule.is_conditional() && dice.random_ratio(1, 3)) => {
                    let rise = match rule.output {
                        Some(Output::Value(_, weight)) if direction != 0 => -direction * weight.signum(),
                        Some(Output::Value(var, weight)) => (sum.total - level - weight * value(var)).signum(),
                        _ if sum.relation == Relation::AtMost && level <= sum.total => 1,
                        _ => sum.total.saturating_sub(level).signum(),
                    };
                    let place = dice.random_range(0..sum.length() as u32) as usize;
                    if let Some(&(weight, var)) = sum.terms.get(place) {
                        let (way, domain) = (rise * weight.signum(), land.model.domain(var));
                        let is_stuck = way > 0 && value(var) == domain.max() || way < 0 && value(var) == domain.min();
                        (!is_stuck).then_some((var, way))
                    } else {
                        let (weight, lit) = sum.lits[place - sum.terms.len()];
                        let fall = if lit.admits(value(lit.var)) { weight } else { -weight };
                        (fall.signum() != rise).then_some((lit.var, 0))
                    }
                }
                (Form::Distinct(base), Shape::Distinct(items)) if !rule.is_conditional() => {
                    let is_repeat =
                        |&&(var, offset): &&(Var, i64)| position.counters[(base + offset + value(var)) as usize] > 1;
                    let first = dice.random_range(0..items.len() as u32) as usize;
                    items[first..].iter().chain(&items[..first]).find(is_repeat).map(|item| (item.0, 0))
                }
                _ => rule.inputs.choose(dice).map(|&var| (var, 0)),
            };
            drawn = drawn.filter(|it| rule.inputs.binary_search(&it.0).is_ok());
            if drawn.is_some() {
                break;
            }
        }
        position.steps += 20;
        drawn.or_else(|| rule.inputs.choose(dice).map(|&var| (var, 0)))
    }

    /// New values for an unknown, and exchanges with others.
    fn candidates(&mut self, var: Var) -> Vec<Move> {
        let Self { land, position, dice, .. } = self;
        let (domain, now, group) = (land.model.domain(var), position.values[var as usize], land.groups[var as usize]);
        let mut values: Vec<i64> = if domain.len() <= VALUES as u64 {
            domain.iter().collect()
        } else {
            // Steps of every size are as likely.
            let digits = domain.max().abs_diff(domain.min()).ilog2().min(61);
            let near = |_| {
                let reach = 2_i64 << dice.random_range(0..=digits);
                nearest(domain, now.saturating_add(dice.random_range(-reach..=reach)))
            };
            (0..VALUES).map(near).collect()
        };
        values.retain(|&value| match group.map(|rule| &land.rules[rule as usize].form) {
            Some(Form::Distinct(base)) => position.counters[(base + value) as usize] == 0,
            _ => value != now,
        });
        let mut candidates: Vec<Move> = values.into_iter().map(|value| smallvec![(var, value)]).collect();
        if let Some(rule) = group.or_else(|| land.exchanges[var as usize].choose(dice).copied()) {
            let others = &land.rules[rule as usize].inputs;
            let first = dice.random_range(0..others.len() as u32) as usize;
            let exchange = |&other: &Var| -> Option<Move> {
                let (value, is_unknown) = (position.values[other as usize], land.definitions[other as usize].is_none());
                let fits = value != now && domain.contains(value) && land.model.domain(other).contains(now);
                (is_unknown && fits).then(|| smallvec![(var, value), (other, now)])
            };
            let most = if group.is_some() { EXCHANGES } else { VALUES };
            candidates
                .extend(others[first..].iter().chain(&others[..first]).take(4 * most).filter_map(exchange).take(most));
        }
        position.steps += 20 + 4 * candidates.len() as u64;
        candidates
    }
}
