//! Small random models whose solutions are known, to test engines with. A seed always gives the same model.

mod builder;
mod counting;
mod describe;
mod families;
mod graphs;
mod hard;
mod houses;
mod large;
mod regions;
mod shapes;
mod widening;

pub use builder::{distinct, linear};
pub use graphs::grid;

use crate::model::{Constraint, IntSet, Lit, Mode, Model, Origin, Role, Shape, Var};
use crate::testing::{Dice, seeds};
use builder::random_lit;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// `Err` says what went wrong.
pub type Finding = Result<(), String>;

/// Runs any check on `usual` models, and panics with a shrunk model at its first finding or panic.
pub fn for_cases(usual: u64, check: impl Fn(&Case) -> Finding) {
    check_all(seeds(usual).map(Case::new), check);
}

pub fn for_family(name: &str, usual: u64, check: impl Fn(&Case) -> Finding) {
    check_all(seeds(usual).map(|seed| Case::among(Some(name), seed)), check);
}

fn check_all(cases: impl Iterator<Item = Case>, check: impl Fn(&Case) -> Finding) {
    let guarded = |case: &Case| catch_unwind(AssertUnwindSafe(|| check(case))).unwrap_or(Err("a panic".into()));
    for case in cases {
        if guarded(&case).is_err() {
            let case = case.shrink(|smaller| guarded(smaller).is_err());
            panic!("{}\nin {case}", guarded(&case).err().unwrap_or("a fault that does not repeat".into()));
        }
    }
}

#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    pub family: &'static str,
    pub model: Arc<Model>,
    /// Every solution, with a value for every variable.
    pub solutions: Vec<Vec<i64>>,
    /// For each variable, a few values that include all that it takes in solutions. Its domain may be far wider.
    candidates: Vec<IntSet>,
}

impl Case {
    /// Consecutive seeds go round the families, or those that `PUZZLEC_FAMILIES` names.
    pub fn new(seed: u64) -> Self {
        Self::among(std::env::var("PUZZLEC_FAMILIES").ok().as_deref(), seed)
    }

    fn among(named: Option<&str>, seed: u64) -> Self {
        let is_wanted = |family: &&families::Family| named.is_none_or(|it| it.split(',').any(|it| it == family.0));
        let wanted: Vec<_> = families::ALL.iter().filter(is_wanted).collect();
        let &(family, fill) = wanted[(seed % wanted.len() as u64) as usize];
        let mut builder = builder::Builder::new(seed);
        fill(&mut builder);
        let (model, candidates) = builder.finish();
        Self::solved(seed, family, model, candidates)
    }

    fn solved(seed: u64, family: &'static str, model: Model, candidates: Vec<IntSet>) -> Self {
        Self { seed, family, solutions: brute_force(&model, &candidates), model: Arc::new(model), candidates }
    }

    pub fn solutions_under<'a>(&'a self, assume: &'a [Lit]) -> impl Iterator<Item = &'a Vec<i64>> {
        self.solutions.iter().filter(|values| assume.iter().all(|lit| lit.holds(values)))
    }

    /// The values of the visible variables.
    pub fn visible(&self, values: &[i64]) -> Vec<i64> {
        let pairs = self.model.variables.iter().zip(values);
        pairs.filter(|(variable, _)| variable.role == Role::Visible).map(|(_, &value)| value).collect()
    }

    /// The solutions that count as different.
    pub fn visible_solutions(&self, assume: &[Lit]) -> BTreeSet<Vec<i64>> {
        self.solutions_under(assume).map(|values| self.visible(values)).collect()
    }

    /// Up to three facts, most of which are true of some solution.
    pub fn assumptions(&self, dice: &mut Dice) -> Vec<Lit> {
        let count = if self.candidates.is_empty() { 0 } else { dice.size(1, 3) };
        let sample = (!self.solutions.is_empty() && dice.chance(0.8)).then(|| dice.pick(&self.solutions));
        let fact = |_| {
            let var = dice.below(self.candidates.len());
            let lit = random_lit(dice, var as Var, &self.candidates[var]);
            if sample.as_ref().is_none_or(|values| lit.holds(values)) { lit } else { !lit }
        };
        (0..count).map(fact).collect()
    }

    /// Drops constraints for as long as `fails` stays true.
    fn shrink(mut self, fails: impl Fn(&Case) -> bool) -> Self {
        for place in (0..self.model.constraints.len()).rev() {
            if self.may_drop(place) {
                let mut model = Model::clone(&self.model);
                model.constraints.remove(place);
                let smaller = Self::solved(self.seed, self.family, model, self.candidates.clone());
                if fails(&smaller) {
                    self = smaller;
                }
            }
        }
        self
    }

    /// Whether the model stays valid, and small enough for brute force, without this constraint.
    fn may_drop(&self, place: usize) -> bool {
        let constraints = &self.model.constraints;
        let unknowns = self.model.variables.iter().zip(&self.candidates).filter(|pair| pair.0.role != Role::Helper);
        let is_small = unknowns.map(|pair| pair.1.len() as f64).product::<f64>() < 2e5;
        match &constraints[place] {
            Constraint { origin: Origin::Implied, .. } => true,
            Constraint { origin: Origin::Definition, .. }
            | Constraint { shape: Shape::In(..) | Shape::Choice { .. }, mode: Mode::Always, .. } => false,
            _ => is_small && constraints.iter().all(|constraint| constraint.origin != Origin::Implied),
        }
    }
}

/// Tries the candidates variable by variable, and checks each constraint once its last variable has a value.
fn brute_force(model: &Model, candidates: &[IntSet]) -> Vec<Vec<i64>> {
    fn extend(values: &mut Vec<i64>, candidates: &[IntSet], due: &[Vec<&Constraint>], found: &mut Vec<Vec<i64>>) {
        if !due[values.len()].iter().all(|constraint| constraint.holds(values)) {
            return;
        }
        let Some(next) = candidates.get(values.len()) else { return found.push(values.clone()) };
        for value in next.iter() {
            values.push(value);
            extend(values, candidates, due, found);
            values.pop();
        }
    }
    let mut due = vec![vec![]; candidates.len() + 1];
    for constraint in model.constraints.iter().filter(|constraint| constraint.origin != Origin::Implied) {
        due[constraint.scope().last().map_or(0, |&var| var as usize + 1)].push(constraint);
    }
    let mut found = vec![];
    extend(&mut vec![], candidates, &due, &mut found);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_models_keep_the_promises_of_a_model() {
        for case in seeds(300).map(Case::new) {
            let unknowns = case.model.variables.iter().take_while(|variable| variable.role != Role::Helper).count();
            assert!(case.model.variables[unknowns..].iter().all(|variable| variable.role == Role::Helper), "{case}");
            let choices: BTreeSet<_> = case.solutions.iter().map(|values| &values[..unknowns]).collect();
            assert_eq!(choices.len(), case.solutions.len(), "a helper has two values in {case}");
            let holds = |values: &Vec<i64>| case.model.constraints.iter().all(|constraint| constraint.holds(values));
            assert!(case.solutions.iter().all(holds), "an implied constraint does not follow in {case}");
        }
    }

    #[test]
    fn every_shape_occurs_in_every_mode_in_a_model_with_solutions() {
        // Of the 23 kinds, distinct sums and evaluations are never conditional.
        const WANTED: usize = 21 * 3 + 2;
        let mut seen = BTreeSet::new();
        for case in (0..10_000).map(Case::new).filter(|case| !case.solutions.is_empty()) {
            if seen.len() == WANTED {
                break;
            }
            let kind = |constraint: &Constraint| match constraint.mode {
                Mode::Always => (constraint.shape.name(), "always"),
                Mode::If(_) => (constraint.shape.name(), "if"),
                Mode::Iff(_) => (constraint.shape.name(), "iff"),
            };
            seen.extend(case.model.constraints.iter().map(kind));
        }
        assert_eq!(seen.len(), WANTED, "{seen:?}");
    }
}
