//! Calls of built-ins, `def`s and lambdas.

use super::callable::Callable;
use super::fault::as_test;
use super::stack::deeper;
use super::streams::{first_pass, generator};
use super::{Arguments, Evaluated, Evaluator, Fault, Frame, Interpreter, explain};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::{self, Depth, Entry, Host};
use crate::limits;
use crate::program::Expr;
use crate::value::{Failure, Map, Outcome, Value};
use smallvec::SmallVec;

/// A list, tuple or map like `sequence`, holding other items.
pub fn with_items(sequence: &Value, items: Vec<Value>) -> Value {
    match sequence {
        Value::Map(map) => Map::new(map.keys().clone(), items).into(),
        Value::Tuple(_) => Value::tuple(items),
        _ => items.into(),
    }
}

/// One argument for each parameter of a built-in that is called as a value.
pub fn arrange_values(
    entry: &'static Entry,
    (positional, named): Arguments,
    span: Span,
) -> Result<Vec<Option<Value>>, Diagnostic> {
    let positional = positional.into_iter().map(|argument| argument.0).collect();
    let named = named.into_iter().map(|(name, argument)| (name, argument.0)).collect();
    library::arrange(entry, positional, named, Value::from).map_err(|message| explain(message, span))
}

impl Evaluator<'_> {
    pub(super) fn call_builtin(
        &mut self,
        entry: &Entry,
        arguments: &[Option<Expr>],
        span: Span,
        frame: &mut Frame,
    ) -> Evaluated {
        let before = self.touches;
        let mut values: SmallVec<[Option<Value>; 4]> = SmallVec::new();
        if let Some((clauses, item)) = generator(entry, arguments) {
            values.push(Some(self.folded_in_part(entry, arguments, (clauses, item), span, frame)?));
        } else if let Some(passes) = first_pass(entry, arguments) {
            values.push(Some(self.first_alone(passes, frame)?));
        }
        for argument in &arguments[values.len()..] {
            let Some(expr) = argument else {
                values.push(None);
                continue;
            };
            match self.evaluate(expr, frame) {
                Ok(value) => values.push(Some(value)),
                Err(fault) => return if entry.gives_truth { as_test(Err(fault)) } else { Err(fault) },
            }
        }
        self.run_builtin(entry, &mut values, span, before)
    }

    /// `before` is what `touches` was before the arguments were evaluated.
    pub(super) fn run_builtin(
        &mut self,
        entry: &Entry,
        arguments: &mut [Option<Value>],
        span: Span,
        before: u64,
    ) -> Evaluated {
        self.read_arguments(entry, arguments)?;
        let (company, host) = (self.company, &mut Callback { evaluator: self, span, before });
        let outcome = match company {
            Some(company) => company.run(entry, host, arguments),
            None => (entry.run)(host, arguments),
        };
        let outcome = outcome.and_then(Value::within_limits);
        let result = self.placed(outcome, span, self.touches != before);
        if entry.gives_truth { as_test(result) } else { result }
    }

    /// Reads each argument as deeply as its parameter asks.
    #[inline]
    pub(super) fn read_arguments(&mut self, entry: &Entry, arguments: &mut [Option<Value>]) -> Evaluated<()> {
        for (argument, parameter) in arguments.iter_mut().zip(entry.parameters) {
            if let Some(value) = argument.as_mut().filter(|value| value.has_unknowns()) {
                self.read_to(parameter.depth, value)?;
            }
        }
        Ok(())
    }

    fn read_to(&mut self, depth: Depth, value: &mut Value) -> Evaluated<()> {
        match (depth, &*value) {
            (Depth::Nothing, _) => {}
            (Depth::Outline, Value::Unknown(_)) => *value = self.read_outline(value.clone())?,
            (_, Value::Unknown(_)) | (Depth::Whole, _) => *value = self.read(value)?,
            (Depth::Items, _) => {
                let items = value.iter().map(|item| self.read_outline(item)).collect::<Evaluated<_>>()?;
                *value = with_items(value, items);
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn call_expression(
        &mut self,
        function: &Expr,
        arguments: &[Expr],
        named: &[(String, Expr)],
        span: Span,
        frame: &mut Frame,
    ) -> Evaluated {
        let before = self.touches;
        let callee = self.outline(function, frame)?;
        let callable = Callable::of(&callee, function.span)?;
        let arguments = self.arguments(arguments, named, frame);
        let result = arguments.and_then(|arguments| self.apply(callable, arguments, span, before));
        if callable.builtin().is_some_and(|entry| entry.gives_truth) { as_test(result) } else { result }
    }

    /// Calls a function on values that are taken to depend on unknowns.
    pub fn call(&mut self, callable: &Callable, arguments: Vec<Value>, span: Span) -> Evaluated {
        let before = self.touches;
        self.touches += 1;
        let positional = arguments.into_iter().map(|value| (value, true)).collect();
        self.apply(callable, (positional, vec![]), span, before)
    }

    /// Calls a function on values that depend on no unknown, so that an undefined operation is a mistake.
    pub fn call_on_constants(&mut self, callable: &Callable, arguments: Vec<Value>, span: Span) -> Evaluated {
        let positional = arguments.into_iter().map(|value| (value, false)).collect();
        self.apply(callable, (positional, vec![]), span, self.touches)
    }

    /// Runs a built-in on one argument for each parameter. They are taken to depend on unknowns.
    pub fn run(&mut self, entry: &Entry, arguments: &mut [Option<Value>], span: Span) -> Evaluated {
        self.touches += 1;
        self.run_builtin(entry, arguments, span, self.touches - 1)
    }

    fn apply(&mut self, callable: &Callable, arguments: Arguments, span: Span, before: u64) -> Evaluated {
        let (lambda, frame) = match callable {
            Callable::Closure(lambda, frame) => (lambda, frame),
            Callable::Builtin(entry) => {
                return self.run_builtin(entry, &mut arrange_values(entry, arguments, span)?, span, before);
            }
        };
        let arguments = lambda.arrange(arguments, span)?;
        if self.depth == limits::RECURSION {
            let text = format!("{} is more than {} calls deep", lambda.title(), limits::RECURSION);
            return Err(Diagnostic::error(text)
                .at(span)
                .help("give it a case in which it does not call itself")
                .into());
        }
        self.puzzle.stop.check()?;
        if let Some(result) = self.compiled_call(lambda, frame, &arguments) {
            return result;
        }
        self.depth += 1;
        let enter = |this: &mut Self, arguments| deeper(|| this.enter(lambda, &mut frame.clone(), arguments));
        let result = self.remembered_or(lambda, arguments, enter);
        self.depth -= 1;
        result.map_err(|fault| fault.in_call(lambda, span))
    }
}

/// The evaluator, as one call of a built-in sees it.
struct Callback<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    span: Span,
    before: u64,
}

impl Callback<'_, '_> {
    #[inline]
    fn relay<T>(&mut self, result: Evaluated<T>) -> Outcome<T> {
        result.map_err(|fault| {
            self.evaluator.abandoned = Some(fault);
            Failure::Abandoned
        })
    }
}

impl Host for Callback<'_, '_> {
    fn call(&mut self, function: &Value, arguments: &[Value]) -> Outcome {
        let varies = self.evaluator.touches != self.before;
        let arguments = arguments.iter().map(|value| (value.clone(), varies)).collect();
        let callable = Callable::of(function, self.span)
            .map_err(|_| Failure::mistake(format!("a function is needed, not {}", function.kind_name())))?;
        let result = self.evaluator.apply(callable, (arguments, vec![]), self.span, self.before);
        self.relay(result)
    }

    fn test(&mut self, function: &Value, arguments: &[Value]) -> Outcome<bool> {
        match self.call(function, arguments) {
            Err(Failure::Abandoned) if matches!(self.evaluator.abandoned, Some(Fault::Undefined(_))) => Ok(false),
            outcome => self.read(&outcome?)?.truth(),
        }
    }

    fn read(&mut self, value: &Value) -> Outcome {
        let result = self.evaluator.read(value);
        self.relay(result)
    }

    fn read_integer(&mut self, unknown: u32) -> Option<i64> {
        self.evaluator.read_integer(unknown)
    }

    fn read_file(&mut self, path: &str) -> Outcome<String> {
        self.evaluator.puzzle.read_file(path)
    }

    fn poll(&mut self) -> Outcome<()> {
        let polled = self.evaluator.puzzle.stop.check();
        self.relay(polled.map_err(Into::into))
    }
}
