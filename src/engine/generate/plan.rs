//! The order of the loops, and what is done in each.

use super::bounds::Bound;
use super::curves::Curves;
use super::differences;
use super::level::{Level, Trial};
use super::rules::{Sifted, Unknowns};
use super::survey::Survey;
use crate::bits;
use crate::model::{IntSet, Linear, Mode, Model, Relation, Role, Shape, Var};

/// A test leaves a loop once it has been undecided there on this many values, less so many for each that it decided.
const MOST_DOUBT: i64 = if cfg!(test) { 4 } else { 256 };
const WORTH_OF_A_VERDICT: i64 = 4;

#[derive(Clone)]
pub struct Plan {
    /// The outermost first.
    pub levels: Vec<Level>,
    /// By unknown.
    pub depths: Vec<usize>,
    /// By test, whether it seems not to read the unknown of the loop just outside its own.
    pub skips_a_loop: Vec<bool>,
}

impl Plan {
    /// The loops over `last` are the innermost.
    pub fn new((model, curves): (&Model, &Curves), domains: &[IntSet], survey: &Survey, last: Unknowns) -> Self {
        let mut plan = Self { levels: vec![], depths: vec![0; domains.len()], skips_a_loop: vec![] };
        let mut outer = 0;
        while let Some(var) = survey.next_unknown(domains, outer, last) {
            plan.depths[var as usize] = plan.levels.len();
            let mut level = Level { var, outer, formula: survey.formula_for(var, outer), ..Level::default() };
            if level.formula.is_none() {
                level.narrowing = survey.narrowing(var, &domains[var as usize], outer);
            }
            plan.levels.push(level);
            outer |= 1 << var;
        }
        for (test, &(reads, _)) in survey.tests.iter().enumerate() {
            let depth = bits::ones(reads).map(|var| plan.depths[var]).max().unwrap_or(0);
            plan.levels[depth].trials.push(Trial { test, doubt: 0 });
            plan.skips_a_loop.push(depth > 0 && reads >> plan.levels[depth - 1].var & 1 == 0);
        }
        for level in &mut plan.levels {
            level.trials.sort_by_cached_key(|trial| !plan.skips_a_loop[trial.test]);
        }
        let shapes = || model.constraints.iter().filter(|it| it.mode == Mode::Always).map(|it| &it.shape);
        let sums = shapes().filter_map(|shape| if let Shape::Linear(sum) = shape { Some(sum) } else { None });
        for sum in differences::implied(sums, &plan.levels) {
            plan.add_bounds(model, curves, &sum, 1);
        }
        for shape in shapes() {
            match shape {
                Shape::Linear(sum) if sum.relation == Relation::Equal => {
                    plan.add_bounds(model, curves, sum, 1);
                    plan.add_bounds(model, curves, sum, -1);
                }
                Shape::Linear(sum) if sum.relation == Relation::AtMost => plan.add_bounds(model, curves, sum, 1),
                Shape::Distinct(items) => plan.add_disequalities(items),
                _ => {}
            }
        }
        plan
    }

    /// How many loops it takes to give every visible unknown a value.
    pub fn visible_loops(&self, model: &Model) -> usize {
        let is_visible = |level: &Level| model.variables[level.var as usize].role == Role::Visible;
        self.levels.iter().rposition(is_visible).map_or(0, |depth| depth + 1)
    }

    /// Takes in how a trial went on so many values, and says whether it stays in its loop.
    #[inline]
    pub fn review(&mut self, (depth, place): (usize, usize), tried: usize, sifted: &Sifted) -> bool {
        let Trial { test, doubt } = &mut self.levels[depth].trials[place];
        *doubt += sifted.undecided as i64 - WORTH_OF_A_VERDICT * (tried - sifted.undecided) as i64;
        let (test, stays) = (*test, *doubt <= MOST_DOUBT);
        for var in bits::ones(sifted.needs) {
            let inner = &mut self.levels[self.depths[var]].trials;
            inner.extend(inner.iter().all(|trial| trial.test != test).then_some(Trial { test, doubt: 0 }));
        }
        if !stays {
            self.levels[depth].trials.remove(place);
        }
        stays
    }

    /// `None` for a helper.
    pub(super) fn depth(&self, var: Var) -> Option<usize> {
        self.depths.get(var as usize).copied()
    }

    fn add_disequalities(&mut self, items: &[(Var, i64)]) {
        let unknowns: Vec<_> =
            items.iter().filter_map(|&(var, offset)| Some((self.depth(var)?, var, offset))).collect();
        for &(depth, _, offset) in &unknowns {
            let outer = unknowns.iter().filter(|other| other.0 < depth);
            self.levels[depth].unequal.extend(outer.map(|&(_, var, own)| (var, own - offset)));
        }
    }

    /// From `sign * sum <= sign * total`. A loop with a formula has one value, which curves would only delay.
    fn add_bounds(&mut self, model: &Model, curves: &Curves, sum: &Linear, sign: i64) {
        let least_of_lits: i64 = sum.lits.iter().map(|lit| (sign * lit.0).min(0)).sum();
        for &(weight, var) in &sum.terms {
            let curve = curves.get(&var).cloned();
            let Some(depth) = self.depth(curve.as_ref().map_or(var, |curve| curve.var)) else { continue };
            let has_formula = self.levels[depth].formula.is_some();
            if has_formula && curve.is_some() {
                continue;
            }
            let is_outer = |var: Var| self.depth(var).is_some_and(|own| own < depth);
            let total = sign * sum.total - least_of_lits;
            let mut bound = Bound { weight: sign * weight, curve, total, ..Bound::default() };
            for (weight, other) in sum.terms.iter().filter(|term| term.1 != var).map(|term| (sign * term.0, term.1)) {
                if is_outer(other) {
                    bound.outer.push((weight, other));
                } else if weight < 0 && model.objective == Some(other) {
                    bound.objective_weight = weight;
                } else if let Some(curve) = curves.get(&other).filter(|curve| !has_formula && is_outer(curve.var)) {
                    bound.outer_curves.push((weight, curve.clone()));
                } else {
                    bound.total -=
                        weight * if weight > 0 { model.domain(other).min() } else { model.domain(other).max() };
                }
            }
            self.levels[depth].bounds.push(bound);
        }
    }
}
