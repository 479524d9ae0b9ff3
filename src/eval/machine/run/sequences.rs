//! Looking items up, and building maps, texts and ranges.

use crate::eval::Evaluator;
use crate::eval::machine::word::{HAS_NON_INTEGERS, Word};
use crate::eval::machine::{Exit, Machine, Ran};
use crate::value::{self, Map, Value};
use smallvec::SmallVec;

impl Machine {
    /// Of what must be a sequence.
    #[inline]
    pub(super) fn length_of(&self, word: Word) -> Ran<usize> {
        if word.is_sequence() {
            Ok(word.length())
        } else if word.is_text() {
            Ok(word.text_length())
        } else {
            let is_slow = |value: &Value| matches!(value, Value::Collection(collection) if !collection.is_measured());
            self.heap.unboxed(word).filter(|it| it.is_sequence() && !is_slow(it)).map(Value::len).ok_or(Exit::Bail)
        }
    }

    /// The item at a position from 0, which is below the length.
    #[inline]
    pub(super) fn item_of(&mut self, sequence: Word, position: usize) -> Word {
        if sequence.is_sequence() {
            return self.heap.items[sequence.place() + position];
        } else if sequence.is_text() {
            return sequence.characters(position, 1);
        }
        let boxed = &self.heap.boxes[sequence.place()];
        let immediate = boxed.as_slice().and_then(|items| Word::immediate(&items[position]));
        immediate.unwrap_or_else(|| self.heap.boxed_item(sequence, position))
    }

    /// Where a key lies in a sequence, if that is quickly told. Both have been read.
    #[expect(clippy::option_option, reason = "a key may be known to be missing")]
    pub(super) fn position(&self, sequence: Word, key: Word) -> Option<Option<usize>> {
        let Some(Value::Map(map)) = self.heap.unboxed(sequence) else {
            let length = self.length_of(sequence).ok().filter(|&length| length < usize::MAX)?;
            return key.is_integer().then(|| key.position_in(length));
        };
        if let (Some(board), true) = (map.board(), key.is_tuple() && key.flags() & HAS_NON_INTEGERS == 0)
            && let &[row, column] = self.heap.items_of(key)
        {
            return Some(board.position_of_pair(&self.heap.export(row), &self.heap.export(column)));
        }
        (!key.is_sequence() && !key.is_boxed() && !key.is_real()).then(|| map.keys().position(&self.heap.export(key)))
    }

    pub(super) fn index(&mut self, container: Word, key: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        let (container, key) = (self.outline(container, evaluator)?, self.whole(key, evaluator)?);
        if let Some(position) = self.position(container, key) {
            return Ok(self.item_of(container, position.ok_or(Exit::Undefined)?));
        }
        let item = value::lookup(&self.heap.value(container), std::slice::from_ref(&self.heap.value(key)))?;
        Ok(self.made(item))
    }

    /// With the keys above the mark, of which there are several.
    pub(super) fn look_up(&mut self, container: Word, mark: usize, evaluator: &mut Evaluator) -> Ran<Word> {
        let mut found = self.outline(container, evaluator)?;
        let mut keys: SmallVec<[Word; 4]> = self.heap.pile.drain(mark..).collect();
        for key in &mut keys {
            *key = self.whole(*key, evaluator)?;
        }
        if let Some(map @ Value::Map(_)) = self.heap.unboxed(found) {
            let keys: SmallVec<[Value; 2]> = keys.iter().map(|&key| self.heap.export(key)).collect();
            let item = value::lookup(map, &keys)?;
            return Ok(self.made(item));
        }
        for key in keys {
            found = self.index(found, key, evaluator)?;
        }
        Ok(found)
    }

    /// `container[first..last]`.
    pub(super) fn slice(&mut self, container: Word, first: Word, last: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        if first.are_integers(last) && (container.is_sequence() || container.is_text()) {
            let length = self.length_of(container)?;
            let ends = first.position_in(length).zip(last.position_in(length)).map(|(first, last)| first..last + 1);
            let run = if first.0 > last.0 { 0..0 } else { ends.ok_or(Exit::Bail)? };
            if container.is_text() {
                return Ok(container.characters(run.start, run.len()));
            }
            let mark = self.heap.pile.len();
            self.heap.pile.extend_from_slice(&self.heap.items[container.place()..][run]);
            return Ok(self.heap.seal(mark, false)?);
        }
        let range = self.range(first, last, None, evaluator)?;
        self.index(container, range, evaluator)
    }

    pub(super) fn range(
        &mut self,
        first: Word,
        last: Word,
        step: Option<Word>,
        evaluator: &mut Evaluator,
    ) -> Ran<Word> {
        let (first, last) = (self.whole(first, evaluator)?, self.whole(last, evaluator)?);
        let step = step.map(|step| self.whole(step, evaluator)).transpose()?.map(|step| self.heap.export(step));
        let range = value::range(&self.heap.value(first), &self.heap.value(last), step.as_ref())?;
        Ok(self.made(range))
    }

    /// Keys and values take turns above the mark.
    pub(super) fn seal_map(&mut self, mark: usize, source: Word, evaluator: &mut Evaluator) -> Ran<Word> {
        let mut parts = self.heap.unpile(mark).into_iter();
        let mut pairs = Vec::with_capacity(parts.len() / 2);
        while let (Some(key), Some(item)) = (parts.next(), parts.next()) {
            pairs.push((if key.has_unknowns() { evaluator.read(&key)? } else { key }, item));
        }
        let board = if let Some(Value::Board(board)) = self.heap.unboxed(source) { Some(board) } else { None };
        let map = Map::from_pairs(pairs, board)?;
        Ok(self.made(map.into()))
    }

    /// The values of the holes are above the mark.
    pub(super) fn seal_text(&mut self, mark: usize, pieces: u32, evaluator: &mut Evaluator) -> Ran<Word> {
        let (mut holes, mut text) = (self.heap.unpile(mark).into_iter(), String::new());
        for piece in &self.code.texts[pieces as usize] {
            let hole = piece.hole().and_then(|_| holes.next()).map(|hole| evaluator.read(&hole)).transpose()?;
            piece.write(hole.as_ref(), &mut text)?;
            self.fuel -= 8;
            evaluator.puzzle.stop.check()?;
        }
        Ok(self.made(text.into()))
    }
}
