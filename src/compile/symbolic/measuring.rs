//! Terms for the numbers that are worked out on a solution: its objective, and the item of an `across`.

use super::{Reach, Symbolic};
use crate::compile::Ranking;
use crate::compile::term::Id;
use crate::diagnostic::Halt;
use crate::eval::{Evaluated, Evaluator, Fault, Frame};
use crate::int_set::IntSet;
use crate::program::{Body, Expr, Kind};
use crate::value::Value;

impl Symbolic<'_> {
    /// As [`Self::cost`], wherever the required truths hold.
    pub fn objective(&mut self, body: &Body, maximize: bool, required: &[Id]) -> Result<Option<(Id, Ranking)>, Halt> {
        let _busy = self.puzzle.activity.on(body.expr.span);
        let cost = self.cost(&body.expr, &Frame::new(body.slots), maximize, required);
        self.terms.effort.verdict(cost, body.expr.span)
    }

    /// A term to make as small as possible, if the expression has one. It is least where the expression is undefined,
    /// so that such a solution is found, and the evaluator reports it.
    pub fn cost(
        &mut self,
        expr: &Expr,
        frame: &Frame,
        maximize: bool,
        required: &[Id],
    ) -> Result<Option<(Id, Ranking)>, Halt> {
        let Some(value) = self.measured(expr, frame)? else { return Ok(None) };
        let Some((rank, denominator)) = self.rank(&value).filter(|_| !self.trace.opaque) else { return Ok(None) };
        let defined = self.take_needs(0);
        let defined = self.terms.given(defined, required);
        Ok(self.terms.sum([(if maximize { -1 } else { 1 }, rank)], 0).map(|cost| {
            let costs = self.terms[cost].range.min()..=self.terms[cost].range.max();
            let coding = self.terms.coding(self.terms[rank].sort).clone();
            let lowest = self.terms.integer(self.terms[cost].range.min() - 1);
            let cost = self.terms.balanced(cost, required).unwrap_or(cost);
            (self.terms.choose(defined, cost, lowest), Ranking { maximize, costs, denominator, coding })
        }))
    }

    /// An exact number's numerator, its fixed denominator, and the truth that says where it is defined.
    pub fn fraction(&mut self, expr: &Expr, frame: &Frame) -> Result<Option<(Id, i64, Id)>, Halt> {
        let ratio = self.measured(expr, frame)?.and_then(|value| self.ratio(&value));
        let ratio = ratio.filter(|_| !self.trace.opaque && !self.trace.may_fail);
        Ok(ratio.and_then(|(over, under)| Some((over, self.terms.fixed(under)?, self.take_needs(0)))))
    }

    /// The values of an exact number's numerator, and its fixed denominator, if it reads none of some unknowns.
    pub fn range_of(&mut self, expr: &Expr, frame: &Frame, barred: &[u32]) -> Option<(IntSet, i64)> {
        let (over, under, _) = self.fraction(expr, frame).ok()??;
        let Reach::Only(read) = self.reach() else { return None };
        (under > 0 && !read.iter().any(|it| barred.contains(it))).then(|| (self.terms[over].range.clone(), under))
    }

    fn measured(&mut self, expr: &Expr, frame: &Frame) -> Result<Option<Value>, Halt> {
        self.begin();
        match self.whole(expr, &mut frame.clone()).and_then(|value| self.without_root(value)) {
            Ok(value) => Ok(Some(value)),
            Err(Fault::Halt(halt)) if !self.conditional || matches!(halt, Halt::Stopped(_)) => Err(halt),
            Err(_) => Ok(None),
        }
    }

    /// A figure or an `across` is a constant, if the figures are known and no local name in it depends on a symbol.
    pub(super) fn figure(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let mut is_constant = true;
        expr.walk(&mut |part| {
            if let Kind::Local(slot) = part.kind {
                let value = frame.locals[slot as usize].value();
                is_constant &= value.is_none_or(|value| !value.has_unknowns() && !value.holds_a_function());
            }
        });
        match self.figures.filter(|_| is_constant) {
            Some(figures) => Evaluator::new(self.puzzle, &[]).with_figures(figures).evaluate(expr, frame),
            None => Ok(self.skipped()),
        }
    }
}
