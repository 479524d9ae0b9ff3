//! Clauses one at a time, and the tests that go through them.

use super::Unroller;
use super::recall::{Known, Scan, is_costly};
use crate::compile::term::Id;
use crate::eval::{Evaluated, Frame, Interpreter, deeper};
use crate::program::{Clause, Connective, Expr, Kind, Quantifier};
use crate::value::{Comparison, Value};

/// The most passes of one clause.
const PASSES: usize = 1 << 16;

/// What a clause does.
pub struct Branches {
    pub defined: Id,
    /// Each pass, in order, with the truth that says when it is made.
    pub passes: Vec<(Id, Frame)>,
    /// Whether every pass is always made, and so has its position in every state.
    pub are_fixed: bool,
}

impl Unroller<'_> {
    pub(super) fn passes_of(&mut self, clause: &Clause, frame: &Frame) -> Evaluated<Option<Branches>> {
        let (Clause::For(pattern, expr) | Clause::Let(pattern, expr)) = clause else {
            let passes = vec![(self.truth(clause.expr(), frame)?, frame.clone())];
            return Ok(Some(Branches { defined: Id::TRUE, passes, are_fixed: false }));
        };
        let Known { value, mut varies, defined } = self.value(expr, frame)?;
        // The evaluator reads unknowns to work out a term, and so blames them for the constants beside it too.
        varies |= value.as_slice().is_some_and(|items| items.iter().any(|item| self.has_a_term(item)));
        let (symbolic, mut are_fixed) = (&mut self.symbolic, true);
        let items = match clause {
            _ if defined == Id::FALSE => vec![],
            Clause::For(..) => {
                let (before, sequence) = (symbolic.touches, symbolic.look(value));
                are_fixed = sequence.is_sequence();
                let items = (!are_fixed || sequence.len() <= PASSES).then(|| symbolic.items(&sequence)).flatten();
                varies |= symbolic.touches != before;
                let Some(items) = items else { return Ok(None) };
                items
            }
            _ => vec![(Id::TRUE, value)],
        };
        let (mark, mut passes) = (symbolic.needs.len(), Vec::with_capacity(items.len()));
        for (guard, item) in items.into_iter().filter(|item| item.0 != Id::FALSE) {
            symbolic.step()?;
            let mut frame = frame.clone();
            symbolic.bind(pattern, item, varies, &mut frame)?;
            passes.push((guard, frame));
        }
        Ok((symbolic.take_needs(mark) == Id::TRUE).then_some(Branches { defined, passes, are_fixed }))
    }

    /// `all(test for clauses)`.
    pub(super) fn holds_throughout(&mut self, clauses: &[Clause], test: &Expr, frame: &Frame) -> Evaluated<Id> {
        let Scan { is_empty, is_whole } = self.scan(clauses, test, false, frame)?;
        Ok(self.symbolic.terms.and(is_whole, is_empty))
    }

    /// Looks for a pass in which the body comes out as `sought`.
    fn scan(&mut self, clauses: &[Clause], body: &Expr, sought: bool, frame: &Frame) -> Evaluated<Scan> {
        self.recall_scan((clauses, body), frame, |this| {
            let Some((clause, rest)) = clauses.split_first() else {
                let truth = this.truth(body, frame)?;
                let is_empty = if sought { this.symbolic.terms.not(truth) } else { truth };
                return Ok(Scan { is_empty, is_whole: Id::TRUE });
            };
            let Some(Branches { defined, passes, .. }) = this.passes_of(clause, frame)? else {
                this.symbolic.skipped();
                return Ok(Scan { is_empty: Id::OPAQUE, is_whole: Id::OPAQUE });
            };
            let (mut empties, mut is_whole) = (vec![], defined);
            for (guard, frame) in passes.iter().filter(|pass| pass.0 != Id::FALSE) {
                let inner = this.assuming(*guard, |this| deeper(|| this.scan(rest, body, sought, frame)))?;
                let terms = &mut this.symbolic.terms;
                // It does not matter to `all` which of a false body and an undefined clause comes first.
                let reached = if sought { terms.and(is_whole, *guard) } else { *guard };
                let (empty, whole) = (terms.implies(reached, inner.is_empty), terms.implies(*guard, inner.is_whole));
                is_whole = terms.and(is_whole, whole);
                empties.push(empty);
                if empty == Id::FALSE {
                    break;
                }
            }
            Ok(Scan { is_empty: this.symbolic.terms.all(empties), is_whole })
        })
    }

    fn truth(&mut self, test: &Expr, frame: &Frame) -> Evaluated<Id> {
        match &test.kind {
            Kind::Not(operand) => self.truth(operand, frame).map(|truth| self.symbolic.terms.not(truth)),
            Kind::Logic(Connective::And, operands) => {
                let (length, mut truths) = (self.symbolic.path.len(), vec![]);
                for operand in operands {
                    let truth = self.truth(operand, frame)?;
                    self.symbolic.path.push((truth, true));
                    truths.push(truth);
                    if truth == Id::FALSE {
                        break;
                    }
                }
                self.symbolic.path.truncate(length);
                Ok(self.symbolic.terms.all(truths))
            }
            Kind::Quantified(Quantifier::All, clauses, body) => self.holds_throughout(clauses, body, frame),
            Kind::Quantified(Quantifier::Any, clauses, body) => {
                self.scan(clauses, body, true, frame).map(|scan| self.symbolic.terms.not(scan.is_empty))
            }
            Kind::Chain(left, rest) if rest.len() == 1 && (is_costly(left) || is_costly(&rest[0].1)) => {
                self.comparison(test, [left, &rest[0].1], rest[0].0, frame)
            }
            _ => self.symbolic.test(test, &mut frame.clone()),
        }
    }

    /// Puts what is remembered of each side in its place, where the comparison cannot tell the difference.
    fn comparison(&mut self, test: &Expr, sides: [&Expr; 2], comparison: Comparison, frame: &Frame) -> Evaluated<Id> {
        let mut recalled = [None, None];
        for (side, recalled) in sides.into_iter().zip(&mut recalled).filter(|(side, _)| is_costly(side)) {
            let Known { value, varies, defined } = self.value(side, frame)?;
            let is_unknown = matches!(value, Value::Unknown(_)) && self.is_plain(&value);
            if defined != Id::TRUE || is_unknown || varies && !value.has_unknowns() {
                return self.symbolic.test(test, &mut frame.clone());
            }
            *recalled = Some(Expr { kind: Kind::Constant(value), span: side.span });
        }
        let [left, right] = recalled;
        let (left, rest) =
            (left.as_ref().unwrap_or(sides[0]), [(comparison, right.unwrap_or_else(|| sides[1].clone()))]);
        self.symbolic.as_test(|symbolic| symbolic.chain(left, &rest, &mut frame.clone()))
    }
}
