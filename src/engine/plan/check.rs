//! Predicates on packed states.

use super::packing::{ChunkTable, Field, Layout, Packed};
use crate::diagnostic::Halt;
use crate::int_set::IntSet;
use crate::model::moves::{Judge, Oracle, Predicate, Tally};

/// A tally with more terms than this is added up a chunk at a time.
const TERMS_ADDED_SINGLY: usize = 6;

pub struct Check<S> {
    /// The fields that have only one allowed value, and those values.
    mask: S,
    bits: S,
    choices: Vec<(Field, Box<[u64]>)>,
    short_tallies: Vec<Tally>,
    long_tallies: Vec<(ChunkTable<i64>, IntSet)>,
    evaluated: Vec<u32>,
}

impl<S: Packed> Check<S> {
    /// None if there is nothing to check.
    pub fn unless_empty(predicate: &Predicate, layout: &Layout) -> Option<Self> {
        (!predicate.is_empty()).then(|| Check::new(predicate, layout))
    }

    pub fn new(predicate: &Predicate, layout: &Layout) -> Self {
        let (mut mask, mut bits, mut choices) = (S::zero(layout.words), S::zero(layout.words), vec![]);
        for (variable, values) in predicate.conditions.iter() {
            let field = layout.fields[variable];
            if let &[value] = values {
                mask.flip(field, field.mask);
                bits.flip(field, value);
            } else {
                choices.push((field, values.into()));
            }
        }
        let (short_tallies, long): (Vec<_>, Vec<_>) =
            predicate.tallies.iter().cloned().partition(|tally| tally.terms.len() <= TERMS_ADDED_SINGLY);
        let tabulate = |tally: Tally| {
            let weights: rustc_hash::FxHashMap<_, _> = tally.terms.into_iter().collect();
            let weight = |variable, value| weights.get(&variable).map_or(0, |weights| weights[value as usize]);
            (layout.tabulate(&0, weight, |a, b| a + b), tally.totals)
        };
        let long_tallies = long.into_iter().map(tabulate).collect();
        Check { mask, bits, choices, short_tallies, long_tallies, evaluated: predicate.evaluated.clone() }
    }

    #[inline]
    pub fn holds(&self, state: &S, layout: &Layout, oracle: &dyn Oracle) -> Result<bool, Halt> {
        let mut holds = self.compiled_part_holds(state, layout);
        if holds && !self.evaluated.is_empty() {
            oracle.consult(&layout.unpack(state), &mut |judge| {
                holds = self.evaluated_part_holds(judge)?;
                Ok(())
            })?;
        }
        Ok(holds)
    }

    #[inline]
    pub fn compiled_part_holds(&self, state: &S, layout: &Layout) -> bool {
        let mut words = state.as_ref().iter().zip(self.mask.as_ref()).zip(self.bits.as_ref());
        let value = |variable| state.get(layout.fields[variable]);
        words.all(|((word, mask), &bits)| word & mask == bits)
            && self.choices.iter().all(|(field, values)| values.binary_search(&state.get(*field)).is_ok())
            && self.short_tallies.iter().all(|tally| tally.totals.contains(tally.total(value)))
            && self.long_tallies.iter().all(|(weights, totals)| totals.contains(weights.rows(state).sum()))
    }

    pub fn evaluated_part_holds(&self, judge: &mut dyn Judge) -> Result<bool, Halt> {
        for &test in &self.evaluated {
            if !judge.holds(test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
