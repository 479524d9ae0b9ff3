//! The pairs, combinations and permutations of a sequence, one at a time.

use super::arguments::{Given, collect_groups, size};
use super::entry::Arguments;
use super::host::Host;
use super::kernel::Arrangement;
use crate::value::{Items, Outcome, Value, check_length};

/// Goes through the positions that each group takes, in dictionary order.
pub struct Picks {
    arrangement: Arrangement,
    length: usize,
    positions: Vec<usize>,
    /// The groups still to come. It saturates.
    left: usize,
    has_begun: bool,
}

impl Picks {
    /// Of a sequence of this length. `k` is the second argument, if the built-in has one.
    pub fn new(arrangement: Arrangement, length: usize, k: Option<&Value>) -> Outcome<Self> {
        let width = k.map_or(Ok(if arrangement == Arrangement::Pairs { 2 } else { length }), |k| size(k, 0))?;
        check_length(length)?;
        let left = match length.checked_sub(width) {
            None => Some(0),
            Some(_) if arrangement == Arrangement::Permutations => (1..=length).try_fold(1, usize::checked_mul),
            Some(spare) => {
                (0..width.min(spare)).try_fold(1, |count: usize, i| Some(count.checked_mul(length - i)? / (i + 1)))
            }
        };
        let positions = (0..width.min(length)).collect();
        Ok(Self { arrangement, length, positions, left: left.unwrap_or(usize::MAX), has_begun: false })
    }

    /// From the arguments of the built-in.
    pub fn of(arrangement: Arrangement, a: &Arguments) -> Outcome<Self> {
        let picks = Self::new(arrangement, a.at(0).len(), a.get(1).and_then(Option::as_ref))?;
        a.at(0).sequence().map(|_| picks)
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn makes_tuples(&self) -> bool {
        self.arrangement == Arrangement::Pairs
    }

    pub fn advance(&mut self) -> Option<&[usize]> {
        self.left = self.left.checked_sub(1)?;
        if std::mem::replace(&mut self.has_begun, true) {
            let positions = &mut self.positions[..];
            if self.arrangement == Arrangement::Permutations {
                let pivot = positions.windows(2).rposition(|pair| pair[0] < pair[1])?;
                let successor = positions.iter().rposition(|&at| at > positions[pivot])?;
                positions.swap(pivot, successor);
                positions[pivot + 1..].reverse();
            } else {
                let spare = self.length - positions.len();
                let moved = (0..positions.len()).rfind(|&i| positions[i] < spare + i)?;
                let first = positions[moved] + 1;
                positions[moved..].iter_mut().zip(first..).for_each(|(position, next)| *position = next);
            }
        }
        Some(&self.positions)
    }

    /// The groups themselves, given the items of the sequence.
    pub fn groups(mut self, items: &[Value]) -> impl Iterator<Item = Value> {
        let group: fn(Items) -> Value = if self.makes_tuples() { Value::Tuple } else { Value::List };
        std::iter::from_fn(move || Some(group(self.advance()?.iter().map(|&at| items[at].clone()).collect())))
    }
}

pub(super) fn listed(host: &mut dyn Host, arrangement: Arrangement, a: &Arguments) -> Outcome {
    let picks = Picks::of(arrangement, a)?;
    collect_groups(host, picks.left, picks.positions.len(), picks.groups(&a.at(0).items()?))
}
