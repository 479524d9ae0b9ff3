//! `for`, `if` and `let` clauses. Each pass has a guard that says when the evaluator makes it.

use super::Symbolic;
use super::tabulate::on_varying;
use crate::compile::term::Id;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Evaluated, Fault, Frame, Local, parts_of, passes_over};
use crate::limits;
use crate::program::{Clause, Expr, Pattern, Quantifier};
use crate::value::{self, Map, Value};

/// Whether to go on to further passes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    Stop,
    /// The passes cannot be told apart, so the whole expression is left to the evaluator.
    Unknowable,
}

type Pass<'f, 'p> = dyn FnMut(&mut Symbolic<'p>, &mut Frame, Id) -> Evaluated<Flow> + 'f;

#[derive(Clone, Copy)]
struct Clauses<'c> {
    rest: &'c [Clause],
    guard: Id,
    /// Whether making a pass twice is harmless.
    repeats: bool,
}

impl<'c> Clauses<'c> {
    fn all(rest: &'c [Clause], repeats: bool) -> Self {
        Self { rest, guard: Id::TRUE, repeats }
    }
}

impl<'p> Symbolic<'p> {
    fn passes(&mut self, clauses: Clauses, frame: &mut Frame, pass: &mut Pass<'_, 'p>) -> Evaluated<Flow> {
        let Some((clause, rest)) = clauses.rest.split_first() else { return pass(self, frame, clauses.guard) };
        let (clauses, before) = (Clauses { rest, ..clauses }, self.touches);
        match clause {
            Clause::If(condition) => match self.test(condition, frame)? {
                Id::FALSE => Ok(Flow::Continue),
                Id::TRUE if self.touches == before => self.passes(clauses, frame, pass),
                guard => self.guarded(guard, clauses, |this, clauses| this.passes(clauses, frame, pass)),
            },
            Clause::Let(pattern, expr) => {
                let (value, varies) = self.local_value(expr, frame)?;
                self.bind(pattern, value, varies, frame)?;
                self.passes(clauses, frame, pass).map_err(|fault| fault.during(pattern, frame))
            }
            Clause::For(pattern, expr) => {
                let sequence = self.outline(expr, frame)?;
                self.go_through(pattern, (&sequence, expr.span, before), clauses, frame, pass)
            }
        }
    }

    fn guarded(
        &mut self,
        guard: Id,
        clauses: Clauses,
        work: impl FnOnce(&mut Self, Clauses) -> Evaluated<Flow>,
    ) -> Evaluated<Flow> {
        let clauses = Clauses { guard: self.terms.and(clauses.guard, guard), ..clauses };
        if clauses.guard == Id::FALSE {
            return Ok(Flow::Continue);
        }
        Ok(self.under(guard, |this| work(this, clauses))?.unwrap_or(Flow::Continue))
    }

    fn go_through(
        &mut self,
        pattern: &Pattern,
        (sequence, span, before): (&Value, Span, u64),
        clauses: Clauses,
        frame: &mut Frame,
        pass: &mut Pass<'_, 'p>,
    ) -> Evaluated<Flow> {
        let items: Box<dyn Iterator<Item = (Id, Value)>> = if let Value::Unknown(_) = sequence {
            let Some(items) = self.items_with_repeats(sequence, clauses.repeats) else { return Ok(Flow::Unknowable) };
            Box::new(items.into_iter())
        } else {
            passes_over(sequence, span).inspect_err(|_| self.conditional |= self.touches != before)?;
            Box::new(sequence.iter().map(|item| (Id::TRUE, item)))
        };
        let varies = self.touches != before;
        for (guard, item) in items {
            self.check_size(span)?;
            let step = |this: &mut Self, clauses: Clauses| {
                this.bind(pattern, item, varies, frame)?;
                this.passes(clauses, frame, pass).map_err(|fault| fault.during(pattern, frame))
            };
            let flow =
                if guard == Id::TRUE && !varies { step(self, clauses)? } else { self.guarded(guard, clauses, step)? };
            if flow != Flow::Continue {
                return Ok(flow);
            }
        }
        Ok(Flow::Continue)
    }

    pub(super) fn check_size(&mut self, span: Span) -> Evaluated<()> {
        self.puzzle.stop.check()?;
        if self.terms.len() > self.surveying.unwrap_or(limits::TERMS) {
            self.conditional = self.surveying.is_some();
            return Err(Diagnostic::error(format!("the rules may expand to at most {} operations", limits::TERMS))
                .at(span)
                .into());
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value, varies: bool, frame: &mut Frame) -> Evaluated<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Name(slot, _) => frame.locals[*slot as usize] = Local::new(value, varies),
            Pattern::Parts(patterns, span) => {
                let varies = varies || matches!(value, Value::Unknown(_));
                let whole = self.look(value);
                for (pattern, part) in patterns.iter().zip(self.parts(&whole, patterns.len(), *span, varies)?) {
                    self.bind(pattern, part, varies, frame)?;
                }
            }
        }
        Ok(())
    }

    /// The items that a pattern of `count` names takes from a value that has been looked at.
    pub(super) fn parts(&mut self, whole: &Value, count: usize, span: Span, varies: bool) -> Evaluated<Vec<Value>> {
        if !matches!(whole, Value::Unknown(_)) {
            return self.placed(parts_of(whole, count), span, varies).map(smallvec::SmallVec::into_vec);
        }
        if let Some(items) = self.plain_items(whole).filter(|items| items.len() == count) {
            return Ok(items);
        }
        let operands = [self.settle(whole), count.into()];
        let part = |index: usize| {
            self.tabulate(("part", index), &operands, |operands| {
                on_varying(parts_of(&operands[0], count).map(|parts| parts[index].clone()), span)
            })
        };
        (0..count).map(part).collect()
    }

    pub(super) fn list_of(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Evaluated {
        let mut items = vec![];
        let flow = self.passes(Clauses::all(clauses, false), frame, &mut |this, frame, guard| {
            items.push((guard, this.evaluate(item, frame)?));
            this.placed(value::check_length(items.len()), item.span, false).map(|()| Flow::Continue)
        })?;
        if flow == Flow::Unknowable || items.iter().any(|item| self.terms[item.0].opaque) {
            return Ok(self.skipped());
        }
        Ok(self.list(items))
    }

    pub(super) fn map(&mut self, entries: &[(Expr, Expr)], span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches;
        let pairs = entries.iter().map(|entry| self.entry(entry, frame)).collect::<Evaluated<_>>()?;
        self.map_from(pairs, &Value::Blank, span, before)
    }

    pub(super) fn map_of(
        &mut self,
        clauses: &[Clause],
        entry: &(Expr, Expr),
        span: Span,
        frame: &mut Frame,
    ) -> Evaluated {
        let (before, mut pairs, mut source) = (self.touches, vec![], Value::Blank);
        let mut add = |this: &mut Self, frame: &mut Frame, guard: Id| {
            pairs.push(this.entry(entry, frame)?);
            this.placed(value::check_length(pairs.len()), span, false)?;
            Ok(if guard == Id::TRUE { Flow::Continue } else { Flow::Unknowable })
        };
        let flow = if let [Clause::For(pattern, expr), rest @ ..] = clauses {
            source = self.outline(expr, frame)?;
            self.go_through(pattern, (&source, expr.span, before), Clauses::all(rest, false), frame, &mut add)?
        } else {
            self.passes(Clauses::all(clauses, false), frame, &mut add)?
        };
        if flow == Flow::Unknowable { Ok(self.skipped()) } else { self.map_from(pairs, &source, span, before) }
    }

    fn entry(&mut self, (key, value): &(Expr, Expr), frame: &mut Frame) -> Evaluated<(Value, Value)> {
        Ok((self.whole(key, frame)?, self.evaluate(value, frame)?))
    }

    fn map_from(&mut self, pairs: Vec<(Value, Value)>, source: &Value, span: Span, before: u64) -> Evaluated {
        if pairs.iter().any(|pair| pair.0.has_unknowns()) {
            return Ok(self.skipped());
        }
        let board = if let Value::Board(board) = source { Some(board) } else { None };
        self.placed(Map::from_pairs(pairs, board), span, self.touches != before).map(Value::from)
    }

    pub(super) fn quantified_value(
        &mut self,
        quantifier: Quantifier,
        clauses: &[Clause],
        body: &Expr,
        frame: &mut Frame,
    ) -> Evaluated {
        if quantifier != Quantifier::Count {
            return self.as_test(|this| this.quantified(quantifier, clauses, body, frame)).map(Self::truth_value);
        }
        let count = self.quantified(quantifier, clauses, body, frame)?;
        Ok(self.terms.fixed(count).map_or_else(|| count.into(), Value::Int))
    }

    /// A truth, or the number of truths for `count`.
    pub(super) fn quantified(
        &mut self,
        quantifier: Quantifier,
        clauses: &[Clause],
        body: &Expr,
        frame: &mut Frame,
    ) -> Evaluated<Id> {
        let (before, mark, counts) = (self.touches, self.needs.len(), quantifier == Quantifier::Count);
        // What each pass adds, leaving out those that add nothing.
        let mut hits = vec![];
        let flow = self.passes(Clauses::all(clauses, !counts), frame, &mut |this, frame, guard| {
            this.conditional |= !counts && (!hits.is_empty() || this.touches != before);
            let truth = this.test(body, frame)?;
            if clauses.is_empty() && quantifier == Quantifier::All {
                hits.push(truth);
                return Ok(Flow::Stop);
            }
            let hit = if quantifier == Quantifier::All {
                this.terms.implies(guard, truth)
            } else {
                this.terms.and(guard, truth)
            };
            hits.extend((hit != Id::from(quantifier == Quantifier::All)).then_some(hit));
            Ok(if !counts && hits.last().is_some_and(|hit| hit.is_truth_constant()) {
                Flow::Stop
            } else {
                Flow::Continue
            })
        });
        // `any` may stop before a pass that is undefined.
        let unsure =
            quantifier == Quantifier::Any && (self.needs.len() > mark || matches!(flow, Err(Fault::Undefined(_))));
        if unsure && !matches!(flow, Err(Fault::Halt(_))) || flow? == Flow::Unknowable {
            self.needs.truncate(mark);
            self.skipped();
            return Ok(Id::OPAQUE);
        }
        Ok(match quantifier {
            Quantifier::All => self.terms.all(hits),
            Quantifier::Any => self.terms.any(hits),
            Quantifier::Count => {
                let count = self.terms.count(hits).unwrap_or(Id::OPAQUE);
                self.touches += u64::from(self.terms.fixed(count).is_some() && self.touches != before);
                count
            }
        })
    }
}
