//! The tests that a rule is sure to require, whatever the unknowns are.

use crate::eval::{Callable, Evaluator, Frame, Interpreter};
use crate::program::{Connective, Expr, Kind, Lambda, Quantifier};
use std::sync::Arc;

/// Its evaluator knows no unknown's value.
pub type Visit<'v> = dyn FnMut(&Expr, &mut Evaluator, &mut Frame) + 'v;

/// Looks through `and`, `all`, calls of the spec's functions, and guards that are constant.
pub fn each(rule: &Expr, evaluator: &mut Evaluator, frame: &mut Frame, visit: &mut Visit) {
    Walk { entered: vec![], visit }.read(rule, evaluator, frame);
}

struct Walk<'a, 'v> {
    entered: Entered,
    visit: &'a mut Visit<'v>,
}

/// The functions whose calls are being followed.
pub type Entered = Vec<Arc<Lambda>>;

/// The most calls within calls that are followed.
const DEPTH: usize = 8;

impl Walk<'_, '_> {
    fn read(&mut self, expr: &Expr, evaluator: &mut Evaluator, frame: &mut Frame) -> Option<()> {
        match &expr.kind {
            Kind::Logic(Connective::And, parts) => {
                for part in parts {
                    self.read(part, evaluator, frame);
                }
            }
            Kind::Logic(Connective::Or, parts) => {
                let mut open = parts.iter().filter(|part| !matches!(evaluator.test_in(part, frame), Ok(false)));
                let (Some(only), None) = (open.next(), open.next()) else { return None };
                self.read(only, evaluator, frame);
            }
            Kind::Logic(Connective::Implies, parts) => {
                let (conclusion, premises) = parts.split_last()?;
                if premises.iter().all(|premise| matches!(evaluator.test_in(premise, frame), Ok(true))) {
                    self.read(conclusion, evaluator, frame);
                }
            }
            Kind::If(parts) => {
                let branch = if evaluator.test_in(&parts[0], frame).ok()? { &parts[1] } else { &parts[2] };
                self.read(branch, evaluator, frame);
            }
            Kind::Quantified(Quantifier::All, clauses, body) => {
                let _ = evaluator.passes(clauses, frame, &mut |evaluator, frame| {
                    self.read(body, evaluator, frame);
                    Ok(true)
                });
            }
            Kind::Call { .. } => {
                let (lambda, mut inner) = enter(expr, &self.entered, evaluator, frame)?;
                self.entered.push(lambda.clone());
                self.read(&lambda.body, evaluator, &mut inner);
                self.entered.pop();
            }
            _ => (self.visit)(expr, evaluator, frame),
        }
        Some(())
    }
}

/// The spec's function that an expression calls, and the frame for its body. Recursion is not followed.
pub fn enter(
    call: &Expr,
    entered: &Entered,
    evaluator: &mut Evaluator,
    frame: &mut Frame,
) -> Option<(Arc<Lambda>, Frame)> {
    let Kind::Call { function, arguments, named } = &call.kind else { return None };
    let callee = evaluator.outline(function, frame).ok()?;
    let Callable::Closure(lambda, captured) = Callable::of(&callee, function.span).ok()? else { return None };
    if entered.len() == DEPTH || entered.iter().any(|outer| Arc::ptr_eq(outer, lambda)) {
        return None;
    }
    let arguments = lambda.arrange(evaluator.arguments(arguments, named, frame).ok()?, call.span).ok()?;
    let mut inner = captured.clone();
    for ((pattern, default), argument) in lambda.parameters.iter().zip(arguments) {
        let (value, varies) = argument.or_else(|| evaluator.local_value(default.as_ref()?, &mut inner).ok())?;
        evaluator.bind(pattern, value, varies, &mut inner).ok()?;
    }
    Some((lambda.clone(), inner))
}
