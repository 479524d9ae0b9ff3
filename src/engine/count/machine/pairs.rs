//! All the constraints between one variable and single earlier ones: the state is the set of values left to it.

use super::{Letter, Machine, Reading, State};
use crate::engine::count::problem::Problem;
use crate::model::{Constraint, Var};

pub struct Pairs {
    /// For each place, the values of its variable, ascending.
    values: Vec<Vec<i64>>,
    /// For each earlier place and each of its values, the bits of the last variable's values that go with it.
    partners: Vec<Vec<Letter>>,
}

impl Pairs {
    /// Each constraint comes with its earlier variable, and has no other with a choice but the last of `reading`.
    /// `differs` says which earlier variables never equal the last, because of some other constraint.
    pub fn new(
        problem: &Problem,
        constraints: &[(Var, &Constraint)],
        differs: impl Fn(Var) -> bool,
        reading: &Reading,
    ) -> Self {
        let values: Vec<Vec<i64>> = reading.domains.iter().map(|domain| domain.iter().collect()).collect();
        let last = reading.len() - 1;
        let constraints = reading.by_place(constraints.iter().copied());
        let partners = |place: usize, value: i64| {
            let mut bits = Letter::from_elem(0, values[last].len().div_ceil(64));
            for (bit, &other) in values[last].iter().enumerate() {
                let pair = [(reading.vars[place], value), (reading.vars[last], other)];
                let holds = problem.trying(pair, |values| constraints[place].iter().all(|rule| rule.holds(values)));
                bits[bit / 64] |= i64::from(holds) << (bit % 64);
            }
            bits
        };
        let rows = |place: usize| values[place].iter().map(|&value| partners(place, value)).collect();
        let mut pairs = Self { partners: (0..last).map(rows).collect(), values };
        for place in (0..last).filter(|&place| differs(reading.vars[place])) {
            pairs.liken(place);
        }
        pairs
    }

    /// Whether a value goes with itself does not matter here, so it is made to agree with a value that is otherwise
    /// alike. That gives fewer states, and leaves more values interchangeable.
    fn liken(&mut self, place: usize) {
        let own_bit = |value| self.values[self.partners.len()].binary_search(value).ok();
        let own_bits: Vec<Option<usize>> = self.values[place].iter().map(own_bit).collect();
        let rows = &mut self.partners[place];
        let mask =
            |at: usize, word: usize| own_bits[at].filter(|bit| bit / 64 == word).map_or(0, |bit| 1 << (bit % 64));
        for a in (0..rows.len()).filter(|&a| own_bits[a].is_some()) {
            let agree = |b: usize, word: usize| (rows[a][word] ^ rows[b][word]) & !mask(a, word) & !mask(b, word) == 0;
            let Some(b) = (0..rows.len()).find(|&b| b != a && (0..rows[a].len()).all(|word| agree(b, word))) else {
                continue;
            };
            for word in 0..rows[a].len() {
                let difference = (rows[a][word] ^ rows[b][word]) & mask(a, word);
                rows[a][word] ^= difference;
            }
        }
    }

    fn index(&self, place: usize, value: i64) -> usize {
        self.values[place].partition_point(|&other| other < value)
    }
}

fn bit(bits: &[i64], index: usize) -> i64 {
    bits[index / 64] >> (index % 64) & 1
}

impl Machine for Pairs {
    fn start(&self) -> State {
        vec![-1; self.values[self.partners.len()].len().div_ceil(64)]
    }

    fn step(&self, place: usize, value: i64, state: &mut State) -> bool {
        let index = self.index(place, value);
        let Some(partners) = self.partners.get(place) else { return bit(state, index) == 1 };
        for (left, allowed) in state.iter_mut().zip(&partners[index]) {
            *left &= allowed;
        }
        state.iter().any(|&left| left != 0)
    }

    fn letter(&self, place: usize, value: i64) -> Letter {
        let index = self.index(place, value);
        match self.partners.get(place) {
            Some(partners) => partners[index].clone(),
            None => self.partners.iter().flatten().map(|bits| bit(bits, index)).collect(),
        }
    }
}
