//! The constraints that only care which variables are equal, as one machine that counts up to the renaming of values.
//!
//! Each value has a *column*: bit fields that say how often each open constraint may still use it. Values of one
//! class look alike to all other constraints, so only the multiset of their columns matters. To such a machine, the
//! k-th value of a class means: any value that has the k-th of the class's usable columns.

use super::{Machine, Quota, Reading, State};
use crate::engine::count::bits::Bits;
use crate::model::Var;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// What one bit field of the columns keeps track of.
struct Limit<'a> {
    /// The places that need the chosen value to have a use left, and take one.
    spent: Vec<usize>,
    /// The places that leave the chosen value no use.
    barred: Vec<usize>,
    times: Option<&'a BTreeMap<i64, u32>>,
}

/// All the pairs that end at one place make one limit. Limits that differ by value begin before any value is renamed.
fn limits_by_first_place<'a>(quotas: &'a [Quota], unequal: &[[Var; 2]], reading: &Reading) -> Vec<Vec<Limit<'a>>> {
    let of_quota = |quota: &'a Quota| {
        let spent = quota.vars.iter().map(|&var| reading.place(var)).collect();
        Limit { spent, barred: vec![], times: quota.times.as_ref() }
    };
    let pairs = unequal.iter().map(|pair| pair.map(|var| reading.place(var)));
    let earlier = reading.by_place(pairs.map(|[x, y]| (reading.vars[x.max(y)], x.min(y))));
    let stars = earlier.into_iter().enumerate().filter(|star| !star.1.is_empty());
    let stars = stars.map(|(place, barred)| Limit { spent: vec![place], barred, times: None });
    reading.by_place(quotas.iter().map(of_quota).chain(stars).map(|limit| {
        let first = limit.spent.iter().chain(&limit.barred).min().filter(|_| limit.times.is_none());
        (reading.vars[first.map_or(0, |&first| first)], limit)
    }))
}

/// What happens to the columns at one place.
#[derive(Clone, Default)]
struct Place {
    /// Fields that the chosen value must have something left in: those of one bit together, and the wider ones.
    needs_bits: i64,
    needs: Vec<i64>,
    /// Taken from the chosen value's column.
    spends: i64,
    /// Bits of the chosen value's column that are cleared.
    bars: i64,
    /// Cleared in every column afterwards.
    closes: i64,
    /// Set in every column after that, for the constraints that begin at the next place.
    opens: i64,
    open_bits: u32,
}

/// The state lists kinds of value, ascending, as two numbers each: a class with a column, and how many have it.
pub struct Palette {
    places: Vec<Place>,
    start: State,
    classes: Vec<Vec<i64>>,
    /// For each value, its class and its position there.
    ranks: FxHashMap<i64, (i64, usize)>,
}

/// A class's number lies above this many bits of column.
const COLUMN_BITS: u32 = 47;

impl Palette {
    pub const MOST_VALUES: u64 = 1 << (63 - COLUMN_BITS);

    /// `unequal` are pairs of variables. `None` if too many constraints are open at once.
    pub fn new(quotas: &[Quota], unequal: &[[Var; 2]], classes: Vec<Vec<i64>>, reading: &Reading) -> Option<Self> {
        let (mut places, mut bits) = (vec![Place::default(); reading.len()], Bits::default());
        let mut columns: FxHashMap<i64, i64> = classes.iter().flatten().map(|&value| (value, 0)).collect();
        for (place, limits) in limits_by_first_place(quotas, unequal, reading).iter().enumerate() {
            for Limit { spent, barred, times } in limits {
                let most = times.map_or(1, |times| times.values().copied().max().unwrap_or(0).max(1));
                let field = bits.take(most.ilog2() + 1);
                if field.word > 0 || field.in_place() >> COLUMN_BITS != 0 {
                    return None;
                }
                let (mask, unit) = (field.in_place() as i64, 1 << field.shift);
                for &at in spent {
                    if mask == unit {
                        places[at].needs_bits |= mask;
                    } else {
                        places[at].needs.push(mask);
                    }
                    places[at].spends |= unit;
                }
                for &at in barred {
                    places[at].bars |= mask;
                }
                places[*spent.iter().max()?].closes |= mask;
                if place > 0 {
                    places[place - 1].opens |= unit;
                    continue;
                }
                for (value, column) in &mut columns {
                    *column |= unit * times.map_or(1, |times| times.get(value).map_or(0, |&times| times.into()));
                }
            }
            places[place].open_bits = bits.words()[0].count_ones();
            bits.release(0, places[place].closes as u64);
        }

        let (mut ranks, mut start) = (FxHashMap::default(), vec![]);
        for (class, values) in (0..).zip(&classes) {
            ranks.extend(values.iter().enumerate().map(|(rank, &value)| (value, (class, rank))));
            start.extend(values.iter().flat_map(|value| [class << COLUMN_BITS | columns[value], 1]));
        }
        tidy(&mut start);
        Some(Self { places, start, classes, ranks })
    }

    /// The values that can mean something at a place: of each class, no more than it can have columns.
    pub fn choices(&self, place: usize) -> impl Iterator<Item = i64> {
        let most = (1 << self.places[place].open_bits.min(20)).min(place + self.start.len() / 2);
        self.classes.iter().flat_map(move |values| values.iter().copied().take(most))
    }

    /// Where in the state is the kind that a value means.
    fn find(&self, place: usize, value: i64, state: &[i64]) -> Option<usize> {
        let ((class, mut rank), Place { needs_bits, needs, .. }) = (self.ranks[&value], &self.places[place]);
        let kinds = state.as_chunks::<2>().0;
        let first = if class == 0 { 0 } else { kinds.partition_point(|kind| kind[0] >> COLUMN_BITS < class) };
        for (at, &[column, _]) in kinds[first..].iter().enumerate() {
            let mut is_usable = column & needs_bits == *needs_bits;
            for field in needs {
                is_usable &= column & field != 0;
            }
            if column >> COLUMN_BITS != class {
                break;
            } else if is_usable && rank == 0 {
                return Some(2 * (first + at));
            }
            rank -= usize::from(is_usable);
        }
        None
    }
}

/// Sorts the kinds, merges equal ones and drops those that no value has.
fn tidy(state: &mut State) {
    let kinds = state.as_chunks_mut::<2>().0;
    kinds.sort_unstable_by_key(|kind| kind[0]);
    let mut kept = 0;
    for at in 0..kinds.len() {
        if kept > 0 && kinds[kept - 1][0] == kinds[at][0] {
            kinds[kept - 1][1] += kinds[at][1];
        } else if kinds[at][1] > 0 {
            kinds[kept] = kinds[at];
            kept += 1;
        }
    }
    state.truncate(2 * kept);
}

impl Machine for Palette {
    fn start(&self) -> State {
        self.start.clone()
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let Some(at) = self.find(place, value, state) else { return false };
        let place = &self.places[place];
        state[at + 1] -= 1;
        state.extend([(state[at] - place.spends) & !place.bars, 1]);
        for column in state.iter_mut().step_by(2) {
            *column = *column & !place.closes | place.opens;
        }
        tidy(state);
        true
    }

    fn ways(&self, place: usize, value: i64, state: &[i64]) -> u32 {
        self.find(place, value, state).map_or(0, |at| state[at + 1] as u32)
    }
}
