//! A pattern database: the exact costs to the goal in a pattern, by Dijkstra's search backward.
//!
//! An entry is a number in mixed radix with a digit for each feature, and the shared ones lowest.

use super::features::{BARRED, Features};
use crate::bits;
use crate::stop::{Stop, Stopped};
use std::collections::BTreeMap;

/// Costs that do not fit below this are rounded down.
pub const UNREACHED: u8 = u8::MAX;
/// Entries are expanded this many at a time, so that their reads of the table overlap.
const BATCH: usize = 128;
/// The most steps times digits' values in one pattern.
const SIZE: usize = 1 << 22;
/// The low bits of a shift count the group's own features that it changes.
const COUNT_BITS: u32 = 8;

/// What an entry with so many digits takes, and each step from it.
pub fn unit_ticks(digits: usize) -> (u64, u64) {
    (4 + 4 * digits as u64, 3 + digits as u64)
}

/// One that is being filled in.
pub struct Database {
    /// Each digit's radix and first row. A row is one value of one digit.
    digits: Vec<(u32, usize)>,
    /// By step, which is an operator undone.
    prices: Vec<u64>,
    /// By row, a bit for each step that it allows.
    allowed: Vec<u64>,
    /// By row and then step, what it adds to the entry.
    shifts: Vec<i64>,
    is_additive: bool,
    pub costs: Vec<u8>,
    open: Vec<Vec<u32>>,
    /// All cheaper entries are expanded.
    cost: u8,
}

impl Database {
    /// None if the pattern has too many steps.
    pub fn new(features: &Features, group: &[usize], goals: &[Vec<u64>]) -> Option<Self> {
        let followed: Vec<usize> = features.shared.iter().chain(group).copied().collect();
        let (mut digits, mut strides, mut rows, mut entries) = (vec![], vec![], 0, 1);
        for radix in followed.iter().map(|&feature| features.all[feature].facts.len()) {
            digits.push((radix as u32, rows));
            strides.push(entries as i64);
            (rows, entries) = (rows + radix, entries * radix);
        }
        let steps = steps(features, &followed, SIZE / rows)?;
        let words = steps.len().div_ceil(64);
        let (mut allowed, mut shifts) = (vec![0; rows * words], vec![0; rows * steps.len()]);
        for (step, earlier) in steps.keys().enumerate() {
            for (digit, &(radix, first)) in digits.iter().enumerate() {
                for (value, row) in (0..radix as u16).zip(first..).filter(|it| earlier[it.1] != BARRED) {
                    let is_counted = digit >= features.shared.len() && earlier[row] != value;
                    let distance = (i64::from(earlier[row]) - i64::from(value)) * strides[digit];
                    bits::insert(&mut allowed[row * words..], step);
                    shifts[row * steps.len() + step] = (distance << COUNT_BITS) + i64::from(is_counted);
                }
            }
        }
        let (prices, is_additive) = (steps.into_values().collect(), features.divisor.is_some());
        let (costs, open) = (vec![UNREACHED; entries], vec![vec![]; usize::from(UNREACHED)]);
        let mut database = Database { digits, prices, allowed, shifts, is_additive, costs, open, cost: 0 };
        for goal in goals {
            let digit = |&feature: &usize| features.all[feature].facts.iter().position(|fact| goal[fact.0] == fact.1);
            let entry = followed.iter().zip(&strides).map(|(it, stride)| Some(digit(it)? as i64 * stride));
            database.offer(entry.sum::<Option<i64>>()? as u32, 0);
        }
        Some(database)
    }

    /// What making it has taken.
    pub fn setup_ticks(&self) -> u64 {
        (4 * self.shifts.len() + self.costs.len() / 2) as u64
    }

    pub fn is_done(&self) -> bool {
        self.cost == UNREACHED
    }

    /// Goes on for about so many ticks, and says how many.
    pub fn fill(&mut self, budget: u64, stop: &Stop) -> Result<u64, Stopped> {
        let (mut ticks, mut batch, mut found) = (0, vec![], vec![]);
        let (mut rows, (entry_ticks, step_ticks)) = (vec![0; self.digits.len()], unit_ticks(self.digits.len()));
        while ticks < budget && !self.is_done() {
            stop.check()?;
            // Taking from the end follows the steps that cost nothing while their entries are still in the cache.
            let layer = &mut self.open[usize::from(self.cost)];
            if layer.is_empty() {
                (*layer, self.cost) = (vec![], self.cost + 1);
                continue;
            }
            batch.extend(layer.drain(layer.len().saturating_sub(BATCH)..));
            batch.retain(|&entry| self.costs[entry as usize] == self.cost);
            ticks += 1 + entry_ticks * batch.len() as u64;
            batch.drain(..).for_each(|entry| self.expand(entry, &mut rows, &mut found));
            ticks += step_ticks * found.len() as u64;
            found.drain(..).for_each(|(entry, cost)| self.offer(entry, cost));
        }
        Ok(ticks)
    }

    #[inline]
    fn expand(&self, entry: u32, rows: &mut [usize], found: &mut Vec<(u32, u64)>) {
        let (steps, mut rest) = (self.prices.len(), entry);
        for (row, &(radix, first)) in rows.iter_mut().zip(&self.digits) {
            (*row, rest) = (first + (rest % radix) as usize, rest / radix);
        }
        let words = steps.div_ceil(64);
        for word in 0..words {
            let allowed = rows.iter().fold(u64::MAX, |allowed, row| allowed & self.allowed[row * words + word]);
            for step in bits::ones(allowed).map(|bit| word * 64 + bit) {
                let shift: i64 = rows.iter().map(|row| self.shifts[row * steps + step]).sum();
                let times = if self.is_additive { shift as u64 % (1 << COUNT_BITS) } else { 1 };
                found.push((
                    entry.wrapping_add((shift >> COUNT_BITS) as u32),
                    u64::from(self.cost) + self.prices[step] * times,
                ));
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, entry: u32, cost: u64) {
        let cost = cost.min(u64::from(UNREACHED - 1)) as u8;
        if cost < self.costs[entry as usize] {
            self.costs[entry as usize] = cost;
            self.open[usize::from(cost)].push(entry);
        }
    }
}

/// The ways to undo an operator on some features, each as the earlier value for every row, with its least cost.
fn steps(features: &Features, followed: &[usize], most: usize) -> Option<BTreeMap<Vec<u16>, u64>> {
    let mut steps = BTreeMap::new();
    for operator in &features.operators {
        let changes =
            |&feature: &usize| (0..).zip(&operator.effects[feature]).any(|(old, &new)| new != old && new != BARRED);
        let mut ways = if followed.iter().any(changes) { vec![vec![]] } else { continue };
        for &feature in followed {
            let inverses = inverses(&operator.effects[feature], features.all[feature].facts.len());
            (steps.len() + ways.len() * inverses.len() <= most).then_some(())?;
            ways =
                ways.iter().flat_map(|way| inverses.iter().map(move |inverse| [&way[..], inverse].concat())).collect();
        }
        for way in ways {
            let cost: &mut u64 = steps.entry(way).or_insert(operator.cost);
            *cost = operator.cost.min(*cost);
        }
    }
    Some(steps)
}

/// One-to-one functions that between them lead from each value to all that an effect takes there.
fn inverses(effect: &[u16], values: usize) -> Vec<Vec<u16>> {
    if effect.is_empty() {
        return vec![(0..values as u16).collect()];
    }
    let (mut inverses, mut arrivals) = (vec![], vec![0; values]);
    for (old, new) in (0..).zip(effect).filter(|it| *it.1 != BARRED).map(|(old, &new)| (old, usize::from(new))) {
        inverses.resize_with(inverses.len().max(arrivals[new] + 1), || vec![BARRED; values]);
        inverses[arrivals[new]][new] = old;
        arrivals[new] += 1;
    }
    inverses
}
