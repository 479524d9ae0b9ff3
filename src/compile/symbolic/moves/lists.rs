//! States that are lists in slots: the cases of their lengths, and setting them.

use super::super::form::Class;
use super::Unroller;
use super::effects::Write;
use crate::compile::term::Id;
use crate::eval::{Composite, Frame, Layout, Scheme};
use crate::int_set::IntSet;
use crate::program::{Clause, Move};
use crate::value::{Collection, Domain, Family, Value};
use std::collections::BTreeMap;

/// A length for each of some lists, and the truth that says so.
#[derive(Clone)]
pub struct Case {
    pub truth: Id,
    lengths: Vec<(u32, usize)>,
}

impl Unroller<'_> {
    /// The lists of open length that a clause, or after the last the effects, are seen to read in a trial run.
    pub fn lists_read(&mut self, (of, clause): (&Move, usize), frame: &Frame, path: &[Id]) -> Option<Vec<u32>> {
        self.symbolic.lengths.met = Some(vec![]);
        match of.clauses.get(clause) {
            None => drop(self.effects(of, frame, path)),
            Some(Clause::If(test)) => drop(self.test(&[], test, frame, path)),
            Some(clause) => drop(self.branches(clause, frame, path)),
        }
        self.symbolic.lengths.met.take().filter(|met| !met.is_empty())
    }

    /// Every way to give some lists their lengths, unless there are too many.
    pub fn cases(&mut self, lists: &[u32], most: u64) -> Option<Vec<Case>> {
        let puzzle = self.symbolic.puzzle;
        let sizes = |list: u32| Some(&puzzle.composite(list)?.layout.collection.sizes);
        lists.iter().try_fold(1, |count: u64, &list| count.checked_mul(sizes(list)?.len())).filter(|&it| it <= most)?;
        let mut cases = vec![Case { truth: Id::TRUE, lengths: vec![] }];
        for &list in lists {
            let lengths = sizes(list)?.iter().map(|length| (length as usize, self.has_length(list, length as usize)));
            let lengths: Vec<_> = lengths.collect();
            for case in std::mem::take(&mut cases) {
                cases.extend(lengths.iter().map(|&(length, truth)| Case {
                    truth: self.symbolic.terms.and(case.truth, truth),
                    lengths: [&case.lengths[..], &[(list, length)]].concat(),
                }));
            }
        }
        Some(cases)
    }

    /// It speaks of every slot, so that a move is known to overwrite nothing.
    fn has_length(&mut self, list: u32, length: usize) -> Id {
        let filled: Vec<Id> = self.symbolic.slots_of(list).iter().map(|slot| slot.0).collect();
        self.symbolic.exactly(&filled, &(0..length as u32).collect::<Vec<_>>())
    }

    /// Takes a case to hold until it is left.
    pub fn enter(&mut self, case: &Case) {
        self.symbolic.lengths.assumed.extend(&case.lengths);
    }

    pub fn leave(&mut self, case: &Case) {
        let assumed = &mut self.symbolic.lengths.assumed;
        assumed.truncate(assumed.len() - case.lengths.len());
    }

    /// Truths that hold in play, as slots that spell a list have no gaps.
    pub fn truths_of_slots(&mut self) -> Vec<Id> {
        let (puzzle, mut truths) = (self.symbolic.puzzle, vec![]);
        let lists = (0..puzzle.unknowns.len() as u32).filter_map(|unknown| puzzle.composite(unknown));
        for list in lists.filter(|list| list.layout.collection.sizes.only().is_none()) {
            let is_spelt = self.attempt(&[], |this| Ok(Some(this.symbolic.is_spelt(list))));
            truths.extend(is_spelt.map_or(vec![], |truth| self.terms().conjuncts(truth)));
        }
        truths
    }

    /// Adds the writes that give a list a value, and needs that to be in its domain.
    pub(super) fn write_list(&mut self, when: Id, list: u32, value: &Value, writes: &mut Vec<Write>) -> Option<()> {
        let composite = self.symbolic.puzzle.composite(list)?;
        let Layout { collection, scheme: Scheme::Slots(slots) } = &*composite.layout else { return None };
        let items = match self.symbolic.class(value) {
            Class::Sequence => self.symbolic.items(value).and_then(|items| self.symbolic.compacted(items))?,
            Class::Unsure => return None,
            Class::Text | Class::Plain => {
                self.symbolic.need(Id::FALSE);
                return Some(());
            }
        };
        let length = self.symbolic.terms.sum(items.iter().map(|item| (1, item.0)), 0)?;
        let fits = self.symbolic.terms.within(length, &collection.sizes);
        self.symbolic.need(fits);
        let (old_length, mut codes) = (self.symbolic.lengths.of(list).unwrap_or(usize::MAX), vec![]);
        for (at, part) in composite.parts.clone().enumerate() {
            let (mut code, is_filled) = (None, items.get(at).map_or(Id::FALSE, |item| item.0));
            if is_filled != Id::FALSE {
                let item = self.symbolic.settle(&items[at].1);
                self.where_defined(is_filled, |this| {
                    Ok(this.code(part, &slots.domain, &item)?.map(|it| code = Some(it)))
                })?;
            } else if at >= old_length {
                break;
            }
            let terms = &mut self.symbolic.terms;
            let absent = slots.absent.filter(|_| at as i64 >= collection.sizes.min()).map(|code| terms.integer(code));
            for (case, code) in [(is_filled, code), (terms.not(is_filled), absent)] {
                let (when, target) = (terms.and(when, case), terms.integer(part.into()));
                let write = |code| Write { when, target, unknowns: vec![part], code };
                writes.extend(code.filter(|_| when != Id::FALSE).map(write));
            }
            codes.extend(code.map(|code| (is_filled, code)));
        }
        match collection.family {
            Family::Subsets => self.need_ascending(&codes, 1),
            Family::Multisets => self.need_ascending(&codes, 0),
            Family::Permutations => self.need_each_item(composite, &slots.domain, &codes),
            _ => Some(()),
        }
    }

    /// Each code comes after the truth that its slot is filled.
    fn need_ascending(&mut self, codes: &[(Id, Id)], stride: i64) -> Option<()> {
        for pair in codes.windows(2) {
            let terms = &mut self.symbolic.terms;
            let ascends = terms.difference_within(pair[1].1, pair[0].1, &IntSet::range(stride, i64::MAX))?;
            let need = terms.implies(pair[1].0, ascends);
            self.symbolic.need(need);
        }
        Some(())
    }

    /// A permutation's own items, in any order, are another.
    fn need_each_item(&mut self, list: &Composite, domain: &Domain, codes: &[(Id, Id)]) -> Option<()> {
        let mut codes: Vec<Id> = codes.iter().map(|code| code.1).collect();
        codes.sort_unstable();
        if codes.iter().copied().eq(list.parts.clone().map(Id::of_symbol)) {
            return Some(());
        }
        for (item, times) in census(&list.layout.collection, domain)? {
            let terms = &mut self.symbolic.terms;
            let holders: Vec<_> = codes.iter().map(|&code| (1, terms.is(code, item))).collect();
            let count = terms.sum(holders, 0)?;
            let need = terms.is(count, times);
            self.symbolic.need(need);
        }
        Some(())
    }
}

/// How many of the items have each code.
fn census(collection: &Collection, domain: &Domain) -> Option<BTreeMap<i64, i64>> {
    let mut census = BTreeMap::new();
    for item in collection.items.iter() {
        *census.entry(domain.code_of(&item)?).or_default() += 1;
    }
    Some(census)
}
