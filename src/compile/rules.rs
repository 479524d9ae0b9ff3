//! Evaluates every rule instance symbolically, narrowing domains on the way.

use super::narrow::{Narrowing, SMALL_DOMAIN};
use super::symbolic::{Meaning, Symbolic};
use super::term::{Id, Terms};
use crate::diagnostic::Halt;
use crate::eval::{Instance, Puzzle};
use crate::int_set::IntSet;
use std::collections::BTreeSet;

/// When a large domain is much narrowed, the rules are gone through again, as they may now fit tables or machine words.
const MOST_ROUNDS: usize = 4;

pub struct Rules {
    pub terms: Terms,
    /// One for each instance, without the truths that the domains now say.
    pub meanings: Vec<Meaning>,
    /// The instances that narrowed a domain.
    pub filters: BTreeSet<u32>,
    pub objective: Option<Id>,
    /// For each unknown, whether a rule or the objective looks at it.
    pub used: Vec<bool>,
}

/// `domains` are narrowed if `narrows`.
pub fn evaluate(puzzle: &Puzzle, instances: &[Instance], domains: &mut [IntSet], narrows: bool) -> Result<Rules, Halt> {
    let (mut filters, mut used, mut round) = (BTreeSet::new(), vec![false; domains.len()], 0);
    loop {
        let before: Vec<u64> = domains.iter().map(IntSet::len).collect();
        let mut symbolic = Symbolic::new(puzzle, Terms::new(puzzle, domains));
        let mut meanings = Vec::with_capacity(instances.len());
        for (number, instance) in (0..).zip(instances) {
            puzzle.stop.check()?;
            let mut meaning = symbolic.instance(instance)?;
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            filters.extend(meaning.drop_truths(|truth| narrows && narrowing.absorbs(truth)).then_some(number));
            meanings.push(meaning);
        }
        if narrows {
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            let truths = || meanings.iter().flat_map(|meaning| &meaning.truths).copied();
            truths().for_each(|truth| narrowing.infer(puzzle, truth));
            let spent = if before.iter().any(|&size| size > SMALL_DOMAIN) {
                narrowing.sieve(puzzle, truths())?
            } else {
                vec![]
            };
            for (number, meaning) in (0..).zip(&mut meanings) {
                filters.extend(meaning.drop_truths(|truth| spent.binary_search(&truth).is_ok()).then_some(number));
            }
        }
        let objective =
            puzzle.program.objective.as_ref().map(|objective| symbolic.objective(&objective.body, objective.maximize));
        let objective = objective.transpose()?.flatten();
        used.iter_mut().zip(&symbolic.used).for_each(|(ever, now)| *ever |= now);
        round += 1;
        let shrank = domains.iter().zip(before).any(|(domain, size)| size > SMALL_DOMAIN && domain.len() < size / 2);
        if !shrank || round == MOST_ROUNDS {
            symbolic.survey()?;
            return Ok(Rules { terms: symbolic.terms, meanings, filters, objective, used });
        }
    }
}
