//! Rules on how often each item of a list has its value repeated, as rules on how often each value occurs. There is
//! then one count for each value, where there was a test for every two items.

use super::{Id, Node, Terms};
use crate::int_set::IntSet;
use std::collections::BTreeMap;

const FEWEST_ITEMS: usize = 4;
/// The most values for each item.
const MOST_VALUES: u64 = 2;

/// A truth about an item: for each of its values, the numbers of items that may have it, itself among them.
struct Frequency {
    truth: Id,
    allowed: BTreeMap<i64, IntSet>,
}

impl Terms {
    /// Groups of the truths, each with others that together say the same.
    pub fn by_frequencies(&mut self, truths: impl Iterator<Item = Id>) -> Vec<(Vec<Id>, Vec<Id>)> {
        let mut lists = BTreeMap::<Vec<Id>, BTreeMap<Id, Frequency>>::new();
        for (items, item, frequency) in truths.filter_map(|truth| self.frequency(truth)) {
            lists.entry(items).or_default().entry(item).or_insert(frequency);
        }
        let restated = |(items, rules): (Vec<Id>, BTreeMap<Id, Frequency>)| {
            let mut allowed = BTreeMap::new();
            let agrees = |(value, own)| *allowed.entry(value).or_insert(own) == own;
            if rules.len() < items.len() || !rules.values().flat_map(|rule| &rule.allowed).all(agrees) {
                return None;
            }
            let mut parts = vec![];
            for (&value, times) in allowed {
                let holders: Vec<Id> = items.iter().map(|&item| self.is(item, value)).collect();
                let count = self.count(holders)?;
                let part = self.within(count, &times.union(&IntSet::single(0)));
                parts.extend(self.conjuncts(part));
            }
            Some((rules.values().map(|rule| rule.truth).collect(), parts))
        };
        lists.into_iter().filter_map(restated).collect()
    }

    /// Reads a test of a sum of equations between one item and some others, and of terms on that item alone.
    /// It gives all the items in order, and that one.
    fn frequency(&self, truth: Id) -> Option<(Vec<Id>, Id, Frequency)> {
        let Node::In(sum, totals) = &self[truth].node else { return None };
        let Node::Sum(terms, 0) = &self[*sum].node else { return None };
        let mut equations = terms.iter().filter_map(|&(weight, id)| Some((weight, self.equated(id)?)));
        let ((weight, first), (_, second)) = (equations.next()?, equations.next()?);
        let item = first.into_iter().find(|id| second.contains(id))?;
        let values = Some(&self[item].range).filter(|range| range.len() <= MOST_VALUES * terms.len() as u64)?;
        // For each value, what the other terms come to.
        let (mut items, mut rests) = (vec![item], values.iter().map(|value| (value, 0)).collect::<Vec<_>>());
        for &(own, id) in terms {
            match (self.equated(id), &self[id].node) {
                (Some([a, b]), _) if own == weight && (a == item || b == item) => {
                    items.push(if a == item { b } else { a });
                }
                (_, Node::In(base, set)) if *base == item => {
                    rests.iter_mut().filter(|rest| set.contains(rest.0)).for_each(|rest| rest.1 += own);
                }
                _ if id == item => rests.iter_mut().for_each(|rest| rest.1 += own * rest.0),
                _ => return None,
            }
        }
        items.sort_unstable();
        let times = |rest: i64| (1..=items.len() as i64).filter(|n| totals.contains(rest + weight * (n - 1))).collect();
        let allowed = rests.into_iter().map(|(value, rest)| (value, times(rest))).collect();
        (items.len() >= FEWEST_ITEMS).then_some((items, item, Frequency { truth, allowed }))
    }

    /// The two terms, if a truth says that their codes are equal.
    fn equated(&self, truth: Id) -> Option<[Id; 2]> {
        let Node::In(difference, set) = &self[truth].node else { return None };
        let (Node::Sum(terms, 0), Some(0)) = (&self[*difference].node, set.only()) else { return None };
        if let [(1, a), (-1, b)] = terms[..] { Some([a, b]) } else { None }
    }
}
