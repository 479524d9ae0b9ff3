//! Which picks may follow which.

use super::picks::unpicked;
use super::{Collection, Family, partitions};

impl Collection {
    /// Whether picks that may follow one another make a whole member.
    pub fn is_whole(&self, picks: &[usize]) -> bool {
        match &self.family {
            Family::Partitions => partitions::is_whole(self, picks),
            Family::Paths(routes) if !routes.may_end(picks) => false,
            _ => self.sizes.contains(picks.len() as i64),
        }
    }

    /// Whether a pick may come next, even if no member comes of it. It is not for partitions.
    pub(super) fn allows(&self, picks: &[usize], pick: usize) -> bool {
        picks.len() < self.longest()
            && match &self.family {
                Family::Permutations => !picks.contains(&pick),
                Family::Paths(routes) => routes.onward(picks).any(|next| next == pick) && !picks.contains(&pick),
                _ => pick >= self.least_after(picks),
            }
    }

    /// No earlier position can be picked next.
    pub(super) fn least_after(&self, picks: &[usize]) -> usize {
        match (&self.family, picks.last()) {
            (Family::Subsets, Some(last)) => last + 1,
            (Family::Multisets, Some(&last)) => last,
            _ => 0,
        }
    }

    /// The least pick from `least` on that leads to a member. Only in a path may it prove a dead end.
    fn next_pick(&self, picks: &[usize], least: usize) -> Option<usize> {
        if self.family == Family::Partitions {
            return partitions::next_pick(self, picks, least);
        }
        let (count, length, runs) = (self.items.len(), picks.len() as i64, self.sizes.runs());
        let shortest = runs.get(runs.partition_point(|run| run.1 <= length))?.0.max(length + 1);
        let (least, needed) = (least.max(self.least_after(picks)), (shortest - length) as usize);
        match &self.family {
            Family::Subsets => (least + needed <= count).then_some(least),
            Family::Permutations => unpicked(count, picks.iter().copied()).find(|&pick| pick >= least),
            Family::Paths(routes) => routes.next_pick(picks, least, needed..=self.longest() - picks.len()),
            _ => (least < count).then_some(least),
        }
    }

    /// The picks of the first member.
    pub(super) fn first_picks(&self) -> Option<Vec<usize>> {
        let mut picks = vec![];
        (self.is_whole(&picks) || self.advance(&mut picks)).then_some(picks)
    }

    /// Moves on to the next member, and says whether there is one.
    pub(super) fn advance(&self, picks: &mut Vec<usize>) -> bool {
        let mut least = 0;
        loop {
            if let Some(pick) = self.next_pick(picks, least) {
                picks.push(pick);
                if self.is_whole(picks) {
                    return true;
                }
                least = 0;
            } else {
                let Some(last) = picks.pop() else { return false };
                least = last + 1;
            }
        }
    }
}
