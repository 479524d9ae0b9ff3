//! Running totals: long sums that must each stay within a few values, and that each add one term to another. Each gets a
//! helper that is defined from the one before, so n of them take n short equations, and what is known of one serves all.

use super::{Lowered, Lowering};
use crate::compile::term::{Id, Node};
use crate::model::{Linear, Relation};
use rustc_hash::FxHashMap;

/// The fewest terms in a running total. Small random specs are to have enough.
const FEWEST_TERMS: usize = if cfg!(test) { 3 } else { 16 };
/// The most values that it may be allowed, and that it could have without its rule.
const MOST_ALLOWED: u64 = 32;
const WIDEST: u64 = 1 << 20;

impl Lowering {
    /// Takes the truths that must hold.
    pub(super) fn find_running_totals(&mut self, truths: impl Iterator<Item = Id>) {
        let confined = |truth: Id| {
            let Node::In(sum, set) = &self.terms[truth].node else { return None };
            let Node::Sum(terms, 0) = &self.terms[*sum].node else { return None };
            let is_narrow = (2..=MOST_ALLOWED).contains(&set.len()) && self.terms[*sum].range.len() <= WIDEST;
            (terms.len() + 1 >= FEWEST_TERMS && is_narrow && !self.apart).then_some((&terms[..], *sum))
        };
        let sums: FxHashMap<&[(i64, Id)], Id> = truths.filter_map(confined).collect();
        for (terms, &sum) in &sums {
            let mut ends = terms.split_last().into_iter().chain(terms.split_first());
            if let Some((before, &added)) = ends.find_map(|(added, rest)| Some((*sums.get(rest)?, added))) {
                self.running.insert(sum, (before, added));
                self.shared.extend([before, sum]);
            }
        }
    }

    /// A running total as the one before and one more term.
    pub(super) fn step_of_running_total(&mut self, sum: Id) -> Lowered<Option<Linear>> {
        let Some(&(before, added)) = self.running.get(&sum) else { return Ok(None) };
        let mut step = self.linear(&[added], Relation::Equal, 0)?;
        step.terms.push((1, self.var(before)?));
        step.terms.sort_unstable_by_key(|term| term.1);
        Ok(Some(step))
    }
}
