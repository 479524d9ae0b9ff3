//! Finds the `distinct` in rules that each ask some item of a list for a value, such as `t in runs for t in 1..56`.
//! If the values are as many as the items, each item has a different one of them. So it has if no value may come twice.

use super::Symbolic;
use crate::compile::effort::block;
use crate::compile::term::{Id, Node};
use crate::eval::Numbered;
use crate::int_set::IntSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A term and one of its codes.
type Test = (Id, i64);

#[derive(Default)]
pub struct Demands {
    /// The latest test for a single code, after the truth that it came to. Simplifying often loses the term.
    latest: Option<(Id, Test)>,
    /// The truths which say that one of some terms has a code, and the counts of those that have it.
    totals: FxHashMap<Id, (Vec<Id>, i64)>,
}

/// Truths that must hold, each group with others that must hold too and that imply it.
pub type Replacements = Vec<(Vec<Id>, Vec<Id>)>;

/// The options of a disjunction or a count so far, unless one of them is no test for a single code.
pub type Tests = Option<Vec<Test>>;

impl Symbolic<'_> {
    /// Whether a term's code is among some constants.
    pub(super) fn has_code(&mut self, id: Id, codes: &IntSet) -> Id {
        let truth = self.terms.within(id, codes);
        self.demands.latest = codes.only().map(|code| (truth, (id, code)));
        truth
    }

    /// Takes an option that has just been made.
    pub(super) fn note_option(&mut self, tests: &mut Tests, option: Id) {
        match (self.demands.latest.take(), tests.as_mut()) {
            (Some((truth, test)), Some(tests)) if truth == option => tests.push(test),
            _ if option == Id::FALSE => {}
            _ => *tests = None,
        }
    }

    /// Takes the disjunction or the count of the options that have been noted in `tests`, and gives it back.
    pub(super) fn note_total(&mut self, total: Id, tests: Tests) -> Id {
        if let Some(tests) = tests
            && let [(_, code), _, _, ..] = &tests[..]
            && tests.iter().all(|test| test.1 == *code && self.terms.is_narrow(test.0))
        {
            let items: Vec<Id> = tests.iter().map(|test| test.0).collect();
            self.terms.effort.spend_bytes(block(&items));
            self.demands.totals.insert(total, (items, *code));
        }
        total
    }

    /// Puts `distinct`s, and counts of values, in place of the truths that must hold and spell them out.
    pub fn gather_distincts(&mut self, truths: &mut Vec<Numbered<Id>>) {
        let mut replacements = self.gather_demands(truths);
        self.gather_cliques(&mut replacements);
        replacements.extend(self.terms.by_frequencies(truths.iter().map(|truth| truth.1)));
        let mut causes = FxHashMap::<Id, Vec<usize>>::default();
        for (at, (replaced, _)) in replacements.iter().enumerate() {
            for &truth in replaced {
                causes.entry(truth).or_default().push(at);
            }
        }
        for (number, truth) in std::mem::take(truths) {
            match causes.get(&truth) {
                None => truths.push((number, truth)),
                Some(own) => {
                    let parts = own.iter().flat_map(|&at| std::mem::take(&mut replacements[at].1));
                    truths.extend(parts.map(|part| (number, part)));
                }
            }
        }
    }

    fn gather_demands(&mut self, truths: &[Numbered<Id>]) -> Replacements {
        // By list, and by whether the values are needed or only limited to one item each.
        let mut lists = BTreeMap::<_, (Vec<Id>, Vec<i64>)>::new();
        for &(_, truth) in truths {
            let (total, is_needed) = match &self.terms[truth].node {
                _ if self.demands.totals.contains_key(&truth) => (truth, true),
                Node::In(count, set) if set.min() == 1 || *set == IntSet::range(0, 1) => (*count, set.min() == 1),
                _ => continue,
            };
            if let Some((items, code)) = self.demands.totals.get(&total) {
                let (replaced, codes) = lists.entry((items, is_needed)).or_default();
                replaced.push(truth);
                codes.push(*code);
            }
        }
        let mut replacements = vec![];
        for ((items, is_needed), (replaced, codes)) in lists {
            let codes: IntSet = codes.into_iter().collect();
            let covers = || self.terms.joint_range(items.iter().copied()).without(&codes).is_empty();
            if (if is_needed { codes.len() == items.len() as u64 } else { covers() })
                && let Some(differ) = self.terms.all_differ(items.clone())
            {
                // The `distinct` comes first, so that the sets narrow the helpers that it makes.
                let parts = [differ].into_iter().chain(items.iter().map(|&item| self.terms.within(item, &codes)));
                replacements.push((replaced, parts.filter(|&part| part != Id::TRUE).collect()));
            }
        }
        replacements
    }
}
