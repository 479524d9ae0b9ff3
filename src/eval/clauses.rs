//! `for`, `if` and `let` clauses, and the expressions built on them.

use super::fault::{as_test, limited};
use super::interpreter::push_item;
use super::{Evaluated, Evaluator, Frame, Interpreter};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::program::{Clause, Expr, Pattern, Quantifier};
use crate::value::{Failure, Value};

/// Runs once for each pass, and says whether to go on.
pub type Pass<'p, 'a> = dyn FnMut(&mut Evaluator<'a>, &mut Frame) -> Evaluated<bool> + 'p;

/// Checks that a `for` can go through a value. `may_stop` says that it need not get to the end.
pub fn passes_over(sequence: &Value, may_stop: bool, span: Span) -> Result<(), Diagnostic> {
    if !sequence.is_sequence() {
        let mistake =
            Diagnostic::error(format!("`for` needs a sequence, but this is {}", sequence.kind_name())).at(span);
        return Err(if let Value::Int(n) = sequence {
            mistake.help(format!("to count, write `1..{n}`"))
        } else {
            mistake
        });
    }
    if may_stop && sequence.is_open_ended() {
        return Ok(());
    } else if sequence.is_endless() {
        let mistake = Diagnostic::error("this `for` would never end").at(span);
        return Err(mistake.help("only `first(… for …)`, `any(… for …)` and `all(… for …)` can go towards `infinity`"));
    }
    if sequence.len() as u64 > limits::LOOP_PASSES {
        return Err(Diagnostic::error(format!("a `for` may make at most {} passes", limits::LOOP_PASSES)).at(span));
    }
    Ok(())
}

impl<'a> Evaluator<'a> {
    /// Runs `pass` for each pass of the clauses, and says whether it got to the end.
    pub fn passes(&mut self, clauses: &[Clause], frame: &mut Frame, pass: &mut Pass<'_, 'a>) -> Evaluated<bool> {
        self.passes_until((clauses, false), frame, pass)
    }

    /// The same, told whether `pass` is one that may stop them.
    pub(super) fn passes_until(
        &mut self,
        (clauses, may_stop): (&[Clause], bool),
        frame: &mut Frame,
        pass: &mut Pass<'_, 'a>,
    ) -> Evaluated<bool> {
        let Some((clause, rest)) = clauses.split_first() else { return pass(self, frame) };
        let rest = (rest, may_stop);
        match clause {
            Clause::If(condition) => Ok(!self.test_in(condition, frame)? || self.passes_until(rest, frame, pass)?),
            Clause::Let(pattern, expr) => {
                let (value, varies) = self.local_value(expr, frame)?;
                self.bind(pattern, value, varies, frame)?;
                self.passes_until(rest, frame, pass).map_err(|fault| fault.during(pattern, frame))
            }
            Clause::For(pattern, expr) => self.for_clause(pattern, expr, rest, frame, pass).map(|ended| ended.0),
        }
    }

    /// Whether it got to the end, and the sequence, unless that is too long to hold.
    fn for_clause(
        &mut self,
        pattern: &Pattern,
        expr: &Expr,
        rest: (&[Clause], bool),
        frame: &mut Frame,
        pass: &mut Pass<'_, 'a>,
    ) -> Evaluated<(bool, Value)> {
        let (before, each) =
            (self.touches, &mut |this: &mut Self, frame: &mut Frame| this.passes_until(rest, frame, pass));
        match self.sequence(expr, rest.1, frame) {
            Ok((sequence, varies)) => {
                let is_finished = self.go_through(pattern, (&mut sequence.stream(), varies), frame, each)?;
                Ok((is_finished, sequence))
            }
            Err(fault) => {
                let (picks, items) = self.long_arrangement(expr, &fault, frame).ok_or(fault)?;
                let groups = &mut picks.groups(&items);
                Ok((self.go_through(pattern, (groups, self.touches != before), frame, each)?, Value::Blank))
            }
        }
    }

    /// What a `for` goes through, and whether that depends on unknowns.
    pub fn sequence(&mut self, expr: &Expr, may_stop: bool, frame: &mut Frame) -> Evaluated<(Value, bool)> {
        let before = self.touches;
        let sequence = self.outline(expr, frame)?;
        if matches!(&sequence, Value::Collection(collection) if !may_stop && !collection.is_measured()) {
            let length = sequence.exact_len(&mut || self.puzzle.stop.check().map_err(|_| Failure::Abandoned));
            self.puzzle.stop.check()?;
            self.placed(length, expr.span, false)?;
        }
        passes_over(&sequence, may_stop, expr.span)?;
        Ok((sequence, self.touches != before))
    }

    pub(super) fn go_through(
        &mut self,
        pattern: &Pattern,
        (items, varies): (&mut dyn Iterator<Item = Value>, bool),
        frame: &mut Frame,
        pass: &mut Pass<'_, 'a>,
    ) -> Evaluated<bool> {
        for item in items {
            self.puzzle.stop.check()?;
            self.bind(pattern, item, varies, frame)?;
            if !pass(self, frame).map_err(|fault| fault.during(pattern, frame))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn list_of(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Evaluated {
        let mut items = vec![];
        self.passes(clauses, frame, &mut |this, frame| push_item(&mut items, this.evaluate(item, frame)?, item.span))?;
        limited(Value::from(items).within_limits(), item.span)
    }

    pub(super) fn map_of(
        &mut self,
        clauses: &[Clause],
        entry: &(Expr, Expr),
        span: Span,
        frame: &mut Frame,
    ) -> Evaluated {
        let (before, mut pairs) = (self.touches, vec![]);
        let mut add = |this: &mut Self, frame: &mut Frame| push_item(&mut pairs, this.entry(entry, frame)?, span);
        let source = if let [Clause::For(pattern, expr), rest @ ..] = clauses {
            self.for_clause(pattern, expr, (rest, false), frame, &mut add)?.1
        } else {
            self.passes(clauses, frame, &mut add)?;
            Value::Blank
        };
        self.map_from(pairs, &source, span, before)
    }

    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        clauses: &[Clause],
        body: &Expr,
        frame: &mut Frame,
    ) -> Evaluated {
        let mut count = 0;
        let finished = self.passes_until((clauses, quantifier != Quantifier::Count), frame, &mut |this, frame| {
            let truth = this.test_in(body, frame)?;
            count += i64::from(truth);
            Ok(quantifier == Quantifier::Count || truth == (quantifier == Quantifier::All))
        });
        match quantifier {
            Quantifier::All => as_test(finished.map(Value::Bool)),
            Quantifier::Any => as_test(finished.map(|finished| Value::Bool(!finished))),
            Quantifier::Count => finished.map(|_| Value::Int(count)),
        }
    }
}
