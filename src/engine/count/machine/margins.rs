//! Sums such as the margins of a table, as one machine that counts up to the exchange of whole sums.
//!
//! Two sums are *twins* when their unread variables pair off so that partners add the same to their own sum, and the
//! same to every other. Then it does not matter which of the two has which amount left, so the amounts are sorted.

use super::{Letter, Machine, Reading, State, seen_through};
use crate::engine::count::classes::Classes;
use crate::engine::count::meter::{Meter, Metered, STEP};
use crate::engine::count::problem::Problem;
use crate::model::{IntSet, Linear, Relation};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The state is what each sum has left to reach its total.
pub struct Margins {
    start: State,
    is_exact: Vec<bool>,
    places: Vec<Place>,
}

struct Place {
    /// Ascending.
    values: Vec<i64>,
    terms: Vec<Term>,
    /// The sets of twins after this place.
    twins: Vec<Vec<usize>>,
}

struct Term {
    sum: usize,
    /// For each value.
    adds: Vec<i64>,
    least_after: i64,
    most_after: i64,
}

impl Margins {
    /// Larger systems have too little to gain for the cost of a long state.
    pub const MOST_SUMS: usize = 80;

    /// The sums are `Equal` or `AtMost`, and are the only constraints on the variables of `reading`, which are all
    /// those with a choice. `None` if there are too few twins.
    pub fn new(problem: &Problem, sums: &[&Linear], reading: &Reading, meter: &mut Meter) -> Metered<Option<Self>> {
        let place = |domain: &IntSet| Place { values: domain.iter().collect(), terms: vec![], twins: vec![] };
        let is_exact = sums.iter().map(|sum| sum.relation == Relation::Equal).collect();
        let mut margins = Self { start: vec![], is_exact, places: reading.domains.iter().map(place).collect() };
        for sum in sums {
            margins.add(problem, sum, reading);
        }
        let half = reading.len() / 2;
        let cost = STEP * margins.places.iter().map(|place| place.terms.len().pow(2) as u64).sum::<u64>();
        meter.spend(cost)?;
        let is_begun =
            |sum: &usize| margins.places[..half].iter().flat_map(|place| &place.terms).any(|term| term.sum == *sum);
        let begun = margins.twins(half).into_iter().map(|twins| twins.into_iter().filter(is_begun).count());
        if begun.map(|count| count.saturating_sub(1)).sum::<usize>() < 2 {
            return Ok(None);
        }
        for place in 0..reading.len() {
            meter.spend(cost / 2)?;
            margins.places[place].twins = margins.twins(place + 1);
        }
        Ok(Some(margins))
    }

    fn add(&mut self, problem: &Problem, sum: &Linear, reading: &Reading) {
        let terms = sum.terms.iter().map(|&(weight, var)| (var, weight, None));
        let (mut total, mut adds) = (sum.total, BTreeMap::<usize, Vec<i64>>::new());
        for (var, weight, lit) in terms.chain(sum.lits.iter().map(|&(weight, lit)| (lit.var, weight, Some(lit)))) {
            let added = |value| weight * seen_through(lit, value);
            let Some(place) = reading.find(var) else {
                total -= added(problem.domain(var).min());
                continue;
            };
            let values = &self.places[place].values;
            for (adds, &value) in adds.entry(place).or_insert_with(|| vec![0; values.len()]).iter_mut().zip(values) {
                *adds += added(value);
            }
        }
        let (mut least_after, mut most_after) = (0, 0);
        for (place, adds) in adds.into_iter().rev() {
            let (least, most) = (adds.iter().copied().min().unwrap_or(0), adds.iter().copied().max().unwrap_or(0));
            self.places[place].terms.push(Term { sum: self.start.len(), adds, least_after, most_after });
            (least_after, most_after) = (least_after + least, most_after + most);
        }
        self.start.push(total);
    }

    /// The sets of twins when the places from `first` on are unread.
    fn twins(&self, first: usize) -> Vec<Vec<usize>> {
        let mut futures = vec![vec![]; self.start.len()];
        for place in &self.places[first..] {
            for own in &place.terms {
                let others = place.terms.iter().filter(|term| term.sum != own.sum).map(|term| (term.sum, &term.adds));
                futures[own.sum].push((&own.adds, others.collect::<Vec<_>>()));
            }
        }
        for future in &mut futures {
            future.sort_unstable();
        }
        let mut classes = Classes::new(futures.len());
        classes.refine(|sum| (self.is_exact[sum], &futures[sum]));
        classes.members().into_iter().filter(|twins| twins.len() > 1 && !futures[twins[0]].is_empty()).collect()
    }
}

impl Machine for Margins {
    fn start(&self) -> State {
        self.start.clone()
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let place = &self.places[place];
        let index = place.values.partition_point(|&other| other < value);
        for term in &place.terms {
            let left = state[term.sum] - term.adds[index];
            if left < term.least_after || (left > term.most_after && self.is_exact[term.sum]) {
                return false;
            }
            state[term.sum] = left.min(term.most_after);
        }
        for twins in &place.twins {
            let mut amounts: SmallVec<[i64; 16]> = twins.iter().map(|&sum| state[sum]).collect();
            amounts.sort_unstable();
            for (&sum, amount) in twins.iter().zip(amounts) {
                state[sum] = amount;
            }
        }
        true
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        let place = &self.places[place];
        let index = place.values.partition_point(|&other| other < value);
        place.terms.iter().map(|term| term.adds[index]).collect()
    }
}
