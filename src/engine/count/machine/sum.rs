//! Linear sums and clauses: the state is what the variables still to come have to add.

use super::{Letter, Machine, Reading, State};
use crate::engine::count::problem::Problem;
use crate::engine::count::spread::Spread;
use crate::model::{Linear, Lit, Relation};
use num_integer::Integer;
use smallvec::smallvec;

/// The state is the least and the most that the rest may add, and its remainder by `stride`. Amounts count from the
/// least that the variables can add, and the bounds are rounded to what they can, so that equal futures are equal states.
pub struct Sum {
    terms: Vec<Term>,
    start: State,
    stride: i64,
}

/// What one variable adds, and what those after it can add.
#[derive(Default)]
struct Term {
    weight: i64,
    lits: Vec<(i64, Lit)>,
    least: i64,
    span_after: i64,
    /// Divides all that can be added later. 0 stands for nothing.
    grain_after: i64,
    /// The same, and divides the stride too.
    divisor_after: i64,
}

impl Term {
    fn of(&self, value: i64) -> i64 {
        self.weight * value + self.lits.iter().filter(|lit| lit.1.admits(value)).map(|lit| lit.0).sum::<i64>()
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
                let slack = Spread::of_term(weight, problem.domain(var));
                let high = total - i128::from(slack.least);
                (range, stride) = ((high - i128::from(slack.span), high), weight.abs());
            }
        }
        Self::new(terms, range, stride, reading)
    }

    /// The sum must lie in `low..=high`, and differ from `high` by a multiple of `stride`.
    fn new(terms: impl IntoIterator<Item = Term>, (low, high): (i128, i128), stride: i64, reading: &Reading) -> Self {
        let (mut terms, mut after) = (terms.into_iter().collect::<Vec<Term>>(), Spread::default());
        for (term, domain) in terms.iter_mut().zip(&reading.domains).rev() {
            let own = if term.lits.is_empty() {
                Spread::of_term(term.weight, domain)
            } else {
                Spread::of_values(domain.iter().map(|value| term.of(value)))
            };
            (term.least, term.span_after) = (own.least, after.span);
            (term.grain_after, term.divisor_after) = (after.grain, after.grain.gcd(&stride));
            after = after + own;
        }
        let (low, high, span) = (low - i128::from(after.least), high - i128::from(after.least), i128::from(after.span));
        let start = [low.clamp(0, span + 1), high.clamp(-1, span), high.rem_euclid(stride.into())];
        Self { terms, start: start.map(|number| number as i64).to_vec(), stride }
    }
}

impl Machine for Sum {
    fn start(&self) -> State {
        self.start.clone()
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let term = &self.terms[place];
        let added = term.of(value) - term.least;
        let (mut low, mut high) = ((state[0] - added).max(0), (state[1] - added).min(term.span_after));
        if low > high {
            return false;
        }
        if term.grain_after > 1 {
            (low, high) = (low + (-low).rem_euclid(term.grain_after), high - high % term.grain_after);
        }
        (state[0], state[1]) = (low, high);
        if self.stride > 1 {
            state[2] = (state[2] - added).rem_euclid(self.stride);
        }
        low <= high && (term.divisor_after == 1 || state[2] % term.divisor_after == 0)
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        smallvec![self.terms[place].of(value)]
    }
}
