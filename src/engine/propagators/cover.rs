//! Parts that bring items. Each item's count is bounded by the least and the most that each part can still bring.

use super::{Builder, Conflict, Event, Outcome, Propagator, State, Status, Watch};
use crate::bits;
use crate::engine::core::Layout;
use crate::model::{Cover, Options, Var};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn post(cover: &Cover, builder: &mut Builder) {
    let mut shared = FxHashMap::default();
    let parts = cover.parts.iter().map(|(var, options)| {
        let layout = builder.store.layout(*var);
        let offers = shared.entry((Arc::as_ptr(options), layout.identity()));
        (*var, offers.or_insert_with(|| Arc::new(Offers::new(options, layout))).clone())
    });
    let parts = parts.collect();
    builder.add(Counts { parts, counts: cover.counts.clone() });
}

struct Offers {
    allowed: Vec<u64>,
    /// An item once for each copy of it that the part can bring: once for "at least 1", again for "at least 2"...
    copies: Vec<u32>,
    /// For each of those, the places that bring so many.
    places: Vec<u64>,
}

impl Offers {
    fn new(options: &Options, layout: &Layout) -> Self {
        let (mut allowed, mut sorted) = (vec![0; layout.words()], vec![]);
        let mut bringers: BTreeMap<(u32, usize), Vec<u64>> = BTreeMap::new();
        for (place, items) in options.iter().filter_map(|(value, items)| Some((layout.place(*value)?, items))) {
            bits::insert(&mut allowed, place);
            sorted.clone_from(items);
            sorted.sort_unstable();
            for (copy, &item) in sorted.chunk_by(PartialEq::eq).flat_map(|copies| copies.iter().enumerate()) {
                bits::insert(bringers.entry((item, copy)).or_insert_with(|| vec![0; layout.words()]), place);
            }
        }
        let copies = bringers.keys().map(|key| key.0).collect();
        Self { allowed, copies, places: bringers.into_values().flatten().collect() }
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &[u64])> {
        self.copies.iter().map(|&item| item as usize).zip(self.places.chunks_exact(self.allowed.len()))
    }
}

#[derive(Clone)]
struct Counts {
    parts: Vec<(Var, Arc<Offers>)>,
    counts: Vec<(u32, u32)>,
}

impl Propagator for Counts {
    fn watch(&self, watch: &mut Watch) {
        self.parts.iter().for_each(|part| watch(part.0, Event::Changed));
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        let [least, most] = scratch.arrays(self.counts.len());
        for (var, offers) in &self.parts {
            store.keep_places(*var, |_, at, _| offers.allowed[at])?;
            for (item, places) in offers.iter().filter(|offer| bits::meet(store.places(*var), offer.1)) {
                most[item] += 1;
                least[item] += u32::from(bits::is_subset(store.places(*var), places));
            }
        }
        if self.counts.iter().enumerate().any(|(item, &(min, max))| least[item] > max || most[item] < min) {
            return Err(Conflict);
        }
        for (var, offers) in &self.parts {
            if store.is_fixed(*var) {
                continue;
            }
            // Of the copies that the part may or may not bring, the last ones must not and the first ones must be.
            let mut copies = 0;
            for group in offers.copies.chunk_by(PartialEq::eq) {
                let (item, words) = (group[0] as usize, offers.allowed.len());
                let sets = offers.places[copies * words..][..group.len() * words].chunks_exact(words);
                copies += group.len();
                let (room, surplus) = (self.counts[item].1 - least[item], most[item] - self.counts[item].0);
                if room.min(surplus) as usize >= group.len() {
                    continue;
                }
                let open =
                    |set: &&[u64]| bits::meet(store.places(*var), set) && !bits::is_subset(store.places(*var), set);
                let (banned, needed) =
                    (sets.clone().filter(open).nth(room as usize), sets.filter(open).nth_back(surplus as usize));
                if banned.is_some() || needed.is_some() {
                    store.keep_places(*var, |_, at, _| {
                        banned.map_or(!0, |set| !set[at]) & needed.map_or(!0, |set| set[at])
                    })?;
                }
            }
        }
        Ok(Status::Open)
    }

    fn steps(&self, _: usize) -> usize {
        self.parts.iter().map(|part| part.1.copies.len() + part.1.places.len() / 2).sum()
    }
}
