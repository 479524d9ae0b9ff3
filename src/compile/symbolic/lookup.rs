//! `m[k]`.

use super::form::{Class, Form};
use super::tabulate::on_varying;
use super::{Symbolic, undefined};
use crate::compile::term::Id;
use crate::diagnostic::Span;
use crate::eval::{Evaluated, Interpreter};
use crate::value::{self, Value, gathers};

/// The most items that an unknown key may choose between.
const LARGEST_ELEMENT: usize = 1 << 18;

impl Symbolic<'_> {
    /// The container has been looked at, and the keys settled.
    pub(super) fn lookup(&mut self, container: &Value, keys: &[Value], span: Span, before: u64) -> Evaluated {
        let open_key = keys.iter().any(Value::has_unknowns);
        if !open_key && !matches!(container, Value::Unknown(_)) {
            return self.placed(value::lookup(container, keys), span, self.touches != before);
        }
        if let Some(Form::Partial(map)) = self.form(container) {
            let key = if let [key] = keys { key.clone() } else { Value::Tuple(keys.into()) };
            return Ok(self.partial_item(&map, &key, None)?.unwrap_or_else(|| self.skipped()));
        }
        let run = |operands: &[Value]| on_varying(value::lookup(&operands[0], &operands[1..]), span);
        let shaped = match keys {
            [key] if !self.may_be(key, |key| !gathers(key)) => self.gather(container, key, span)?,
            _ if keys.iter().any(|key| self.may_be(key, gathers)) => None,
            _ if container.is_sequence() => self.element(container, keys, span)?,
            [key] if self.palette_symbol(container).is_none() || open_key => {
                self.item_of_symbol(container, key, span)?
            }
            _ => None,
        };
        if let Some(value) = shaped {
            return Ok(value);
        }
        let operands: Vec<Value> = [self.settle(container)].into_iter().chain(keys.iter().cloned()).collect();
        self.tabulate(("lookup", 0), &operands, run)
    }

    fn gather(&mut self, container: &Value, keys: &Value, span: Span) -> Evaluated<Option<Value>> {
        let small = !container.has_unknowns() && self.palette_symbol(keys).is_some();
        if small || self.class(container) != Class::Sequence || self.palette_symbol(container).is_some() {
            return Ok(None);
        }
        if let (Some(Form::Area { map, anchor, cells }), Value::Map(entries)) = (self.form(keys), container) {
            let is_in_order = entries.keys().as_slice() == cells.as_slice().unwrap_or_default();
            let items = if is_in_order { Ok(container.clone()) } else { value::lookup(container, &[cells]) };
            if let Ok(items) = items {
                return Ok(Some(self.formed(Form::Gathered { map, anchor, items })));
            }
        }
        let (before, mut gathered) = (self.touches, vec![]);
        let Some((keys, is_unordered)) = self.bag_items(keys) else { return Ok(None) };
        if keys.iter().any(|(_, key)| self.may_be(key, gathers)) {
            return Ok(None);
        }
        for (guard, key) in keys {
            let key = [self.settle(&key)];
            if guard == Id::TRUE {
                gathered.push((guard, self.lookup(container, &key, span, before)?));
            } else if guard != Id::FALSE {
                gathered.extend(
                    self.under(guard, |this| this.lookup(container, &key, span, before))?.map(|item| (guard, item)),
                );
            }
        }
        Ok(Some(self.bag(gathered, is_unordered)))
    }

    /// An item of a plain sequence, under an unknown key.
    fn element(&mut self, container: &Value, keys: &[Value], span: Span) -> Evaluated<Option<Value>> {
        if container.len() > LARGEST_ELEMENT {
            return Ok(None);
        }
        let is_list = !matches!(container, Value::Map(_));
        let integer = match keys {
            [key] if is_list && self.palette_symbol(key).is_none() => self.needed_integer(key),
            [key] if self.palette_symbol(key).is_none() => self.integer(key),
            _ => None,
        };
        let (index, options): (Id, Vec<(i64, Value)>) = if let Some(index) = integer {
            let entries = container.iter().enumerate();
            (index, entries.filter_map(|(at, item)| Some((container.key(at).equal_i64()?, item))).collect())
        } else if container.has_unknowns() {
            let (number, positions) = self.tables.outlines.positions(container);
            let position =
                self.try_table(("position", number), keys, |keys| on_varying(value::lookup(&positions, keys), span))?;
            let Some(index) = position.and_then(|position| self.integer(&position)) else { return Ok(None) };
            (index, self.terms[index].range.iter().filter_map(|at| Some((at, container.item(at as usize)?))).collect())
        } else {
            return Ok(None);
        };
        let is_key = self.terms.within(index, &options.iter().map(|option| option.0).collect());
        if is_key == Id::FALSE {
            return Err(undefined());
        }
        self.need(is_key);
        Ok(self.merge(index, options))
    }

    /// An item of a sequence that is itself symbolic.
    fn item_of_symbol(&mut self, container: &Value, key: &Value, span: Span) -> Evaluated<Option<Value>> {
        if self.may_be_a_map(container) {
            return Ok(None);
        }
        if let (Some(Form::Span(first, last)), Some(position)) = (self.form(container), self.integer(key)) {
            let item = self.terms.sum([(1, first), (1, position)], -1).map(Value::from);
            let inside =
                item.as_ref().and_then(|item| self.member(item, container)).filter(|_| self.terms.is_narrow(last));
            return Ok(item.zip(inside).map(|(item, inside)| {
                self.need(inside);
                self.look(item)
            }));
        }
        let (before, Some(items)) = (self.touches, self.items(container)) else { return Ok(None) };
        if let Value::Int(position @ 1..) = *key {
            let Some((present, item)) = self.nth(&items, position as usize - 1) else { return Ok(None) };
            self.need(present);
            return Ok(Some(item));
        }
        let Some((guards, items)): Option<(Vec<Id>, Vec<Value>)> =
            self.compacted(items).map(|items| items.into_iter().unzip())
        else {
            return Ok(None);
        };
        let key = std::slice::from_ref(key);
        let present = self.lookup(&Value::list(guards.into_iter().map(Self::truth_value)), key, span, before)?;
        let present = self.required_truth(&present, span)?;
        self.need(present);
        self.lookup(&items.into(), key, span, before).map(Some)
    }
}
