//! From a test to conditions, exclusions and tallies.

use super::cases::{Work, split_variables};
use super::draft::{Draft, joined};
use super::oracle::Test;
use super::{Attempt, Compiler, Obstacle};
use crate::eval::{Frame, deeper};
use crate::library::Entry;
use crate::model::moves::{Conditions, Var};
use crate::program::{Clause, Connective, Definition, Expr, Kind, Quantifier};
use crate::value::{self, Comparison, Value};
use std::sync::Arc;

/// Each part of a conjunction copies the conditions that it is compiled under, so it sees those of few earlier parts.
const PARTS_IN_SIGHT: usize = 256;

/// One attempt to add to a draft.
type Addition<'w, 'p> = dyn Fn(&mut Compiler<'p>, &mut Draft) -> Attempt + 'w;

impl<'p> Compiler<'p> {
    /// Adds that a test comes out as `wanted`. Parts of it may be left to the evaluator, so it is never unwieldy.
    pub(super) fn require(&mut self, test: &Expr, frame: &Frame, wanted: bool, draft: &mut Draft) -> Attempt {
        let by_cases: &Addition<'_, 'p> = &|this, draft| {
            this.tabulate(draft, &|evaluator| Ok(evaluator.test_in(test, &mut frame.clone())? == wanted))
        };
        let by_shape: &Addition<'_, 'p> = &|this, draft| deeper(|| this.require_by_shape(test, frame, wanted, draft));
        for addition in [by_shape, by_cases] {
            let mut added = Draft::under(draft.conditions.clone());
            match addition(self, &mut added) {
                Ok(()) => return draft.include(added),
                Err(Obstacle::Unwieldy) => {}
                failure => return failure,
            }
        }
        self.leave_to_evaluator(test, frame, wanted, draft);
        Ok(())
    }

    pub(super) fn leave_to_evaluator(&mut self, test: &Expr, frame: &Frame, wanted: bool, draft: &mut Draft) {
        let expr = self.copies.entry(std::ptr::from_ref(test).addr()).or_insert_with(|| Arc::new(test.clone())).clone();
        draft.evaluated.push(self.tests.len() as u32);
        self.tests.push(Test::Expression { expr, frame: frame.clone(), wanted });
    }

    /// Adds that `holds` is true, by ruling out the cases where it is false.
    pub(super) fn tabulate(&mut self, draft: &mut Draft, holds: &Work<bool>) -> Attempt {
        let cases = self.cases(&draft.conditions, holds)?;
        if cases.iter().any(|case| case.1.is_none()) {
            return Err(Obstacle::Mistake);
        }
        let variables = split_variables(&draft.conditions, &cases);
        let mut failing: Vec<_> = cases.into_iter().filter(|case| case.1 == Some(false)).map(|case| case.0).collect();
        if failing.len() > 1 {
            failing = joined(failing, &variables);
        }
        failing.iter().try_for_each(|case| draft.exclude(case, self.scales))
    }

    /// Adds each part of a conjunction that may be long.
    fn require_parts<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        draft: &mut Draft,
        add: impl Fn(&mut Self, T, &mut Draft) -> Attempt,
    ) -> Attempt {
        let (known, mut parts) = (draft.conditions.clone(), parts.into_iter().peekable());
        while parts.peek().is_some() {
            let mut added = Draft::under(known.clone());
            let attempt = parts.by_ref().take(PARTS_IN_SIGHT).try_for_each(|part| add(self, part, &mut added));
            // Even after a failure, the caller has to know whether something was left to the evaluator.
            let included = draft.include(added);
            attempt.and(included)?;
        }
        Ok(())
    }

    /// Adds a conjunction, or its negation if that comes to a single exclusion.
    fn all_or_not_all(&mut self, all: bool, draft: &mut Draft, conjunction: &Addition<'_, 'p>) -> Attempt {
        if all {
            return conjunction(self, draft);
        }
        let mut excluded = Draft::under(draft.conditions.clone());
        match conjunction(self, &mut excluded) {
            Ok(()) if excluded.has_only_conditions() => draft.exclude(&excluded.conditions, self.scales),
            Err(Obstacle::Impossible) if excluded.evaluated.is_empty() => Ok(()),
            _ => Err(Obstacle::Unwieldy),
        }
    }

    fn require_by_shape(&mut self, test: &Expr, frame: &Frame, wanted: bool, draft: &mut Draft) -> Attempt {
        match &test.kind {
            Kind::Not(operand) => self.require(operand, frame, !wanted, draft),
            Kind::Logic(connective @ (Connective::And | Connective::Or), operands) => {
                let each = *connective == Connective::And;
                self.all_or_not_all(wanted == each, draft, &|this, draft| {
                    operands.iter().try_for_each(|operand| this.require(operand, frame, each, draft))
                })
            }
            Kind::Quantified(quantifier @ (Quantifier::All | Quantifier::Any), clauses, body) => {
                let each = *quantifier == Quantifier::All;
                self.all_or_not_all(wanted == each, draft, &|this, draft| {
                    this.require_each(clauses, body, frame, each, draft)
                })
            }
            Kind::If(parts) => {
                let holds =
                    self.certain(&draft.conditions, &|evaluator| evaluator.test_in(&parts[0], &mut frame.clone()))?;
                self.require(&parts[if holds { 1 } else { 2 }], frame, wanted, draft)
            }
            Kind::Global(global) => match &self.puzzle.program.globals[*global as usize].definition {
                Definition::Let(body) => self.require(&body.expr, &Frame::new(body.slots), wanted, draft),
                _ => Err(Obstacle::Unwieldy),
            },
            Kind::CallBuiltin(Entry { name: "distinct", .. }, arguments) if wanted => {
                self.require_distinct(arguments[0].as_ref().ok_or(Obstacle::Unwieldy)?, frame, draft)
            }
            Kind::CallBuiltin(entry, arguments) => {
                let arguments = self.arguments(arguments, frame, &draft.conditions)?;
                self.require_call(entry, &arguments, test, wanted, draft)
            }
            Kind::Chain(left, rest) => match &rest[..] {
                [(comparison, right)] => self.require_comparison([left, right], *comparison, frame, wanted, draft),
                _ => Err(Obstacle::Unwieldy),
            },
            _ => Err(Obstacle::Unwieldy),
        }
    }

    /// Adds that `body` comes out as `wanted` in every pass of some clauses.
    fn require_each(
        &mut self,
        clauses: &[Clause],
        body: &Expr,
        frame: &Frame,
        wanted: bool,
        draft: &mut Draft,
    ) -> Attempt {
        let (frames, rest) = self.leading_passes(clauses, frame, &draft.conditions)?;
        self.require_parts(&frames, draft, |this, frame, draft| {
            if rest.is_empty() {
                return this.require(body, frame, wanted, draft);
            }
            let attempt = this.tabulate(draft, &|evaluator| {
                evaluator.passes(rest, &mut frame.clone(), &mut |evaluator, frame| {
                    Ok(evaluator.test_in(body, frame)? == wanted)
                })
            });
            // An undefined clause is no mistake here, but it decides the whole test and not just this pass.
            attempt.map_err(|obstacle| if obstacle == Obstacle::Mistake { Obstacle::Unwieldy } else { obstacle })
        })
    }

    /// The built-ins that hold of a sequence when they hold of each short run of its items, or of none.
    fn require_call(
        &mut self,
        entry: &Entry,
        arguments: &[Option<Value>],
        call: &Expr,
        wanted: bool,
        draft: &mut Draft,
    ) -> Attempt {
        let (run, each) = match entry.name {
            "all" => (1, true),
            "any" => (1, false),
            "increasing" | "same" => (2, true),
            _ => return Err(Obstacle::Unwieldy),
        };
        let items = items_of(arguments)?;
        self.all_or_not_all(wanted == each, draft, &|this, draft| {
            this.require_parts(items.windows(run), draft, |this, run, draft| {
                this.tabulate(draft, &|evaluator| {
                    Ok(evaluator.run(entry, &mut with_items(arguments, run), call.span)? == Value::Bool(each))
                })
            })
        })
    }

    fn require_comparison(
        &mut self,
        sides: [&Expr; 2],
        comparison: Comparison,
        frame: &Frame,
        wanted: bool,
        draft: &mut Draft,
    ) -> Attempt {
        if let Some(tally) = self.tally(sides, comparison, frame, wanted, &draft.conditions) {
            return self.add_tally(tally, draft);
        }
        match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                let [left, right] = sides.map(|side| self.unread(side, frame, &draft.conditions));
                let equal = wanted == (comparison == Comparison::Equal);
                self.all_or_not_all(equal, draft, &|this, draft| match (&left, &right) {
                    (Ok(left), Ok(right)) => this.require_equal(left, right, draft),
                    (Err(_), Ok(keys)) => this.require_places(sides[0], keys, frame, draft),
                    (Ok(keys), Err(_)) => this.require_places(sides[1], keys, frame, draft),
                    _ => Err(Obstacle::Unwieldy),
                })
            }
            Comparison::In | Comparison::NotIn => {
                let item =
                    self.certain(&draft.conditions, &|evaluator| evaluator.whole(sides[0], &mut frame.clone()))?;
                self.all_or_not_all(wanted == (comparison == Comparison::NotIn), draft, &|this, draft| {
                    this.require_absent(&item, sides[1], frame, draft)
                })
            }
            _ => Err(Obstacle::Unwieldy),
        }
    }

    /// `left == right`, for two sequences or for an unknown and a constant.
    fn require_equal(&mut self, left: &Value, right: &Value, draft: &mut Draft) -> Attempt {
        let has_items = |value: &Value| value.is_sequence() && !matches!(value, Value::Text(_));
        match (left, right) {
            (Value::Unknown(unknown), constant) | (constant, Value::Unknown(unknown)) if !constant.has_unknowns() => {
                // Between values of one kind `==` is never a slip. A palette is sorted by kind.
                let domain = &self.puzzle.unknowns[*unknown as usize].domain;
                let ends = [domain.codes.min(), domain.codes.max()].map(|code| domain.coding.decode(code));
                if ends.iter().any(|end| end.kind() != constant.kind()) {
                    return Err(Obstacle::Unwieldy);
                }
                self.require_alike(&Value::Unknown(*unknown), constant, true, draft)
            }
            _ if !has_items(left) || !has_items(right) || !left.has_unknowns() && !right.has_unknowns() => {
                Err(Obstacle::Unwieldy)
            }
            _ if left.len() != right.len() => Err(Obstacle::Impossible),
            _ => self.require_parts(left.iter().enumerate(), draft, |this, (position, item), draft| {
                let by_key = matches!((left, right), (Value::Map(_), Value::Map(_)));
                let other = if by_key { right.get(&left.key(position)) } else { right.item(position) };
                this.require_alike(&item, &other.ok_or(Obstacle::Impossible)?, true, draft)
            }),
        }
    }

    /// That two items of sequences are equal, or are not.
    pub(super) fn require_alike(&mut self, one: &Value, other: &Value, equal: bool, draft: &mut Draft) -> Attempt {
        match (one, other) {
            (Value::Unknown(unknown), constant) | (constant, Value::Unknown(unknown))
                if equal && !constant.has_unknowns() =>
            {
                draft.narrow(*unknown as Var, self.value_of(*unknown as Var, constant).as_slice())
            }
            _ => self.tabulate(draft, &|evaluator| {
                Ok(value::equal(&evaluator.read(one)?, &evaluator.read(other)?) == equal)
            }),
        }
    }

    /// `places(m, v) == keys`.
    fn require_places(&mut self, call: &Expr, keys: &Value, frame: &Frame, draft: &mut Draft) -> Attempt {
        let (map, sought) = self.places(call, frame, &draft.conditions)?;
        if keys.has_unknowns() || !matches!(keys, Value::List(_) | Value::Range(_) | Value::Board(_)) {
            return Err(Obstacle::Unwieldy);
        }
        let mut keys = keys.iter().peekable();
        let is_listed = |position| keys.next_if(|key| value::equal(key, &map.key(position))).is_some();
        let items = map.iter().zip((0..map.len()).map(is_listed));
        self.require_parts(items, draft, |this, (item, listed), draft| {
            this.require_alike(&item, &sought, listed, draft)
        })?;
        keys.next().map_or(Ok(()), |_| Err(Obstacle::Impossible))
    }

    /// The arguments of a call of `places` that looks for a constant among unknowns.
    pub(super) fn places(&self, call: &Expr, frame: &Frame, known: &Conditions) -> Attempt<(Value, Value)> {
        let Kind::CallBuiltin(Entry { name: "places", .. }, arguments) = &call.kind else {
            return Err(Obstacle::Unwieldy);
        };
        let arguments = self.arguments(arguments, frame, known)?;
        items_of(&arguments)?;
        match <[_; 2]>::try_from(arguments) {
            Ok([Some(map), sought]) => Ok((map, sought.unwrap_or(Value::Bool(true)))),
            _ => Err(Obstacle::Unwieldy),
        }
    }
}

/// The items of a call's first argument, if they hold unknowns and the other arguments do not.
pub fn items_of(arguments: &[Option<Value>]) -> Attempt<&[Value]> {
    match arguments {
        [Some(first), rest @ ..] if first.has_unknowns() && !rest.iter().flatten().any(Value::has_unknowns) => {
            first.as_slice().ok_or(Obstacle::Unwieldy)
        }
        _ => Err(Obstacle::Unwieldy),
    }
}

/// A call's arguments with other items in the first.
pub fn with_items(arguments: &[Option<Value>], items: &[Value]) -> Vec<Option<Value>> {
    [Some(Value::List(items.into()))].into_iter().chain(arguments[1..].iter().cloned()).collect()
}
