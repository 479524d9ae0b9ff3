mod houses;
mod known;

use super::general::General;
use super::layers::{Plan, System};
use super::run::{Cut, Harvest, Kernel, Meter};
use super::vector::Vectors;
use super::*;
use crate::engine::lineup::{EngineChoice, Lineup, Splitter};
use crate::engine::method::{Known, Report, Resources, Solutions, Turn};
use crate::engine::schedule::{Favourite, Roster};
use crate::model::{IntSet, Lit, Role, Shape};
use crate::stop::Stop;
use crate::testing::Dice;
use crate::testing::harness;
use crate::testing::models::{Case, Finding, for_cases};
use std::cell::Cell;

/// The general method has a turn only if the kernel withdraws or waits for long.
pub fn keeping_to(kernels: Kernels, model: &Arc<Model>) -> Lineup {
    let source = Source::with(model, kernels);
    let mut entries = entries(&source, 0);
    entries.retain(|entry| entry.kind != Kind::Options || !kernels.layers);
    entries.iter_mut().filter(|entry| entry.kind == Kind::General).for_each(|entry| entry.fee = 1 << 16);
    Lineup {
        scheduler: Scheduler::new(Roster::new(model, entries, Favourite::Search, 1)),
        splitter: Splitter::Search(source),
    }
}

#[test]
fn the_engine_agrees_with_brute_force() {
    harness::examine(320, |model| Lineup::new(model, EngineChoice::Search));
}

#[test]
fn the_general_method_alone_agrees_with_brute_force() {
    let kernels = Kernels { vectors: Vectors::chosen(), options: false, houses: false, layers: false, compares: false };
    harness::examine(1600, |model| keeping_to(kernels, model));
}

#[test]
fn the_engine_agrees_with_brute_force_when_it_has_no_layers() {
    let kernels = Kernels { vectors: Vectors::chosen(), options: true, houses: false, layers: false, compares: false };
    harness::examine(320, |model| keeping_to(kernels, model));
}

#[test]
fn the_engine_agrees_with_brute_force_when_it_always_prefers_layers() {
    let kernels = Kernels { vectors: Vectors::chosen(), options: true, houses: false, layers: true, compares: false };
    harness::examine(320, |model| keeping_to(kernels, model));
}

/// The same model, in which parts that add nothing have made each sum and clause long.
fn lengthened(model: &Model, dice: &mut Dice) -> Model {
    let mut model = model.clone();
    let zeros: Vec<_> = (0..300).map(|_| model.add_variable(IntSet::single(0), Role::Helper)).collect();
    let untrue = || zeros.iter().flat_map(|&zero| [Lit::is(zero, 1), Lit::is(zero, 2)]);
    for constraint in &mut model.constraints {
        match &mut constraint.shape {
            Shape::Clause(lits) => *lits = dice.shuffled(lits.drain(..).chain(untrue())),
            Shape::Linear(sum) => {
                sum.terms = dice.shuffled(sum.terms.drain(..).chain(zeros.iter().map(|&zero| (1, zero))));
                sum.lits = dice.shuffled(sum.lits.drain(..).chain(untrue().map(|lit| (1, lit))));
            }
            _ => {}
        }
    }
    model
}

#[test]
fn long_sums_and_clauses_agree_with_brute_force() {
    let kernels = Kernels { vectors: Vectors::chosen(), options: false, houses: false, layers: false, compares: false };
    for_cases(192, |case| {
        let model = Arc::new(lengthened(&case.model, &mut Dice::new(case.seed)));
        harness::examine_on(case, |_| keeping_to(kernels, &model))
    });
}

/// The presolved model with its general method, if kernels may be tried on it.
fn presolved(case: &Case) -> Option<(Model, General)> {
    let model = presolve::simplify(&case.model, &Stop::default()).unwrap();
    let general = General::new(&model, &Stop::default()).unwrap()?;
    model.variables.iter().all(|variable| variable.role != Role::Hidden).then_some((model, general))
}

/// Runs a kernel to its end, with a pause as often as it can make one.
fn finish(mut kernel: Box<dyn Kernel>, facts: &[Lit], harvest: &mut Harvest) {
    let stop = Stop::default();
    let mut meter = Meter::unlimited(&stop);
    kernel.start(facts);
    meter.pause = meter.steps + 1;
    while kernel.resume(&mut meter, harvest) == Err(Cut::Paused) {
        meter.pause = meter.steps + 1;
    }
}

/// `kernel(lists, vectors)`, started with `facts`, must find the solutions under `assumed`.
fn check_kernel(
    case: &Case,
    assumed: &[Lit],
    facts: &[Lit],
    kernel: impl Fn(bool, Vectors) -> Box<dyn Kernel>,
) -> Finding {
    let (right, mut first) = (Vec::from_iter(case.visible_solutions(assumed)), None);
    for (name, vectors) in Vectors::available() {
        let report = Report::new(Solutions::new(case.model.variables.len(), Some(usize::MAX)));
        let (known, stop, mut tally) = (&Known::default(), &Stop::default(), Harvest::counting(None));
        let mut turn = Turn { budget: 0, resources: Resources::default(), known, stop, report };
        finish(kernel(true, vectors), facts, &mut Harvest::listing(&mut turn));
        finish(kernel(false, vectors), facts, &mut tally);
        let mut listed = turn.report.solutions.iter().map(|values| case.visible(values)).collect::<Vec<_>>();
        if *first.get_or_insert_with(|| listed.clone()) != listed {
            return Err(format!("{name} lists in another order, assuming {assumed:?}"));
        }
        listed.sort();
        if listed != right || tally.found != right.len() as u128 {
            return Err(format!(
                "{name} counts {} and lists {listed:?}, not {right:?}, assuming {assumed:?}",
                tally.found
            ));
        }
    }
    Ok(())
}

#[test]
fn the_kernel_for_options_agrees_with_brute_force_at_every_vector_width() {
    let suited = Cell::new(0);
    for_cases(320, |case| {
        let Some((model, general)) = presolved(case) else { return Ok(()) };
        for prepared in options::Prepared::on_every_board(&model, general.store(), &Stop::default()) {
            suited.set(suited.get() + 1);
            for facts in [vec![], case.assumptions(&mut Dice::new(case.seed))] {
                check_kernel(case, &facts, &facts, |_, vectors| prepared.kernel(vectors))?;
            }
        }
        Ok(())
    });
    assert!(suited.get() > 0);
}

#[test]
fn layers_agree_with_brute_force_at_every_vector_width() {
    let (suited, stop) = (Cell::new(0), Stop::default());
    for_cases(640, |case| {
        let Some((model, mut general)) = presolved(case) else { return Ok(()) };
        let (mut dice, meter) = (Dice::new(case.seed), &mut Meter::unlimited(&stop));
        for assumed in [vec![], case.assumptions(&mut dice)]
            .into_iter()
            .filter(|_| System::may_fit(&model, general.store()).is_some())
            .collect::<Vec<_>>()
        {
            if general.start(&assumed, meter).unwrap()
                && !general.has_gaps()
                && let Some(system) = System::new(&model, general.store())
                && let Some(plan) = Plan::in_order(dice.shuffled(system.open.clone()), system, dice.chance(0.3))
            {
                suited.set(suited.get() + 1);
                let leading = plan.leading();
                let facts: Vec<Lit> =
                    case.assumptions(&mut dice).into_iter().filter(|fact| leading.contains(&fact.var)).collect();
                check_kernel(case, &[&assumed[..], &facts].concat(), &facts, |lists, vectors| {
                    plan.kernel(lists, vectors).unwrap()
                })?;
            }
        }
        Ok(())
    });
    assert!(suited.get() > 0);
}
