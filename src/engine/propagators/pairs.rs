//! A table of two columns, as a set of the second variable's places for each place of the first.

use super::{Builder, Event, Outcome, Propagator, State, Status, Watch};
use crate::bits;
use crate::model::{Rows, Var};
use std::sync::Arc;

/// The sets may take this many words, or a few for each row if that is more.
const WORDS: usize = 1 << 12;

#[derive(Clone)]
pub struct Pairs {
    /// The variable with fewer places.
    narrow: Var,
    wide: Var,
    partners: Arc<[u64]>,
}

impl Pairs {
    /// `None` if the sets would be mostly empty words.
    pub fn new(vars: [Var; 2], rows: &Arc<Rows>, builder: &mut Builder) -> Option<Self> {
        let layouts = vars.map(|var| builder.store.layout(var));
        let (narrow, wide) = if layouts[0].places() <= layouts[1].places() { (0, 1) } else { (1, 0) };
        let (places, words) = (layouts[narrow].places(), layouts[wide].words());
        if places * words > WORDS.max(2 * rows.cells.len()) {
            return None;
        }
        let key = (Arc::as_ptr(rows).addr(), [layouts[0].identity(), layouts[1].identity()]);
        let partners = builder.pairs.entry(key).or_insert_with(|| {
            let mut partners = vec![0; places * words];
            for row in rows.iter() {
                if let (Some(a), Some(b)) = (layouts[narrow].place(row[narrow]), layouts[wide].place(row[wide])) {
                    bits::insert(&mut partners[a * words..], b);
                }
            }
            partners.into()
        });
        Some(Self { narrow: vars[narrow], wide: vars[wide], partners: partners.clone() })
    }
}

impl Propagator for Pairs {
    fn watch(&self, watch: &mut Watch) {
        watch(self.narrow, Event::Changed);
        watch(self.wide, Event::Changed);
    }

    fn propagate(&mut self, State { store, scratch, .. }: &mut State) -> Outcome {
        if let &[others] = store.places(self.wide) {
            let (mut kept, mut supported) = (0, 0);
            for place in bits::ones(store.places(self.narrow)[0]) {
                kept |= u64::from(self.partners[place] & others != 0) << place;
                supported |= self.partners[place];
            }
            store.keep_places(self.narrow, |_, _, _| kept)?;
            store.keep_places(self.wide, |_, _, _| supported)?;
        } else {
            let words = store.places(self.wide).len();
            store.steps += store.size(self.narrow) * words as u64 / 4;
            let supported = scratch.words(words);
            store.keep_places(self.narrow, |store, at, word| {
                bits::ones(word).fold(0, |kept, bit| {
                    let partners = &self.partners[(at * 64 + bit) * words..][..words];
                    supported.iter_mut().zip(partners).for_each(|(all, some)| *all |= some);
                    kept | u64::from(bits::meet(partners, store.places(self.wide))) << bit
                })
            })?;
            store.keep_places(self.wide, |_, at, _| supported[at])?;
        }
        Ok(if store.is_fixed(self.narrow) || store.is_fixed(self.wide) { Status::Entailed } else { Status::Stable })
    }

    fn steps(&self, _: usize) -> usize {
        4 + self.partners.len().min(256) / 4
    }
}
