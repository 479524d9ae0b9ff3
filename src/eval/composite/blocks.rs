//! A partition as an exact cover of its items.

use crate::value::{Collection, Value};

/// A group that a partition may have, with a bit for the position of each of its items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block(u32);

impl Block {
    /// Every group that leaves enough items for the others, in the order of their first items.
    pub(super) fn all(partitions: &Collection) -> Vec<Self> {
        let count = partitions.items.len();
        let largest = count as i64 + 1 - partitions.sizes.min();
        let mut blocks: Vec<Self> =
            (1..1_u32 << count).filter(|bits| i64::from(bits.count_ones()) <= largest).map(Self).collect();
        blocks.sort_unstable_by_key(|block| block.rank());
        blocks
    }

    fn rank(self) -> (usize, u32) {
        (self.first(), self.0)
    }

    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    pub fn has(self, position: usize) -> bool {
        self.0 >> position & 1 != 0
    }

    pub fn positions(self) -> impl Iterator<Item = usize> {
        (self.first()..=self.0.ilog2() as usize).filter(move |&position| self.has(position))
    }

    pub fn group(self, partitions: &Collection) -> Value {
        Value::list(self.positions().map(|position| partitions.item(position)))
    }
}

/// The group of each item, from 0, if the chosen blocks hold each once. It stops asking as soon as it knows they do not.
/// The `candidates` are ascending places among the blocks, which include all the chosen ones.
pub(super) fn labels(
    blocks: &[Block],
    items: usize,
    candidates: impl Iterator<Item = usize>,
    mut is_chosen: impl FnMut(usize) -> Option<bool>,
) -> Option<Vec<usize>> {
    let (mut labels, mut groups, mut covered) = (vec![0; items], 0, 0_u32);
    for part in candidates {
        let block = blocks[part];
        // No later block holds an item that comes before this one's first.
        (covered.trailing_ones() as usize >= block.first()).then_some(())?;
        if is_chosen(part)? {
            (covered & block.0 == 0).then_some(())?;
            block.positions().for_each(|position| labels[position] = groups);
            (groups, covered) = (groups + 1, covered | block.0);
        }
    }
    (covered.count_ones() as usize == items).then_some(labels)
}

/// The places among the blocks of the groups that some labels make.
pub(super) fn chosen(blocks: &[Block], labels: &[usize]) -> Option<Vec<usize>> {
    let mut groups = vec![Block(0); labels.iter().max()? + 1];
    labels.iter().enumerate().for_each(|(position, &label)| groups[label].0 |= 1 << position);
    groups.iter().map(|group| blocks.binary_search_by_key(&group.rank(), |block| block.rank()).ok()).collect()
}
