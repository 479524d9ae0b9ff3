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

use self::judge::{Allowed, Evaluation};
use self::lower::Lowering;
use self::term::Id;

use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Instance, Puzzle};
use crate::int_set::IntSet;
use crate::model::{Constraint, Mode, Model, Origin, Role, Rows, Shape, Var};
use crate::program;
use crate::stop::Stopped;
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
    let given = domains(puzzle, options.clues);
    let mut narrowed = given.clone();
    let mut rules = rules::evaluate(puzzle, &instances, &mut narrowed, !options.keep_rules_apart)?;
    let scopes = rules
        .meanings
        .iter_mut()
        .zip(instances.iter())
        .map(|(meaning, instance)| meaning.rest.take().map(|reach| judge::scope(puzzle, instance, reach)));
    let scopes: Vec<Option<Arc<[Var]>>> = scopes.collect();
    scopes.iter().flatten().flat_map(|scope| scope.iter()).for_each(|&unknown| rules.used[unknown as usize] = true);
    let warnings = [
        warnings::unused_unknowns(puzzle, &rules.used),
        warnings::idle_rules(puzzle, &instances),
        warnings::possible_errors(&instances, &rules.meanings),
    ]
    .concat();
    let mut tally = Tally::new();
    let model = if options.evaluate_only {
        evaluated_model(puzzle, &instances, unknowns(puzzle, given), &mut tally)
    } else {
        let lowering = Lowering::new(rules.terms, unknowns(puzzle, narrowed), options.keep_rules_apart);
        for &number in &rules.filters {
            *tally.entry((instances[number as usize].rule, "domain filter")).or_default() += 1;
        }
        let parts = rules.meanings.into_iter().map(|meaning| meaning.truths).zip(scopes).collect();
        lowered_model(puzzle, &instances, lowering, parts, rules.objective, &mut tally)?
    };
    Ok(Compiled {
        model,
        instances,
        shapes: tally.into_iter().map(|((rule, shape), count)| (rule, shape, count)).collect(),
        warnings,
    })
}

/// How many constraints of each kind each rule became.
type Tally = BTreeMap<(u32, &'static str), usize>;

/// An instance's truths, and the scope of whatever they leave to the evaluator.
type Parts = (Vec<Id>, Option<Arc<[Var]>>);

fn domains(puzzle: &Puzzle, clues: &[Clue]) -> Vec<IntSet> {
    let mut domains: Vec<IntSet> = puzzle.unknowns.iter().map(|unknown| unknown.domain.codes.clone()).collect();
    for clue in clues {
        let domain = &mut domains[clue.unknown as usize];
        *domain = domain.intersection(&IntSet::single(clue.code));
    }
    domains
}

/// A model of the unknowns alone.
fn unknowns(puzzle: &Puzzle, domains: Vec<IntSet>) -> Model {
    let mut model = Model::default();
    for (unknown, domain) in puzzle.unknowns.iter().zip(domains) {
        let hidden = puzzle.groups[unknown.group as usize].role == program::Role::Hidden;
        model.add_variable(domain, if hidden { Role::Hidden } else { Role::Visible });
    }
    model
}

fn evaluated_model(puzzle: &Arc<Puzzle>, instances: &[Instance], mut model: Model, tally: &mut Tally) -> Model {
    let scope: Arc<[Var]> = (0..puzzle.unknowns.len() as Var).collect();
    for (number, instance) in (0..).zip(instances) {
        let shape = Shape::Evaluate(Arc::new(Evaluation {
            puzzle: puzzle.clone(),
            instance: instance.clone(),
            scope: scope.clone(),
        }));
        *tally.entry((instance.rule, shape.name())).or_default() += 1;
        model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(number) });
    }
    Model { may_fail: !instances.is_empty(), ..model }
}

fn lowered_model(
    puzzle: &Arc<Puzzle>,
    instances: &[Instance],
    mut lowering: Lowering,
    parts: Vec<Parts>,
    objective: Option<Id>,
    tally: &mut Tally,
) -> Result<Model, Stopped> {
    parts.iter().flat_map(|part| &part.0).for_each(|&truth| lowering.foresee(truth));
    let mut budget = EVALUATION_BUDGET;
    for ((number, instance), (truths, scope)) in (0..).zip(instances).zip(parts) {
        puzzle.stop.check()?;
        let (origin, first) = (Origin::Rule(number), lowering.model.constraints.len());
        for truth in truths {
            lowering.post(truth, &[], origin);
        }
        if let Some(scope) = scope {
            let evaluation = Evaluation { puzzle: puzzle.clone(), instance: instance.clone(), scope };
            if let Some(shape) = evaluated(&mut lowering, evaluation, &mut budget)? {
                lowering.add(shape, Mode::Always, origin);
            }
        }
        for constraint in &lowering.model.constraints[first..] {
            *tally.entry((instance.rule, constraint.shape.name())).or_default() += 1;
        }
    }
    lowering.model.objective = objective.map(|objective| lowering.var(objective));
    lowering.finish();
    Ok(lowering.model)
}

/// A table made by evaluation if that is cheap, and otherwise evaluation during search.
fn evaluated(lowering: &mut Lowering, evaluation: Evaluation, budget: &mut u64) -> Result<Option<Shape>, Stopped> {
    Ok(Some(match evaluation.tabulated(&lowering.model, budget)? {
        Some(Allowed::All) => return Ok(None),
        Some(Allowed::None) => Shape::Clause(vec![]),
        Some(Allowed::Rows(vars, cells)) if vars.len() == 1 => Shape::In(vars[0], cells.into_iter().collect()),
        Some(Allowed::Rows(vars, cells)) => {
            let rows = lowering.shared_rows(Rows { width: vars.len(), cells });
            Shape::Table(vars, rows)
        }
        None => {
            lowering.model.may_fail = true;
            Shape::Evaluate(Arc::new(evaluation))
        }
    }))
}
