//! The `set`s and the `cost` of one pass of a move.

use super::super::form::{Class, Form};
use super::super::undefined;
use super::{Branches, Unroller};
use crate::compile::term::Id;
use crate::diagnostic::Span;
use crate::eval::{Evaluated, Fault, Frame, Interpreter};
use crate::int_set::IntSet;
use crate::limits;
use crate::program::{Clause, Expr, Kind, Move, Set};
use crate::value::{self, Coding, Domain, Value};
use rustc_hash::FxHashMap;
use std::convert::Infallible;

pub struct Effects {
    /// That everything is defined, every value is in its domain, and the cost is in range.
    pub legal: Id,
    /// Holds where the pass is a mistake, and nowhere that it is legal.
    pub pitfall: Id,
    pub writes: Vec<Write>,
    pub cost: Id,
}

pub struct Write {
    pub when: Id,
    /// The number of the unknown that is set. It is then one of `unknowns`, which have one domain.
    pub target: Id,
    pub unknowns: Vec<u32>,
    pub code: Id,
}

/// One unknown being given a value.
struct Assignment {
    when: Id,
    target: Id,
    value: Value,
}

#[derive(Default)]
struct Gathered {
    assignments: Vec<Assignment>,
    pitfalls: Vec<Id>,
}

impl Unroller<'_> {
    pub fn effects(&mut self, of: &Move, frame: &Frame, path: &[Id]) -> Option<Effects> {
        self.attempt(path, |this| Ok(this.effects_of(of, frame))).filter(|_| self.is_exact())
    }

    /// It follows the evaluator's order, in which setting a target two ways is a mistake even outside its domain.
    fn effects_of(&mut self, of: &Move, frame: &Frame) -> Option<Effects> {
        let mut gathered = Gathered::default();
        for set in &of.sets {
            self.gather(set, &set.clauses, (Id::TRUE, frame), &mut gathered)?;
        }
        let (Gathered { assignments, mut pitfalls }, defined) = (gathered, self.symbolic.take_needs(0));
        let conflict = self.conflict(&assignments)?;
        pitfalls.push(self.symbolic.terms.and(defined, conflict));
        self.symbolic.need(defined);
        let mut writes = vec![];
        for assignment in &assignments {
            self.add_writes(assignment, &mut writes)?;
        }
        let cost = self.cost(of, frame)?;
        let (made, terms) = (self.symbolic.take_needs(0), &mut self.symbolic.terms);
        let in_range = terms.within(cost, &IntSet::range(1, limits::MOVE_COST as i64));
        let out_of_range = terms.not(in_range);
        pitfalls.push(terms.and(made, out_of_range));
        Some(Effects { legal: terms.and(made, in_range), pitfall: terms.any(pitfalls), writes, cost })
    }

    /// Runs code that is reached where `when` holds, and needs it to be defined there.
    pub(super) fn where_defined(
        &mut self,
        when: Id,
        work: impl FnOnce(&mut Self) -> Evaluated<Option<()>>,
    ) -> Option<()> {
        let (mark, outcome) = (self.symbolic.needs.len(), self.assuming(when, work));
        let defined = match (outcome, self.symbolic.take_needs(mark)) {
            (Err(Fault::Undefined(_)), _) => Id::FALSE,
            (outcome, defined) => outcome.ok()?.map(|()| defined)?,
        };
        let need = self.symbolic.terms.implies(when, defined);
        self.symbolic.need(need);
        Some(())
    }

    fn gather(&mut self, set: &Set, clauses: &[Clause], (when, frame): (Id, &Frame), all: &mut Gathered) -> Option<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            return set.assignments.iter().try_for_each(|(place, value)| {
                self.where_defined(when, |this| {
                    let Some(target) = this.place(place, &mut frame.clone())? else { return Ok(None) };
                    let value = this.symbolic.whole(value, &mut frame.clone())?;
                    Ok(this.pair_off(when, &target, value, all))
                })
            });
        };
        let Branches { defined, passes, .. } = self.assuming(when, |this| this.passes_of(clause, frame)).ok()??;
        let fails = self.symbolic.terms.not(defined);
        all.pitfalls.push(self.symbolic.terms.and(when, fails));
        for (guard, frame) in passes {
            let when = self.symbolic.terms.and(when, guard);
            if when != Id::FALSE {
                self.gather(set, rest, (when, &frame), all)?;
            }
        }
        Some(())
    }

    /// A target, with the number of each unknown in its place.
    fn place(&mut self, place: &Expr, frame: &mut Frame) -> Evaluated<Option<Value>> {
        match &place.kind {
            Kind::Global(global) => Ok(self.symbolic.puzzle.constant(*global).map(|state| {
                let number = &mut |unknown: u32| Ok::<_, Infallible>(Value::Int(unknown.into()));
                let numbered = || state.replace_unknowns(number).unwrap_or_else(|never| match never {});
                self.numbered.entry(*global).or_insert_with(numbered).clone()
            })),
            Kind::Index(container, keys) => {
                let before = self.symbolic.touches;
                let Some(map @ Value::Map(_)) = self.place(container, frame)? else { return Ok(None) };
                let keys: Vec<Value> =
                    keys.iter().map(|key| self.symbolic.key(key, frame)).collect::<Evaluated<_>>()?;
                self.symbolic.lookup(&map, &keys, place.span, before).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn pair_off(&mut self, when: Id, target: &Value, values: Value, all: &mut Gathered) -> Option<()> {
        let symbolic = &mut self.symbolic;
        if matches!(target, Value::Int(_)) || symbolic.integer_symbol(target).is_some() {
            all.assignments.push(Assignment { when, target: symbolic.integer(target)?, value: values });
        } else if target.is_sequence() && values.is_sequence() {
            (target.len() == values.len()).then_some(())?;
            for (position, item) in target.iter().enumerate() {
                let key = match values {
                    Value::Map(_) => symbolic.puzzle.key_for_target((target, position), item.as_i64()? as u32, &values),
                    _ => values.key(position),
                };
                let value = value::lookup(&values, &[key]).ok()?;
                all.assignments.push(Assignment { when, target: symbolic.integer(&item)?, value });
            }
        } else {
            (symbolic.class(&values) == Class::Sequence && !symbolic.may_be_a_map(&values)).then_some(())?;
            let [targets, values] =
                [target, &values].map(|list| symbolic.items(list).and_then(|it| symbolic.compacted(it)));
            let (targets, values) = (targets?, values?);
            for position in 0..targets.len().max(values.len()) {
                let [has_target, has_value] =
                    [&targets, &values].map(|it| it.get(position).map_or(Id::FALSE, |it| it.0));
                let agree = symbolic.terms.iff(has_target, has_value);
                let differ = symbolic.terms.not(agree);
                all.pitfalls.push(symbolic.terms.and(when, differ));
                if let (Some((_, target)), Some((_, value))) = (targets.get(position), values.get(position)) {
                    let (when, value) = (symbolic.terms.and(when, has_target), symbolic.settle(value));
                    all.assignments.push(Assignment { when, target: symbolic.integer(target)?, value });
                }
            }
        }
        Some(())
    }

    /// That one target is given two values.
    fn conflict(&mut self, assignments: &[Assignment]) -> Option<Id> {
        let (symbolic, mut setters, mut conflicts) =
            (&mut self.symbolic, FxHashMap::<i64, Vec<usize>>::default(), vec![]);
        for (at, one) in assignments.iter().enumerate() {
            let mut rivals = vec![];
            for unknown in symbolic.terms[one.target].range.iter() {
                let setters = setters.entry(unknown).or_default();
                rivals.extend_from_slice(setters);
                setters.push(at);
            }
            symbolic.terms.effort.spend_looks(rivals.len());
            rivals.sort_unstable();
            rivals.dedup();
            for other in rivals.into_iter().map(|rival| &assignments[rival]) {
                symbolic.step().ok()?;
                let (meet, agree) =
                    (symbolic.terms.equal(one.target, other.target)?, symbolic.equal(&one.value, &other.value)?);
                let differ = symbolic.terms.not(agree);
                conflicts.push(symbolic.terms.all(vec![one.when, other.when, meet, differ]));
            }
        }
        Some(symbolic.terms.any(conflicts))
    }

    /// Adds a write for each domain that the target may have, or for each slot of a list.
    fn add_writes(&mut self, assignment: &Assignment, writes: &mut Vec<Write>) -> Option<()> {
        let (puzzle, target, mut groups) = (self.symbolic.puzzle, assignment.target, Vec::<Vec<u32>>::new());
        for unknown in self.symbolic.terms[target].range.iter() {
            let domain = &puzzle.unknowns.get(usize::try_from(unknown).ok()?)?.domain;
            let is_alike = |other: u32| puzzle.unknowns[other as usize].domain.is(domain);
            match groups.iter_mut().find(|group| puzzle.composite(group[0]).is_none() && is_alike(group[0])) {
                Some(group) => group.push(unknown as u32),
                None => groups.push(vec![unknown as u32]),
            }
        }
        groups.into_iter().try_for_each(|unknowns| {
            let among = self.symbolic.terms.within(target, &unknowns.iter().map(|&unknown| unknown.into()).collect());
            let when = self.symbolic.terms.and(assignment.when, among);
            self.where_defined(when, |this| {
                if puzzle.composite(unknowns[0]).is_some() {
                    return Ok(this.write_list(when, unknowns[0], &assignment.value, writes));
                }
                let code = this.code(unknowns[0], &puzzle.unknowns[unknowns[0] as usize].domain, &assignment.value)?;
                Ok(code.map(|code| writes.push(Write { when, target, unknowns, code })))
            })
        })
    }

    /// The code of a value for an unknown. It is undefined outside the domain, which is always the same for one unknown.
    pub(super) fn code(&mut self, unknown: u32, domain: &Domain, value: &Value) -> Evaluated<Option<Id>> {
        let symbolic = &mut self.symbolic;
        if !value.has_unknowns() {
            return Ok(Some(symbolic.terms.integer(domain.code_of(value).ok_or_else(undefined)?)));
        }
        let (sort, is_numeric) =
            (symbolic.terms[Id::of_symbol(unknown)].sort, !matches!(domain.coding, Coding::Palette(_)));
        let code = match symbolic.symbol(value) {
            Some(id) if symbolic.terms[id].sort == sort || is_numeric && symbolic.integer_symbol(value).is_some() => {
                Some(id)
            }
            None if is_numeric && matches!(symbolic.form(value), Some(Form::Ratio(..))) => {
                symbolic.needed_integer(value)
            }
            _ => {
                let encode = |values: &[Value]| domain.code_of(&values[0]).map(Value::Int).ok_or_else(undefined);
                let code = symbolic.try_table(("code", unknown as usize), std::slice::from_ref(value), encode)?;
                code.and_then(|code| symbolic.integer(&code))
            }
        };
        Ok(code.inspect(|&code| {
            let is_inside = symbolic.terms.within(code, &domain.codes);
            symbolic.need(is_inside);
        }))
    }

    /// It is 1 where it is undefined.
    fn cost(&mut self, of: &Move, frame: &Frame) -> Option<Id> {
        let mut cost = self.symbolic.terms.integer(1);
        let Some(expr) = &of.cost else { return Some(cost) };
        self.where_defined(Id::TRUE, |this| {
            let (before, value) = (this.symbolic.touches, this.symbolic.whole(expr, &mut frame.clone())?);
            Ok(this.whole_number(&value, expr.span, before)?.map(|number| cost = number))
        })?;
        Some(cost)
    }

    fn whole_number(&mut self, value: &Value, span: Span, before: u64) -> Evaluated<Option<Id>> {
        let symbolic = &mut self.symbolic;
        if value.has_unknowns() {
            return Ok(symbolic.needed_integer(value));
        }
        let number = symbolic.placed(value.clamped_integer(), span, symbolic.touches != before)?;
        Ok(Some(symbolic.terms.integer(number)))
    }
}
