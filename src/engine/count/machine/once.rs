//! Covers and distinct values where no item may be brought twice: the state has a bit for each item on the frontier.

use super::slots::Slots;
use super::{Letter, Machine, State};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// With more items on the frontier, a list of those brought is the shorter state.
const MOST_SLOTS: usize = 512;

/// Some words of a state, each with some of its bits.
type Mask = SmallVec<[(usize, i64); 2]>;

pub struct Once {
    places: Vec<Place>,
    words: usize,
}

struct Place {
    /// For each allowed value, what it brings.
    brings: FxHashMap<i64, Mask>,
    /// The items that no later place can bring, and those of them that are needed.
    leaving: Mask,
    due: Mask,
}

fn mask(slots: impl Iterator<Item = usize>) -> Mask {
    let mut mask = Mask::new();
    for slot in slots {
        match mask.iter_mut().find(|entry| entry.0 == slot / 64) {
            Some(entry) => entry.1 |= 1 << (slot % 64),
            None => mask.push((slot / 64, 1 << (slot % 64))),
        }
    }
    mask
}

impl Once {
    /// `brings` has, for each place, the items that each allowed value brings. `None` if it does not suit.
    pub fn new(brings: &[FxHashMap<i64, Letter>], counts: &[(u32, u32)]) -> Option<Self> {
        if brings.is_empty() || counts.iter().any(|&(least, most)| least > 1 || most != 1) {
            return None;
        }
        let touches = brings
            .iter()
            .enumerate()
            .flat_map(|(place, options)| options.values().flatten().map(move |&item| (item as u32, place)));
        let slots = Slots::new(counts.len(), brings.len(), touches);
        if slots.count > MOST_SLOTS {
            return None;
        }
        let (mut is_needed, mut places) = (vec![false; slots.count], vec![]);
        for (place, options) in brings.iter().enumerate() {
            slots.entering[place].iter().for_each(|&item| is_needed[slots.of_node[item]] = counts[item].0 == 1);
            let masked = |(&value, items): (&i64, &Letter)| {
                let mask = mask(items.iter().map(|&item| slots.of_node[item as usize]));
                let different: u32 = mask.iter().map(|entry| entry.1.count_ones()).sum();
                (different as usize == items.len()).then_some((value, mask))
            };
            let leaving = slots.leaving[place].iter().copied();
            let due = mask(leaving.clone().filter(|&slot| is_needed[slot]));
            places.push(Place { brings: options.iter().filter_map(masked).collect(), leaving: mask(leaving), due });
        }
        Some(Self { places, words: slots.count.div_ceil(64) })
    }
}

impl Machine for Once {
    fn start(&self) -> State {
        vec![0; self.words]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let place = &self.places[place];
        let Some(brought) = place.brings.get(&value) else { return false };
        for &(word, bits) in brought {
            if state[word] & bits != 0 {
                return false;
            }
            state[word] |= bits;
        }
        let is_on_time = place.due.iter().all(|&(word, bits)| state[word] & bits == bits);
        for &(word, bits) in &place.leaving {
            state[word] &= !bits;
        }
        is_on_time
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        let brought = self.places[place].brings.get(&value);
        brought.map_or(Letter::from_elem(-1, 1), |mask| {
            mask.iter().flat_map(|&(word, bits)| [word as i64, bits]).collect()
        })
    }

    fn is_packed(&self) -> bool {
        true
    }
}
