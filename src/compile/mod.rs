//! From a puzzle to a model.
//!
//! [`symbolic`] runs each rule instance with the unknowns left open and gives a [`term`]; [`lower`] turns terms into
//! constraints; and [`judge`] leaves to the evaluator whatever has no term.

mod budget;
mod choices;
mod comparison;
mod direct;
mod effort;
mod extent;
mod judge;
mod lower;
mod measure;
pub mod moves;
mod narrow;
mod options;
mod ranking;
mod rules;
mod symbolic;
mod term;
mod tester;
mod warnings;

pub use self::extent::{Extent, Rivals, extents, needs_a_bound, unproved_bound};
pub use self::measure::{Measure, Summands};
pub use self::options::Options;
pub use self::ranking::Ranking;
pub use self::tester::rules as tested_rules;

use self::judge::{Allowed, Evaluation};
use self::lower::Lowering;
use self::options::domains;
use self::rules::{Additions, Amend, Meanings, Rules};
use self::term::Id;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Instance, Numbered, Puzzle};
use crate::int_set::IntSet;
use crate::model::{Constraint, Linear, Mode, Model, Origin, Relation, Role, Rows, Shape, Var};
use crate::program;
use crate::slips;
use crate::stop::Stopped;
use std::sync::Arc;

/// The evaluations to spend, over all rules, on tables of whole rule instances.
const EVALUATION_BUDGET: u64 = 2_000_000;

pub struct Compiled {
    pub model: Model,
    /// What [`Origin::Rule`] counts.
    pub instances: Arc<[Instance]>,
    /// Each rule, a kind of constraint, and how many of those it became.
    pub shapes: Vec<(u32, &'static str, usize)>,
    pub warnings: Vec<Diagnostic>,
    /// `None` unless the objective has a term.
    pub ranking: Option<Ranking>,
}

pub fn compile(puzzle: &Arc<Puzzle>, options: &Options) -> Result<Compiled, Halt> {
    compile_with(puzzle, options, &mut |_, _| Ok(()))
}

fn compile_with(puzzle: &Arc<Puzzle>, options: &Options, amend: &mut Amend) -> Result<Compiled, Halt> {
    if let Some(unknown) = puzzle.endless().nth(options.ranges.len()) {
        return Err(needs_a_bound(puzzle, unknown, "this command").into());
    }
    let mut narrowed = domains(puzzle, options.clues, options.ranges);
    let combines = !options.keep_rules_apart && !options.evaluate_only;
    let whole = if combines { rules::separable(puzzle, &narrowed) } else { vec![] };
    let instances: Arc<[Instance]> = puzzle.instances_leaving_whole(&whole)?.into();
    let Rules { mut terms, meanings: Meanings { truths, rests, mistakes }, filters, additions, ranking, mut used } =
        rules::evaluate(puzzle, &instances, &mut narrowed, options, amend)?;
    slips::refuse(puzzle)?;
    let scopes = judge::scopes(puzzle, &instances, rests, &mut terms.effort)?;
    for shared in scopes.chunk_by(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
        shared[0].1.iter().for_each(|&unknown| used[unknown as usize] = true);
    }
    let mut warnings = [warnings::unused_unknowns(puzzle, &used), warnings::idle_rules(puzzle, &instances)].concat();
    warnings.extend(mistakes.into_iter().map(|mistake| warnings::possible_error(mistake.1)));
    let mut shapes = ShapeCounts::default();
    let model = if options.evaluate_only {
        evaluated_model(
            puzzle,
            &instances,
            unknowns(puzzle, domains(puzzle, options.clues, options.ranges)),
            &mut shapes,
        )
    } else {
        let lowering = Lowering::new(terms, unknowns(puzzle, narrowed), options.keep_rules_apart);
        lowered_model(puzzle, &instances, lowering, &Parts { truths, scopes, filters, additions }, &mut shapes)?
    };
    shapes.0.sort_unstable();
    Ok(Compiled { model, instances, shapes: shapes.0, warnings, ranking })
}

/// How many constraints of each kind each rule became.
#[derive(Default)]
struct ShapeCounts(Vec<(u32, &'static str, usize)>);

impl ShapeCounts {
    /// The rules come in order.
    fn add(&mut self, rule: u32, kind: &'static str) {
        match self.0.iter_mut().rev().take_while(|entry| entry.0 == rule).find(|entry| entry.1 == kind) {
            Some(entry) => entry.2 += 1,
            None => self.0.push((rule, kind, 1)),
        }
    }
}

/// What is to be lowered.
struct Parts {
    truths: Vec<Numbered<Id>>,
    /// For each instance whose truths leave something to the evaluator, the unknowns that it may read.
    scopes: Vec<Numbered<Arc<[Var]>>>,
    filters: Vec<bool>,
    additions: Additions,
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

fn evaluated_model(puzzle: &Arc<Puzzle>, instances: &[Instance], mut model: Model, shapes: &mut ShapeCounts) -> Model {
    let scope: Arc<[Var]> = (0..puzzle.unknowns.len() as Var).collect();
    for (number, instance) in (0..).zip(instances) {
        let shape = Shape::Evaluate(Arc::new(Evaluation {
            puzzle: puzzle.clone(),
            instance: instance.clone(),
            scope: scope.clone(),
        }));
        shapes.add(instance.rule, shape.name());
        model.constraints.push(Constraint { shape, mode: Mode::Always, origin: Origin::Rule(number) });
    }
    Model { may_fail: !instances.is_empty(), ..model }
}

fn lowered_model(
    puzzle: &Arc<Puzzle>,
    instances: &[Instance],
    mut lowering: Lowering,
    parts: &Parts,
    shapes: &mut ShapeCounts,
) -> Result<Model, Halt> {
    let Additions { truths: added, observed, objective } = &parts.additions;
    let required = parts.truths.iter().map(|truth| truth.1).chain(added.iter().copied());
    required.clone().for_each(|truth| lowering.foresee(truth));
    lowering.share(required, objective.map(|objective| objective.0));
    let (mut truths, mut scopes) = (parts.truths.iter().peekable(), parts.scopes.iter().peekable());
    let mut budget = EVALUATION_BUDGET;
    for (number, instance) in (0..).zip(instances) {
        let (origin, first) = (Origin::Rule(number), lowering.model.constraints.len());
        let mut own_truths = std::iter::from_fn(|| truths.next_if(|truth| truth.0 == number));
        let posted = own_truths.try_for_each(|truth| lowering.post(truth.1, &[], origin));
        lowering.terms.effort.verdict(posted, puzzle.program.rules[instance.rule as usize].span)?;
        if let Some((_, scope)) = scopes.next_if(|scope| scope.0 == number) {
            let evaluation = Evaluation { puzzle: puzzle.clone(), instance: instance.clone(), scope: scope.clone() };
            if let Some(shape) = evaluated(&mut lowering, evaluation, &mut budget)? {
                lowering.add(shape, Mode::Always, origin);
            }
        }
        let kinds = lowering.model.constraints[first..].iter().map(|constraint| constraint.shape.name());
        kinds
            .chain(parts.filters[number as usize].then_some("domain filter"))
            .for_each(|kind| shapes.add(instance.rule, kind));
    }
    let origin = Origin::Rule(instances.len() as u32);
    added.iter().try_for_each(|&truth| lowering.post(truth, &[], origin))?;
    for &term in observed {
        let var = lowering.var(term)?;
        let copy = lowering.model.add_variable(lowering.model.domain(var).clone(), Role::Visible);
        let same = Linear { terms: vec![(1, var), (-1, copy)], lits: vec![], relation: Relation::Equal, total: 0 };
        lowering.add(Shape::Linear(same), Mode::Always, origin);
    }
    if let Some((cost, span)) = *objective {
        let var = lowering.var(cost);
        lowering.model.objective = Some(lowering.terms.effort.verdict(var, span)?);
    }
    Ok(lowering.finish(&puzzle.stop)?)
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
