//! Predicates on packed states.

use super::packing::{ChunkTable, Field, Layout, Packed};
use crate::diagnostic::Halt;
use crate::model::moves::{Judge, Oracle, Predicate, Tally, Var};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A tally with more terms than this is added up a chunk at a time.
const TERMS_ADDED_SINGLY: usize = 6;

#[derive(Clone)]
pub struct Check<S> {
    /// The fields that have only one allowed value, and those values.
    mask: S,
    bits: S,
    choices: Vec<(Var, Arc<[u64]>)>,
    sums: Vec<Arc<Sum>>,
    evaluated: Vec<u32>,
}

struct Sum {
    tally: Tally,
    weights: Option<ChunkTable<i64>>,
}

impl Sum {
    fn new(tally: &Tally, layout: &Layout) -> Self {
        let tabulate = || {
            let terms: FxHashMap<Var, &[i64]> =
                tally.terms.iter().map(|(variable, weights)| (*variable, &**weights)).collect();
            let weight = |variable, value| terms.get(&variable).map_or(0, |weights| weights[value as usize]);
            layout.tabulate(&0, weight, |a, b| a + b)
        };
        Sum { weights: (tally.terms.len() > TERMS_ADDED_SINGLY).then(tabulate), tally: tally.clone() }
    }

    #[inline]
    fn holds<S: Packed>(&self, state: &S, fields: &[Field]) -> bool {
        self.tally.totals.contains(match &self.weights {
            Some(weights) => weights.fold(state, 0, |sum, weight| sum + weight),
            None => self.tally.total(|variable| state.get(fields[variable])),
        })
    }
}

impl<S: Packed> Check<S> {
    /// None if there is nothing to check.
    pub fn unless_empty(predicate: &Predicate, layout: &Layout) -> Option<Self> {
        (!predicate.is_empty()).then(|| Check::new(predicate, layout))
    }

    pub fn new(predicate: &Predicate, layout: &Layout) -> Self {
        let (mut mask, mut bits, mut choices) = (S::zero(layout.words), S::zero(layout.words), vec![]);
        for (variable, values) in predicate.conditions.iter() {
            if let &[value] = values {
                let field = layout.fields[variable];
                mask.flip(field, field.mask);
                bits.flip(field, value);
            } else {
                choices.push((variable, values.into()));
            }
        }
        let sums = predicate.tallies.iter().map(|tally| Arc::new(Sum::new(tally, layout))).collect();
        Check { mask, bits, choices, sums, evaluated: predicate.evaluated.clone() }
    }

    /// The part that has to be checked again when only some variables have changed.
    pub fn after_changes_to(&self, variables: &[Var]) -> Self {
        let mut part = self.clone();
        part.choices.retain(|choice| variables.contains(&choice.0));
        part.sums.retain(|sum| sum.tally.terms.iter().any(|term| variables.contains(&term.0)));
        part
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
    pub fn compiled_part_holds(&self, state: &S, Layout { fields, .. }: &Layout) -> bool {
        let mut words = state.as_ref().iter().zip(self.mask.as_ref()).zip(self.bits.as_ref());
        words.all(|((word, mask), &bits)| word & mask == bits)
            && self.choices.iter().all(|(variable, values)| values.binary_search(&state.get(fields[*variable])).is_ok())
            && self.sums.iter().all(|sum| sum.holds(state, fields))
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
