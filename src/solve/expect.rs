//! Checks a spec's `expect` statements.

use super::checker::on_solution;
use super::plan::Planner;
use super::{Options, Solver};
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Clue, Evaluator, Frame, Puzzle};
use crate::program::{Body, Connective, Expect, Expr, Figure, GlobalId, Kind, Over};
use crate::value::Value;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

pub enum Finding {
    Met,
    Failed(Diagnostic),
}

/// Gives the puzzle and its clues, with these params replaced.
pub type Load<'a> = dyn Fn(&[(GlobalId, Value)]) -> Result<(Arc<Puzzle>, Vec<Clue>), Halt> + 'a;

/// Reports on each `expect` in order. It fails if the spec cannot be loaded under its defaults, or on a stop.
pub fn check_expectations(
    load: &Load,
    options: &Options,
    report: &mut dyn FnMut(&Expect, Result<Finding, Halt>),
) -> Result<(), Halt> {
    let defaults = Subject::new(load(&[])?, options)?;
    for expect in &defaults.puzzle.program.expects {
        let check_with_settings = || {
            let setting =
                |(param, body): &(GlobalId, Body)| Ok((*param, Evaluator::new(&defaults.puzzle, &[]).value(body)?));
            let settings = expect.settings.iter().map(setting).collect::<Result<Vec<_>, Halt>>()?;
            Subject::new(load(&settings)?, options)?.check(expect)
        };
        match if expect.settings.is_empty() { defaults.check(expect) } else { check_with_settings() } {
            Err(Halt::Mistake(mistake)) => report(expect, Err(mistake.label(expect.span, "in this test").into())),
            Err(stopped) => return Err(stopped),
            finding => report(expect, finding),
        }
    }
    Ok(())
}

/// A puzzle under one setting of its params.
struct Subject {
    puzzle: Arc<Puzzle>,
    method: RefCell<Method>,
}

enum Method {
    Solver(Box<Solver>),
    Planner(Box<Planner>),
}

/// Takes a solution, or a plan's last state and its labels.
type Visit<'a> = dyn FnMut(&[i64], Option<Value>) -> Result<ControlFlow<()>, Halt> + 'a;

impl Subject {
    fn new((puzzle, clues): (Arc<Puzzle>, Vec<Clue>), options: &Options) -> Result<Self, Halt> {
        let method = if puzzle.program.moves.is_empty() {
            Method::Solver(Box::new(Solver::new(&puzzle, &clues, options)?))
        } else {
            Method::Planner(Box::new(Planner::new(&puzzle, options)?))
        };
        Ok(Self { puzzle, method: RefCell::new(method) })
    }

    fn check(&self, expect: &Expect) -> Result<Finding, Halt> {
        crate::slips::refuse_in_test(&self.puzzle, &expect.test)?;
        let failed = |text: &str| Diagnostic::error(text).at(expect.span);
        if expect.over == Over::Totals {
            let failure = self.test(&expect.test, &[], &|figure| self.figure(figure), failed("this does not hold"))?;
            return Ok(failure.map_or(Finding::Met, Finding::Failed));
        }
        // The solver cannot be asked for a figure while it lists.
        let mut named = vec![];
        expect
            .test
            .expr
            .walk(&mut |part| named.extend(if let Kind::Figure(figure) = part.kind { Some(figure) } else { None }));
        let figures: Vec<_> = named
            .into_iter()
            .filter(|&figure| figure != Figure::Plan)
            .map(|figure| (figure, self.figure(figure)))
            .collect();
        let mut finding = Finding::Failed(failed("there is no solution"));
        self.visit(&mut |codes, plan| {
            let figure = |figure| match figures.iter().find(|known| known.0 == figure) {
                Some((_, value)) => value.clone(),
                None => plan.clone().ok_or_else(|| Diagnostic::error("only a move puzzle has a `plan`").into()),
            };
            let failure = self.test(&expect.test, codes, &figure, failed("this does not hold of every solution"))?;
            let settled = failure.is_some() == (expect.over == Over::Every);
            finding = match failure {
                None => Finding::Met,
                Some(failure) if settled => {
                    Finding::Failed(failure.note(format!("not of {}", self.puzzle.describe(codes))))
                }
                Some(_) => Finding::Failed(failed("this holds of no solution")),
            };
            Ok(if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(finding)
    }

    /// If the test is false, gives `failure` with the values that it compared.
    fn test(
        &self,
        test: &Body,
        codes: &[i64],
        figures: &dyn Fn(Figure) -> Result<Value, Halt>,
        mut failure: Diagnostic,
    ) -> Result<Option<Diagnostic>, Halt> {
        let (mut evaluator, mut frame) =
            (Evaluator::new(&self.puzzle, codes).with_figures(figures), Frame::new(test.slots));
        let parts = match &test.expr.kind {
            Kind::Logic(Connective::And, parts) => parts,
            _ => std::slice::from_ref(&test.expr),
        };
        for part in parts {
            if !evaluator.test_in(part, &mut frame).map_err(|fault| on_solution(&self.puzzle, codes, fault))? {
                for operand in operands(part).filter(|operand| !matches!(operand.kind, Kind::Constant(_))) {
                    if let Ok(value) = evaluator.whole(operand, &mut frame) {
                        failure = failure.label(operand.span, format!("this is {}", value.brief()));
                    }
                }
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }

    fn figure(&self, figure: Figure) -> Result<Value, Halt> {
        match &mut *self.method.borrow_mut() {
            Method::Solver(solver) => solver.figure(figure),
            Method::Planner(planner) => planner.figure(figure),
        }
    }

    fn visit(&self, visit: &mut Visit) -> Result<(), Halt> {
        match &mut *self.method.borrow_mut() {
            Method::Solver(solver) => solver.for_each(&mut |codes| visit(codes, None)),
            Method::Planner(planner) => {
                let mut outcome = Ok(ControlFlow::Continue(()));
                planner.list(None, &mut |plan| {
                    outcome = visit(&plan.states[plan.labels.len()], Some(Value::List(plan.labels.as_slice().into())));
                    *outcome.as_ref().unwrap_or(&ControlFlow::Break(()))
                })?;
                outcome.map(|_| ())
            }
        }
    }
}

/// The sides of a comparison.
fn operands(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let sides = if let Kind::Chain(first, rest) = &expr.kind { Some((&**first, rest)) } else { None };
    sides.into_iter().flat_map(|(first, rest)| std::iter::once(first).chain(rest.iter().map(|link| &link.1)))
}
