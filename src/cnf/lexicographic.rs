//! Sums in which each weight outweighs all the smaller ones, as when two numbers written in digits are compared. They
//! are settled by the first place that differs, so they become a chain of comparisons that other sums can share.

use super::totalizer::Sum;
use super::{Bit, Encoder, Ladder};
use crate::model::{Linear, Relation};

/// The fewest places in a chain, and the most terms in a place.
const FEWEST_PLACES: usize = 3;
const WIDEST_PLACE: usize = 2;

/// The sum is within its limit if the terms add up to less than `tie`, and beyond it if to more.
struct Place {
    terms: Vec<Ladder>,
    tie: i64,
}

impl Encoder {
    /// Whether the sum is at most or equal to its total, as its relation asks, if it has this form.
    pub(super) fn lexicographic(&mut self, linear: &Linear) -> Option<Bit> {
        let weights = linear.terms.iter().map(|term| term.0).chain(linear.lits.iter().map(|term| term.0));
        // Weights at least halve from place to place.
        let doublings = weights.map(i64::unsigned_abs).max()?.ilog2() as usize + 1;
        if doublings < FEWEST_PLACES || linear.length() > doublings * WIDEST_PLACE {
            return None;
        }
        let mut terms = vec![];
        for &(weight, var) in &linear.terms {
            terms.push((weight, Ladder::clone(&*self.ladder(var)?)));
        }
        terms.extend(linear.lits.iter().map(|&(weight, lit)| (weight, Ladder::step(1, self.bit(lit)))));
        let at_most = places(terms.clone(), linear.total).filter(|places| places.len() >= FEWEST_PLACES)?;
        if linear.relation == Relation::AtMost {
            return Some(self.chain(at_most));
        }
        let below = places(terms, linear.total - 1)?;
        let bounds = [self.chain(at_most), !self.chain(below)];
        Some(self.formula.and(bounds))
    }

    fn chain(&mut self, places: Vec<Place>) -> Bit {
        places.into_iter().rev().fold(Bit::TRUE, |later, Place { terms, tie }| {
            let [less, at_most] = [tie - 1, tie].map(|limit| self.comparison(terms.clone(), limit));
            let unless_more = self.formula.or([less, later]);
            let holds = self.formula.and([at_most, unless_more]);
            self.formula.implies(less, holds);
            holds
        })
    }

    /// Whether the terms add up to at most the limit. Equal and opposite comparisons share a bit.
    fn comparison(&mut self, mut terms: Vec<Ladder>, limit: i64) -> Bit {
        terms.sort_by_cached_key(|term| term.rungs.iter().map(|rung| rung.1.variable()).max());
        let opposite: Vec<Ladder> = terms.iter().map(|term| term.times(-1)).collect();
        let is_negated = opposite[0].rungs < terms[0].rungs;
        let key = if is_negated { (opposite, -limit - 1) } else { (terms, limit) };
        let truth = self.comparisons.get(&key).copied().unwrap_or_else(|| {
            let (truth, sum) = (self.formula.fresh(), Sum::new(key.0.clone(), &self.formula));
            self.sum_at_most(truth, &sum, key.1);
            self.sum_at_least(!truth, &sum, key.1 + 1);
            self.comparisons.insert(key, truth);
            truth
        });
        truth.negated_if(is_negated)
    }
}

/// Takes the heaviest weight as the unit of a place, and leaves what remains of each weight to the later ones. `None` if
/// some place has two totals that leave the outcome open.
fn places(mut terms: Vec<(i64, Ladder)>, limit: i64) -> Option<Vec<Place>> {
    let (mut places, mut limit) = (vec![], i128::from(limit));
    while let Some(unit) = terms.iter().map(|term| term.0.abs()).max() {
        let mut place = vec![];
        for (weight, term) in terms.iter_mut().filter(|term| term.0.abs() > unit / 2) {
            place.push(term.times(weight.signum()));
            *weight -= weight.signum() * unit;
        }
        terms.retain(|term| term.0 != 0);
        let ends =
            |(weight, term): &(i64, Ladder)| [term.min(), term.max()].map(|end| i128::from(*weight) * i128::from(end));
        let (least, most) = terms.iter().map(ends).fold((0, 0), |sum, [a, b]| (sum.0 + a.min(b), sum.1 + a.max(b)));
        let (unit, tie) = (i128::from(unit), (limit - least).div_euclid(unit.into()));
        limit -= tie * unit;
        if place.len() > WIDEST_PLACE || most - unit > limit {
            return None;
        }
        places.push(Place { terms: place, tie: tie.clamp(-1 << 62, 1 << 62) as i64 });
    }
    Some(places)
}
