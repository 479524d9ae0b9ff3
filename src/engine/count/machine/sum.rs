//! Linear sums and clauses: the state is the sum so far.

use super::{Letter, Machine, Reading, State};
use crate::engine::count::problem::Problem;
use crate::model::{IntSet, Linear, Lit, Relation};
use num_integer::Integer;
use smallvec::smallvec;

/// The sum must lie in `low..=high`, and differ from `high` by a multiple of `stride`.
///
/// The state is the sum so far, and a flag. Once every way to go on stays in range, the flag is set and only the
/// remainder of the sum is kept.
pub struct Sum {
    terms: Vec<Term>,
    low: i128,
    high: i128,
    stride: i64,
    remainder: i64,
}

/// What one variable adds, and what those after it can add.
#[derive(Default)]
struct Term {
    weight: i64,
    lits: Vec<(i64, Lit)>,
    least_after: i128,
    most_after: i128,
    /// Divides the stride and all that can be added later. 0 stands for nothing.
    divisor_after: i64,
}

impl Term {
    fn of(&self, value: i64) -> i64 {
        self.weight * value + self.lits.iter().filter(|lit| lit.1.admits(value)).map(|lit| lit.0).sum::<i64>()
    }

    fn bounds(&self, domain: &IntSet) -> (i64, i64) {
        if self.lits.is_empty() {
            let ends = (self.of(domain.min()), self.of(domain.max()));
            return (ends.0.min(ends.1), ends.0.max(ends.1));
        }
        let added = domain.iter().map(|value| self.of(value));
        added.fold((i64::MAX, i64::MIN), |(least, most), added| (least.min(added), most.max(added)))
    }
}

impl Sum {
    pub fn of_clause(lits: &[Lit], reading: &Reading) -> Self {
        let terms = reading.by_place(lits.iter().map(|&lit| (lit.var, (1, lit))));
        Self::new(terms.into_iter().map(|lits| Term { lits, ..Term::default() }), (1, i64::MAX.into()), 1, reading)
    }

    /// Takes `NotEqual` as `Equal`. A term that is not read takes up the difference from the total.
    pub fn of_linear(problem: &Problem, sum: &Linear, reading: &Reading) -> Self {
        let lits = reading.by_place(sum.lits.iter().map(|&term| (term.1.var, term)));
        let mut terms: Vec<Term> = lits.into_iter().map(|lits| Term { lits, ..Term::default() }).collect();
        let total = i128::from(sum.total);
        let (mut range, mut stride) =
            ((if sum.relation == Relation::AtMost { i64::MIN.into() } else { total }, total), 1);
        for &(weight, var) in &sum.terms {
            if let Some(place) = reading.find(var) {
                terms[place].weight = weight;
            } else {
                let (least, most) = Term { weight, ..Term::default() }.bounds(problem.domain(var));
                (range, stride) = ((total - i128::from(most), total - i128::from(least)), weight.abs());
            }
        }
        Self::new(terms, range, stride, reading)
    }

    fn new(terms: impl IntoIterator<Item = Term>, (low, high): (i128, i128), stride: i64, reading: &Reading) -> Self {
        let mut terms: Vec<Term> = terms.into_iter().collect();
        let (mut least_after, mut most_after, mut divisor_after) = (0, 0, if low == high { 0 } else { stride });
        for (term, domain) in terms.iter_mut().zip(&reading.domains).rev() {
            (term.least_after, term.most_after, term.divisor_after) = (least_after, most_after, divisor_after);
            let (least, most) = term.bounds(domain);
            least_after += i128::from(least);
            most_after += i128::from(most);
            divisor_after = term.lits.iter().fold(divisor_after.gcd(&term.weight), |gcd, lit| gcd.gcd(&lit.0));
        }
        Self { terms, low, high, stride, remainder: high.rem_euclid(stride.into()) as i64 }
    }
}

impl Machine for Sum {
    fn start(&self) -> State {
        vec![0, 0]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let term = &self.terms[place];
        let sum = state[0] + term.of(value);
        let (least, most) = (i128::from(sum) + term.least_after, i128::from(sum) + term.most_after);
        if state[1] == 1 || (self.low <= least && most <= self.high) {
            let remainder = sum.rem_euclid(self.stride);
            (state[0], state[1]) = (remainder, 1);
            return term.divisor_after <= 1
                || self.stride == 1
                || (self.remainder - remainder) % term.divisor_after == 0;
        }
        state[0] = sum;
        let is_in_reach = self.low <= most && least <= self.high;
        is_in_reach && (term.divisor_after <= 1 || (self.high as i64 - sum) % term.divisor_after == 0)
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        smallvec![self.terms[place].of(value)]
    }
}
