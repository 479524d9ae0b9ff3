//! The loads of bins, as in packing and scheduling: `sum(w[i] for i in items if bin[i] == t)` for every `t`. They add
//! up to the weight of all the items, which none of them says alone.

use super::{Id, Node, Probe, Sort, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const FEWEST_BINS: usize = 3;
/// The furthest from 0 that a load may be.
const FURTHEST: i64 = 1 << 12;
/// With more sets of bins than this, the rest are not looked into.
const MOST_FAMILIES: usize = 16;
/// Costs stay within this, so that no slope times a load overflows.
const DEAREST: i64 = 1 << 30;

struct Load {
    sum: Id,
    bin: i64,
    offset: i64,
    /// Each with its weight.
    items: Vec<(Id, i64)>,
}

#[derive(Default)]
pub struct Loads {
    /// By bin.
    pub sums: BTreeMap<i64, Id>,
    /// By the term that says where an item goes.
    weights: BTreeMap<Id, i64>,
    /// The terms in all the sums.
    tests: u64,
    /// What the sums have besides their items.
    offset: i64,
}

impl Loads {
    pub fn total(&self) -> i64 {
        self.offset + self.weights.values().sum::<i64>()
    }
}

impl Terms {
    /// The term and the value of a truth that says the one has the other.
    fn as_placing(&self, truth: Id) -> Option<(Id, i64)> {
        let Node::In(item, set) = &self[truth].node else { return None };
        Some((*item, set.only().filter(|&bin| self[*item].range.contains(bin))?))
    }

    /// A plain count is no load.
    fn as_load(&self, sum: Id) -> Option<Load> {
        let Node::Sum(terms, offset) = &self[sum].node else { return None };
        let is_narrow = self[sum].range.min() >= -FURTHEST && self[sum].range.max() <= FURTHEST;
        let &(first_weight, first) = terms.first().filter(|_| is_narrow)?;
        let bin = self.as_placing(first).filter(|_| terms.iter().any(|term| term.0 != first_weight))?.1;
        let item =
            |&(weight, truth): &(i64, Id)| self.as_placing(truth).filter(|it| it.1 == bin).map(|it| (it.0, weight));
        Some(Load { sum, bin, offset: *offset, items: terms.iter().map(item).collect::<Option<_>>()? })
    }

    /// The complete sets of loads among some terms.
    pub fn loads_among(&self, ids: impl Iterator<Item = Id>) -> Vec<Loads> {
        let mut families: Vec<Loads> = vec![];
        for Load { sum, bin, offset, items } in ids.filter_map(|id| self.as_load(id)) {
            let suits = |family: &Loads| {
                let mut shared = items.iter().filter_map(|it| Some(*family.weights.get(&it.0)? == it.1)).peekable();
                !family.sums.contains_key(&bin) && shared.peek().is_some() && shared.all(|agrees| agrees)
            };
            let place = families.iter().position(suits).unwrap_or(families.len());
            families.resize_with(families.len().max(place + 1).min(MOST_FAMILIES), Loads::default);
            if let Some(family) = families.get_mut(place) {
                family.sums.insert(bin, sum);
                family.offset += offset;
                family.tests += items.len() as u64;
                family.weights.extend(items);
            }
        }
        let placings =
            |family: &Loads| family.weights.keys().map(|&item| self[item].range.len()).fold(0, u64::saturating_add);
        families.retain(|family| family.sums.len() >= FEWEST_BINS && family.tests == placings(family));
        families
    }

    /// A cost that adds up a function of each load, as an equal one wherever the required truths hold. A multiple of the
    /// loads' total is moved between its terms, so that their least values add up to as much as they can (a Lagrangian
    /// bound). The squares of the loads thus become their squared distances from the mean.
    pub fn balanced(&mut self, cost: Id, required: &[Id]) -> Option<Id> {
        let Node::Sum(addends, constant) = self[cost].node.clone() else { return None };
        let below = self.reached_from(cost, |_| false);
        let loads = self.loads_among(below.into_iter()).into_iter().next()?;
        // That a bin is empty is said of its items, and not of its load.
        let is_empty = |&load: &Id| [load, self.is(load, self[load].range.min())];
        let inputs: Vec<[Id; 2]> = loads.sums.values().map(is_empty).collect();
        let bins: FxHashMap<Id, usize> =
            inputs.iter().zip(0..).flat_map(|(ids, bin)| ids.map(|id| (id, bin))).collect();
        let (mut functions, mut rest) = (vec![vec![]; inputs.len()], vec![]);
        for &addend in &addends {
            self.sole_bin(addend.1, &bins).map_or(&mut rest, |bin| &mut functions[bin]).push(addend);
        }
        if functions.iter().any(Vec::is_empty) {
            return None;
        }
        let constant = constant.checked_add(self.take_exhaustive_tests(&mut rest)?)?;
        let mut curves = vec![];
        for (inputs @ [load, _], function) in inputs.into_iter().zip(functions) {
            let function = self.sum(function, 0)?;
            let (mut probe, least) = (Probe::new(self, &inputs, &[function]), self[load].range.min());
            let place = probe.place(function);
            let point = |value: i64| (value, probe.run(&[value, (value == least).into()])[place]);
            let points: Vec<(i64, i64)> = self.allowed(load, required).iter().map(point).collect();
            if points.is_empty() || points.iter().any(|point| point.1.abs() > DEAREST) {
                return None;
            }
            curves.push((load, points));
        }
        let slope = best_slope(&curves, loads.total());
        for (load, points) in curves {
            let (axis, outputs): (Vec<i64>, _) = points.iter().map(|&(x, y)| (x, y - slope * x)).unzip();
            rest.push((1, self.tabled(vec![load], Sort::Integer, vec![axis.into()], outputs)));
        }
        self.sum(rest, constant.checked_add(slope * loads.total())?)
    }

    /// The terms that one rests on, and itself, ascending. It does not look into an end.
    fn reached_from(&self, id: Id, is_end: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([id]), vec![id]);
        while let Some(id) = pending.pop() {
            pending.extend(self[id].node.inputs().into_iter().filter(|&it| !is_end(id) && seen.insert(it)));
        }
        let mut reached = Vec::from_iter(seen);
        reached.sort_unstable();
        reached
    }

    /// The one bin whose inputs a term is a function of.
    fn sole_bin(&self, id: Id, bins: &FxHashMap<Id, usize>) -> Option<usize> {
        let is_end = |id: Id| bins.contains_key(&id) || self[id].node.inputs().is_empty();
        let reached = self.reached_from(id, is_end).into_iter();
        let mut ends = reached.filter(|&id| is_end(id) && !matches!(self[id].node, Node::Constant(_)));
        let bin = bins.get(&ends.next()?)?;
        ends.all(|end| bins.get(&end) == Some(bin)).then_some(*bin)
    }

    /// Removes the tests of a term for each of its values, if they have one weight, and gives what they added up to.
    fn take_exhaustive_tests(&self, addends: &mut Vec<(i64, Id)>) -> Option<i64> {
        let key = |&(weight, truth): &(i64, Id)| self.as_placing(truth).map(|placing| (weight, placing.0));
        let mut counts = FxHashMap::<(i64, Id), u64>::default();
        addends.iter().filter_map(key).for_each(|key| *counts.entry(key).or_default() += 1);
        counts.retain(|key, count| *count == self[key.1].range.len());
        addends.retain(|addend| key(addend).is_none_or(|key| !counts.contains_key(&key)));
        counts.keys().try_fold(0, |total: i64, key| total.checked_add(key.0))
    }
}

/// The bound is concave in the slope.
fn best_slope(curves: &[(Id, Vec<(i64, i64)>)], total: i64) -> i64 {
    let bound = |slope: i64| {
        let least = |points: &[(i64, i64)]| points.iter().map(|&(x, y)| y - slope * x).min().unwrap_or(0);
        slope * total + curves.iter().map(|curve| least(&curve.1)).sum::<i64>()
    };
    let rises = |from: i64, step: i64| bound(from + step) > bound(from);
    let step = if rises(0, 1) { 1 } else { -1 };
    let (mut low, mut high) = (0, DEAREST);
    while low < high {
        let middle = i64::midpoint(low, high);
        if rises(step * middle, step) { low = middle + 1 } else { high = middle }
    }
    step * low
}
