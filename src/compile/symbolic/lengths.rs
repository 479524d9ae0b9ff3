//! Composites whose lengths are taken as known, which makes each a plain list of its slots.

use super::Symbolic;
use super::form::{Form, Guarded};
use crate::compile::term::Id;
use crate::value::Value;

#[derive(Default)]
pub struct Lengths {
    pub assumed: Vec<(u32, usize)>,
    /// During a trial run: the others that it has looked at, which it takes to be full.
    pub met: Option<Vec<u32>>,
}

impl Lengths {
    pub fn of(&self, list: u32) -> Option<usize> {
        self.assumed.iter().find(|it| it.0 == list).map(|it| it.1)
    }

    /// Whether what is worked out now holds for all lengths.
    pub fn are_open(&self) -> bool {
        self.assumed.is_empty() && self.met.is_none()
    }
}

impl Symbolic<'_> {
    /// Whether each slot of a composite is filled, and its item.
    pub(super) fn slots_of(&self, list: u32) -> &[Guarded] {
        if let Some(Form::Sparse(items)) = self.form_of(Id::of_symbol(list)) { items } else { &[] }
    }

    /// The items of a composite, if its length is taken as known.
    pub(super) fn at_its_length(&mut self, list: u32) -> Option<Value> {
        let length = self.lengths.of(list);
        if length.is_none() {
            let met = self.lengths.met.as_mut()?;
            met.extend((!met.contains(&list)).then_some(list));
        }
        Some(Value::list(self.slots_of(list).iter().take(length.unwrap_or(usize::MAX)).map(|item| item.1.clone())))
    }
}
