//! Texts made of symbols, as their characters.

use super::form::{Class, Form, Guarded};
use super::{Symbolic, provided};
use crate::compile::term::{Id, Sort};
use crate::library::append_joined;
use crate::value::Value;

/// The most values of an item that is spelt value by value. A larger integer is spelt by its digits.
const MOST_SPELLINGS: u64 = 1 << 12;

/// A value as `join` spells it.
pub fn spell(value: &Value) -> Option<String> {
    let mut text = String::new();
    append_joined(value, &mut text).ok().map(|()| text)
}

impl Symbolic<'_> {
    /// The pieces of an f-text, if they are all texts or integers, which print as `join` spells them.
    pub(super) fn printed(&mut self, pieces: &[Value]) -> Option<Value> {
        let is_integer = |piece: &Value| {
            matches!(piece, Value::Int(_)) || self.symbol(piece).is_some_and(|id| self.terms[id].sort == Sort::Integer)
        };
        provided(pieces.iter().all(|piece| is_integer(piece) || self.class(piece) == Class::Text))?;
        self.spelt(pieces.iter().map(|piece| (Id::TRUE, piece.clone())).collect())
    }

    /// `join`.
    pub(super) fn spelt(&mut self, items: Vec<Guarded>) -> Option<Value> {
        let mut characters = vec![];
        for (guard, item) in items {
            for (present, character) in self.characters(item)? {
                characters.push((self.terms.and(guard, present), character));
            }
        }
        Some(self.formed(Form::Text(characters.into())))
    }

    fn characters(&mut self, item: Value) -> Option<Vec<Guarded>> {
        let text = match self.symbol(&item) {
            _ if self.class(&item) == Class::Text => item,
            Some(id) if self.terms[id].range.len() <= MOST_SPELLINGS && self.terms.is_narrow(id) => {
                let texts: Vec<Value> =
                    self.terms.values(id).map(|value| spell(&value).map(Value::from)).collect::<Option<_>>()?;
                self.terms.recoded(id, &texts)?.into()
            }
            Some(id) if self.terms[id].sort == Sort::Integer && self.terms[id].range.min() >= 0 => {
                let digits = self.digits(&item, 10, 1)?;
                let text = self.items(&digits).and_then(|digits| self.spelt(digits))?;
                return self.items(&text);
            }
            _ => spell(Some(&item).filter(|item| !item.has_unknowns())?)?.into(),
        };
        if self.symbol(&text).is_some() && self.is_character(&text) {
            Some(vec![(Id::TRUE, text)])
        } else {
            self.items(&text)
        }
    }
}
