//! Narrowing the domains of unknowns by the truths that must hold.

use super::term::{Id, Node, Terms};
use crate::diagnostic::Span;
use crate::eval::{Evaluator, Puzzle};
use crate::int_set::IntSet;
use crate::library;
use crate::stop::Stopped;
use crate::value::Value;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// A rule on one unknown with at most this many values narrows it at once. Any larger domain is large.
pub const SMALL_DOMAIN: u64 = 1 << 14;
/// A large domain is sieved if it has at most this many values, and if that leaves it in few enough pieces.
const LARGEST_SIEVED: u64 = 1 << 21;
const MOST_RUNS: usize = 1 << 13;
/// A domain in more pieces than this waits for all its rules before losing single values, as taking them one by one
/// would take quadratic time.
const MOST_RUNS_AT_ONCE: usize = 16;

/// The terms of the unknowns and their domains, which narrow together. No domain is narrowed to nothing: a truth that
/// would do that is left to be required.
pub struct Narrowing<'n> {
    pub terms: &'n mut Terms,
    pub domains: &'n mut [IntSet],
}

impl Narrowing<'_> {
    /// The codes are among those that the unknown has.
    pub fn narrow(&mut self, unknown: Id, codes: &IntSet) -> bool {
        let domain = &mut self.domains[unknown.symbol() as usize];
        if codes.is_empty() || domain.is_empty() {
            return false;
        }
        self.terms.narrow(unknown, codes);
        domain.clone_from(&self.terms[unknown].range);
        true
    }

    /// Narrows by a truth on one small unknown, and says whether that is all there is to it.
    pub fn absorbs(&mut self, truth: Id) -> bool {
        let Some((unknown, codes)) = self.terms.as_filter(truth, SMALL_DOMAIN) else { return false };
        let waits = codes.runs().len() > MOST_RUNS_AT_ONCE && codes.len() + 1 == self.terms[unknown].range.len();
        !waits && self.narrow(unknown, &codes)
    }

    /// Narrows by all the truths together, and gives those that are then spent.
    pub fn by_all(&mut self, puzzle: &Puzzle, truths: impl Iterator<Item = Id>) -> Result<FxHashSet<Id>, Stopped> {
        let mut by_unknown: BTreeMap<Id, Vec<Id>> = BTreeMap::new();
        for truth in truths {
            puzzle.stop.check()?;
            self.infer(puzzle, truth);
            if let Some(&[var]) = self.terms.support(truth) {
                by_unknown.entry(Id::of_symbol(var)).or_default().push(truth);
            }
        }
        let mut spent = FxHashSet::default();
        for (unknown, truths) in by_unknown {
            let (mut barred, mut plain, mut others) = (vec![], vec![], vec![]);
            for truth in truths {
                puzzle.stop.check()?;
                match &self.terms[truth].node {
                    Node::In(base, set) if *base == unknown => {
                        barred.extend_from_slice(set.complement().runs());
                        plain.push(truth);
                    }
                    _ => others.push(truth),
                }
            }
            if self.narrow(unknown, &self.terms[unknown].range.without(&IntSet::from_runs(barred))) {
                spent.extend(plain);
            }
            if self.sieve(puzzle, unknown, &others)? {
                spent.extend(others);
            }
        }
        Ok(spent)
    }

    /// Narrows an unknown by trying each of its values on some truths, and says whether it could.
    fn sieve(&mut self, puzzle: &Puzzle, unknown: Id, truths: &[Id]) -> Result<bool, Stopped> {
        if truths.is_empty() || self.terms[unknown].range.len() > LARGEST_SIEVED {
            return Ok(false);
        }
        let mut codes: Vec<i64> = self.terms[unknown].range.iter().collect();
        for &truth in truths {
            puzzle.stop.check()?;
            codes.retain(self.terms.test(truth, unknown));
        }
        let codes: IntSet = codes.into_iter().collect();
        Ok(codes.runs().len() <= MOST_RUNS && self.narrow(unknown, &codes))
    }

    /// Narrows the unknowns of a sum that has bounds, or of a product that has one value.
    fn infer(&mut self, puzzle: &Puzzle, truth: Id) {
        let Node::In(base, set) = &self.terms[truth].node else { return };
        match (&self.terms[*base].node, set.only()) {
            (Node::Sum(parts, _), _) if parts.iter().any(|part| self.is_large(part.1)) => {
                self.bound(&parts.clone(), set.min(), set.max());
            }
            (Node::Product(..), Some(product)) => {
                if let Some(divisors) = signed_divisors(puzzle, product) {
                    self.keep_factors(*base, &divisors);
                }
            }
            _ => {}
        }
    }

    fn is_large(&self, id: Id) -> bool {
        matches!(self.terms[id].node, Node::Unknown(_)) && self.terms[id].range.len() > SMALL_DOMAIN
    }

    fn keep_factors(&mut self, factor: Id, divisors: &IntSet) {
        match self.terms[factor].node {
            Node::Product(a, b) => [a, b].into_iter().for_each(|inner| self.keep_factors(inner, divisors)),
            Node::Unknown(_) => _ = self.narrow(factor, &self.terms[factor].range.intersection(divisors)),
            _ => {}
        }
    }

    fn bound(&mut self, parts: &[(i64, Id)], min: i64, max: i64) {
        let ends = |terms: &Terms, (weight, id): (i64, Id)| {
            let (a, b) = (weight * terms[id].range.min(), weight * terms[id].range.max());
            (a.min(b), a.max(b))
        };
        let (least, greatest) = parts
            .iter()
            .map(|&part| ends(self.terms, part))
            .fold((0, 0), |total, own| (total.0 + own.0, total.1 + own.1));
        for &(weight, id) in parts {
            if self.is_large(id) {
                let own = ends(self.terms, (weight, id));
                let (a, b) = ((min - (greatest - own.1)) / weight, (max - (least - own.0)) / weight);
                self.narrow(id, &self.terms[id].range.intersection(&IntSet::range(a.min(b), a.max(b))));
            }
        }
    }
}

/// Every integer that divides one other than 0.
pub fn signed_divisors(puzzle: &Puzzle, product: i64) -> Option<IntSet> {
    let arguments = &mut [Some(Value::from((product != 0).then_some(product.unsigned_abs())?))];
    let divisors = Evaluator::new(puzzle, &[]).run(library::find("divisors")?, arguments, Span::default()).ok()?;
    let either_sign = |divisor: Value| divisor.as_i64().map_or([i64::MIN; 2], |divisor| [divisor, -divisor]);
    Some(divisors.iter().flat_map(either_sign).collect())
}
