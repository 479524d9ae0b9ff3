//! The order of the loops, and what is done in each.

use super::rules::Tester;
use crate::model::{IntSet, Linear, Mode, Model, Relation, Role, Shape, Var, Verdict};
use crate::stop::Stopped;
use rand::SeedableRng;
use std::cell::RefCell;

/// Each test is tried on this many random choices, to see what it reads and how often it passes.
const SAMPLES: usize = 12;

#[derive(Clone)]
pub struct Plan {
    /// The outermost first. Hidden unknowns come last.
    pub levels: Vec<Level>,
    /// By unknown.
    pub depths: Vec<usize>,
    /// By test, whether it seems not to read the unknown of the loop just outside its own.
    pub skips_a_loop: Vec<bool>,
}

#[derive(Clone, Default)]
pub struct Level {
    pub var: Var,
    pub formula: Option<usize>,
    pub bounds: Vec<Bound>,
    /// It differs from each of these outer unknowns, plus the offset.
    pub unequal: Vec<(Var, i64)>,
    pub tests: Vec<usize>,
}

/// `weight * var + Σ outer + objective_weight * ceiling <= total`, with every other variable at its most lenient.
#[derive(Clone)]
pub struct Bound {
    pub weight: i64,
    pub outer: Vec<(i64, Var)>,
    pub objective_weight: i64,
    pub total: i64,
}

/// What a test or a formula did on the samples.
struct Survey {
    reads: Vec<Var>,
    pass_rate: f64,
}

fn survey(
    samples: &[Vec<i64>],
    mut passes: impl FnMut(&dyn Fn(Var) -> Option<i64>) -> Result<bool, Stopped>,
) -> Result<Survey, Stopped> {
    let (reads, mut passed) = (RefCell::new(vec![]), 0.5);
    for sample in samples {
        let read = |var: Var| {
            reads.borrow_mut().push(var);
            Some(sample[var as usize])
        };
        passed += f64::from(u8::from(passes(&read)?));
        reads.borrow_mut().sort_unstable();
        reads.borrow_mut().dedup();
    }
    Ok(Survey { reads: reads.into_inner(), pass_rate: passed / (samples.len() as f64 + 0.5) })
}

impl Plan {
    /// `domains` are those of the unknowns, and none is empty.
    pub fn new(model: &Model, domains: &[IntSet], tester: &mut dyn Tester) -> Result<Self, Stopped> {
        let random = &mut rand_pcg::Pcg32::seed_from_u64(0);
        let mut sample = || domains.iter().filter_map(|domain| domain.random_member(random)).collect();
        let samples: Vec<Vec<i64>> = (0..SAMPLES).map(|_| sample()).collect();
        let mut surveys = Surveys { tests: vec![], formulas: vec![] };
        for test in 0..tester.tests() {
            surveys.tests.push(survey(&samples, |values| Ok(tester.test(test, values)? != Verdict::Fails))?);
        }
        for (formula, var) in tester.formulas().into_iter().enumerate() {
            surveys.formulas.push((var, survey(&samples, |values| tester.apply(formula, values).map(|_| true))?.reads));
        }
        let mut plan = Self { levels: vec![], depths: vec![usize::MAX; domains.len()], skips_a_loop: vec![] };
        while let Some(var) = plan.next_unknown(model, domains, &surveys) {
            let formula = plan.formula_for(var, &surveys);
            plan.depths[var as usize] = plan.levels.len();
            plan.levels.push(Level { var, formula, ..Level::default() });
        }
        for (test, Survey { reads, .. }) in surveys.tests.iter().enumerate() {
            let depth = reads.iter().map(|&var| plan.depths[var as usize]).max().unwrap_or(0);
            plan.levels[depth].tests.push(test);
            plan.skips_a_loop.push(depth > 0 && !reads.contains(&plan.levels[depth - 1].var));
        }
        for level in &mut plan.levels {
            level.tests.sort_by_cached_key(|&test| !plan.skips_a_loop[test]);
        }
        for constraint in model.constraints.iter().filter(|constraint| constraint.mode == Mode::Always) {
            match &constraint.shape {
                Shape::Linear(sum) if sum.relation == Relation::Equal => {
                    plan.add_bounds(model, sum, 1);
                    plan.add_bounds(model, sum, -1);
                }
                Shape::Linear(sum) if sum.relation == Relation::AtMost => plan.add_bounds(model, sum, 1),
                Shape::Distinct(items) => plan.add_disequalities(items),
                _ => {}
            }
        }
        Ok(plan)
    }

    /// `None` for a helper, and for an unknown that has yet to be placed.
    fn depth(&self, var: Var) -> Option<usize> {
        self.depths.get(var as usize).copied().filter(|&depth| depth != usize::MAX)
    }

    fn formula_for(&self, var: Var, surveys: &Surveys) -> Option<usize> {
        surveys
            .formulas
            .iter()
            .position(|(own, reads)| *own == var && reads.iter().all(|&read| self.depth(read).is_some()))
    }

    /// The one that leaves the fewest values, once the tests that it completes have been made. One that a formula
    /// could give later waits for that.
    fn next_unknown(&self, model: &Model, domains: &[IntSet], surveys: &Surveys) -> Option<Var> {
        let rank = |var: Var| {
            let is_given = self.formula_for(var, surveys).is_some() || domains[var as usize].len() == 1;
            let waits = !is_given && surveys.formulas.iter().any(|(own, reads)| *own == var && !reads.contains(&var));
            let completes = |test: &&Survey| {
                test.reads.contains(&var) && test.reads.iter().all(|&it| it == var || self.depth(it).is_some())
            };
            let passing: f64 = surveys.tests.iter().filter(completes).map(|test| test.pass_rate).product();
            let values = if is_given { 0.0 } else { domains[var as usize].len() as f64 * passing };
            (model.variables[var as usize].role == Role::Hidden, waits, values.to_bits())
        };
        (0..domains.len() as Var).filter(|&var| self.depth(var).is_none()).min_by_key(|&var| rank(var))
    }

    /// From `sign * sum <= sign * total`.
    fn add_bounds(&mut self, model: &Model, sum: &Linear, sign: i64) {
        for &(weight, var) in &sum.terms {
            let Some(depth) = self.depth(var) else { continue };
            let least_of_lits: i64 = sum.lits.iter().map(|lit| (sign * lit.0).min(0)).sum();
            let mut bound = Bound {
                weight: sign * weight,
                outer: vec![],
                objective_weight: 0,
                total: sign * sum.total - least_of_lits,
            };
            for (weight, other) in sum.terms.iter().filter(|term| term.1 != var).map(|term| (sign * term.0, term.1)) {
                if self.depth(other).is_some_and(|own| own < depth) {
                    bound.outer.push((weight, other));
                } else if weight < 0 && model.objective == Some(other) {
                    bound.objective_weight = weight;
                } else {
                    bound.total -=
                        weight * if weight > 0 { model.domain(other).min() } else { model.domain(other).max() };
                }
            }
            self.levels[depth].bounds.push(bound);
        }
    }

    fn add_disequalities(&mut self, items: &[(Var, i64)]) {
        let unknowns: Vec<_> =
            items.iter().filter_map(|&(var, offset)| Some((self.depth(var)?, var, offset))).collect();
        for &(depth, _, offset) in &unknowns {
            let outer = unknowns.iter().filter(|other| other.0 < depth);
            self.levels[depth].unequal.extend(outer.map(|&(_, var, own)| (var, own - offset)));
        }
    }
}

struct Surveys {
    tests: Vec<Survey>,
    /// The unknown that each gives, and those that it reads.
    formulas: Vec<(Var, Vec<Var>)>,
}
