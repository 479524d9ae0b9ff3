//! Evaluates every rule instance symbolically, narrowing domains on the way.

use super::Ranking;
use super::narrow::{Narrowing, SMALL_DOMAIN};
use super::symbolic::{Reach, Symbolic};
use super::term::{Id, Terms};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Instance, Puzzle};
use crate::int_set::IntSet;
use crate::stop::Stopped;

/// When a large domain is much narrowed, the rules are gone through again, as they may now fit tables or machine words.
const MOST_ROUNDS: usize = 4;

/// Something that belongs to the rule instance with this number.
pub type Numbered<T> = (u32, T);

/// What the instances come to, in their order.
#[derive(Default)]
pub struct Meanings {
    /// Without those that the domains now say.
    pub truths: Vec<Numbered<Id>>,
    /// For each instance whose truths do not say everything, the unknowns that evaluating it may read.
    pub rests: Vec<Numbered<Reach>>,
    /// For each rule, the first error that it gives for some values of the unknowns.
    pub mistakes: Vec<(u32, Diagnostic)>,
}

pub struct Rules {
    pub terms: Terms,
    pub meanings: Meanings,
    /// For each instance, whether it narrowed a domain.
    pub filters: Vec<bool>,
    pub objective: Option<(Id, Ranking)>,
    /// For each unknown, whether a rule or the objective looks at it.
    pub used: Vec<bool>,
}

/// `domains` are narrowed if `narrows`.
pub fn evaluate(puzzle: &Puzzle, instances: &[Instance], domains: &mut [IntSet], narrows: bool) -> Result<Rules, Halt> {
    let (mut filters, mut used, mut round) = (vec![false; instances.len()], vec![false; domains.len()], 0);
    loop {
        let large = large_domains(puzzle, domains)?;
        let mut symbolic = Symbolic::new(puzzle, Terms::new(puzzle, domains));
        let mut meanings = Meanings::default();
        for (number, instance) in (0..).zip(instances) {
            let meaning = symbolic.instance(instance)?;
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            for truth in meaning.truths {
                puzzle.stop.check()?;
                if narrows && narrowing.absorbs(truth) {
                    filters[number as usize] = true;
                } else {
                    meanings.truths.push((number, truth));
                }
            }
            meanings.rests.extend(meaning.rest.map(|reach| (number, reach)));
            let is_first = meanings.mistakes.last().is_none_or(|latest| latest.0 != instance.rule);
            meanings.mistakes.extend(meaning.mistake.filter(|_| is_first).map(|mistake| (instance.rule, mistake)));
        }
        if narrows {
            let mut narrowing = Narrowing { terms: &mut symbolic.terms, domains };
            let spent = narrowing.by_all(puzzle, meanings.truths.iter().map(|truth| truth.1))?;
            meanings.truths.retain(|&(number, truth)| {
                let is_spent = spent.contains(&truth);
                filters[number as usize] |= is_spent;
                !is_spent
            });
        }
        let objective = puzzle.program.objective.as_ref();
        let objective = objective.map(|objective| symbolic.objective(&objective.body, objective.maximize));
        let objective = objective.transpose()?.flatten();
        used.iter_mut().zip(&symbolic.used).for_each(|(ever, now)| *ever |= now);
        round += 1;
        if round == MOST_ROUNDS || large.iter().all(|&(unknown, size)| domains[unknown].len() >= size / 2) {
            if narrows {
                symbolic.gather_distincts(&mut meanings.truths);
            }
            symbolic.survey()?;
            return Ok(Rules { terms: symbolic.terms, meanings, filters, objective, used });
        }
    }
}

/// Each unknown with a large domain, and the size of that.
fn large_domains(puzzle: &Puzzle, domains: &[IntSet]) -> Result<Vec<(usize, u64)>, Stopped> {
    let mut large = vec![];
    for (unknown, domain) in domains.iter().enumerate() {
        puzzle.stop.check()?;
        large.extend(Some((unknown, domain.len())).filter(|sized| sized.1 > SMALL_DOMAIN));
    }
    Ok(large)
}
