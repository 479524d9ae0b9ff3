//! `in` a list that one small unknown decides, as in `x in multiples(k)`.

use super::Symbolic;
use super::form::Guarded;
use crate::compile::term::{Id, PredicateKind, Sort};
use crate::model::Rows;
use crate::value::Value;

/// The items must be so many times the values of the unknown.
const ITEMS_PER_LIST: usize = if cfg!(test) { 1 } else { 4 };

impl Symbolic<'_> {
    /// The table of the values of the unknown with the integers in their lists, in place of a comparison with each item.
    pub(super) fn among_few_lists(&mut self, item: &Value, items: &[Guarded]) -> Option<Id> {
        let is_plain = |&id: &Id| self.terms[id].sort == Sort::Integer && self.terms.is_narrow(id);
        let sought = self.symbol(item).filter(is_plain).filter(|_| !self.surveying)?;
        let parts: Vec<Value> = items.iter().flat_map(|(guard, item)| [(*guard).into(), item.clone()]).collect();
        let leaves = parts.chunks(2).map(|part| self.leaves(part)).collect::<Option<Vec<_>>>()?.concat();
        let most = (items.len() / ITEMS_PER_LIST) as u64;
        let [unknown] = self.terms.small_support(leaves.iter().copied(), most)?[..] else { return None };
        let present = |parts: &[Value]| {
            Ok(Value::list(parts.chunks(2).filter(|part| part[0] == Value::Bool(true)).map(|part| part[1].clone())))
        };
        let (lists, mut cells) = (self.entries(&[unknown], &leaves, &parts, present).ok()??, vec![]);
        for (code, list) in self.terms[unknown].range.iter().zip(lists) {
            let members = self.codes_among(sought, list?.as_slice()?).intersection(&self.terms[sought].range);
            cells.extend(members.iter().flat_map(|member| [code, member]));
        }
        if cells.is_empty() {
            return Some(Id::FALSE);
        }
        Some(self.terms.predicate(vec![unknown, sought], PredicateKind::Table(Rows { width: 2, cells }.into())))
    }
}
