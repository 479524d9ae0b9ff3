//! Ranges whose ends are the wrong way round.

use super::sketch::{Form, Sketch};
use super::walk::Walker;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Evaluator;
use crate::program::{Expr, Kind};
use crate::value::{self, Value};

impl<'p> Walker<'p> {
    pub fn range(&mut self, first: &'p Expr, last: &'p Expr, step: Option<&'p Expr>, span: Span) -> Sketch {
        let ends = [self.sketch(first), self.sketch(last)];
        let varies = self.visit(step) || ends.iter().any(|end| end.varies);
        let slip = self.backward(first, last, step, span);
        self.judge((span, span), slip);
        let form = match self.spread(&ends[0]).only_kind() {
            Some(value::Kind::Number) => Form::Number,
            Some(value::Kind::Text) => Form::Text,
            _ => Form::Anything,
        };
        Sketch::new(form, varies).repeated()
    }

    /// `xs[2..1]` is the way to write the part of no length.
    pub fn allow_empty_slice(&mut self, key: &Expr) {
        if let Kind::Range { first, last, step: None } = &key.kind
            && let (Kind::Constant(Value::Int(first)), Kind::Constant(Value::Int(last))) = (&first.kind, &last.kind)
            && first - 1 == *last
        {
            self.findings.clear((key.span, key.span));
        }
    }

    /// `2..n` is rightly empty for a small `n`. An empty range is suspect only if it is all numbers, or is a countdown
    /// such as `n..1`.
    fn backward(&self, first: &Expr, last: &Expr, step: Option<&Expr>, span: Span) -> Option<Diagnostic> {
        let constant = |expr| Evaluator::new(self.puzzle, &[]).whole(expr, &mut self.empty_frame()).ok();
        let to = is_literal(last).then(|| constant(last))??;
        let is_countdown = matches!(to, Value::Int(0 | 1)) && step.is_none();
        let is_written_out = is_literal(first) && step.is_none_or(is_literal);
        if !is_countdown && !is_written_out {
            return None;
        }
        let (from, step) = (constant(first)?, step.map_or(Some(Value::Int(1)), constant)?);
        (value::range(&from, &to, Some(&step)).ok()?.len() == 0).then(|| {
            let (low, high) = ((&from).min(&to).brief(), (&from).max(&to).brief());
            let message = format!("this range is empty, because it goes from {} to {}", from.brief(), to.brief());
            let help =
                format!("write `{low}..{high}` to count up, `{high}..{low} by -1` to count down, or `[]` for none");
            Diagnostic::warning(message).at(span).help(help)
        })
    }
}

fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Negate(operand) => is_literal(operand),
        kind => matches!(kind, Kind::Constant(_)),
    }
}
