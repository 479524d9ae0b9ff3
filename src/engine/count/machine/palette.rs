//! The constraints that only care which variables are equal, as one machine that counts up to the renaming of values.
//!
//! Each value has a *column*: bit fields that say how often each open constraint may still use it. Values of one
//! class look alike to all other constraints, so only the multiset of their columns matters. To such a machine, the
//! k-th value of a class means: any value that has the k-th of the class's usable columns.

use super::{Machine, Reading, State};
use crate::engine::count::bits::Bits;
use crate::engine::count::problem::Problem;
use crate::model::{Constraint, Cover, Mode, Shape, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A limit on how often each value occurs among some variables.
pub struct Quota {
    /// Those with a choice.
    pub vars: Vec<Var>,
    /// By value. `None` is once each.
    pub times: Option<BTreeMap<i64, u32>>,
}

impl Quota {
    /// The constraint as a quota, if it is one.
    pub fn of(problem: &Problem, constraint: &Constraint) -> Option<Self> {
        match (&constraint.shape, constraint.mode) {
            (Shape::Distinct(items), Mode::Always) if items.iter().all(|item| item.1 == items[0].1) => {
                // The problem has taken the values of the other variables out of these domains.
                let vars: Vec<Var> = items.iter().map(|item| item.0).filter(|&var| problem.has_choice(var)).collect();
                (constraint.scope().len() == items.len()).then_some(Self { vars, times: None })
            }
            (Shape::Cover(cover), Mode::Always) => Self::of_cover(problem, cover),
            _ => None,
        }
    }

    /// A cover is a quota if each value is an item of its own, and the least counts follow from the most.
    fn of_cover(problem: &Problem, cover: &Cover) -> Option<Self> {
        let (mut item_of, mut value_of) = (BTreeMap::new(), BTreeMap::new());
        let (mut vars, mut left) = (vec![], cover.counts.clone());
        for (var, options) in &cover.parts {
            for (value, items) in options.iter().filter(|option| problem.domain(*var).contains(option.0)) {
                let &[item] = &items[..] else { return None };
                if *item_of.entry(*value).or_insert(item) != item || value_of.entry(item).or_insert(value) != &value {
                    return None;
                }
                if !problem.has_choice(*var) {
                    let (least, most) = left[item as usize];
                    left[item as usize] = (least.saturating_sub(1), most.checked_sub(1)?);
                }
            }
            vars.extend(problem.has_choice(*var).then_some(*var));
        }
        let is_tight = left.iter().map(|count| u64::from(count.1)).sum::<u64>() == vars.len() as u64;
        let times =
            item_of.iter().map(|(&value, &item)| (value, left[item as usize].1.min(vars.len() as u32))).collect();
        left.iter()
            .all(|&(least, most)| least == 0 || (is_tight && least <= most))
            .then_some(Self { vars, times: Some(times) })
    }
}

/// What happens to the columns at one place.
#[derive(Clone, Default)]
struct Place {
    /// Fields that the chosen value must have something left in.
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
        // A field is spent at some places and barred at others. Those with their own counts are open from the start.
        let mut fields: Vec<(Vec<usize>, Vec<usize>, Option<&BTreeMap<i64, u32>>)> = vec![];
        for quota in quotas {
            fields.push((quota.vars.iter().map(|&var| reading.place(var)).collect(), vec![], quota.times.as_ref()));
        }
        let ordered = unequal.iter().map(|pair| pair.map(|var| reading.place(var)));
        let earlier = reading.by_place(ordered.map(|[x, y]| (reading.vars[x.max(y)], x.min(y))));
        let stars = earlier.into_iter().enumerate().filter(|star| !star.1.is_empty());
        fields.extend(stars.map(|(place, earlier)| (vec![place], earlier, None)));
        let mut opening = vec![vec![]; reading.len()];
        for field @ (spent, barred, times) in &fields {
            opening[if times.is_some() { 0 } else { *spent.iter().chain(barred).min()? }].push(field);
        }

        let (mut places, mut bits) = (vec![Place::default(); reading.len()], Bits::default());
        let mut columns: FxHashMap<i64, i64> = classes.iter().flatten().map(|&value| (value, 0)).collect();
        for (place, fields) in opening.iter().enumerate() {
            for (spent, barred, times) in fields {
                let most = times.map_or(1, |times| times.values().copied().max().unwrap_or(0).max(1));
                let field = bits.take(most.ilog2() + 1);
                if field.word > 0 || field.in_place() >> COLUMN_BITS != 0 {
                    return None;
                }
                let (mask, unit) = (field.in_place() as i64, 1 << field.shift);
                for &at in spent {
                    places[at].needs.push(mask);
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
        let ((class, rank), needs) = (self.ranks[&value], &self.places[place].needs);
        let kinds = state.as_chunks::<2>().0;
        let first = kinds.partition_point(|kind| kind[0] >> COLUMN_BITS < class);
        let of_class = (first..kinds.len()).take_while(|&at| kinds[at][0] >> COLUMN_BITS == class);
        of_class.filter(|&at| needs.iter().all(|field| kinds[at][0] & field != 0)).nth(rank).map(|at| 2 * at)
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
