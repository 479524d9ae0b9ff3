//! Items that all differ. Where there are no values to spare, each value must also be taken by some item.

use super::{Builder, Conflict, Event, Outcome, Past, Propagator, Pruned, Scratch, State, Status, Store, Watch};
use crate::bits;
use crate::model::{Lit, Var};
use rustc_hash::FxHashMap;

/// Values are counted only where they span at most this many for each item.
const SPAN_PER_ITEM: u64 = 4;
/// With more items than this, they are counted only where none is to spare.
const COUNTED_ITEMS: usize = 128;

pub fn post(items: Vec<(Var, i64)>, builder: &mut Builder) {
    let store = &mut *builder.store;
    let min = items.iter().map(|&(var, offset)| store.min(var) + offset).min().unwrap_or(0);
    let max = items.iter().map(|&(var, offset)| store.max(var) + offset).max().unwrap_or(0);
    let span = max.abs_diff(min) + 1;
    if let Some(min) = bits::base_for(min, max) {
        builder.add(Narrow(items.into_iter().map(|(var, offset)| (var, min - offset)).collect()));
    } else {
        let spread = store.add_cells(vec![0; items.len().div_ceil(64)]);
        let counted = (span <= SPAN_PER_ITEM * items.len() as u64).then_some((min, span.div_ceil(64) as usize));
        let counted = counted.filter(|_| span == items.len() as u64 || items.len() <= COUNTED_ITEMS);
        builder.add(Wide { items, spread, counted });
    }
}

/// The values of all items fit one word. Each variable comes with the value for which bit 0 stands.
#[derive(Clone)]
struct Narrow(Vec<(Var, i64)>);

impl Propagator for Narrow {
    fn watch(&self, watch: &mut Watch) {
        self.0.iter().for_each(|item| watch(item.0, Event::Changed));
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        let (mut taken, mut clashes, mut once, mut twice) = (0, 0, 0, 0);
        for &(var, from) in &self.0 {
            let values = store.window(var, from);
            let own = if store.is_fixed(var) { values } else { 0 };
            (clashes, taken) = (clashes | taken & own, taken | own);
            (twice, once) = (twice | once & values, once | values);
        }
        let spare = (once.count_ones() as usize).checked_sub(self.0.len()).filter(|_| clashes == 0).ok_or(Conflict)?;
        let forced = if spare == 0 { once & !twice & !taken } else { 0 };
        if twice & taken == 0 && forced == 0 {
            return Ok(if twice == 0 { Status::Entailed } else { Status::Stable });
        }
        for &(var, from) in &self.0 {
            let values = if store.is_fixed(var) { 0 } else { store.window(var, from) };
            if values & (taken | forced) != 0 {
                match values & forced {
                    0 => store.remove_window(var, from, taken)?,
                    value if value.is_power_of_two() => store.fix(var, from + i64::from(value.trailing_zeros()))?,
                    _ => return Err(Conflict),
                }
            }
        }
        Ok(Status::Open)
    }
}

#[derive(Clone)]
struct Wide {
    items: Vec<(Var, i64)>,
    /// The first of the cells that have a bit for each item whose value has been removed from the others.
    spread: usize,
    /// The least value and the number of words of values, if these are few enough to count.
    counted: Option<(i64, usize)>,
}

impl Wide {
    fn spread_value(&self, item: usize, store: &mut Store) -> Pruned {
        let (var, offset) = self.items[item];
        let value = store.min(var) + offset;
        let cell = self.spread + item / 64;
        store.set_cell(cell, store.cells()[cell] | 1 << (item % 64));
        let mut others = self.items[..item].iter().chain(&self.items[item + 1..]);
        others.try_for_each(|&(var, offset)| store.remove(var, value - offset))
    }

    fn count_values(&self, min: i64, words: usize, store: &mut Store, scratch: &mut Scratch) -> Pruned {
        let (once, twice) = scratch.words(2 * words).split_at_mut(words);
        let from = |at: usize, offset: i64| min + 64 * at as i64 - offset;
        let mut open = 0;
        for &(var, offset) in self.items.iter().filter(|item| !store.is_fixed(item.0)) {
            open += 1;
            let mut count = |at: usize, values: u64| {
                twice[at] |= once[at] & values;
                once[at] |= values;
            };
            if store.starts_at(var, min - offset) {
                (0..words).zip(store.places(var)).for_each(|(at, &values)| count(at, values));
            } else {
                (0..words).for_each(|at| count(at, store.window(var, from(at, offset))));
            }
        }
        if once.iter().map(|word| word.count_ones()).sum::<u32>().checked_sub(open).ok_or(Conflict)? > 0 {
            return Ok(());
        }
        for at in 0..words {
            for bit in bits::ones(once[at] & !twice[at]) {
                let value = |offset| from(at, offset) + bit as i64;
                let taker = self.items.iter().find(|item| store.contains(item.0, value(item.1))).ok_or(Conflict)?;
                store.fix(taker.0, value(taker.1))?;
            }
        }
        Ok(())
    }
}

impl Propagator for Wide {
    fn watch(&self, watch: &mut Watch) {
        let event = if self.counted.is_some() { Event::Changed } else { Event::Fixed };
        self.items.iter().for_each(|item| watch(item.0, event));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let events = store.events.len();
        for (item, &(var, _)) in self.items.iter().enumerate() {
            if store.is_fixed(var) && !bits::has(&store.cells()[self.spread..], item) {
                store.steps += 2 * self.items.len() as u64;
                self.spread_value(item, store)?;
            }
        }
        if let Some((min, words)) = self.counted.filter(|_| store.events.len() == events) {
            store.steps += (words * self.items.len()) as u64;
            self.count_values(min, words, store, scratch)?;
        }
        Ok(Status::Open)
    }

    fn blame(&self, past: &mut Past) {
        let mut takers = FxHashMap::default();
        let mut fixed = self.items.iter().filter_map(|&(var, offset)| Some((Lit::is(var, past.fixed(var)?), offset)));
        match fixed.find_map(|(lit, offset)| Some([lit, takers.insert(lit.value + offset, lit)?])) {
            Some(clash) => clash.into_iter().for_each(|lit| past.blame(lit)),
            None => past.blame_scope(self),
        }
    }
}
