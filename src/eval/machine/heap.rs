//! Where words point: short sequences, which are allocated by bumping, and boxes for all other values.

use super::spread::Spreads;
use super::table::Table;
use super::word::{HAS_BOXES, HAS_NON_INTEGERS, HAS_UNKNOWNS, MOST_ITEMS, Unpacked, Word};
use crate::eval::weight;
use crate::value::{Enum, Member, Outcome, Value, check_length};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

/// An item of a boxed sequence is copied if it holds no more than this, and otherwise shared.
const COPIED_ITEMS: u32 = 4;
/// The most items, at all levels, of a list that is worth taking out of its box.
pub const SMALL: u32 = 32;
/// What a box counts for, in words.
const BOX_WEIGHT: usize = 8;
/// The words that are allocated between collections, at the least.
const NURSERY: usize = 1 << 12;

#[derive(Default)]
pub struct Heap {
    pub items: Vec<Word>,
    pub boxes: Vec<Value>,
    /// The items of the sequences that are being built, innermost last.
    pub pile: Vec<Word>,
    /// The constants of the code, and the values of `let`s.
    pub constants: Vec<Word>,
    pub tables: Vec<Table>,
    pub spreads: Spreads,
    /// Room for the arguments and results of kernels.
    pub integers: Vec<i64>,
    enums: FxHashMap<u32, Arc<Enum>>,
    /// The words that the boxes have taken since the last collection.
    boxed_weight: usize,
    /// The words that the last collection went through.
    survivors: usize,
}

/// The sequences that have been made values, so that what was shared stays so.
type Shared = FxHashMap<i64, Value>;

impl Heap {
    /// Of a sequence that is not boxed.
    #[inline]
    pub fn items_of(&self, sequence: Word) -> &[Word] {
        &self.items[sequence.place()..][..sequence.length()]
    }

    #[inline]
    pub fn unboxed(&self, word: Word) -> Option<&Value> {
        if word.is_boxed() { self.boxes.get(word.place()) } else { None }
    }

    /// The word for a value that has just been made.
    #[inline]
    pub fn adopt(&mut self, value: Value) -> Word {
        Word::immediate(&value).unwrap_or_else(|| {
            self.boxed_weight += weight(&value);
            self.boxing(value)
        })
    }

    /// The word for a value that is held elsewhere.
    #[inline]
    pub fn import(&mut self, value: &Value) -> Word {
        Word::immediate(value).unwrap_or_else(|| self.import_up_to(value, COPIED_ITEMS))
    }

    /// The same, for a value that will be used often.
    pub fn import_whole(&mut self, value: &Value) -> Word {
        let word = self.import_up_to(value, MOST_ITEMS as u32);
        self.with_spread(word)
    }

    /// The same value, out of its box if it is a small list. One that a built-in has made is boxed whatever its size.
    pub fn unboxed_if_small(&mut self, word: Word) -> Word {
        match self.unboxed(word) {
            Some(list @ Value::List(_)) if list.items_within() <= SMALL => self.import_up_to(&list.clone(), SMALL),
            _ => word,
        }
    }

    pub(super) fn import_up_to(&mut self, value: &Value, most: u32) -> Word {
        if let Value::Tuple(items) | Value::List(items) = value
            && value.items_within() <= most
        {
            let mark = self.pile.len();
            for item in items.iter() {
                let word = Word::immediate(item).unwrap_or_else(|| self.import_up_to(item, most));
                self.pile.push(word);
            }
            if let Some(word) = self.try_seal(mark, matches!(value, Value::Tuple(_))) {
                return word;
            }
            self.pile.truncate(mark);
        }
        Word::immediate(value).unwrap_or_else(|| self.boxing(value.clone()))
    }

    #[inline]
    fn boxing(&mut self, value: Value) -> Word {
        if let Value::Member(Member { of, index }) = &value {
            self.enums.entry(of.rank).or_insert_with(|| of.clone());
            return Word::member(of.rank, *index);
        }
        self.boxed_weight += BOX_WEIGHT;
        self.boxes.push(value);
        Word::boxed(self.boxes.len() - 1)
    }

    #[inline]
    pub fn value(&self, word: Word) -> Cow<'_, Value> {
        self.unboxed(word).map_or_else(|| Cow::Owned(self.export(word)), Cow::Borrowed)
    }

    #[inline]
    pub fn export(&self, word: Word) -> Value {
        if let Some(integer) = word.as_integer() {
            Value::Int(integer)
        } else if word.is_unknown() {
            Value::Unknown(word.place() as u32)
        } else {
            word.as_truth().map_or_else(|| self.export_sharing(word, None), Value::Bool)
        }
    }

    fn export_sharing(&self, word: Word, mut shared: Option<&mut Shared>) -> Value {
        match word.unpacked() {
            Unpacked::Integer(integer) => Value::Int(integer),
            Unpacked::Special => match word.as_ratio() {
                Some(fraction) => fraction.into(),
                None => word.as_truth().map_or(Value::Blank, Value::Bool),
            },
            Unpacked::Real => Value::Real(word.real_value()),
            Unpacked::Text => Value::Text(word.to_packed().into()),
            Unpacked::Member { rank, index } => Value::Member(Member { of: self.enums[&rank].clone(), index }),
            Unpacked::Unknown(unknown) => Value::Unknown(unknown),
            Unpacked::Boxed(place) => self.boxes[place].clone(),
            Unpacked::Sequence => {
                let is_heavy = word.weight() > COPIED_ITEMS as usize;
                if let Some(known) = shared.as_ref().filter(|_| is_heavy).and_then(|shared| shared.get(&word.0)) {
                    return known.clone();
                }
                let export = |&item: &Word| {
                    item.as_integer().map_or_else(|| self.export_sharing(item, shared.as_deref_mut()), Value::Int)
                };
                let items = self.items_of(word).iter().map(export).collect();
                let value = if word.is_tuple() { Value::Tuple(items) } else { Value::List(items) };
                if let Some(shared) = shared.filter(|_| is_heavy) {
                    shared.insert(word.0, value.clone());
                }
                value
            }
        }
    }

    /// Takes the items above the mark from the pile, as values.
    pub fn unpile(&mut self, mark: usize) -> Vec<Value> {
        let mut shared = (self.pile.len() - mark > MOST_ITEMS).then(Shared::default);
        let mut values = Vec::with_capacity(self.pile.len() - mark + 1);
        values.extend(self.pile[mark..].iter().map(|&word| self.export_sharing(word, shared.as_mut())));
        self.pile.truncate(mark);
        values
    }

    /// Makes a sequence of the items above the mark, unless it would have to be boxed.
    #[inline]
    pub fn try_seal(&mut self, mark: usize, is_tuple: bool) -> Option<Word> {
        let parts = &self.pile[mark..];
        let (flags, weight) = if parts.iter().fold(0, |all, part| all | part.0) & 1 == 0 {
            (0, parts.len())
        } else {
            self.contents(parts)
        };
        let word =
            (weight <= MOST_ITEMS).then(|| Word::sequence(is_tuple, flags, parts.len(), weight, self.items.len()))?;
        self.items.extend_from_slice(parts);
        self.pile.truncate(mark);
        Some(word)
    }

    /// The flags and the weight of a sequence of these.
    fn contents(&self, parts: &[Word]) -> (i64, usize) {
        let (mut flags, mut weight) = (HAS_NON_INTEGERS, parts.len());
        for &part in parts {
            if part.is_sequence() {
                flags |= part.flags();
                weight += part.weight();
            } else if part.is_unknown() {
                flags |= HAS_UNKNOWNS;
            } else if part.is_real() {
                flags |= HAS_BOXES;
            } else if let Some(value) = self.unboxed(part) {
                flags |= HAS_BOXES | if value.has_unknowns() { HAS_UNKNOWNS } else { 0 };
                weight += (value.items_within() as usize).min(MOST_ITEMS);
            }
        }
        (flags, weight)
    }

    /// Makes a sequence of the items above the mark.
    pub fn seal(&mut self, mark: usize, is_tuple: bool) -> Outcome<Word> {
        if let Some(word) = self.try_seal(mark, is_tuple) {
            return Ok(word);
        }
        check_length(self.pile.len() - mark)?;
        let items = self.unpile(mark).into();
        Ok(self.adopt(if is_tuple { Value::Tuple(items) } else { Value::List(items) }.within_limits()?))
    }

    /// A short sequence or text, from last to first.
    #[inline(never)]
    pub fn reversed(&mut self, word: Word) -> Option<Word> {
        if word.is_sequence() {
            let place = self.items.len();
            self.items.extend_from_within(word.place()..word.place() + word.length());
            self.items[place..].reverse();
            return Some(word.at(place));
        }
        word.is_text().then(|| word.reversed_text())
    }

    #[inline]
    pub fn is_due_for_collection(&self) -> bool {
        self.items.len() + self.boxed_weight > NURSERY + 2 * self.survivors
    }

    /// A copying collection. It keeps what the registers, the pile, the constants, the tables and the spreads reach.
    pub fn collect(&mut self, registers: &mut [Word]) {
        let (items, boxes) = (Vec::with_capacity(self.items.len()), Vec::with_capacity(self.boxes.len()));
        let mut collection = Collection {
            new_places: vec![None; self.boxes.len()],
            old_items: std::mem::replace(&mut self.items, items),
            old_boxes: std::mem::replace(&mut self.boxes, boxes),
            items: &mut self.items,
            boxes: &mut self.boxes,
        };
        let mut roots = 0;
        let tables =
            self.tables.iter_mut().map(Table::words).chain(self.spreads.words.iter_mut().map(Vec::as_mut_slice));
        for words in [registers, &mut self.pile, &mut self.constants].into_iter().chain(tables) {
            roots += words.len();
            words.iter_mut().filter(|root| !root.is_integer()).for_each(|root| *root = collection.keep(*root));
        }
        (self.boxed_weight, self.survivors) = (0, roots + self.items.len() + self.boxes.len());
    }
}

struct Collection<'h> {
    old_items: Vec<Word>,
    old_boxes: Vec<Value>,
    /// By old box.
    new_places: Vec<Option<u32>>,
    items: &'h mut Vec<Word>,
    boxes: &'h mut Vec<Value>,
}

impl Collection<'_> {
    /// Its depth is bounded, as the weight of a sequence is.
    fn keep(&mut self, word: Word) -> Word {
        let old = word.place();
        if word.is_boxed() {
            let place = self.new_places[old].get_or_insert_with(|| {
                self.boxes.push(std::mem::replace(&mut self.old_boxes[old], Value::Blank));
                self.boxes.len() as u32 - 1
            });
            return word.at(*place as usize);
        } else if !word.is_sequence() {
            return word;
        } else if word.length() == 0 {
            return word.at(0);
        } else if self.old_items[old].is_moved() {
            return word.at(self.old_items[old].place());
        }
        let place = self.items.len();
        self.items.extend_from_slice(&self.old_items[old..][..word.length()]);
        self.old_items[old] = Word::moved(place);
        if word.flags() != 0 {
            for at in place..place + word.length() {
                self.items[at] = self.keep(self.items[at]);
            }
        }
        word.at(place)
    }
}
