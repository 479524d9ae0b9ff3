//! The weight of the region around a cell, between that of the cells sure to be in it and of those that may be.

use super::{Event, Outcome, Propagator, Scratch, Status, Store, Watch};
use crate::model::Region;

/// An open anchor has its values tried one by one if it has at most this many.
const TRIED_VALUES: u64 = 16;

/// The region that the anchor would have with one value.
struct Extent {
    sure: i64,
    /// Not counted beyond the greatest total.
    possible: i64,
    /// The open cells next to the sure ones are `queue[exits]`.
    exits: std::ops::Range<usize>,
}

fn measure(region: &Region, value: i64, store: &Store, seen: &mut [u32], queue: &mut [u32], pass: u32) -> Extent {
    let cell = |node: u32| region.cells[node as usize];
    let (mut head, mut tail, mut weight) = (0, 1, 0);
    (queue[0], seen[region.anchor as usize]) = (region.anchor, pass);
    let mut grow = |queue: &mut [u32], node: u32, tail: &mut usize, admits: &dyn Fn(u32) -> bool| {
        for &(next, _) in &region.graph.links[node as usize] {
            if seen[next as usize] != pass && admits(next) {
                (seen[next as usize], queue[*tail]) = (pass, next);
                *tail += 1;
            }
        }
    };
    while head < tail {
        weight += i64::from(region.weights[queue[head] as usize]);
        grow(queue, queue[head], &mut tail, &|node| store.fixed(cell(node)) == Some(value));
        head += 1;
    }
    let (sure, possible) = (weight, |node| store.contains(cell(node), value));
    (0..head).for_each(|at| grow(queue, queue[at], &mut tail, &possible));
    let exits = head..tail;
    while head < tail && weight < store.max(region.total) {
        weight += i64::from(region.weights[queue[head] as usize]);
        grow(queue, queue[head], &mut tail, &possible);
        head += 1;
    }
    Extent { sure, possible: weight, exits }
}

impl Propagator for Region {
    fn watch(&self, watch: &mut Watch) {
        self.cells.iter().chain([&self.total]).for_each(|&var| watch(var, Event::Changed));
    }

    fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Outcome {
        let anchor = self.cells[self.anchor as usize];
        let [seen, queue] = scratch.arrays(self.cells.len());
        let Some(value) = store.fixed(anchor) else {
            let mut pass = 0;
            if store.size(anchor) <= TRIED_VALUES {
                store.retain(anchor, |store, value| {
                    pass += 1;
                    let extent = measure(self, value, store, seen, queue, pass);
                    let own = (self.total == anchor).then_some((value, value));
                    let (min, max) = own.unwrap_or((store.min(self.total), store.max(self.total)));
                    extent.sure <= max && min <= extent.possible
                })?;
            }
            return Ok(Status::Open);
        };
        let Extent { sure, possible, exits } = measure(self, value, store, seen, queue, 1);
        store.clamp(self.total, sure, possible)?;
        match &queue[exits] {
            [] => return store.fix(self.total, sure).map(|()| Status::Entailed),
            &[only] if sure < store.min(self.total) => store.fix(self.cells[only as usize], value)?,
            exits => {
                for &node in exits {
                    if sure + i64::from(self.weights[node as usize]) > store.max(self.total) {
                        store.remove(self.cells[node as usize], value)?;
                    }
                }
            }
        }
        Ok(Status::Open)
    }

    fn steps(&self, watched: usize) -> usize {
        64 + watched
    }
}
