//! Shapes of the built-ins that take items by their places, on lists that may lack some.

use super::super::form::{Form, Guarded};
use super::{Call, Symbolic, provided};
use crate::compile::term::Id;
use crate::eval::{Evaluator, with_items};
use crate::library;
use crate::value::{Value, range};

/// The most items between all the groups that one call gives.
const MOST_SELECTED: usize = 1 << 20;

/// The most items of which any two may be neighbours.
const MOST_SPANNED: usize = 256;

pub fn shape(symbolic: &mut Symbolic, name: &str, call: &Call) -> Option<Value> {
    let xs = call.first;
    match name {
        "pairs" => symbolic.selections(name, call),
        "combinations" | "subsets" | "multisets" | "lists" if symbolic.form(xs).is_some() => {
            symbolic.selections(name, call)
        }
        "windows" if call.given(2).is_none() => symbolic.windows(xs, call.constant(1, 0, 1)? as usize),
        "keys" | "items" => {
            let items = (1_i64..).zip(symbolic.in_place(xs)?);
            let entry = |key: i64, item| if name == "keys" { key.into() } else { Value::pair(key.into(), item) };
            Some(symbolic.list(items.map(|(key, (guard, item))| (guard, entry(key, item))).collect()))
        }
        "get" => {
            let (items, position) = (symbolic.in_place(xs)?, usize::try_from(call.given(1)?.as_i64()?).ok()?);
            let Some((guard, item)) = items.get(position.wrapping_sub(1)) else { return call.given(2).cloned() };
            symbolic.or_else(*guard, item.clone(), call.given(2)?.clone())
        }
        "zip" => symbolic.zipped(xs.as_slice()?),
        _ => None,
    }
}

impl Symbolic<'_> {
    /// The items of a list of no fixed length that no table can hold, each at its own position.
    fn in_place(&mut self, xs: &Value) -> Option<Vec<Guarded>> {
        provided(matches!(self.form(xs)?, Form::Sparse(_)) && !self.fits_a_table(std::slice::from_ref(xs)))?;
        self.items(xs).and_then(|items| self.compacted(items))
    }

    fn windows(&mut self, xs: &Value, width: usize) -> Option<Value> {
        let Form::Sparse(sparse) = self.form(xs)? else { return None };
        provided(sparse.len().saturating_mul(width) <= MOST_SELECTED)?;
        // A list that can lack items only at one end, as the digits of a number do, has its windows where they lie.
        let both: Vec<Id> = sparse.windows(2).map(|pair| self.terms.and(pair[0].0, pair[1].0)).collect();
        let follows = |side: usize| both.iter().zip(sparse.iter().skip(side)).all(|(&both, item)| both == item.0);
        let (items, rarest) = match [follows(0), follows(1) || self.terms.is_ladder(sparse.iter().map(|item| item.0))] {
            [true, _] => (sparse.to_vec(), 0),
            [_, true] => (sparse.to_vec(), width - 1),
            _ if width == 2 && !self.fits_a_table(std::slice::from_ref(xs)) => return self.neighbours(&sparse),
            _ => (self.in_place(xs)?, width - 1),
        };
        let window = |run: &[Guarded]| (run[rarest].0, Value::list(run.iter().map(|item| item.1.clone())));
        let windows: Vec<Guarded> = items.windows(width).map(window).collect();
        self.touches += 1;
        Some(self.list(windows))
    }

    /// Every two items, guarded by their being present with none between.
    fn neighbours(&mut self, items: &[Guarded]) -> Option<Value> {
        provided(items.len() <= MOST_SPANNED)?;
        let mut pairs = vec![];
        for (at, (guard, first)) in items.iter().enumerate() {
            self.may_go_on()?;
            let mut is_latest = *guard;
            for (guard, second) in &items[at + 1..] {
                pairs.push((self.terms.and(is_latest, *guard), Value::list([first.clone(), second.clone()])));
                let is_absent = self.terms.not(*guard);
                is_latest = self.terms.and(is_latest, is_absent);
            }
        }
        self.touches += 1;
        Some(self.list(pairs))
    }

    /// It is undefined unless the lists have one length.
    fn zipped(&mut self, lists: &[Value]) -> Option<Value> {
        provided(lists.iter().any(|list| self.form(list).is_some()))?;
        let placed = |list: &Value| if list.is_sequence() { self.items(list) } else { self.in_place(list) };
        let lists: Vec<Vec<Guarded>> = lists.iter().map(placed).collect::<Option<_>>()?;
        let guard = |list: &[Guarded], at: usize| list.get(at).map_or(Id::FALSE, |item| item.0);
        for at in 0..lists.iter().map(Vec::len).max()? {
            for list in &lists[1..] {
                let agrees = self.terms.iff(guard(&lists[0], at), guard(list, at));
                self.need(agrees);
            }
        }
        let tuple = |at: usize| (lists[0][at].0, Value::tuple(lists.iter().map(|list| list[at].1.clone())));
        Some(self.list((0..lists.iter().map(Vec::len).min()?).map(tuple).collect()))
    }

    /// What the built-in makes of all the items that may be there, with each group guarded by its items being present.
    fn selections(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (items, mut arguments) = (self.items(call.first)?, call.arguments.to_vec());
        provided(!arguments[1..].iter().flatten().any(Value::has_unknowns) && items.len().pow(2) <= 2 * MOST_SELECTED)?;
        arguments[0] = Some(range(&Value::Int(0), &(items.len() as i64 - 1).into(), None).ok()?);
        let groups = Evaluator::new(self.puzzle, &[]).run(library::find(name)?, &mut arguments, call.span).ok()?;
        provided(groups.len() <= MOST_SELECTED)?;
        let (mut selected, mut total) = (vec![], 0);
        for group in groups.iter() {
            total += group.len();
            self.may_go_on().filter(|()| total <= MOST_SELECTED)?;
            let (guards, picked) = group.iter().filter_map(|at| Some(items[at.as_i64()? as usize].clone())).unzip();
            selected.push((self.terms.all(guards), with_items(&group, picked)));
        }
        Some(self.list(selected))
    }
}
