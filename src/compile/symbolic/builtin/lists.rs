//! Shapes of the built-ins on lists, maps and texts.

use super::super::form::{Class, Form, Guarded};
use super::{Call, Symbolic, provided};
use crate::compile::term::Id;
use crate::eval::Interpreter;
use crate::value::{Items, Value};

/// The most items to compare or pair two by two.
const MOST_PAIRED: usize = 400;
/// The most items in one combination.
const MOST_PICKED: usize = 8;

pub fn shape(symbolic: &mut Symbolic, name: &str, call: &Call) -> Option<Value> {
    let xs = call.first;
    match name {
        "list" => symbolic.items(xs).map(|items| symbolic.list(items)),
        "reverse" => symbolic.reversed(xs),
        "first" | "last" => {
            let mut items = symbolic.items(xs)?;
            if name == "last" {
                items.reverse();
            }
            let (guards, values): (Vec<Id>, Vec<Value>) = items.into_iter().unzip();
            symbolic.first_where(guards, values)
        }
        "sorted" if call.given(1).is_none() => {
            let (guards, values): (Vec<Id>, Vec<Value>) = symbolic.unordered_items(xs)?.into_iter().unzip();
            let ids = symbolic.ordered(&values)?;
            Some(symbolic.formed(Form::Sorted(guards.into_iter().zip(ids).collect())))
        }
        "index" | "places" => {
            let (truths, keys) = symbolic.keys_holding(xs, call.or_true(1))?;
            if name == "index" {
                symbolic.first_where(truths, keys)
            } else {
                Some(symbolic.list(truths.into_iter().zip(keys).collect()))
            }
        }
        "windows" if call.given(2).is_none() => symbolic.windows(xs, call.constant(1, 0, 1)? as usize),
        "inverse" => symbolic.inverse(xs),
        "unique" => symbolic.unique(xs),
        "flatten" => {
            let mut flat = vec![];
            for (guard, part) in symbolic.items(xs)? {
                for (inner, item) in symbolic.items(&part)? {
                    flat.push((symbolic.terms.and(guard, inner), item));
                }
            }
            Some(symbolic.list(flat))
        }
        "pairs" => symbolic.selections(xs, 2, Value::Tuple),
        "combinations" if symbolic.form(xs).is_some() => {
            symbolic.selections(xs, call.constant(1, -1, 0)? as usize, Value::List)
        }
        "join" if call.given(1).is_none_or(|separator| *separator == Value::text("")) => {
            symbolic.items(xs).and_then(|items| symbolic.spelt(items))
        }
        "text" if !symbolic.fits_a_table(std::slice::from_ref(xs)) => symbolic.printed(std::slice::from_ref(xs)),
        _ => None,
    }
}

impl Symbolic<'_> {
    /// The windows of a list that can lack items only at one end, as the digits of a number do.
    fn windows(&mut self, xs: &Value, width: usize) -> Option<Value> {
        let Form::Sparse(items) = self.form(xs)? else { return None };
        let both: Vec<Id> = items.windows(2).map(|pair| self.terms.and(pair[0].0, pair[1].0)).collect();
        let follows = |side: usize| both.iter().zip(&items[side..]).all(|(&both, item)| both == item.0);
        let rarest = [(0, 0), (1, width - 1)].into_iter().find(|entry| follows(entry.0))?.1;
        provided(items.len().saturating_mul(width) <= MOST_PAIRED * MOST_PAIRED)?;
        let window = |run: &[Guarded]| (run[rarest].0, Value::list(run.iter().map(|item| item.1.clone())));
        self.touches += 1;
        Some(self.list(items.windows(width).map(window).collect()))
    }

    /// Each way to pick so many items in order, guarded by their all being present.
    fn selections(&mut self, xs: &Value, size: usize, kind: fn(Items) -> Value) -> Option<Value> {
        let items = self.items(xs).filter(|items| items.len() <= MOST_PAIRED && size <= MOST_PICKED)?;
        let mut picks = vec![(Id::TRUE, 0, vec![])];
        for missing in (0..size).rev() {
            let mut longer = vec![];
            for (guard, next, picked) in picks {
                provided(longer.len() <= MOST_PAIRED * MOST_PAIRED / 2)?;
                for (at, item) in items.iter().enumerate().take(items.len().saturating_sub(missing)).skip(next) {
                    let picked: Vec<Value> = picked.iter().chain([&item.1]).cloned().collect();
                    longer.push((self.terms.and(guard, item.0), at + 1, picked));
                }
            }
            picks = longer;
        }
        Some(self.list(picks.into_iter().map(|(guard, _, picked)| (guard, kind(picked.into()))).collect()))
    }

    fn reversed(&mut self, xs: &Value) -> Option<Value> {
        if let Some(Form::Text(characters)) = self.form(xs) {
            return Some(self.formed(Form::Text(characters.iter().rev().cloned().collect())));
        }
        provided(self.class(xs) == Class::Sequence && !self.may_be(xs, |xs| matches!(xs, Value::Tuple(_))))?;
        let items = self.items(xs)?.into_iter().rev().collect();
        Some(self.list(items))
    }

    /// The value beside the first truth that holds. It is undefined if none does.
    fn first_where(&mut self, truths: Vec<Id>, values: Vec<Value>) -> Option<Value> {
        let (index, count) = (self.terms.first(truths), values.len() as i64);
        let none = self.terms.is(index, count);
        let some = self.terms.not(none);
        self.need(some);
        // Positions are a shift of the index, and stay one if the value for "none" follows suit.
        if let Some(start) = values.first().and_then(Value::as_i64)
            && (0..)
                .zip(&values)
                .all(|(n, value)| matches!(value, Value::Int(own) if Some(*own) == start.checked_add(n)))
        {
            return self.terms.sum([(1, index)], start).map(Value::from);
        }
        self.merge(index, (0..).zip(values).collect())
    }

    /// For each item, whether it is present and equals `wanted`; and its key.
    fn keys_holding(&mut self, xs: &Value, wanted: &Value) -> Option<(Vec<Id>, Vec<Value>)> {
        provided(xs.is_sequence() || !self.may_be_a_map(xs))?;
        let (mut position, mut truths, mut keys) = (self.terms.integer(0), vec![], vec![]);
        for (at, (guard, item)) in self.items(xs)?.into_iter().enumerate() {
            self.may_go_on()?;
            let equal = self.equal(&item, wanted)?;
            truths.push(self.terms.and(guard, equal));
            if xs.is_sequence() {
                keys.push(xs.key(at));
            } else {
                position = self.terms.sum([(1, position), (1, guard)], 0)?;
                keys.push(self.value(position));
            }
        }
        self.touches += 1;
        Some((truths, keys))
    }

    fn inverse(&mut self, permutation: &Value) -> Option<Value> {
        let items = self.plain_items(permutation).filter(|items| items.len() <= MOST_PAIRED)?;
        let ids: Vec<Id> = items.iter().map(|item| self.integer(item)).collect::<Option<_>>()?;
        let place_of = |value: i64| {
            let truths = ids.iter().map(|&id| self.terms.is(id, value)).collect();
            self.first_where(truths, (1..=ids.len()).map(Value::from).collect())
        };
        (1..=ids.len() as i64).map(place_of).collect::<Option<_>>().map(Value::List)
    }

    fn unique(&mut self, xs: &Value) -> Option<Value> {
        let items = self.items(xs).filter(|items| items.len() <= MOST_PAIRED)?;
        let mut kept: Vec<Guarded> = vec![];
        for (at, (guard, item)) in items.iter().enumerate() {
            let mut is_new =
                vec![(!self.may_be(item, Value::holds_a_map) && self.form(item).is_none()).then_some(*guard)?];
            for (earlier_guard, earlier) in &items[..at] {
                let equal = self.equal(item, earlier)?;
                let repeats = self.terms.and(*earlier_guard, equal);
                let differs = self.terms.not(repeats);
                if repeats == equal {
                    self.disequalities.note(differs, earlier, item);
                }
                is_new.push(differs);
            }
            kept.push((self.terms.all(is_new), item.clone()));
        }
        self.touches += 1;
        Some(self.list(kept))
    }
}
