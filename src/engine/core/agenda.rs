//! The propagators that are due, first in and first out within a tier.

use super::propagator::Tier;

const TIERS: usize = Tier::Last as usize + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Asleep,
    Queued,
    Entailed,
}

#[derive(Clone, Default)]
pub struct Agenda {
    /// By propagator.
    pub entries: Vec<(Standing, Tier)>,
    /// A ring buffer for each tier, interleaved. Each has room for more than all the propagators.
    rings: Vec<[u32; TIERS]>,
    heads: [usize; TIERS],
    tails: [usize; TIERS],
    /// The cheap propagators that are left in a round at the root.
    round: usize,
}

impl Agenda {
    pub fn add(&mut self, tier: Tier) {
        self.entries.push((Standing::Asleep, tier));
        if self.entries.len() >= self.rings.len() {
            // Counting round a ring of twice the size finds the same items.
            self.rings = if self.rings.is_empty() { vec![[0; TIERS]; 16] } else { self.rings.repeat(2) };
        }
    }

    /// Does nothing to one that is not asleep. Which those are cannot be predicted, so it has no branch.
    #[inline(always)]
    pub fn push(&mut self, number: u32) {
        let (standing, tier) = &mut self.entries[number as usize];
        let (is_asleep, tail, mask) =
            (*standing == Standing::Asleep, &mut self.tails[*tier as usize], self.rings.len() - 1);
        self.rings[*tail & mask][*tier as usize] = number;
        *tail = tail.wrapping_add(is_asleep.into());
        *standing = if is_asleep { Standing::Queued } else { *standing };
    }

    /// The propagator is then asleep.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let tier = (0..TIERS).find(|&tier| self.heads[tier] != self.tails[tier])?;
        let number = self.rings[self.heads[tier] & (self.rings.len() - 1)][tier];
        self.heads[tier] = self.heads[tier].wrapping_add(1);
        self.entries[number as usize].0 = Standing::Asleep;
        Some(number)
    }

    /// Called before each pop, this runs the cheap propagators in rounds, each the reverse of the last. Bounds then
    /// travel down a long chain of rules in one round and up it in the next.
    #[cold]
    pub fn alternate(&mut self) {
        if self.round == 0 {
            self.round = self.tails[0].wrapping_sub(self.heads[0]);
            for step in 0..self.round / 2 {
                let [a, b] =
                    [step, self.round - 1 - step].map(|at| self.heads[0].wrapping_add(at) & (self.rings.len() - 1));
                (self.rings[a][0], self.rings[b][0]) = (self.rings[b][0], self.rings[a][0]);
            }
        }
        self.round = self.round.saturating_sub(1);
    }
}
