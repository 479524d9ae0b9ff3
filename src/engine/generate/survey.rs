//! What the tests read and how often they pass, by random samples, and which loop should therefore come next.

use super::algebra::{Algebra, Known};
use super::conditions::conditions;
use super::narrowing::Narrowing;
use super::rules::{Choice, Formula, Tester, Unknowns};
use crate::model::{IntSet, Var};
use crate::stop::Stopped;
use rand::SeedableRng;
use std::sync::Arc;

const SAMPLES: usize = 12;

pub struct Survey {
    /// What each read, and how often it passed.
    pub tests: Vec<(Unknowns, f64)>,
    formulas: Vec<(Formula, Unknowns)>,
    algebra: Arc<Algebra>,
    /// By atom, what it read, if it can be evaluated.
    atoms: Vec<Option<Unknowns>>,
}

impl Survey {
    /// `domains` are those of the unknowns, and none is empty.
    pub fn new(domains: &[IntSet], tester: &mut dyn Tester) -> Result<Self, Stopped> {
        let share = 1.0 / (SAMPLES as f64 + 0.5);
        let mut tests = vec![(0, share / 2.0); tester.tests()];
        let mut formulas: Vec<_> = tester.formulas().into_iter().map(|formula| (formula, 0)).collect();
        for mut sample in samples(domains) {
            let (first, choice) = (sample[0], Choice::new(&mut sample, Unknowns::MAX));
            for (test, (reads, pass_rate)) in tests.iter_mut().enumerate() {
                let mut passed = vec![first];
                *reads |= tester.sift(test, choice, 0, &mut passed)?.reads;
                *pass_rate += share * passed.len() as f64;
            }
            for (formula, (_, reads)) in formulas.iter_mut().enumerate() {
                *reads |= tester.apply(formula, choice)?.1;
            }
        }
        Ok(Self { tests, formulas, algebra: Arc::default(), atoms: vec![] })
    }

    /// Takes in the relations that the tests imply, and says whether there are any.
    pub fn add_algebra(&mut self, domains: &[IntSet], tester: &mut dyn Tester) -> Result<bool, Stopped> {
        self.algebra = tester.algebra();
        self.atoms = (0..self.algebra.ranges.len()).map(|atom| (atom < domains.len()).then(|| 1 << atom)).collect();
        for mut sample in samples(domains) {
            for &part in &self.algebra.parts {
                *self.atoms[part].get_or_insert(0) |= tester.part(part, Choice::new(&mut sample, Unknowns::MAX))?.1;
            }
        }
        Ok(!self.algebra.relations.is_empty())
    }

    /// For the loop over an unknown, within those over some others.
    pub fn narrowing(&self, var: Var, domain: &IntSet, outer: Unknowns) -> Narrowing {
        let conditions = conditions(&self.algebra, var, Known { reads: &self.atoms, unknowns: outer });
        Narrowing::new(conditions, self.atoms.len(), domain)
    }

    fn has_equation_for(&self, var: Var, unknowns: Unknowns) -> bool {
        self.algebra.relations.iter().any(|relation| Known { reads: &self.atoms, unknowns }.solves(relation, var))
    }

    /// One that gives an unknown from some others, with its test.
    pub fn formula_for(&self, var: Var, known: Unknowns) -> Option<(usize, usize)> {
        let place = self.formulas.iter().position(|(formula, reads)| formula.var == var && reads & !known == 0)?;
        Some((place, self.formulas[place].0.test))
    }

    /// The one that leaves the fewest values, once the tests that it completes have been made. One that a formula
    /// could give later waits for that, and the `last` wait for all the others.
    pub fn next_unknown(&self, domains: &[IntSet], known: Unknowns, last: Unknowns) -> Option<Var> {
        let rank = |var: Var| {
            let (bit, size) = (1 << var, domains[var as usize].len());
            let is_given = self.formula_for(var, known).is_some() || self.has_equation_for(var, known) || size == 1;
            let waits =
                !is_given && self.formulas.iter().any(|(formula, reads)| formula.var == var && reads & bit == 0);
            let passing: f64 = self.tests.iter().filter(|test| test.0 & !known == bit).map(|test| test.1).product();
            (last & bit != 0, waits, if is_given { 0.0 } else { size as f64 * passing }.to_bits())
        };
        (0..domains.len() as Var).filter(|&var| known >> var & 1 == 0).min_by_key(|&var| rank(var))
    }
}

fn samples(domains: &[IntSet]) -> impl Iterator<Item = Vec<i64>> {
    let mut random = rand_pcg::Pcg32::seed_from_u64(0);
    (0..SAMPLES).map(move |_| domains.iter().filter_map(|domain| domain.random_member(&mut random)).collect())
}
