//! `for`, `if` and `let` clauses. Each pass has a guard that says when the evaluator makes it.

use super::Symbolic;
use crate::compile::term::Id;
use crate::diagnostic::Span;
use crate::eval::{Evaluated, Fault, Frame, Interpreter, passes_over};
use crate::program::{Clause, Expr, Pattern, Quantifier};
use crate::value::{self, Value};
use std::cell::Cell;

/// A loop that may stop early, and is too long to finish, is left to the evaluator after this many passes.
const MOST_OPEN_PASSES: usize = 1 << 16;

/// Whether to go on to further passes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Continue,
    /// For some values of the unknowns, the evaluator stops here.
    MayStop,
    Stop,
    /// The passes cannot be told apart, so the whole expression is left to the evaluator.
    Unknowable,
}

type Pass<'f, 'p> = dyn FnMut(&mut Symbolic<'p>, &mut Frame, Id) -> Evaluated<Flow> + 'f;

#[derive(Clone, Copy)]
struct Clauses<'c> {
    rest: &'c [Clause],
    guard: Id,
    /// Whether they may stop early, as those of `all`, `any` and `first` do.
    decides: bool,
    /// Whether a pass may be made twice, which `all` and `any` do not mind.
    repeats: bool,
    /// Is set if the evaluator may make the passes in another order.
    is_unordered: &'c Cell<bool>,
}

impl<'c> Clauses<'c> {
    fn all(rest: &'c [Clause], decides: bool, is_unordered: &'c Cell<bool>) -> Self {
        Self { rest, guard: Id::TRUE, decides, repeats: decides, is_unordered }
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
        let is_unordered = self.form(sequence).is_some_and(|form| form.is_bag());
        clauses.is_unordered.set(clauses.is_unordered.get() || is_unordered);
        let is_open =
            clauses.decides && (sequence.is_endless() || matches!(sequence, Value::Collection(it) if it.is_vast()));
        let items: Box<dyn Iterator<Item = (Id, Value)>> = if let Value::Unknown(_) = sequence {
            let items = self.items_with_repeats(sequence, clauses.repeats || is_unordered);
            let Some(mut items) = items else { return Ok(Flow::Unknowable) };
            items.retain(|item| self.terms.fixed(item.0) != Some(0));
            Box::new(items.into_iter())
        } else {
            passes_over(sequence, clauses.decides, span).inspect_err(|_| self.conditional |= self.touches != before)?;
            let present = |item| (Id::TRUE, item);
            if is_open {
                Box::new(sequence.stream().map(present))
            } else if let Some(positions) = self.filed_passes((pattern, sequence), clauses.rest, frame) {
                Box::new(positions.into_iter().map(|at| sequence.item(at).expect("it was filed")).map(present))
            } else {
                Box::new(sequence.iter().map(present))
            }
        };
        let varies = self.touches != before;
        // A loop that cannot stop early is paid for in advance, so that one too long is refused at once.
        let (in_advance, each) = if clauses.decides { (0, 1) } else { (items.size_hint().0, 0) };
        self.terms.effort.spend_steps(in_advance);
        let mut so_far = Flow::Continue;
        for (made, (guard, item)) in items.enumerate() {
            if is_open && made == MOST_OPEN_PASSES {
                return Ok(Flow::Unknowable);
            }
            self.conditional |= so_far == Flow::MayStop;
            self.terms.effort.spend_steps(each);
            self.terms.effort.check()?;
            let step = |this: &mut Self, clauses: Clauses| {
                this.bind(pattern, item, varies, frame)?;
                this.passes(clauses, frame, pass).map_err(|fault| fault.during(pattern, frame))
            };
            let flow =
                if guard == Id::TRUE && !varies { step(self, clauses)? } else { self.guarded(guard, clauses, step)? };
            match flow {
                Flow::Continue => {}
                Flow::MayStop => so_far = flow,
                Flow::Stop if is_unordered => so_far = Flow::MayStop,
                Flow::Stop | Flow::Unknowable => return Ok(flow),
            }
        }
        Ok(so_far)
    }

    pub(super) fn list_of(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Evaluated {
        let (mut items, is_unordered) = (vec![], Cell::new(false));
        let flow = self.passes(Clauses::all(clauses, false, &is_unordered), frame, &mut |this, frame, guard| {
            items.push((guard, this.evaluate(item, frame)?));
            this.placed(value::check_length(items.len()), item.span, false).map(|()| Flow::Continue)
        })?;
        if flow == Flow::Unknowable || items.iter().any(|item| self.terms[item.0].opaque) {
            return Ok(self.skipped());
        }
        let list = self.bag(items, is_unordered.get());
        self.placed(list.within_limits(), item.span, false)
    }

    /// A list that starts as that of the passes does. An item has to be defined only where it is the first.
    pub(super) fn first_passes(&mut self, clauses: &[Clause], item: &Expr, frame: &mut Frame) -> Evaluated {
        let (mark, is_unordered, mut items, mut defined) = (self.needs.len(), Cell::new(false), vec![], vec![]);
        let (mut is_first, mut is_unsure) = (Id::TRUE, false);
        let clauses = Clauses { repeats: false, ..Clauses::all(clauses, true, &is_unordered) };
        let flow = self.passes(clauses, frame, &mut |this, frame, guard| {
            let (mark, is_it) = (this.needs.len(), this.terms.and(is_first, guard));
            if is_it == Id::TRUE {
                items.push((guard, this.evaluate(item, frame)?));
            } else {
                items.extend(this.under(is_it, |this| this.evaluate(item, frame))?.map(|item| (guard, item)));
                is_unsure = true;
            }
            defined.push(this.take_needs(mark));
            let is_absent = this.terms.not(guard);
            is_first = this.terms.and(is_first, is_absent);
            Ok(if is_first == Id::FALSE { Flow::Stop } else { Flow::MayStop })
        });
        // The evaluator may stop before a clause that is undefined.
        is_unsure &= self.needs.len() > mark || matches!(flow, Err(Fault::Undefined(_)));
        is_unsure |=
            is_unordered.get() || self.terms[is_first].opaque || items.iter().any(|it| self.terms[it.0].opaque);
        if is_unsure && !matches!(flow, Err(Fault::Halt(_))) || flow? == Flow::Unknowable {
            self.needs.truncate(mark);
            return Ok(self.skipped());
        }
        for truth in defined {
            self.need(truth);
        }
        Ok(self.list(items))
    }

    pub(super) fn map_of(
        &mut self,
        clauses: &[Clause],
        entry: &(Expr, Expr),
        span: Span,
        frame: &mut Frame,
    ) -> Evaluated {
        let (before, mut pairs, mut source, is_unordered) = (self.touches, vec![], Value::Blank, &Cell::new(false));
        let mut add = |this: &mut Self, frame: &mut Frame, guard: Id| {
            pairs.push((guard, this.entry(entry, frame)?));
            this.placed(value::check_length(pairs.len()), span, false).map(|()| Flow::Continue)
        };
        let flow = if let [Clause::For(pattern, expr), rest @ ..] = clauses {
            source = self.outline(expr, frame)?;
            self.go_through(
                pattern,
                (&source, expr.span, before),
                Clauses::all(rest, false, is_unordered),
                frame,
                &mut add,
            )?
        } else {
            self.passes(Clauses::all(clauses, false, is_unordered), frame, &mut add)?
        };
        if flow == Flow::Unknowable {
            Ok(self.skipped())
        } else if is_unordered.get() || pairs.iter().any(|(guard, (key, _))| *guard != Id::TRUE || key.has_unknowns()) {
            Ok(self.partial_map(pairs, &source, !is_unordered.get())?.unwrap_or_else(|| self.skipped()))
        } else {
            self.map_from(pairs.into_iter().map(|pair| pair.1).collect(), &source, span, before)
        }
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
        let (mut hits, mut tests) = (vec![], (quantifier != Quantifier::All).then(Vec::new));
        let flow = self.passes(Clauses::all(clauses, !counts, &Cell::new(false)), frame, &mut |this, frame, guard| {
            this.conditional |= !counts && (!hits.is_empty() || this.touches != before);
            let truth = this.test(body, frame)?;
            let hit = if quantifier == Quantifier::All {
                this.terms.implies(guard, truth)
            } else {
                this.terms.and(guard, truth)
            };
            this.note_option(&mut tests, hit);
            hits.extend((hit != Id::from(quantifier == Quantifier::All)).then_some(hit));
            Ok(match hits.last().filter(|_| !counts) {
                Some(hit) if hit.is_truth_constant() => Flow::Stop,
                Some(_) => Flow::MayStop,
                None => Flow::Continue,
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
        let total = match quantifier {
            Quantifier::All => self.terms.all_over_region(hits),
            Quantifier::Any => self.terms.any(hits),
            Quantifier::Count => {
                let count = self.terms.count(hits).unwrap_or(Id::OPAQUE);
                self.touches += u64::from(self.terms.fixed(count).is_some() && self.touches != before);
                count
            }
        };
        Ok(self.note_total(total, tests))
    }
}
