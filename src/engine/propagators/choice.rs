//! A selector that says exactly which literals hold.

use super::{Builder, Event, Outcome, Propagator, State, Status, Store, Watch, watch_lits};
use crate::bits;
use crate::model::{Lit, Var};

pub fn post(selector: Var, lits: &[Lit], subsets: &[Vec<u32>], builder: &mut Builder) {
    let layout = builder.store.layout(selector);
    let (mut allowed, mut holders) = (vec![0; layout.words()], vec![0; lits.len() * layout.words()]);
    for (place, subset) in (0..).zip(subsets).filter_map(|(value, subset)| Some((layout.place(value)?, subset))) {
        bits::insert(&mut allowed, place);
        for &lit in subset {
            bits::insert(&mut holders[lit as usize * layout.words()..], place);
        }
    }
    let settled = builder.store.add_cells(vec![0; lits.len().div_ceil(64)]);
    builder.add(Choice { selector, lits: lits.to_vec(), allowed, holders, settled });
}

#[derive(Clone)]
struct Choice {
    selector: Var,
    lits: Vec<Lit>,
    allowed: Vec<u64>,
    /// For each literal, the selector's places at which it holds.
    holders: Vec<u64>,
    /// The first of the cells that have a bit for each literal whose truth the selector has taken in.
    settled: usize,
}

impl Choice {
    fn holders(&self, lit: usize) -> &[u64] {
        &self.holders[lit * self.allowed.len()..][..self.allowed.len()]
    }

    fn unsettled(&self, store: &Store, at: usize) -> u64 {
        !store.cells()[self.settled + at] & bits::below(self.lits.len() - 64 * at)
    }
}

impl Propagator for Choice {
    fn watch(&self, watch: &mut Watch) {
        watch(self.selector, Event::Changed);
        watch_lits(&self.lits, watch);
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let kept = scratch.words(self.allowed.len());
        kept.copy_from_slice(&self.allowed);
        for at in 0..self.lits.len().div_ceil(64) {
            let mut settled = store.cells()[self.settled + at];
            for bit in bits::ones(self.unsettled(store, at)) {
                if let Some(truth) = store.truth(self.lits[at * 64 + bit]) {
                    let flip = if truth { 0 } else { u64::MAX };
                    kept.iter_mut().zip(self.holders(at * 64 + bit)).for_each(|(kept, set)| *kept &= set ^ flip);
                    settled |= 1 << bit;
                }
            }
            store.set_cell(self.settled + at, settled);
        }
        store.keep_places(self.selector, |_, at, _| kept[at])?;
        let mut status = Status::Entailed;
        for at in 0..self.lits.len().div_ceil(64) {
            for lit in bits::ones(self.unsettled(store, at)).map(|bit| at * 64 + bit) {
                status = Status::Open;
                if !bits::meet(store.places(self.selector), self.holders(lit)) {
                    store.impose(!self.lits[lit])?;
                } else if bits::is_subset(store.places(self.selector), self.holders(lit)) {
                    store.impose(self.lits[lit])?;
                }
            }
        }
        Ok(status)
    }

    fn steps(&self, watched: usize) -> usize {
        watched + self.holders.len() / 4
    }
}
