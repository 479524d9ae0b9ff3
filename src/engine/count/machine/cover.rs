//! Covers and distinct values: unless `once` suits, the state is the sorted list of the items brought so far that may
//! be brought again.

use super::once::Once;
use super::{Letter, Machine, Reading, State};
use crate::model::{Cover, Var};
use rustc_hash::FxHashMap;

struct Items {
    /// For each place, the items that each allowed value brings.
    brings: Vec<FxHashMap<i64, Letter>>,
    limits: Vec<Item>,
    /// For each place, items and how often they must have been brought by then to reach their least count.
    due: Vec<Vec<(i64, u32)>>,
    is_hopeless: bool,
}

#[derive(Clone, Copy)]
struct Item {
    least: u32,
    most: u32,
    /// The last place that can bring it.
    last: usize,
    /// Whether it could be brought more than `most` times.
    can_exceed: bool,
}

pub fn of_distinct(terms: &[(Var, i64)], reading: &Reading) -> Box<dyn Machine> {
    let mut numbers = FxHashMap::default();
    let mut number = |sum: i64| {
        let next = numbers.len() as i64;
        *numbers.entry(sum).or_insert(next)
    };
    let mut brings = vec![];
    for (offsets, domain) in reading.by_place(terms.iter().copied()).iter().zip(&reading.domains) {
        let items = |value| (value, offsets.iter().map(|offset| number(value + offset)).collect());
        brings.push(domain.iter().map(items).collect());
    }
    machine(brings, &vec![(0, 1); numbers.len()])
}

pub fn of_cover(cover: &Cover, reading: &Reading) -> Box<dyn Machine> {
    let parts = reading.by_place(cover.parts.iter().map(|part| (part.0, &part.1)));
    let brings = parts.iter().zip(&reading.domains).map(|(part, domain)| match part.first() {
        Some(options) => {
            let allowed = options.iter().filter(|option| domain.contains(option.0));
            allowed.map(|(value, items)| (*value, items.iter().map(|&item| item.into()).collect())).collect()
        }
        None => domain.iter().map(|value| (value, Letter::new())).collect(),
    });
    machine(brings.collect(), &cover.counts)
}

fn machine(brings: Vec<FxHashMap<i64, Letter>>, counts: &[(u32, u32)]) -> Box<dyn Machine> {
    match Once::new(&brings, counts) {
        Some(once) => Box::new(once),
        None => Box::new(Items::new(brings, counts)),
    }
}

impl Items {
    fn new(brings: Vec<FxHashMap<i64, Letter>>, counts: &[(u32, u32)]) -> Self {
        let mut items: Vec<_> =
            counts.iter().map(|&(least, most)| Item { least, most, last: 0, can_exceed: false }).collect();
        let (mut supply, mut due) = (vec![0; items.len()], vec![vec![]; brings.len()]);
        for (place, options) in brings.iter().enumerate().rev() {
            let mut most_here = FxHashMap::default();
            for brought in options.values() {
                for &item in brought {
                    let most = most_here.entry(item).or_insert(0);
                    *most = times(brought, item).max(*most);
                }
            }
            for (number, most) in most_here {
                let (item, later) = (&mut items[number as usize], &mut supply[number as usize]);
                if item.least > *later {
                    due[place].push((number, item.least - *later));
                }
                *later += most;
                (item.last, item.can_exceed) = (item.last.max(place), *later > item.most);
            }
        }
        let is_hopeless = items.iter().zip(supply).any(|(item, supply)| item.least > supply.min(item.most));
        Self { brings, limits: items, due, is_hopeless }
    }
}

fn times(list: &[i64], item: i64) -> u32 {
    list.iter().filter(|&&other| other == item).count() as u32
}

impl Machine for Items {
    fn start(&self) -> State {
        vec![]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let Some(brought) = self.brings[place].get(&value) else { return false };
        for &number in brought {
            let (item, before) = (self.limits[number as usize], times(state, number));
            if before == item.most {
                return false;
            }
            if item.can_exceed || before < item.least {
                state.insert(state.partition_point(|&other| other < number), number);
            }
        }
        let is_on_time = self.due[place].iter().all(|&(item, needed)| times(state, item) >= needed);
        state.retain(|&item| self.limits[item as usize].last > place);
        is_on_time && !self.is_hopeless
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        self.brings[place].get(&value).cloned().unwrap_or_else(|| Letter::from_elem(-1, 1))
    }
}
