//! Evaluates every rule instance symbolically, narrowing domains on the way.

use super::symbolic::{Meaning, Symbolic};
use super::term::{Id, Node, Terms};
use crate::diagnostic::Halt;
use crate::eval::{Instance, Puzzle};
use crate::int_set::IntSet;

/// A rule on one unknown with at most this many values narrows it at once; up to the second figure, after the other
/// rules have had their turn.
const FILTERED: [u64; 2] = [1 << 14, 1 << 21];
/// If a domain with more values than this is much narrowed, the rules are gone through again, as they may now fit
/// tables or machine words.
const LARGE_DOMAIN: u64 = 1 << 14;
const MOST_ROUNDS: usize = 4;

pub struct Rules {
    pub terms: Terms,
    /// For each instance, the truths still to be required, and whatever else it means.
    pub meanings: Vec<(Vec<Id>, Meaning)>,
    /// The instances that narrowed a domain.
    pub filters: Vec<u32>,
    pub objective: Option<Id>,
    pub used: Vec<bool>,
}

/// `domains` are narrowed if `narrows`, though never to nothing: a rule that would do so is left to be required.
pub fn evaluate(puzzle: &Puzzle, instances: &[Instance], domains: &mut [IntSet], narrows: bool) -> Result<Rules, Halt> {
    let (mut filters, mut used) = (vec![], vec![false; domains.len()]);
    for round in 1.. {
        let before: Vec<u64> = domains.iter().map(IntSet::len).collect();
        let mut symbolic = Symbolic::new(puzzle, Terms::new(puzzle, domains));
        let mut meanings = vec![];
        for (number, instance) in (0..).zip(instances) {
            puzzle.stop.check()?;
            let meaning = symbolic.instance(instance)?;
            let mut truths = symbolic.terms.conjuncts(meaning.truth);
            truths.retain(|&truth| truth != Id::OPAQUE);
            if narrows && filter(&mut symbolic.terms, &mut truths, domains, FILTERED[0]) {
                filters.push(number);
            }
            meanings.push((truths, meaning));
        }
        for (number, (truths, _)) in
            (0..).zip(&mut meanings).filter(|_| narrows && before.iter().any(|&size| size > FILTERED[0]))
        {
            puzzle.stop.check()?;
            if filter(&mut symbolic.terms, truths, domains, FILTERED[1]) {
                filters.push(number);
            }
            for &truth in &*truths {
                bound(&mut symbolic.terms, truth, domains);
            }
        }
        let objective =
            puzzle.program.objective.as_ref().map(|objective| symbolic.objective(&objective.body, objective.maximize));
        let objective = objective.transpose()?.flatten();
        used.iter_mut().zip(&symbolic.used).for_each(|(ever, now)| *ever |= now);
        let shrank = domains.iter().zip(before).any(|(domain, size)| size > LARGE_DOMAIN && domain.len() < size / 2);
        if !shrank || round == MOST_ROUNDS {
            filters.sort_unstable();
            filters.dedup();
            return Ok(Rules { terms: symbolic.terms, meanings, filters, objective, used });
        }
    }
    unreachable!("the last round returns")
}

/// Takes out the truths on one unknown, narrowing it by them. Says whether there were any.
fn filter(terms: &mut Terms, truths: &mut Vec<Id>, domains: &mut [IntSet], most: u64) -> bool {
    let before = truths.len();
    truths.retain(|&truth| {
        !terms.as_filter(truth, most).is_some_and(|(unknown, codes)| narrow(terms, unknown, codes, domains))
    });
    truths.len() < before
}

fn narrow(terms: &mut Terms, unknown: Id, codes: IntSet, domains: &mut [IntSet]) -> bool {
    let domain = &mut domains[unknown.symbol() as usize];
    if codes.is_empty() || domain.is_empty() {
        return false;
    }
    domain.clone_from(&codes);
    terms.narrow(unknown, codes);
    true
}

/// Narrows the large unknowns of a sum that must lie within bounds.
fn bound(terms: &mut Terms, truth: Id, domains: &mut [IntSet]) {
    let Node::In(sum, set) = terms[truth].node.clone() else { return };
    let Node::Sum(parts, _) = terms[sum].node.clone() else { return };
    let ends = |terms: &Terms, (weight, id): (i64, Id)| {
        let (a, b) = (weight * terms[id].range.min(), weight * terms[id].range.max());
        (a.min(b), a.max(b))
    };
    let (least, greatest) =
        parts.iter().map(|&part| ends(terms, part)).fold((0, 0), |total, own| (total.0 + own.0, total.1 + own.1));
    for (weight, id) in parts {
        if matches!(terms[id].node, Node::Unknown(_)) && terms[id].range.len() > LARGE_DOMAIN {
            let own = ends(terms, (weight, id));
            let (a, b) = ((set.min() - (greatest - own.1)) / weight, (set.max() - (least - own.0)) / weight);
            narrow(terms, id, terms[id].range.intersection(&IntSet::range(a.min(b), a.max(b))), domains);
        }
    }
}
