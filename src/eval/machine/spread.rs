//! The items of long constants as words, so that a table of lists or tuples is not taken apart again at each use.

use super::heap::{Heap, SMALL};
use super::word::Word;
use crate::value::Value;

/// The words, at all levels, of all the spreads of one heap. Each collection goes through them.
const ROOM: usize = if cfg!(test) { 1 << 11 } else { 1 << 17 };
const MOST_SPREADS: usize = 1 << 12;

#[derive(Default)]
pub struct Spreads {
    /// Each is empty until it is first used, and an item is unset until then.
    pub words: Vec<Vec<Word>>,
    used: usize,
}

impl Heap {
    /// Gives a boxed constant a spread, if its items need the heap.
    pub(super) fn with_spread(&mut self, word: Word) -> Word {
        let first = self.unboxed(word).and_then(Value::as_slice).and_then(<[Value]>::first);
        if first.is_none_or(|first| Word::immediate(first).is_some()) || self.spreads.words.len() == MOST_SPREADS {
            return word;
        }
        self.spreads.words.push(vec![]);
        word.with_spread(self.spreads.words.len() - 1)
    }

    /// The item at a position from 0 in a boxed sequence, if its spread has that.
    #[inline(always)]
    pub fn spread_item(&self, sequence: Word, position: usize) -> Option<Word> {
        self.spreads.words.get(sequence.spread())?.get(position).copied().filter(|&item| item != Word::UNSET)
    }

    /// The item at a position from 0, which is below the length, in a boxed sequence.
    pub fn boxed_item(&mut self, sequence: Word, position: usize) -> Word {
        if let Some(word) = self.spread_item(sequence, position) {
            return word;
        }
        let (boxed, Spreads { words, used }) = (&self.boxes[sequence.place()], &mut self.spreads);
        let item = boxed.item(position).expect("the position is below the length");
        let Some(spread) = words.get_mut(sequence.spread()) else { return self.import(&item) };
        let weight = if spread.is_empty() { boxed.len() } else { 0 } + item.items_within().min(SMALL) as usize;
        if *used + weight > ROOM {
            return self.import(&item);
        }
        *used += weight;
        spread.resize(boxed.len(), Word::UNSET);
        let word = self.import_up_to(&item, SMALL);
        self.spreads.words[sequence.spread()][position] = word;
        word
    }
}
