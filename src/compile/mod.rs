//! From a puzzle to a model.
//!
//! [`symbolic`] runs each rule instance with the unknowns left open and gives a [`term`]; [`lower`] turns terms into
//! constraints; and [`judge`] leaves to the evaluator whatever has no term.

mod judge;
mod lower;
pub mod moves;
mod narrow;
mod rules;
mod symbolic;
mod term;
mod warnings;

use self::judge::Evaluation;
use self::lower::Lowering;
use self::symbolic::Reach;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Instance, Puzzle};
use crate::int_set::IntSet;
use crate::model::{Mode, Model, Origin, Role, Rows, Shape};
use crate::program;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The evaluations to spend, over all rules, on tables of whole rule instances.
const EVALUATION_BUDGET: u64 = 2_000_000;

#[derive(Default)]
pub struct Options<'a> {
    /// These narrow the domains. Clues that change from call to call are assumed in a query instead.
    pub clues: &'a [Clue],
    /// No rule narrows a domain or is combined with another, so that instances can be dropped one by one.
    pub keep_rules_apart: bool,
    /// Every instance is left to the evaluator.
    pub evaluate_only: bool,
}

pub struct Compiled {
    pub model: Model,
    /// What [`Origin::Rule`] counts.
    pub instances: Arc<[Instance]>,
    /// Each rule, a kind of constraint, and how many of those it became.
    pub shapes: Vec<(u32, &'static str, usize)>,
    pub warnings: Vec<Diagnostic>,
}

pub fn compile(puzzle: &Arc<Puzzle>, options: &Options) -> Result<Compiled, Halt> {
    let instances: Arc<[Instance]> = puzzle.instances()?.into();
    let mut domains: Vec<IntSet> = puzzle.unknowns.iter().map(|unknown| unknown.domain.codes.clone()).collect();
    for clue in options.clues {
        let domain = &mut domains[clue.unknown as usize];
        *domain = domain.intersection(&IntSet::single(clue.code));
    }
    let given = domains.clone();
    let rules = rules::evaluate(puzzle, &instances, &mut domains, !options.keep_rules_apart)?;
    let mut model = Model::default();
    for (unknown, domain) in puzzle.unknowns.iter().zip(if options.evaluate_only { given } else { domains }) {
        let hidden = puzzle.groups[unknown.group as usize].role == program::Role::Hidden;
        model.add_variable(domain, if hidden { Role::Hidden } else { Role::Visible });
    }
    let mut used = rules.used;
    let mut lowering = Lowering::new(rules.terms, model, options.keep_rules_apart);
    rules.meanings.iter().flat_map(|meaning| &meaning.truths).for_each(|&truth| lowering.foresee(truth));
    let mut tally = BTreeMap::new();
    for &number in rules.filters.iter().filter(|_| !options.evaluate_only) {
        *tally.entry((instances[number as usize].rule, "domain filter")).or_default() += 1;
    }
    let (mut mistakes, mut budget) = (BTreeMap::new(), if options.evaluate_only { 0 } else { EVALUATION_BUDGET });
    let everything: Arc<[u32]> = (0..puzzle.unknowns.len() as u32).filter(|_| options.evaluate_only).collect();
    for ((number, instance), meaning) in (0..).zip(instances.iter()).zip(rules.meanings) {
        puzzle.stop.check()?;
        let (origin, first) = (Origin::Rule(number), lowering.model.constraints.len());
        let scope = meaning.rest.map(|reach| judge::scope(puzzle, instance, reach));
        scope.iter().flat_map(|scope| scope.iter()).for_each(|&unknown| used[unknown as usize] = true);
        if !options.evaluate_only {
            meaning.truths.into_iter().for_each(|truth| lowering.post(truth, &[], origin));
        }
        if let Some(scope) = if options.evaluate_only { Some(everything.clone()) } else { scope } {
            let shape = evaluated(
                &mut lowering,
                Evaluation { puzzle: puzzle.clone(), instance: instance.clone(), scope },
                &mut budget,
            )?;
            lowering.add(shape, Mode::Always, origin);
        }
        for constraint in &lowering.model.constraints[first..] {
            *tally.entry((instance.rule, constraint.shape.name())).or_default() += 1;
        }
        if let Some(mistake) = meaning.mistake {
            mistakes.entry(instance.rule).or_insert_with(|| warnings::possible(mistake));
        }
    }
    if !options.evaluate_only {
        lowering.model.objective = rules.objective.map(|objective| lowering.var(objective));
        lowering.finish();
    }
    let warnings = [
        warnings::unused_unknowns(puzzle, &used),
        warnings::idle_rules(puzzle, &instances),
        mistakes.into_values().collect(),
    ];
    Ok(Compiled {
        model: lowering.model,
        instances,
        shapes: tally.into_iter().map(|((rule, shape), count)| (rule, shape, count)).collect(),
        warnings: warnings.concat(),
    })
}

/// A table made by evaluation if that is cheap, and otherwise evaluation during search.
fn evaluated(lowering: &mut Lowering, evaluation: Evaluation, budget: &mut u64) -> Result<Shape, Halt> {
    Ok(match evaluation.tabulated(&lowering.model, budget)? {
        Some((_, _, false)) => Shape::Clause(vec![]),
        Some((vars, cells, _)) if vars.len() == 1 => Shape::In(vars[0], cells.into_iter().collect()),
        Some((vars, cells, _)) if !vars.is_empty() => {
            let rows = lowering.shared_rows(Rows { width: vars.len(), cells });
            Shape::Table(vars, rows)
        }
        Some(_) => Shape::Distinct(vec![]),
        None => {
            lowering.model.may_fail = true;
            Shape::Evaluate(Arc::new(evaluation))
        }
    })
}
