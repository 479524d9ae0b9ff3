//! A sum of so many parts that it must not be added up at every node. Each *stretch* of it has a propagator, which
//! keeps the bounds of the whole up to date, and goes through the whole only when they leave some part too little room.

use super::linear::{prune, reach};
use super::{Builder, Outcome, Past, Propagator, State, Status, Store, Watch};
use crate::model::{Linear, Relation};
use std::sync::Arc;

const STRETCH_PARTS: usize = 32;

/// The sum must be an equation or an upper bound, and have no guard.
pub fn post(sum: Linear, builder: &mut Builder) {
    let (whole, &Linear { relation, total, .. }) = (reach(&sum, builder.store), &sum);
    let sum = Arc::new(sum);
    let (all, widest) = (Bounds::add(whole.min, whole.max, builder.store), builder.store.add_cells([u64::MAX >> 1]));
    let terms = sum.terms.chunks(STRETCH_PARTS).map(|terms| (terms.to_vec(), vec![]));
    for (terms, lits) in terms.chain(sum.lits.chunks(STRETCH_PARTS).map(|lits| (vec![], lits.to_vec()))) {
        let parts = Linear { terms, lits, relation, total };
        let own = reach(&parts, builder.store);
        let own = Bounds::add(own.min, own.max, builder.store);
        builder.add(Stretch { sum: sum.clone(), parts, own, all, widest });
    }
}

/// The first of two cells, which hold a least and a greatest total.
#[derive(Clone, Copy)]
struct Bounds(usize);

impl Bounds {
    fn add(min: i64, max: i64, store: &mut Store) -> Self {
        Self(store.add_cells([min as u64, max as u64]))
    }

    fn get(self, store: &Store) -> (i64, i64) {
        (store.cells()[self.0] as i64, store.cells()[self.0 + 1] as i64)
    }

    fn set(self, min: i64, max: i64, store: &mut Store) {
        store.set_cell(self.0, min as u64);
        store.set_cell(self.0 + 1, max as u64);
    }
}

#[derive(Clone)]
struct Stretch {
    sum: Arc<Linear>,
    parts: Linear,
    /// What its parts could come to at its last call.
    own: Bounds,
    /// The total of `own` over all stretches.
    all: Bounds,
    /// The cell that holds a bound on how much any one part of the sum can vary.
    widest: usize,
}

impl Propagator for Stretch {
    fn watch(&self, watch: &mut Watch) {
        self.parts.watch(watch);
    }

    fn propagate(&mut self, State { store, .. }: &mut State) -> Outcome {
        let (now, before, all) = (reach(&self.parts, store), self.own.get(store), self.all.get(store));
        let (min, max) = (all.0 + (now.min - before.0), all.1 + (now.max - before.1));
        self.own.set(now.min, now.max, store);
        self.all.set(min, max, store);
        let (rise, fall) = (self.sum.total - min, max - self.sum.total);
        let room = match self.sum.relation {
            Relation::AtMost if fall <= 0 => return Ok(Status::Entailed),
            Relation::AtMost => rise,
            _ => rise.min(fall),
        };
        if room >= store.cells()[self.widest] as i64 {
            return Ok(Status::Stable);
        }
        store.steps += 2 * (self.sum.terms.len() + self.sum.lits.len()) as u64;
        prune(&self.sum, store)?;
        store.set_cell(self.widest, reach(&self.sum, store).widest as u64);
        Ok(Status::Open)
    }

    fn blame(&self, past: &mut Past) {
        self.sum.blame(past);
    }
}
