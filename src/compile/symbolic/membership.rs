//! `in`.

use super::compare::{distinct_constants, subset_of};
use super::form::{Class, Form, Guarded};
use super::{Symbolic, provided};
use crate::compile::term::{Id, Node, PredicateKind, Sort};
use crate::eval::are_one;
use crate::int_set::IntSet;
use crate::model::Rows;
use crate::value::{Kind, Value};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most items to compare one by one.
const MOST_CANDIDATES: u64 = 1 << 18;

/// For each item, the codes of the lists that hold it.
pub type Holders = FxHashMap<Value, Vec<i64>>;

/// If the items of a form are all different constants, the guard of each.
pub type Positions = Option<Arc<FxHashMap<Value, Id>>>;

/// By the sorts and ranges of some columns, the latest constants that they were looked for in, with the class of the
/// item and the rows that were found.
pub type Spellings = FxHashMap<Vec<(Sort, IntSet)>, (Value, Class, Arc<Rows>)>;

impl Symbolic<'_> {
    pub(super) fn member(&mut self, item: &Value, container: &Value) -> Option<Id> {
        if let Some(truth) =
            self.palette_symbol(container).filter(|_| !item.has_unknowns()).map(|id| self.holds_constant(id, item))
        {
            return truth;
        }
        let is_tuple = |value: &Value| matches!(value, Value::Tuple(_));
        let over_board = |value: &Value| matches!(value, Value::Map(map) if map.board().is_some());
        let holds_lists = container.item(0).is_some_and(|first| self.class(&first) == Class::Sequence);
        if self.class(container) != Class::Sequence && !(container.kind() == Kind::Text && self.is_character(item))
            || self.may_be(container, over_board) && !holds_lists && self.may_be(item, is_tuple)
        {
            return None;
        }
        match self.form(container) {
            Some(Form::Span(first, last)) if self.integer(item).is_some() => {
                let (item, from_zero) = (self.integer(item)?, IntSet::range(0, i64::MAX));
                let ends = [
                    self.terms.difference_within(item, first, &from_zero)?,
                    self.terms.difference_within(last, item, &from_zero)?,
                ];
                return Some(self.terms.all(ends.to_vec()));
            }
            Some(Form::Area { map, anchor, cells: Value::Board(board) })
                if !item.has_unknowns() && !item.holds_a_map() =>
            {
                let cell = board.position(item).filter(|&at| board.cells()[at] == *item);
                return Some(cell.map_or(Id::FALSE, |cell| {
                    self.terms.make_truth(Node::Together { map, anchor, cell: cell as u32 })
                }));
            }
            Some(Form::Sparse(items) | Form::Unordered(items)) => {
                if let Some(truth) = self.among_guarded_constants(item, container, &items) {
                    return Some(truth);
                }
            }
            None if !container.has_unknowns() => {
                if let Some(truth) = self.among_constants(item, container) {
                    return Some(truth);
                }
            }
            _ => {}
        }
        if let Some(id) = self.palette_symbol(container) {
            // Two symbols with few values make a better table than a search of the items.
            let pairs = self.symbol(item).map_or(u64::MAX, |item| self.terms.combinations([id, item]));
            provided(pairs > self.tables.largest())?;
        }
        let items = self.bag_items(container).map(|bag| bag.0).filter(|items| items.len() as u64 <= MOST_CANDIDATES)?;
        if let Some(truth) = self.among_few_lists(item, &items) {
            return Some(truth);
        }
        let (mut cases, mut tests) = (vec![], Some(vec![]));
        for (guard, candidate) in items {
            let equal = self.equal(item, &candidate)?;
            let case = self.terms.and(guard, equal);
            self.note_option(&mut tests, case);
            cases.push(case);
        }
        let some = self.terms.any(cases);
        Some(self.note_total(some, tests))
    }

    /// The guard of the item that is sought, as a row of truths would be looked up.
    fn among_guarded_constants(&mut self, item: &Value, container: &Value, items: &[Guarded]) -> Option<Id> {
        let &Value::Unknown(symbol) = container else { return None };
        let index = || {
            let guarded = |(item, at): (Value, u32)| (item, items[at as usize].0);
            Some(Arc::new(distinct_constants(items)?.into_iter().map(guarded).collect()))
        };
        let guards = self.positions.entry(Id::of_symbol(symbol)).or_insert_with(index).clone()?;
        let guard = |item: &Value| (!item.holds_a_map()).then(|| guards.get(item).copied().unwrap_or(Id::FALSE));
        self.touches += 1;
        if !item.has_unknowns() {
            return guard(item);
        }
        let id = self.symbol(item).filter(|&id| self.terms[id].range.len() <= 4 * items.len() as u64)?;
        let cases =
            self.terms[id].range.iter().zip(self.terms.values(id)).map(|(code, item)| Some((code, guard(&item)?)));
        let cases = cases.collect::<Option<_>>()?;
        Some(self.terms.element(id, cases))
    }

    /// Whether a list-valued term holds a constant, by an index of its palette that serves every constant.
    fn holds_constant(&mut self, id: Id, item: &Value) -> Option<Id> {
        provided(self.terms.codes_decide_equality(self.terms[id].sort) && !item.holds_a_map())?;
        if !self.holders.contains_key(&id) {
            provided(self.terms.values(id).all(|list| matches!(list, Value::List(_) | Value::Tuple(_))))?;
            let mut holders = Holders::default();
            for (code, list) in self.terms[id].range.iter().zip(self.terms.values(id)) {
                list.iter().for_each(|item| holders.entry(item).or_default().push(code));
            }
            self.holders.insert(id, holders);
        }
        let codes = self.holders[&id].get(item).map(|codes| codes.iter().copied().collect());
        Some(codes.map_or(Id::FALSE, |codes| self.terms.within(id, &codes)))
    }

    pub(super) fn is_character(&self, value: &Value) -> bool {
        !self.may_be(value, |value| value.kind() != Kind::Text || value.len() != 1)
    }

    fn among_constants(&mut self, item: &Value, container: &Value) -> Option<Id> {
        if let Some(id) = self.symbol(item) {
            let bounds = match container {
                Value::Range(range) if container.is_endless() && *range.step() == Value::Int(1) => {
                    range.item(0)?.as_i64().map(|first| (first, i64::MAX))
                }
                Value::Range(range) => range.bounds(),
                _ => None,
            };
            let codes = match (bounds, self.terms[id].sort) {
                (Some((min, max)), Sort::Integer | Sort::Truth) => IntSet::range(min, max),
                _ => self.codes_among(id, &container.items().ok()?),
            };
            return Some(self.terms.within(id, &codes));
        }
        provided(!matches!(container, Value::Collection(collection) if collection.is_vast()))?;
        let candidates = container.items().ok()?;
        if let Some(truth) = self.area_among(item, &candidates) {
            return Some(truth);
        }
        if let Some(Form::Sparse(items)) = self.form(item) {
            let positions = distinct_constants(&items)?;
            let mut subsets: Vec<Vec<u32>> = candidates.iter().filter_map(|list| subset_of(&positions, list)).collect();
            subsets.sort_unstable();
            subsets.dedup();
            let guards = items.iter().map(|item| item.0).collect();
            return Some(if subsets.is_empty() {
                Id::FALSE
            } else {
                self.terms.predicate(guards, PredicateKind::Choice(subsets.into()))
            });
        }
        let class = self.class(item);
        if item.holds_a_map()
            || candidates.iter().any(Value::holds_a_map)
            || !matches!(class, Class::Text | Class::Sequence)
        {
            return None;
        }
        let columns: Vec<Id> = self.plain_items(item)?.iter().map(|part| self.scalar(part)).collect::<Option<_>>()?;
        let plain = |id: &Id| self.terms.is_narrow(*id) && self.terms.codes_decide_equality(self.terms[*id].sort);
        provided(columns.iter().all(plain))?;
        let Some(rows) = self.rows_among(container, class, &columns) else { return Some(Id::FALSE) };
        Some(if columns.is_empty() { Id::TRUE } else { self.terms.predicate(columns, PredicateKind::Table(rows)) })
    }

    /// The codes of the constants that the columns can spell, if there are any.
    fn rows_among(&mut self, container: &Value, class: Class, columns: &[Id]) -> Option<Arc<Rows>> {
        let key = columns.iter().map(|&id| (self.terms[id].sort, self.terms[id].range.clone())).collect();
        if let Some((known, own_class, rows)) = self.spellings.get(&key)
            && are_one(known, container)
            && *own_class == class
        {
            return Some(rows.clone());
        }
        let (mut codes, mut cells, mut rows) = (vec![FxHashMap::default(); columns.len()], vec![], 0);
        for row in container.iter().filter(|row| row.len() == columns.len() && self.class(row) == class) {
            cells.extend(row.iter().zip(columns).zip(&mut codes).map_while(|((part, &id), codes)| {
                let (coding, range) = (self.terms.coding(self.terms[id].sort), &self.terms[id].range);
                *codes.entry(part).or_insert_with_key(|part| coding.encode(part).filter(|&code| range.contains(code)))
            }));
            rows += usize::from(cells.len() == (rows + 1) * columns.len());
            cells.truncate(rows * columns.len());
        }
        provided(rows > 0)?;
        let mut sorted: Vec<&[i64]> = cells.chunks(columns.len().max(1)).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let rows = Arc::new(Rows { width: columns.len(), cells: sorted.concat() });
        self.spellings.insert(key, (container.clone(), class, rows.clone()));
        Some(rows)
    }
}
