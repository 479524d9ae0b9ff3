//! Finds the `distinct` in rules that each ask some item of a list for a value, such as `t in runs for t in 1..56`.
//! If the values are as many as the items, each item has a different one of them.

use super::Symbolic;
use crate::compile::effort::block;
use crate::compile::rules::Numbered;
use crate::compile::term::Id;
use crate::int_set::IntSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A term and one of its codes.
type Test = (Id, i64);

#[derive(Default)]
pub struct Demands {
    /// The latest test for a single code, after the truth that it came to. Simplifying often loses the term.
    latest: Option<(Id, Test)>,
    /// The truths which say that one of some terms has a code.
    known: FxHashMap<Id, (Vec<Id>, i64)>,
}

/// The options of a disjunction so far, unless one of them is no test for a single code.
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

    /// The disjunction of the options, each of which has been noted in `tests`.
    pub(super) fn demand(&mut self, options: Vec<Id>, tests: Tests) -> Id {
        let truth = self.terms.any(options);
        if let Some(tests @ [(_, code), _, _, ..]) = tests.as_deref()
            && tests.iter().all(|test| test.1 == *code && self.terms.is_narrow(test.0))
        {
            let items: Vec<Id> = tests.iter().map(|test| test.0).collect();
            self.terms.effort.spend_bytes(block(&items));
            self.demands.known.insert(truth, (items, *code));
        }
        truth
    }

    /// Replaces such demands among the truths that must hold.
    pub fn gather_demands(&mut self, truths: &mut Vec<Numbered<Id>>) {
        let mut lists: BTreeMap<&[Id], Vec<(usize, i64)>> = BTreeMap::new();
        for (at, truth) in truths.iter().enumerate() {
            if let Some((items, code)) = self.demands.known.get(&truth.1) {
                lists.entry(items).or_default().push((at, *code));
            }
        }
        let mut replacements = FxHashMap::default();
        for (items, demands) in lists {
            let codes: IntSet = demands.iter().map(|demand| demand.1).collect();
            if codes.len() == items.len() as u64
                && let Some(differ) = self.terms.all_differ(items.to_vec())
            {
                // The `distinct` comes first, so that the sets narrow the helpers that it makes.
                let parts = [differ].into_iter().chain(items.iter().map(|&item| self.terms.within(item, &codes)));
                replacements.extend(demands.iter().map(|demand| (demand.0, vec![])));
                replacements.insert(demands[0].0, parts.collect());
            }
        }
        for (at, (number, truth)) in std::mem::take(truths).into_iter().enumerate() {
            match replacements.get(&at) {
                Some(parts) => truths.extend(parts.iter().map(|&part| (number, part))),
                None => truths.push((number, truth)),
            }
        }
    }
}
