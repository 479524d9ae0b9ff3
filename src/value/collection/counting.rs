//! Counting members without going through them, and finding the one at an offset.

use super::picks::unpicked;
use super::{Collection, Family, partitions};
use crate::value::{Outcome, check_bits};
use num_bigint::BigUint;
use num_traits::{One, Pow, Zero};

/// Is shown numbers that the count is no less than, and fails to give the count up.
pub(super) type Watch<'a> = dyn FnMut(&BigUint) -> Outcome<()> + 'a;

impl Collection {
    pub(super) fn count_within(&self, watch: &mut Watch) -> Outcome<BigUint> {
        match &self.family {
            Family::Paths(routes) => (routes.counter)(routes, &self.sizes, &mut || watch(&BigUint::ZERO)),
            Family::Subsets if self.sizes.len() > self.items.len() as u64 => {
                check_bits(self.items.len() as u64).map(|()| BigUint::one() << self.items.len())
            }
            _ => Ok(self.members_from(&[], 0, watch)? + u8::from(self.is_whole(&[]))),
        }
    }

    /// The members that go on from these picks with one that is at least `least`. It is not for paths.
    fn members_from(&self, picks: &[usize], least: usize, watch: &mut Watch) -> Outcome<BigUint> {
        let count = self.items.len();
        let open = match self.family {
            Family::Partitions => return Ok(partitions::members_from(self, picks, least)),
            Family::Permutations => unpicked(count, picks.iter().copied()).filter(|&pick| pick >= least).count(),
            _ => count.saturating_sub(least.max(self.least_after(picks))),
        };
        let (mut total, length) = (BigUint::ZERO, picks.len() as i64);
        for &(shortest, longest) in self.sizes.runs().iter().filter(|run| open > 0 && run.1 > length) {
            let fewest = (shortest - length).max(1) as usize;
            let mut ways = self.ways(open, fewest, watch)?;
            for more in fewest..=(longest - length) as usize {
                total += &ways;
                watch(&total)?;
                ways = match self.family {
                    Family::Subsets if more >= open => break,
                    Family::Subsets => ways * (open - more) / (more + 1),
                    Family::Multisets => ways * (open + more) / (more + 1),
                    _ => ways * count,
                };
            }
        }
        Ok(total)
    }

    /// The ways to make `more` picks, of which the first is one of `open`.
    fn ways(&self, open: usize, more: usize, watch: &mut Watch) -> Outcome<BigUint> {
        match self.family {
            Family::Subsets => binomial(open, more, watch),
            Family::Multisets => binomial(open + more - 1, more, watch),
            Family::Permutations => (2..more).try_fold(open.into(), |ways, factor| watched(ways * factor, watch)),
            _ => {
                check_bits(u64::from(self.items.len().ilog2()) * more as u64)?;
                Ok(BigUint::from(self.items.len()).pow(more - 1) * open)
            }
        }
    }

    /// The picks of the member that has `offset` others before it. It is not for paths.
    pub(super) fn picks_at(&self, mut offset: BigUint) -> Option<Vec<usize>> {
        let from = |picks: &[usize], least| self.members_from(picks, least, &mut |it| check_bits(it.bits())).ok();
        let mut picks = vec![];
        loop {
            if self.is_whole(&picks) {
                if offset.is_zero() {
                    return Some(picks);
                }
                offset -= 1_u8;
            }
            let all = from(&picks, 0).filter(|all| offset < *all)?;
            // The members from the one sought to the last that starts with these picks.
            let rest = &all - &offset;
            let (mut pick, mut too_late, mut from_pick) = (0, self.items.len() + 1, all);
            while pick + 1 < too_late {
                let middle = pick.midpoint(too_late);
                match from(&picks, middle)? {
                    members if members >= rest => (pick, from_pick) = (middle, members),
                    _ => too_late = middle,
                }
            }
            offset = from_pick - rest;
            picks.push(pick);
        }
    }
}

fn watched(number: BigUint, watch: &mut Watch) -> Outcome<BigUint> {
    watch(&number).map(|()| number)
}

fn binomial(n: usize, k: usize, watch: &mut Watch) -> Outcome<BigUint> {
    let Some(rest) = n.checked_sub(k) else { return Ok(BigUint::ZERO) };
    (0..k.min(rest)).try_fold(BigUint::one(), |ways, step| watched(ways * (n - step) / (step + 1), watch))
}
