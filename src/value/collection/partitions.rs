//! The tree of partitions. Here a pick is [`NEXT_GROUP`], or 1 more than a position.

use super::Collection;
use super::picks::unpicked;
use crate::int_set::IntSet;
use crate::value::{Kind, Value, equal};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

/// It is the least pick, so a group comes before any that goes on from it.
const NEXT_GROUP: usize = 0;

/// The positions in each group.
pub(super) fn groups(picks: &[usize]) -> impl Iterator<Item = impl Iterator<Item = usize>> {
    let groups = picks.split(|&pick| pick == NEXT_GROUP).filter(|group| !group.is_empty());
    groups.map(|group| group.iter().map(|pick| pick - 1))
}

pub(super) fn is_whole(collection: &Collection, picks: &[usize]) -> bool {
    let count = groups(picks).count();
    picks.len() + 1 == collection.items.len() + count.max(1)
        && picks.last() != Some(&NEXT_GROUP)
        && collection.sizes.contains(count as i64)
}

/// How a partition stands after some picks.
struct Stand {
    /// The picks that have not been made, ascending.
    left: Vec<usize>,
    /// How many groups may follow the present one.
    later: IntSet,
    /// The latest pick, unless the present group has none.
    latest: Option<usize>,
}

impl Stand {
    fn of(collection: &Collection, picks: &[usize]) -> Self {
        let left = unpicked(collection.items.len(), groups(picks).flatten()).map(|position| position + 1).collect();
        let begun = picks.split(|&pick| pick == NEXT_GROUP).count() as i64;
        let later = collection.sizes.runs().iter().map(|run| ((run.0 - begun).max(0), run.1 - begun)).collect();
        Self { left, later: IntSet::from_runs(later), latest: picks.last().copied().filter(|&pick| pick != NEXT_GROUP) }
    }

    /// The picks that the present group may take from now on. One that has none must start with the first.
    fn open(&self, least: usize) -> &[usize] {
        match self.latest {
            Some(latest) => &self.left[self.left.partition_point(|&pick| pick < least.max(latest))..],
            None if self.left.first().is_some_and(|&first| first >= least) => &self.left,
            None => &[],
        }
    }

    /// Whether the later groups can share from `fewest` to `most` items.
    fn can_share(&self, fewest: usize, most: usize) -> bool {
        !self.later.intersection(&IntSet::range(fewest.min(1) as i64, most as i64)).is_empty()
    }
}

pub(super) fn next_pick(collection: &Collection, picks: &[usize], least: usize) -> Option<usize> {
    let stand = Stand::of(collection, picks);
    let (left, open) = (stand.left.len(), stand.open(least));
    if least == NEXT_GROUP && stand.latest.is_some() && stand.can_share(1, left) {
        return Some(NEXT_GROUP);
    }
    open.first().copied().filter(|_| stand.can_share(left - open.len(), left - 1))
}

pub(super) fn members_from(collection: &Collection, picks: &[usize], least: usize) -> BigUint {
    let stand = Stand::of(collection, picks);
    let (left, open) = (stand.left.len(), stand.open(least).len());
    let shares = shares(left, &stand.later);
    let may_close = least == NEXT_GROUP && stand.latest.is_some() && left > 0;
    let mut total = if may_close { shares[left].clone() } else { BigUint::ZERO };
    // The ways for the present group to take so many more.
    let (mut ways, sure) = (BigUint::from(1_u8), usize::from(stand.latest.is_none()));
    for taken in 1..=open {
        if taken > sure {
            ways = ways * (open - taken + 1) / (taken - sure);
        }
        total += &ways * &shares[left - taken];
    }
    total
}

/// For each number of items up to `most`, the ways to share them among some number of groups: sums of Stirling numbers.
fn shares(most: usize, groups: &IntSet) -> Vec<BigUint> {
    let (mut row, mut sums) = (vec![BigUint::from(1_u8)], vec![]);
    for _ in 0..=most {
        sums.push((0..).zip(&row).filter(|entry| groups.contains(entry.0)).map(|entry| entry.1).sum());
        row.extend((row.len() as i64 <= groups.max()).then_some(BigUint::ZERO));
        for parts in (1..row.len()).rev() {
            row[parts] = &row[parts] * parts + &row[parts - 1];
        }
        row[0] = BigUint::ZERO;
    }
    sums
}

impl Collection {
    /// If a value is one of these partitions, the group that each item is in, from 0. Where equal items leave a choice,
    /// it is the least in dictionary order.
    pub fn labels_of(&self, partition: &Value) -> Option<Vec<usize>> {
        let is_list = |value: &Value| value.kind() == Kind::Sequence && value.item(0).is_some();
        (partition.kind() == Kind::Sequence && self.sizes.contains(partition.len() as i64)).then_some(())?;
        let groups: Vec<Value> = partition.iter().collect();
        let total = groups.iter().map(Value::len).fold(0, usize::saturating_add);
        (groups.iter().all(is_list) && total == self.items.len()).then_some(())?;
        let (mut labels, mut taken, mut dead_ends) = (vec![], vec![0; groups.len()], FxHashSet::default());
        let mut least = 0;
        while labels.len() < total {
            let item = self.item(labels.len());
            let is_due = |&group: &usize| {
                (group == 0 || taken[group - 1] > 0)
                    && groups[group].item(taken[group]).is_some_and(|it| equal(&it, &item))
            };
            if let Some(group) = (least..groups.len()).find(is_due).filter(|_| !dead_ends.contains(&taken)) {
                labels.push(group);
                (taken[group], least) = (taken[group] + 1, 0);
            } else {
                dead_ends.insert(taken.clone());
                let group = labels.pop()?;
                (taken[group], least) = (taken[group] - 1, group + 1);
            }
        }
        Some(labels)
    }
}
